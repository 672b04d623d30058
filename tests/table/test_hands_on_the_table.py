"""A finger that rests on Ready, as the table sees it."""

import pytest

from tests.support.table import Party
from voicemind.commands import Verb
from voicemind.table.events import AwaitingQuiet, Hushed
from voicemind.table.messages import Quiet
from voicemind.table.play.focus import BREATH, LONGEST_LINE


def lay_hands(party, *names):
    for name in names:
        party.tap(name, Verb.READY, by_hand=True)


def hands(party):
    return [player.name for player in party.view().players if player.ready]


def test_a_lifted_hand_is_no_longer_ready_and_the_others_stay():
    party = Party.dealt([10], [20], [30])
    lay_hands(party, "Ana", "Ben")
    party.tap("Ana", Verb.READY, on=False)
    assert hands(party) == ["Ben"]


def test_the_chime_comes_one_breath_after_the_last_hand():
    party = Party.dealt([10], [20])
    lay_hands(party, "Ana", "Ben")
    party.wait(BREATH - 0.01)
    assert (party.view().phase, hands(party)) == ("focus", ["Ana", "Ben"])
    party.wait(0.02)
    assert party.view().phase == "playing"


def test_a_hand_that_is_lifted_within_the_breath_stops_the_chime_and_the_next_breath_is_whole():
    party = Party.dealt([10], [20])
    lay_hands(party, "Ana", "Ben")
    party.wait(BREATH - 0.1)
    party.tap("Ana", Verb.READY, on=False)
    party.wait(10)
    lay_hands(party, "Ana")
    party.wait(BREATH - 0.1)
    assert party.view().phase == "focus"
    party.wait(0.2)
    assert party.view().phase == "playing"


def test_a_hand_that_is_lifted_after_the_chime_changes_nothing():
    party = Party.playing([10], [20])
    assert (party.tap("Ana", Verb.READY, on=False), party.view().phase, party.events) == ("already_open", "playing", [])


def test_with_no_hand_on_the_table_play_opens_at_once():
    party = Party.dealt([10], [20])
    party.all_ready()
    assert party.view().phase == "playing"


@pytest.mark.parametrize("line", [1.0, 60.0])
def test_the_breath_follows_the_hubs_line_or_cuts_a_long_one_and_is_silent(line):
    party = Party.dealt([10], [20], voiced=True)
    lay_hands(party, "Ana", "Ben")
    party.wait(min(line, LONGEST_LINE))
    party.send(Quiet(party.seen(AwaitingQuiet)[0].id))  # A line that is cut is over too.
    party.wait(BREATH - 0.01)
    assert (party.view().phase, party.events[-1]) == ("focus", Hushed())
    party.wait(0.02)
    assert party.view().phase == "playing"
