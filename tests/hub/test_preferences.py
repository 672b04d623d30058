"""What a table chose for the hub's voice outlives a restart."""

import json

import pytest

from tests.support.hub import free_port, until
from voicemind.hub import preferences
from voicemind.hub.preferences import Preferences


def test_talk_less_and_the_limits_that_a_table_reached_hold_after_a_kill(start_hub):
    voiced = ("--recognizer", "none", "--voice", "system", "--satellite", f"tcp://127.0.0.1:{free_port()}")
    hub = start_hub(*voiced, "--deck", 2, "--speed", 1.7, quiet=False)
    for said, answer in [("louder", "Louder")] * 2 + [("faster", "Faster"), ("talk less", "Just the numbers")]:
        hub.type(said)
        hub.says(answer)
    until(lambda: preferences.load(hub.data, 1.7).brief, "the choice to be saved")
    hub.kill()
    hub.start()
    for said in ("louder", "faster"):
        hub.type(said)
        hub.says("as far as my voice goes")
    hub.type("start game")
    hub.says("Level 1")
    assert not any("levels to clear" in line for line in hub.lines)


def test_a_new_speed_option_is_the_later_choice_and_leaves_the_rest(tmp_path):
    preferences.save(tmp_path, Preferences(brief=True, volume=-2, speed=0.8, given_speed=1.0))
    assert preferences.load(tmp_path, 1.0).speed == 0.8
    assert preferences.load(tmp_path, 1.3) == Preferences(brief=True, volume=-2, speed=1.3, given_speed=1.3)
    assert json.loads((tmp_path / "voice.json").read_text())["version"] == 1


@pytest.mark.parametrize("content", [b"", b"[]", b'{"volume": 99}', b'{"version": 2, "brief": true}', b'{"\xff": 1}'])
def test_a_file_that_cannot_be_read_gives_the_usual_voice(tmp_path, content):
    (tmp_path / "voice.json").write_bytes(content)
    assert preferences.load(tmp_path, 1.0) == Preferences()
