import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from voicemind.cli import service
from voicemind.cli.doctor import findings
from voicemind.cli.main import main
from voicemind.cli.service import unattended
from voicemind.cli.service.unit import unit_text
from voicemind.errors import Problem

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The command refuses to run anywhere else.")


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    """Stands in for systemd and sudo, so that no test touches the real ones. Returns what they were asked."""
    for name in ("bin", "units"):
        (tmp_path / name).mkdir()
    log = tmp_path / "calls"
    log.touch()
    for name, rest in (("systemctl", 'exit "${SYSTEMCTL_STATUS:-0}"'), ("loginctl", ""), ("sudo", 'exec "$@"')):
        (tmp_path / "bin" / name).write_text(f'#!/bin/sh\necho "{name} $*" >> "{log}"\n{rest}\n')
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setattr(service, "UNIT_FOLDER", tmp_path / "units")
    monkeypatch.setattr(service, "_SIGN_OF_SYSTEMD", tmp_path)
    monkeypatch.setattr(unattended, "ROOT", tmp_path)
    monkeypatch.setattr("pwd.getpwuid", lambda uid: SimpleNamespace(pw_name="ana"))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.delenv("VOICEMIND_SETTINGS")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
    return lambda: log.read_text().replace(f"{tmp_path}/", "").splitlines()


def run(*arguments):
    return CliRunner().invoke(main, ["service", *arguments])


def setting(unit, name):
    return [line.partition("=")[2] for line in unit.splitlines() if line.startswith(f"{name}=")]


def test_the_unit_starts_at_boot_after_sound_and_network_and_restarts_for_ever(calls):
    unit = run("print").output
    assert setting(unit, "ExecStart")[0].endswith(" -P -m voicemind --appliance")
    assert setting(unit, "WantedBy") == ["multi-user.target"]
    assert setting(unit, "After") == ["network-online.target sound.target user@1000.service"]
    assert setting(unit, "Restart") + setting(unit, "StartLimitIntervalSec") == ["on-failure", "0"]
    assert setting(unit, "User") == ["1000"]
    assert calls() == []


def test_under_sudo_the_hub_still_runs_as_the_user(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("SUDO_UID", "1234")
    assert setting(run("print").output, "User") == ["1234"]


def test_the_hubs_options_are_passed_on_with_whole_paths(tmp_path):
    (tmp_path / "mine.toml").write_text("speed = 1.5")
    options = "--settings mine.toml --data=games --house-rule gentle --house-rule one_life --no-mute --appliance"
    [command] = setting(run("print", *options.split()).output, "ExecStart")
    assert command.replace(str(tmp_path), "HERE").partition("voicemind --appliance ")[2] == (
        "--settings HERE/mine.toml --house-rule gentle --house-rule one_life --no-mute --data HERE/games"
    )


def test_an_option_stays_one_word_whatever_it_holds():
    [command] = setting(run("print", "--microphone", 'Ana\'s "50%" $HOME ; \\').output, "ExecStart")
    assert command.endswith(r'''--microphone "Ana's \"50%%\" $$HOME ; \\"''')


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vioce", "piper"], "Did you mean"),
        (["--speed", "9"], "--speed"),
        (["--speed", "nan"], "--speed"),
        (["piper"], "'piper' is not one of the hub's options"),
        (["--code", "!"], "A table code needs a letter or a digit"),
        (["--voice", "a\nExecStartPre=/bin/false"], "holds a control character"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_installed(calls, options, message):
    result = run("install", *options)
    assert result.exit_code != 0
    assert message in result.output
    assert calls() == []


def test_a_python_that_systemd_cannot_run_is_refused():
    with pytest.raises(Problem, match="systemd cannot run"):
        unit_text("/home/o'brien/python", [], 1000, {})


def test_install_enables_and_starts_it_and_remove_undoes_that(tmp_path, calls):
    assert run("install").exit_code == 0
    assert (tmp_path / "units" / "voicemind.service").read_text() == run("print").output
    assert run("remove").exit_code == 0
    assert list((tmp_path / "units").iterdir()) == []
    assert [call.removeprefix("sudo ") for call in calls() if call.startswith("sudo ")] == [
        "tee units/voicemind.service",
        "systemctl daemon-reload",
        "systemctl enable voicemind.service",
        "systemctl restart voicemind.service",
        "loginctl enable-linger 1000",
        "systemctl disable --now voicemind.service",
        "rm units/voicemind.service",
        "systemctl daemon-reload",
    ]
    assert run("remove").output.startswith("There is no ")


def test_a_clone_is_found_at_boot_without_its_editable_install():
    assert f"PYTHONPATH={Path(__file__).parents[2]}" in run("print").output


def test_the_doctor_notices_an_installed_service_whose_user_does_not_linger(tmp_path):
    assert list(findings.appliance()) == []
    run("install")
    [finding] = findings.appliance()
    assert "`sudo loginctl enable-linger 1000`" in finding.text
    (tmp_path / "var/lib/systemd/linger/ana").mkdir(parents=True)
    assert list(findings.appliance()) == []
    assert "linger" not in run("install").output


@pytest.mark.parametrize(
    ("shipped", "file", "content"),
    [
        ("bluetooth.lua.d", "bluetooth.lua.d/80-voicemind.lua", '["with-logind"] = false'),
        ("scripts", "wireplumber.conf.d/80-voicemind.conf", "monitor.bluez.seat-monitoring = disabled"),
    ],
)
def test_the_step_that_frees_bluetooth_suits_wireplumbers_version_and_is_named_until_taken(
    tmp_path, shipped, file, content
):
    for folder in (f"usr/share/wireplumber/{shipped}", "var/lib/systemd/linger/ana"):
        (tmp_path / folder).mkdir(parents=True)
    assert "Bluetooth" not in run("install").output  # The machine has no adapter yet.
    (tmp_path / "sys/class/bluetooth/hci0").mkdir(parents=True)
    step = run("install").output.splitlines()[-1]
    assert ["Bluetooth" in finding.text for finding in findings.appliance()] == [True]
    subprocess.run(["sh", "-c", step], check=True)
    assert content in (tmp_path / "etc/wireplumber" / file).read_text()
    assert list(findings.appliance()) == []


def test_a_step_that_fails_is_named(monkeypatch):
    monkeypatch.setenv("SYSTEMCTL_STATUS", "1")
    assert "`sudo systemctl daemon-reload` failed" in run("install").output


@pytest.mark.parametrize("action", ["install", "remove"])
def test_someone_elses_unit_is_left_alone(tmp_path, action):
    theirs = tmp_path / "units" / "voicemind.service"
    theirs.write_text("[Unit]\n")
    assert "was not written by voicemind" in run(action).output
    assert theirs.read_text() == "[Unit]\n"


def test_without_systemd_it_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "_SIGN_OF_SYSTEMD", tmp_path / "nothing")
    assert "systemd is not running here" in run("install").output


@pytest.mark.slow
def test_systemd_finds_no_fault_in_the_unit(tmp_path, calls, monkeypatch):
    monkeypatch.setenv("VOICEMIND_MODELS", "my 100% models")
    assert run("install", "--folder", "etc", "--microphone", 'Ana\'s "50%" $HOME ; \\').exit_code == 0
    assert calls() == []
    verdict = subprocess.run(["systemd-analyze", "verify", "etc/voicemind.service"], capture_output=True, text=True)
    assert (verdict.returncode, [line for line in verdict.stderr.splitlines() if "voicemind" in line]) == (0, [])
