"""A command counts for the moment at which it began."""

import pytest

from tests.support.narration import said
from tests.support.referee import in_play
from tests.support.table import Party
from voicemind.commands import Intent, Verb

WE_ARE_READY = Intent(Verb.READY, together=True)
TOO_LATE = "That came just too late: the table has moved on."


def refereed(*cards):
    """Three players with real cards, in open play on level 2, with these cards laid."""
    party = in_play(2, players=3)
    for card in cards:
        party.type(Verb.CARD, card)
    party.wait(30)
    party.forget()
    return party


def overtaken(party, intent, *taps, name=None):
    """The intent is heard only after these taps, which were made while it was being said."""
    began = party.begin_speaking()
    party.wait(0.3)
    for verb in taps:
        party.tap(name, verb)
    party.wait(0.5)
    party.hear(began, intent)


def test_a_refocus_tapped_while_we_are_ready_is_being_said_keeps_play_closed():
    party = Party.dealt([10], [20])
    overtaken(party, WE_ARE_READY, Verb.REFOCUS, name="Ben")
    assert (party.view().phase, [one.ready for one in party.view().players]) == ("focus", [False, False])
    party.say(Verb.READY, together=True)
    assert party.view().phase == "playing"


def test_we_are_ready_counts_if_it_began_after_a_stop_that_was_heard_later():
    party = Party.dealt([10], [20])
    stop = party.begin_speaking()
    party.wait(0.7)
    ready = party.begin_speaking()
    party.wait(0.2)
    party.hear(stop, Intent(Verb.REFOCUS))
    party.hear(ready, WE_ARE_READY)
    assert party.view().phase == "playing"


@pytest.mark.parametrize("after", [-0.2, 0, 1.4])
def test_two_people_who_propose_a_shuriken_at_once_have_not_agreed_to_it(after):
    party = refereed()
    party.say(Verb.SHURIKEN)
    second = party.now + after
    party.wait(2)
    party.hear(second, Intent(Verb.SHURIKEN))
    assert (party.view().question, party.view().shurikens, said(party)) == ("shuriken", 1, ["A shuriken? Yes or no?"])


def test_use_shuriken_in_answer_to_the_question_is_still_a_yes():
    party = refereed()
    party.say(Verb.SHURIKEN)
    party.wait(2)
    party.say(Verb.SHURIKEN)
    assert party.view().shurikens == 0


def test_a_shuriken_that_is_thrown_while_it_is_being_proposed_aloud_is_not_proposed_again():
    party = Party.playing([10, 30], [20, 40], shurikens=2)
    began = party.begin_speaking()
    party.wait(0.3)
    party.tap("Ana", Verb.SHURIKEN)
    party.tap("Ben", Verb.YES)
    party.hear(began, Intent(Verb.SHURIKEN))
    assert (party.view().phase, party.view().shurikens) == ("focus", 1)


def test_a_shuriken_is_proposed_although_play_stopped_while_it_was_being_said():
    party = Party.playing([10], [20])
    overtaken(party, Intent(Verb.SHURIKEN), Verb.REFOCUS, name="Ben")
    assert party.view().question == "shuriken"


def test_a_shuriken_that_was_being_said_as_the_level_ended_is_not_proposed_in_the_next():
    party = refereed(10)
    overtaken(party, Intent(Verb.SHURIKEN), Verb.LEVEL_COMPLETE)
    assert (party.view().phase, party.view().level) == ("focus", 3)


def held_with_a_shuriken_behind_it():
    party = Party.playing([36], [35], [60])
    party.stalled = {"Ben"}
    party.play("Ana", 36)
    assert party.tap("Cy", Verb.SHURIKEN) is None
    return party


def test_a_shuriken_tapped_while_a_card_is_held_is_proposed_when_that_card_is_sent_back():
    party = held_with_a_shuriken_behind_it()
    party.wait(5)
    assert (party.view().question, party.view("Cy").agreed, party.view("Ana").hand) == ("shuriken", True, (36,))


def test_the_hub_says_why_a_shuriken_that_waited_cannot_be_proposed():
    party = held_with_a_shuriken_behind_it()
    party.drop("Ben")
    assert said(party)[-1] == "A phone with cards is away. Wait for it, or say: go on without them."


def test_the_hub_says_so_when_the_level_ends_before_a_shuriken_that_waited():
    party = Party.playing([36], [35])
    party.play("Ana", 36)
    party.tap("Ana", Verb.SHURIKEN)
    party.play("Ben", 35)
    assert (party.view().phase, said(party)[-1]) == ("focus", TOO_LATE)


def test_a_refocus_counts_whatever_round_it_was_made_in():
    party = Party.dealt([10], [20])
    focus = party.view().round
    overtaken(party, Intent(Verb.REFOCUS))
    party.all_ready()
    assert party.view().phase == "playing"
    assert (party.tap("Ana", Verb.REFOCUS, round=focus), party.view().phase) == (None, "focus")
    party.tap("Ana", Verb.READY)
    overtaken(party, Intent(Verb.REFOCUS), Verb.READY, name="Ben")
    assert party.view().phase == "focus"


@pytest.mark.parametrize(
    ("taps", "phase", "question"),
    [
        ([Verb.REFOCUS], "focus", None),
        ([Verb.SHURIKEN], "asking", "shuriken"),
        ([Verb.SHURIKEN, Verb.NO], "focus", None),
        ([Verb.QUIT], "asking", "quit"),
    ],
)
def test_a_real_card_is_laid_although_play_stopped_while_it_was_being_called(taps, phase, question):
    party = refereed(10)
    overtaken(party, Intent(Verb.CARD, 40), *taps)
    assert (party.view().pile, party.view().phase, party.view().question) == ((10, 40), phase, question)


def test_a_real_discard_is_a_discard_although_play_opened_while_it_was_being_called():
    party = refereed(50)
    party.type(Verb.MISTAKE)
    overtaken(party, Intent(Verb.CARD, 30), Verb.READY)
    assert (party.view().phase, party.view().pile, party.view().discards) == ("playing", (50,), (30,))


def test_a_late_real_card_below_the_pile_is_asked_about():
    party = refereed(50)
    overtaken(party, Intent(Verb.CARD, 30), Verb.REFOCUS)
    assert (party.view().question, party.view().about) == ("skipped", ("30",))


def test_a_late_real_card_can_end_its_level_and_be_corrected():
    party = refereed(10, 20, 30, 40, 50)
    overtaken(party, Intent(Verb.CARD, 60), Verb.QUIT)
    assert (party.view().phase, party.view().level) == ("focus", 3)
    party.type(Verb.CORRECT, 66)
    assert party.view().last_level.pile == (10, 20, 30, 40, 50, 66)


def test_a_real_card_of_a_level_that_has_ended_is_not_laid_in_the_next():
    party = refereed(10)
    overtaken(party, Intent(Verb.CARD, 40), Verb.LEVEL_COMPLETE, Verb.READY)
    assert (party.view().level, party.view().pile) == (3, ())


def test_a_card_called_on_phones_stays_in_its_hand_if_play_stopped_meanwhile():
    party = Party.playing([10], [20])
    overtaken(party, Intent(Verb.CARD, 10), Verb.REFOCUS, name="Ben")
    assert (party.view("Ana").hand, said(party)) == ((10,), ["Refocus. Take a breath, and get ready again."])
