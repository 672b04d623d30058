"""A machine on which compiled libraries have no wheel, or do not load."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import bootstrap
import pytest
import steps
from packaging.requirements import Requirement

from tests.support.hub import play_level, until
from tests.support.room import VirtualRoom
from tests.support.speech import write
from voicemind.errors import library_trouble

ROOT = Path(__file__).parents[2]
REQUIREMENTS = [
    Requirement(line) for line in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
]
OPTIONAL = {"ctranslate2", "onnxruntime", "piper-tts", "tokenizers", "vosk"}
CURE = "winget install Microsoft.VCRedist.2015+."


@pytest.mark.parametrize(
    ("platform", "machine", "release", "python", "left_out"),
    [
        ("linux", "x86_64", "6.1.0-21.1-amd64", "3.14", set()),
        ("linux", "aarch64", "6.6.20+rpt-rpi-v8", "3.11", set()),
        ("linux", "armv7l", "6.6.20+rpt-rpi-v7", "3.11", OPTIONAL - {"vosk"}),
        ("linux", "x86_64", "6.1.0", "3.15", {"onnxruntime", "piper-tts"}),
        ("linux", "x86_64", "6.1.0", "3.16", {"onnxruntime", "ctranslate2", "piper-tts"}),
        ("win32", "AMD64", "11", "3.13", set()),
        ("win32", "ARM64", "11", "3.13", OPTIONAL - {"onnxruntime", "tokenizers"}),
        ("darwin", "x86_64", "21.6.0", "3.12", set()),
        ("darwin", "x86_64", "21.6.0", "3.13", {"onnxruntime"}),
        ("darwin", "x86_64", "22.1.0", "3.13", set()),
        ("darwin", "x86_64", "24.0.0", "3.14", {"onnxruntime"}),
        ("darwin", "arm64", "22.6.0", "3.14", {"onnxruntime"}),
        ("darwin", "arm64", "23.0.0", "3.14", set()),
    ],
)
def test_pip_is_asked_only_for_what_has_a_wheel(platform, machine, release, python, left_out):
    here = {
        "sys_platform": platform,
        "platform_machine": machine,
        "platform_release": release,
        "python_version": python,
    }
    asked = {one.name for one in REQUIREMENTS if one.marker is None or one.marker.evaluate(here)}
    assert {one.name for one in REQUIREMENTS} - asked == left_out | ({"piper-tts"} if platform != "linux" else set())


class Pip:
    """Stands in for every tool that scripts/play runs. It fails to install what it `lacks`, and obeys markers."""

    def __init__(self):
        self.lacks, self.installed, self.machine, self.calls = set(), set(), {}, 0

    def __call__(self, command):
        lines = command[command.index("--only-binary") + 2 :] if "--only-binary" in command else []
        wanted = [Requirement(line) for line in lines]
        names = {one.name for one in wanted if not one.marker or one.marker.evaluate(self.machine)}
        self.calls += bool(lines)
        self.installed |= set() if names & self.lacks else names
        return subprocess.CompletedProcess(command, bool(names & self.lacks), "Collecting\nERROR: It went wrong.\n")


@pytest.fixture
def pip(monkeypatch, tmp_path):
    monkeypatch.setattr(bootstrap, "VENV", tmp_path)
    for module in (bootstrap, steps):
        monkeypatch.setattr(module, "run", lambda command: pip(command))
    return (pip := Pip())


def test_a_package_that_failed_is_named_and_is_tried_again_at_the_next_start(pip, capsys):
    pip.lacks = {"ctranslate2"}
    bootstrap.install_python_packages([])
    assert {"vosk", "flask", "ctranslate2"} - pip.installed == {"ctranslate2"}
    assert capsys.readouterr().err.splitlines()[1:] == [
        "Going on without ctranslate2, and trying again at the next start. ERROR: It went wrong."
    ]
    pip.lacks = set()
    bootstrap.install_python_packages([])
    assert "ctranslate2" in pip.installed
    pip.calls = 0
    bootstrap.install_python_packages([])
    assert pip.calls == 0


def test_a_package_that_is_known_to_have_no_wheel_here_is_tried_only_once(pip):
    pip.lacks, pip.machine = {"vosk"}, {"platform_machine": "ARM64"}
    bootstrap.install_python_packages([])
    pip.calls = 0
    bootstrap.install_python_packages([])
    assert pip.calls == 0


@pytest.mark.parametrize(
    ("platform", "extras", "wanted"), [("linux", [], 1), ("darwin", [], 0), ("darwin", ["piper"], 1)]
)
def test_piper_is_installed_on_linux_and_elsewhere_only_when_named(pip, monkeypatch, platform, extras, wanted):
    monkeypatch.setattr(sys, "platform", platform)
    bootstrap.install_python_packages(extras)
    assert ("piper-tts" in pip.installed) == wanted


def test_scripts_play_stops_with_pips_own_words_without_a_package_that_the_hub_needs(pip):
    pip.lacks = {"numpy"}
    with pytest.raises(SystemExit, match=r"It went wrong\.\n.*use a 64-bit Python 3\.12"):
        bootstrap.install_python_packages([])


def test_the_cure_for_a_missing_library_names_its_package():
    assert "-m pip install piper-tts`" in library_trouble("piper", ModuleNotFoundError(name="piper_tts.voice"))


@pytest.fixture
def no_runtime(tmp_path):
    """The environment of a Windows without the Visual C++ runtime. Child processes inherit it."""
    (folder := tmp_path / "libraries").mkdir()
    for name in OPTIONAL - {"piper-tts"}:
        (folder / f"{name}.py").write_text('raise ImportError("DLL load failed while importing _ext")')
    with VirtualRoom() as room:
        room.stop()  # With no devices, the doctor waits for no answers.
        yield room.env | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}


def run(environment, *arguments):
    command = [sys.executable, "-m", "voicemind", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, input="", capture_output=True, text=True)


@pytest.mark.slow
def test_with_none_of_them_the_hub_names_the_cure_and_plays_by_phone_and_keyboard(start_hub, no_runtime):
    hub = start_hub(quiet=False, env=no_runtime)
    ana, ben = hub.phone("Ana"), hub.phone("Ben")
    hub.type("start game")
    play_level(ana, ben)
    for loss in ("the hub cannot hear", "only its listed phrases"):
        until(lambda loss=loss: any(CURE in line and loss in line for line in hub.warnings), lambda: hub.warnings)
    assert hub.stop() == 0


@pytest.mark.slow
def test_with_none_of_them_the_systems_voice_speaks_and_each_command_names_the_cure(no_runtime, tmp_path):
    assert run(no_runtime, "voices", "en-gb", "--save", tmp_path).returncode == 0
    for arguments in (
        ("hear", write(tmp_path / "call.wav", "forty")),
        ("models", "download", "whisper-tiny", "--models", tmp_path / "models"),
        ("doctor", "--host", "127.0.0.1", "--port", 0),
        ("voices", "piper-john", "--save", tmp_path),
    ):
        result = run(no_runtime, *arguments)
        said = " ".join((result.stdout + result.stderr).split())
        assert (result.returncode, CURE in said, "Traceback" in said) == (1, True, False), said
