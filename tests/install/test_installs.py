"""Each way to install, into an empty environment, and then a level played from a folder that holds nothing."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.support.hub import free_port, play_level, until
from tests.support.room import VirtualRoom
from tests.support.speech import clearly, default_models, scene

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

MODELS = Path(__file__).parents[2] / "models"
UV = (sys.executable, "-m", "uv", "--system-certs", "--no-python-downloads")
fetch = build_opener(ProxyHandler({})).open


def run(*command, **variables):
    result = subprocess.run(list(map(str, command)), env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the source archive, which so is tried too."""
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", repository, "--out-dir", folder, "--python", sys.executable)
    [wheel] = folder.glob("*.whl")
    return wheel


@pytest.fixture
def install(wheel, repository, tmp_path):
    """Returns the installed command."""
    home = tmp_path / "installed"

    def install(installer, source):
        what = wheel if source == "wheel" else f"git+{repository.as_uri()}"
        if installer == "pip":
            run(sys.executable, "-m", "venv", home)
            run(home / "bin" / "pip", "install", "--no-compile", what)
        else:
            places = {"UV_TOOL_DIR": str(home / "tools"), "UV_TOOL_BIN_DIR": str(home / "bin")}
            run(*UV, "tool", "install", "--python", sys.executable, what, **places)
        return home / "bin" / "voicemind"

    yield install
    shutil.rmtree(home, ignore_errors=True)  # pytest would keep each one's 300 MB.


def test_the_wheel_holds_the_whole_page_the_languages_and_the_licence(wheel, repository):
    names = set(zipfile.ZipFile(wheel).namelist())
    page = {f"voicemind/{file.relative_to(repository)}" for file in (repository / "phone_ui").rglob("*.*")}
    assert page | {"voicemind/phone_ui/index.html", "voicemind/language/ko.toml"} <= names
    assert {name.partition("/")[0] for name in names} == {"voicemind", "voicemind-0.2.0.dist-info"}
    assert "voicemind-0.2.0.dist-info/licenses/LICENSE" in names


def test_it_installs_and_plays_a_level(install, start_hub, tmp_path):
    voicemind = install("uv", "git")
    assert run(voicemind, "--version") == "voicemind 0.2.0\n"
    assert "service" in run(voicemind, "--help")  # Which loads every subcommand.
    hub = start_hub(program=[voicemind], cwd=tmp_path)
    ana, ben = hub.phone("Ana"), hub.phone("Ben")
    hub.type("start game")
    play_level(ana, ben)
    ben.sees(level=2, lives=2)
    assert (hub.stop(), hub.warnings) == (0, [])


@pytest.mark.parametrize(("installer", "source"), [("uv", "wheel"), ("pip", "git")])
def test_it_serves_the_page_and_hears_and_speaks_with_piper(install, start_hub, tmp_path, installer, source):
    voicemind = install(installer, source)
    default_models()
    with VirtualRoom() as room, room.recording() as recording:
        options = ("--recognizer", "whisper", "--models", MODELS)
        hub = start_hub(*options, quiet=False, program=[voicemind], cwd=tmp_path, env=room.env)
        files = re.findall(r'(?:src|href)="(/?static/[^"]+)"', fetch(hub.url()).read().decode())
        assert files
        assert all(fetch(urljoin(hub.url(), file)).read() for file in files)

        ana, ben = hub.phone("Ana"), hub.phone("Ben")
        until(hub.listening, lambda: f"the hub to listen: {hub.warnings}", 180)

        recording.wait_for_quiet()
        room.play(scene(0.1, clearly("start game"), 0.1))
        since = len(recording.samples)
        ana.sees(phase="focus")
        until(lambda: recording.loud_seconds(since) > 1.5, "the hub's voice, which outlasts any cue")
        play_level(ana, ben)
        ben.sees(level=2, lives=2)
        engines = [child for child in psutil.Process(hub.process.pid).children() if "engines.py" in child.cmdline()[2]]
        assert any("onnxruntime" in part.path for engine in engines for part in engine.memory_maps())  # So it is Piper.
        assert (hub.stop(), hub.warnings) == (0, [])


def test_scripts_play_sets_up_a_fresh_clone_and_then_needs_no_network(repository, start_hub, tmp_path):
    clone = tmp_path / "a clone"
    run("git", "clone", repository, clone)
    play = clone / "scripts" / "play"
    first = subprocess.run([play, "--version"], capture_output=True, text=True)
    assert (first.stdout, len(first.stderr.splitlines())) == ("voicemind 0.2.0\n", 2), first.stderr
    [editable] = clone.glob(".venv/lib/*/site-packages/*voicemind*.pth")
    editable.unlink()  # To Python, that is the same as iCloud's hiding it.
    offline = {"PIP_NO_INDEX": "1", "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "PYTHONPATH": ""}
    hub = start_hub("--models", tmp_path / "models", program=[play], cwd=tmp_path, env=offline)
    ana, ben = hub.phone("Ana"), hub.phone("Ben")
    hub.type("start game")
    play_level(ana, ben)
    [warning] = until(lambda: hub.warnings, "the encoder's download to fail")
    assert warning.startswith("Cannot download")
    assert (hub.stop(), hub.warnings) == (0, [warning])
    assert run("git", "-C", clone, "status", "--short") == ""
    shutil.rmtree(clone)
