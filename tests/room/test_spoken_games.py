"""Whole games as players meet them: a hub process, PortAudio, a room that echoes, and Whisper."""

import pytest

from tests.support.hub import until

pytestmark = [pytest.mark.slow, pytest.mark.alone]


def test_each_spoken_command_takes_effect_and_is_answered_aloud(start_party):
    party = start_party(voice=None)
    party.hub.says("^Ready: say start game$")
    ana, ben = party.join("Ana", "Ben")

    party.say("start game", "Level 1")
    party.say("we're ready", "Play is open")
    party.say("let's refocus", "Refocus")
    ana.sees(phase="focus")
    party.say("use shuriken", r"A shuriken\?")
    party.say("we agree", "Level 2")
    ben.sees(level=2, shurikens=0)
    ana.sees(level=2)

    party.say("we're ready", "Play is open")
    ana.sees(hand=[48, 78])  # The hub's seed deals these.
    party.say("forty-eight", r"^48\b")
    ana.sees(pile=[48], lives=2)
    assert (party.hub.stop(), party.hub.warnings) == (0, [])


def test_a_game_with_real_cards_goes_by_voice_alone_through_a_mistake_and_a_shuriken(start_party):
    party = start_party("--deck", 2)
    table = party.hub.phone()

    party.say("start game", "deal 1 card each")
    party.say("we're ready", "Play is open")
    party.say("forty-two", r"^42\b")
    party.say("seventeen", "17 is below the pile")
    party.say("yes", "Level 2")
    table.sees(level=2, lives=1)

    party.say("use shuriken", "Yes or no")
    party.say("yes", "Shuriken!")
    table.sees(shurikens=0)
    party.say("we're ready", "Play is open")
    party.say("level complete", "Level 3")
    table.sees(level=3, lives=1, shurikens=1)
    party.say("mistake", "last life")
    table.sees(phase="lost")


def test_a_table_talks_to_the_hub_in_its_own_words(start_party):
    party = start_party()
    party.say("we have brought our own real cards", "How many are playing")
    party.say("three of us", "Real cards for 3 players")
    party.say("we're ready", "Play is open")
    party.say("forty-two", r"^42\b")
    party.say("stop I had a twelve", "12 is out")
    party.say("how are we doing for lives", "You have 2 lives")
    party.say("is it time for a star", "Yes or no")
    party.say("go on then", "Shuriken!")


def test_stop_cuts_the_rules_short_even_in_the_lobby(start_party):
    party = start_party(speed=1)
    party.recording.wait_for_quiet()
    since = len(party.recording.samples)
    party.hub.type("what are the rules")
    until(lambda: party.recording.loud_seconds(since) > 0.5, "the rules to begin")
    party.hub.type("stop")
    party.recording.wait_for_quiet(2)
    assert party.recording.loud_seconds(since) < 12  # The rules take twice as long.


def test_the_hub_obeys_none_of_its_own_suggestions(start_party):
    party = start_party(speed=1.5, voice=None)  # Any faster, and it might not understand itself in any case.
    ana, _ = party.join("Ready", "Start game")

    for phase, command in ("lobby", None), ("focus", "start game"):
        if command:
            party.hub.type(command)
            party.hub.says("Look at your card")
        before = ana.sees(phase=phase)
        assert party.lines_after(party.ask_for_help()) == []
        lapsed = dict.fromkeys(("offer", "can", "can_say"))  # The offer of a lesson ends, with its yes and no.
        assert ana.view | lapsed == before | lapsed


def test_an_unplugged_microphone_is_announced_and_heard_again(start_party):
    party = start_party()
    party.room.stop()
    party.hub.says("I can't hear my microphone")
    assert not party.hub.listening()

    party.room.start()
    party.hub.says("I can hear you again")
    with party.room.recording() as party.recording:
        party.say("what level is it", "Nobody has joined|no game")
