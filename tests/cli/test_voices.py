import subprocess
import sys
import wave

import pytest
from click.testing import CliRunner

from tests.support.room import VirtualRoom
from voicemind.cli.main import main

pytestmark = pytest.mark.slow


def run(*arguments):
    return CliRunner().invoke(main, ["voices", *map(str, arguments)])


def test_the_list_holds_the_languages_voices_and_what_each_still_needs(tmp_path):
    english = [" ".join(line.split()) for line in run("--models", tmp_path).output.splitlines()]
    assert "en-us system: English (America)" in english
    assert "piper-john Piper: an American man; 64 MB to download; the default" in english
    korean = [" ".join(line.split()) for line in run("--language", "ko").output.splitlines()]
    assert korean[:3] == ["system the first of the system's voices; the default", "ko system: Korean", ""]


def test_every_name_in_the_list_picks_a_voice_of_its_own(tmp_path):
    assert run("--models", tmp_path, "--save", tmp_path / "samples").exit_code == 0
    files = list((tmp_path / "samples").iterdir())
    assert len({file.read_bytes() for file in files}) == len(files) > 4
    with wave.open(str(tmp_path / "samples" / "en-gb.wav")) as sample:
        assert 2 < sample.getnframes() / sample.getframerate() < 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hal"], "There is no voice 'hal'"),
        (["piper-hal"], "There is no voice"),
        (["system", "--text", "🎉"], "has no words"),
    ],
)
def test_no_other_voice_stands_in_for_a_sample(tmp_path, arguments, message):
    result = run(*arguments, "--save", tmp_path)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.output
    assert "Meanwhile" not in result.output


def test_a_voice_is_heard_in_the_room_and_a_missing_loudspeaker_is_named(monkeypatch):
    command = [sys.executable, "-m", "voicemind", "voices", "en-gb", "--text", "Level 3. Well done."]
    with VirtualRoom() as room, room.recording() as recording:
        for name, value in room.env.items():
            monkeypatch.setenv(name, value)
        assert subprocess.run(command, capture_output=True, text=True).stdout == "en-gb\n"
        assert recording.loud_seconds() > 0.8
        missing = subprocess.run([*command, "--loudspeaker", "gramophone"], capture_output=True, text=True)
    assert missing.returncode == 1
    assert "gramophone" in missing.stderr
