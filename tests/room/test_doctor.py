import os
import re
import subprocess
import sys

import pytest

from tests.support.hub import free_port
from tests.support.speech import clearly, scene

pytestmark = [pytest.mark.slow, pytest.mark.alone]


def doctor(room, *options):
    """Run the doctor with a player who says what it asks, and return its findings by subject and its exit status."""
    command = [sys.executable, "-m", "voicemind", "doctor", "--host", "127.0.0.1", "--port", str(free_port())]
    env = os.environ | room.env | {"COLUMNS": "500"}
    findings = {}
    with subprocess.Popen(
        [*command, *options], env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as process:
        for line in process.stdout:
            print(line, end="")
            if asked := re.search('say: "(.+)"', line):
                room.play(scene(0.7, clearly(asked[1])))
            elif found := re.match(r"(ok|note|FAIL) +(\w+) +(.+)", line):
                findings[found[2]] = found[1], found[3]
    return findings, process.returncode


def test_doctor_passes_a_room_that_works(room):
    for phrase in ("start game", "use shuriken", "forty-two"):
        clearly(phrase)  # The doctor would not wait for a voice to download.
    findings, _ = doctor(room, "--recognizer", "whisper", "--address", "hub.example")
    assert findings.pop("Echo")[0] in ("ok", "note")  # A starved sound card's stutter can pass for a sound.
    assert {subject: mark for subject, (mark, _) in findings.items()} == dict.fromkeys(
        ("Network", "Model", "Loudspeaker", "Microphone", "Phrases"), "ok"
    )


def test_doctor_names_the_cure_for_a_missing_microphone_and_still_tries_the_loudspeaker(room):
    findings, status = doctor(room, "--recognizer", "none", "--microphone", "Jabra")
    assert findings["Devices"] == (
        "FAIL",
        "No microphone has 'Jabra' in its name. Plug it in, or give --microphone one of these: 'default'.",
    )
    assert findings["Loudspeaker"][0] == "note"
    assert "works on this machine only" in findings["Network"][1]
    assert status == 1
