import os
import shutil
import sys

import pytest
from system_packages import Need, provide

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Nothing is installed anywhere else.")

MISSING = Need("PortAudio", lambda: None, "libportaudio2", "portaudio", "portaudio")
PRESENT = Need("Git", lambda: True, "git", "git", "git")
BY_HAND = "sudo apt-get update && sudo apt-get install -y --no-install-recommends libportaudio2"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """One with no programs but these stand-ins, each with its exit status. Returns what they were asked."""
    (tmp_path / "env").symlink_to(shutil.which("env"))
    monkeypatch.setenv("PATH", str(tmp_path))
    log = tmp_path / "calls"
    log.touch()

    def machine(uid, **programs):
        monkeypatch.setattr(os, "geteuid", lambda: uid)
        for name, status in programs.items():
            program = tmp_path / name.replace("_", "-")
            program.write_text(f'#!/bin/sh\necho "{program.name} $*" >> "{log}"\nexit {status}\n')
            program.chmod(0o755)
        return lambda: log.read_text().splitlines()

    return machine


def test_with_nothing_missing_nothing_is_run(machine):
    calls = machine(1000, apt_get=0, sudo=0)
    assert (provide([PRESENT]), calls()) == (None, [])


def test_root_installs_only_what_is_missing(machine):
    calls = machine(0, apt_get=0)
    assert provide([PRESENT, MISSING]) is None
    assert calls() == ["apt-get update", "apt-get install -y --no-install-recommends libportaudio2"]


def test_a_user_installs_through_sudo(machine):
    calls = machine(1000, dnf=0, sudo=0)
    assert provide([MISSING]) is None
    assert calls()[-1].startswith("sudo env ")
    assert calls()[-1].endswith(" dnf install -y portaudio")


@pytest.mark.parametrize(
    ("uid", "programs"),
    [(1000, {"apt_get": 0}), (1000, {"apt_get": 0, "sudo": 1}), (0, {"apt_get": 100})],
    ids=["no sudo", "sudo refuses", "the install fails"],
)
def test_where_it_cannot_install_it_names_the_exact_command(machine, uid, programs):
    machine(uid, **programs)
    assert provide([MISSING]) == f"Missing: PortAudio. To install:\n  {BY_HAND}"


def test_an_unknown_system_is_told_what_it_lacks(machine):
    machine(0)
    assert provide([MISSING]) == "Install these with your package manager: PortAudio."
