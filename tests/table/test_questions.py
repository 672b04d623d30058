"""A voice and a button answer the hub alike, and nobody says yes to their own claim on a hand."""

import pytest

from tests.support.narration import said
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Certainty, Verb


def test_a_stranger_who_finds_every_phone_away_gets_no_hand_and_changes_nothing():
    party = Party.playing([10], [20])
    party.drop("Ana")
    party.drop("Ben")
    before = party.table.state
    party.join("Ana", called="stranger")
    assert "yes" not in party.view("stranger").can
    assert (party.tap("stranger", Verb.YES), party.relay(Verb.YES)) == ("own_question", "own_question")
    assert (party.tap("stranger", Verb.GO_ON), party.tap(None, Verb.YES)) == ("benched", "no_seat")
    party.relay(Verb.NO)
    assert (party.relay(Verb.GO_ON), party.relay(Verb.ADD_BOT), party.relay(Verb.YES)) == (
        "everyone_away",
        None,
        "own_question",
    )
    assert (party.view("stranger").hand, party.table.state.seats, party.game) == ((), before.seats, before.game)


def test_a_stranger_who_has_taken_every_name_cannot_give_a_seat_away():
    party = Party.playing([10], [20])
    for name in ("Ana", "Ben"):
        party.drop(name)
    for name in ("Ana", "Ben"):
        party.join(name, called=f"false {name}")
    party.drop("false Ben")
    assert (party.tap("false Ana", Verb.GO_ON), party.tap("false Ana", Verb.YES)) == (None, "own_question")
    party.come_back("Ben")
    assert (party.view("Ben").hand, party.view().question) == ((20,), None)


@pytest.mark.parametrize(
    "answer", [lambda p: p.tap("Ben", Verb.YES), lambda p: p.type(Verb.YES), lambda p: p.say(Verb.YES)]
)
def test_a_hand_passes_on_a_yes_from_another_seat_or_at_the_hub(answer):
    party = Party.playing([10], [20])
    party.drop("Ana")
    party.join("Ana", called="new")
    party.wait(2)
    answer(party)
    assert party.view("new").hand == (10,)


@pytest.mark.parametrize("verb", [Verb.GO_ON, Verb.ADD_BOT])
def test_whoever_asks_to_take_a_hand_away_needs_the_yes_of_another_player_who_is_here(verb):
    party = Party.playing([10], [20], [30])
    party.drop("Cy")
    party.tap("Ana", verb)
    assert ("yes" in party.view("Ana").can, party.tap("Ana", Verb.YES)) == (False, "own_question")
    assert (party.tap("Ben", Verb.YES), "Cy" in party.seated()) == (None, False)


def test_a_player_confirms_their_own_new_game():
    party = Party.playing([10], [20])
    assert (party.tap("Ana", Verb.NEW_GAME), party.tap("Ana", Verb.YES), len(party.view().shelf)) == (None, None, 1)


@pytest.mark.parametrize(
    "ask", [lambda party: Talk(party).says("go on without Dee"), lambda party: party.tap("Ana", Verb.GO_ON, 4)]
)
def test_going_on_without_one_player_spares_another_whose_phone_is_away(ask):
    party = Party.playing([10], [20], [30], [40])
    party.drop("Cy")
    party.drop("Dee")
    ask(party)
    assert party.view().about == ("Dee",)
    party.tap("Ben", Verb.YES)
    party.come_back("Cy")
    assert (party.seated(), party.view("Cy").hand) == (["Ana", "Ben", "Cy"], (30,))


def test_nobody_goes_on_without_a_player_who_is_here():
    party = Party.playing([10], [20], [30])
    party.drop("Cy")
    assert (party.type(Verb.GO_ON, names=("Ben",)), party.type(Verb.GO_ON, names=("Ben", "Cy"))) == ("not_away",) * 2


def test_a_player_who_is_left_out_at_the_start_is_named():
    party = Party("Ana", "Ben", "Cy")
    party.drop("Cy")
    party.forget()
    party.tap("Ana", Verb.START)
    assert "I'm starting without Cy, whose phone is away." in said(party)


@pytest.mark.parametrize(("answer", "phase"), [(Verb.YES, "focus"), (Verb.NO, "lobby")])
def test_a_button_answers_an_offer(answer, phase):
    party = Party("Ana", "Ben")
    party.type(Verb.START, certainty=Certainty.LIKELY)
    assert (party.tap(None, answer), party.view().offer) == ("no_seat", "did_you_mean")
    assert (party.tap("Ana", answer), party.view().offer, party.view().phase) == (None, None, phase)
    assert party.tap("Ana", answer) == "nothing_asked"


def test_a_tapped_yes_to_is_that_everyone_speaks_for_the_table():
    party = Party.dealt([10], [20])
    party.say(Verb.READY)
    party.say(Verb.READY)
    assert (party.view().offer, party.tap("Ben", Verb.YES), party.view().phase) == ("everyone", None, "playing")


def test_a_tapped_yes_in_a_vote_speaks_for_one_seat_even_while_the_hub_asks_if_that_is_everyone():
    party = Party.playing([10], [20])
    for verb in (Verb.SHURIKEN, Verb.YES, Verb.YES):
        party.type(verb)
    assert (party.view().offer, party.tap("Ben", Verb.YES), party.view().shurikens) == ("everyone", None, 1)


def test_going_on_without_two_of_three_in_the_lesson_offers_a_bot_too():
    party = Party("Ana", "Ben", "Cy")
    party.type(Verb.TEACH)
    party.drop("Ben")
    party.drop("Cy")
    for verb in (Verb.GO_ON, Verb.YES, Verb.YES):
        assert party.tap("Ana", verb) is None
    assert (party.seated(), party.view().lesson, len(party.view("Ana").hand)) == (["Ana", "Bot"], "card", 1)


def in_the_lesson():
    party = Party("Ana", "Ben")
    party.type(Verb.TEACH)
    return party


@pytest.mark.parametrize(
    "table", [in_the_lesson, lambda: Party.dealt([10], [20]), lambda: Party.playing([10, 30], [20, 40], level=12)]
)
@pytest.mark.parametrize("company", ["bot", "friend"])
def test_a_player_who_is_left_alone_is_offered_a_bot_and_cannot_play_on_alone(table, company):
    party = table()
    before = party.view()
    party.forget()
    party.tap("Ben", Verb.LEAVE)
    assert (said(party)[-1], party.view().offer) == ("A game takes two. Shall I add a bot?", "bot")
    assert (party.tap("Ana", Verb.READY), party.tap("Ana", Verb.SHURIKEN)) == ("alone", "alone")
    if company == "bot":
        party.tap("Ana", Verb.YES)
    else:
        party.join("Cy")
        party.tap("Ana", Verb.DEAL_IN)
    party.all_ready()
    view = party.view()
    assert (view.phase, view.level, view.lesson, view.lives) == ("playing", before.level, before.lesson, before.lives)
    assert [player.cards for player in view.players] == [view.level] * 2
