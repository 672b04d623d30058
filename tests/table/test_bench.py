"""Whoever waits is told the truth, and gets what was promised."""

import pytest

from tests.support.narration import said
from tests.support.table import NAMES, Party
from tests.support.talk import Talk
from voicemind.commands import Verb
from voicemind.rules import HouseRule
from voicemind.table.events import Standing

FULL = "The table is full, so there is no seat yet for Eli. To make room, say: big table."
GENTLE = frozenset({HouseRule.GENTLE})


def lose(party):
    name = max(party.seated(), key=lambda name: party.view(name).hand)
    party.play(name, party.view(name).hand[0])
    party.wait(1)
    assert party.view().phase == "lost"


@pytest.mark.parametrize("started", [False, True])
def test_a_fifth_friend_is_told_of_the_big_table_and_seated_once_it_is_on(started):
    party = Party.dealt([1], [2], [3], [4]) if started else Party(*NAMES[:4])
    talk = Talk(party)
    party.join("Eli")
    assert (talk.lines(), party.view("Eli").benched, party.view().crowded_out) == ([FULL], True, ("Eli",))
    talk.says("big table")
    assert (party.seated(), party.view().crowded_out, len(party.view("Eli").hand)) == (list(NAMES[:5]), (), started)


def test_a_fifth_friend_is_seated_when_someone_leaves_but_not_when_a_phone_locks():
    party = Party(*NAMES[:4])
    party.join("Eli")
    party.drop("Ana")
    assert party.view("Eli").benched
    party.tap("Ben", Verb.LEAVE)
    assert party.seated() == ["Ana", "Cy", "Dee", "Eli"]


def test_a_fifth_latecomer_is_promised_nothing_until_the_table_is_big():
    party = Party.playing([1], [2], [3], [4], lives=1)
    party.join("Eli")
    assert (said(party), party.type(Verb.HOUSE_RULE, topic="gentle")) == ([FULL], "rules_fixed")
    lose(party)
    assert said(party)[-1] == FULL
    party.type(Verb.HOUSE_RULE, topic="big_table")
    party.type(Verb.START)
    assert party.seated() == list(NAMES[:5])


def test_a_seventh_friend_is_not_told_of_a_bigger_table():
    party = Party(*NAMES, house_rules=frozenset({HouseRule.BIG_TABLE}))
    party.forget()
    party.join("Gus")
    assert said(party) == ["Even the big table is full, so Gus can only watch until a seat is free."]


def test_a_promised_chair_is_kept_through_a_locked_phone_and_a_restart():
    party = Party.playing([1], [2], [3], lives=1)
    party.join("Dee")
    party.drop("Dee")
    lose(party)
    party.join("Eli")
    party = party.restarted()
    for name in ("Eli", "Ana", "Ben", "Cy", "Dee"):
        party.come_back(name)
    party.type(Verb.START)
    assert (party.seated(), party.view().crowded_out) == (list(NAMES[:4]), ("Eli",))


@pytest.mark.parametrize("before_the_loss", [True, False])
def test_a_gentle_retry_deals_the_latecomer_in_at_the_same_level(before_the_loss):
    party = Party.playing([1, 2, 3], [4, 5, 6], lives=1, house_rules=GENTLE)
    steps = [lambda: party.join("Cy"), lambda: lose(party)]
    for step in steps if before_the_loss else reversed(steps):
        step()
    party.type(Verb.START)
    assert (party.view().level, len(party.view("Cy").hand), party.seen(Standing)[-1].team_changed) == (3, 3, True)


def test_between_levels_a_latecomer_is_dealt_in_and_the_others_keep_their_hands():
    party = Party.playing([10], [20])
    talk = Talk(party)
    party.join("Cy")
    party.play("Ana", 10)
    party.tap("Ana", Verb.REFOCUS)
    assert party.type(Verb.DEAL_IN) == "mid_level"
    party.play_level()
    assert talk.lines()[-1].endswith("though the game then sets no record. For that, say: deal them in.")
    hands = dict(party.game.hands)
    assert party.tap("Cy", Verb.DEAL_IN) == "benched"
    talk.says("deal them in")
    assert hands.items() < party.game.hands.items()
    assert len({card for hand in party.game.hands.values() for card in hand}) == 6
    party.play_level()
    assert (party.view().level, party.seen(Standing)[-1].team_changed) == (3, True)


def between_levels(party, *latecomers):
    party.all_ready()
    party.tap("Ana", Verb.REFOCUS)
    for name in latecomers:
        party.join(name)
    return party


def test_one_latecomer_can_be_dealt_in_by_name():
    party = between_levels(Party.dealt([10], [20]), "Cy", "Dee")
    Talk(party).says("deal Dee in")
    assert (party.seated(), party.view().waiting) == (["Ana", "Ben", "Dee"], ("Cy",))


def test_a_bot_makes_way_for_a_latecomer_who_is_dealt_in():
    party = Party("Ana", "Ben", "Cy")
    party.type(Verb.ADD_BOT)
    party.type(Verb.START)
    between_levels(party, "Dee").type(Verb.DEAL_IN)
    assert (party.seated(), party.view().cards_left) == (list(NAMES[:4]), 4)


def test_a_fifth_latecomer_is_dealt_in_at_a_big_table():
    party = between_levels(Party.dealt([1], [2], [3], [4]), "Eli")
    assert party.type(Verb.DEAL_IN) == "table_full"
    talk = Talk(party)
    talk.says("big table")
    talk.says("deal them in")
    assert (party.seated(), party.view().house_rules) == (list(NAMES[:5]), ("big_table",))


def test_a_phone_that_slept_through_a_gentle_retry_is_dealt_in_when_it_wakes():
    party = Party.playing([1, 2], [4, 5], lives=1, house_rules=GENTLE)
    party.join("Cy")
    lose(party)
    party.drop("Cy")
    party.type(Verb.START)
    party.come_back("Cy")
    assert len(party.view("Cy").hand) == 2


def test_naming_someone_with_no_chair_deals_nobody_else_in():
    party = between_levels(Party.dealt([1], [2], [3]), "Dee", "Eli")
    [answer] = Talk(party).says("deal Eli in")
    assert ("big table" in answer, party.view().waiting) == (True, ("Dee", "Eli"))


def test_a_promise_is_taken_back_from_the_last_to_come_when_the_big_table_goes():
    party = Party.playing([1], [2], [3], house_rules=frozenset({HouseRule.BIG_TABLE}))
    party.join("Dee")
    party.join("Eli")
    party = party.restarted()
    for name in NAMES[:5]:
        party.come_back(name)
    assert said(party)[-1] == FULL
    party.type(Verb.DEAL_IN)
    assert party.seated() == list(NAMES[:4])


def test_nobody_is_dealt_into_a_game_with_real_cards():
    party = Party(deck=3)
    party.type(Verb.START)
    assert party.type(Verb.DEAL_IN) == "deal_real"


@pytest.mark.parametrize("verb", [Verb.START, Verb.FRESH_TABLE])
def test_a_promise_holds_when_the_bench_takes_over_an_abandoned_table(verb):
    party = Party.playing([10], [20])
    party.drop("Ana")
    party.drop("Ben")
    early = ("Cy", "Dee", "Eli", "Flo")
    for name in early:
        party.join(name)
        party.drop(name)
    party.come_back("Ana")
    party.join("Gus")
    party.drop("Ana")
    for name in early:
        party.come_back(name)
    assert (party.tap("Cy", verb), party.seated()) == (None, ["Cy", "Dee", "Eli", "Gus"])
