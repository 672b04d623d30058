"""What the demo and the blind reveal sound like in a room."""

import os
import subprocess
import sys

import pytest

from tests.support.hub import open_play
from tests.support.room import RATE, loud_seconds

pytestmark = [pytest.mark.slow, pytest.mark.alone]


def test_the_demos_players_and_its_hub_are_both_heard(room):
    command = [sys.executable, "-m", "voicemind", "demo", "--recognizer", "whisper", "--speed", "2"]
    heard = {}
    with (
        room.recording() as recording,
        subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | room.env) as demo,
    ):
        speaking, since = "", 0
        for line in demo.stdout:
            heard[speaking] = heard.get(speaking, 0) + recording.loud_seconds(since)
            speaking, since = line.partition(":")[0].strip(), len(recording.samples)
            if "Level 1 complete" in line:
                demo.terminate()
    assert {name for name, seconds in heard.items() if seconds > 0.2} >= {"Ana", "Ben", "Cy", "Hub"}


def test_each_card_of_the_reveal_is_said_while_it_is_the_one_that_shows(room, start_hub):
    hub = start_hub("--recognizer", "none", "--voice", "system", "--speed", 0.5, quiet=False, env=room.env)
    hub.deal([13], [77], [97])
    phones = [hub.phone(name) for name in ("Ana", "Ben", "Cy")]
    phones[0].send("blind")
    open_play(*phones)
    with room.recording() as recording:
        for size, phone in enumerate(phones):
            phone.sees(pile_size=size)
            phone.send("play", card=phone.view["hand"][0])
        turned = []
        for up in (1, 2, 3):
            phones[0].sees(lambda view, up=up: view["reveal"] and len(view["reveal"]["pile"]) == up)
            turned.append(len(recording.samples))
        sound = recording.samples
    # So slow a voice takes longer than a card would otherwise stay.
    assert loud_seconds(sound[turned[0] : turned[1]]) > 1
    assert (turned[1] - turned[0]) / RATE > 1.5
