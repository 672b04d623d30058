"""The download that runs beside a game, in its real process and against a site on loopback."""

import subprocess
import sys

import filelock
import pytest

from tests.support.hub import until
from tests.support.mirror import serving, zipped
from voicemind.errors import Problem
from voicemind.hearing import background
from voicemind.hearing.models import MIRROR_VARIABLE, WHISPERS, VoskDownload

HUB = """
import pathlib, sys, threading
from voicemind.hearing import background, models

model = models.VoskDownload("model", 1, "0" * 64, "")
threading.Thread(target=background.download, args=(model, pathlib.Path(sys.argv[1])), daemon=True).start()
sys.stdin.read()
"""


@pytest.fixture
def mirror(monkeypatch):
    with serving() as mirror:
        monkeypatch.setenv(MIRROR_VARIABLE, mirror.url)
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        yield mirror


def test_a_model_arrives_with_nothing_on_the_console(mirror, tmp_path, capfd):
    remote = mirror.offer("model.zip", zipped({"model/am/final.mdl": "weights"}))
    background.download(VoskDownload("model", 1, remote.sha256, ""), tmp_path)
    assert (tmp_path / "model/am/final.mdl").read_text() == "weights"
    assert capfd.readouterr() == ("", "")


def test_a_failure_comes_back_as_one_line(mirror, tmp_path, capfd):
    with pytest.raises(Problem, match=r"^Cannot download openai/whisper-tiny from Hugging Face\. .* again\.$"):
        background.download(WHISPERS["whisper-tiny"], tmp_path)
    assert capfd.readouterr() == ("", "")


def test_a_crash_names_the_command_that_shows_more():
    with pytest.raises(Problem, match=r"stopped \(status 1\)\. Try `voicemind models download model`"):
        background.download(VoskDownload("model", 1, "", ""), models=None)


def test_a_download_that_is_stuck_ends_with_the_hub(mirror, tmp_path):
    mirror.answers.clear()
    with subprocess.Popen([sys.executable, "-c", HUB, tmp_path], stdin=subprocess.PIPE) as hub:
        until((tmp_path / ".partial/model").is_dir, "the download to begin")
    assert hub.returncode == 0
    with filelock.FileLock(tmp_path / ".partial/model.lock"):
        assert (tmp_path / ".partial/model").is_dir()  # A download that gave up by itself would have removed it.
