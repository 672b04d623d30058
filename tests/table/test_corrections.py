"""With real cards, a correction changes one card, and all that follows from it is worked out again."""

import pytest

from tests.support.referee import call, count, in_play, listed, turning
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Intent, Verb


def after(*sentences, typed=False, players=4, level=2, start=Verb.START):
    party = in_play(level, players, start)
    talk = Talk(party)
    for words in sentences:
        talk.types(words) if typed else talk.says(words)
    return party.view()


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(
    ("sentences", "phase", "lives", "pile", "discards"),
    [
        ("ten; sixteen; mistake; no, sixty", "focus", 3, (10, 60), ()),
        ("ten; sixty; mistake; no, sixteen", "focus", 3, (10, 16), ()),
        ("twenty; sixty; mistake; no, sixteen", "focus", 3, (20,), (16,)),
        ("ten; sixteen; mistake; ready; no, sixty", "playing", 3, (10, 60), ()),
        ("ten; sixteen; mistake; twelve; not sixteen, sixty", "focus", 3, (10, 60), (12,)),
        ("fifty; mistake; thirteen; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; thirteen; yes; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; stop I had thirteen; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; stop I had thirty-one; not fifty, eighty", "focus", 3, (80,), (31,)),
        ("ten; sixteen; stop; no, sixty", "focus", 4, (10, 60), ()),
        ("ten; sixteen; use shuriken; no, sixty", "asking", 4, (10, 60), ()),
        ("ten; sixteen; use shuriken; yes; no, sixty", "focus", 4, (10, 60), ()),
        ("ten; sixty; twenty; not sixty, sixteen", "playing", 4, (10, 16, 20), ()),
        ("fifty; sixteen; no; no, sixty", "focus", 4, (50, 60), ()),
        ("fifty; fifteen; no, fifty", "playing", 4, (50,), ()),
        ("twenty; sixty; no, sixteen; yes", "focus", 3, (20,), (16,)),
        ("twenty; sixty; mistake; ready; no, sixteen", "playing", 3, (20,), (16,)),
        ("fifty; sixteen; no; ready; no, sixty", "playing", 4, (50, 60), ()),
        ("fifty; thirteen; stop I had thirteen; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; stop I had thirteen; thirty; not thirteen, thirty", "focus", 3, (50,), (30,)),
        ("ten; sixteen; seventy; not sixteen, sixty", "playing", 4, (10, 60, 70), ()),
        ("ten; sixteen; sixty; not sixteen, sixty", "playing", 4, (10, 60), ()),
        ("ten; sixty; sixty-one; not sixty-one, sixty; not sixty-one, ninety", "playing", 4, (10, 60), ()),
        ("ten; sixteen; seventy; sixty; not sixteen, sixty", "playing", 4, (10, 60, 70), ()),
        ("ten; sixteen; twenty; no, sixty", "playing", 4, (10, 16, 60), ()),
        ("forty-one; fifty-three; no, forty-three; no, forty-three", "playing", 4, (41, 43), ()),
        ("mistake; no, sixty", "focus", 3, (), ()),
        ("ten; sixteen; mistake; no, sixty; undo", "focus", 4, (10, 60), ()),
    ],
)
def test_the_card_changes_and_the_rest_stands(sentences, phase, lives, pile, discards, typed):
    view = after(*sentences.split("; "), typed=typed)
    assert (view.phase, view.lives, view.pile, view.discards) == (phase, lives, pile, discards)


@pytest.mark.parametrize(
    ("code", "words", "line"),
    [
        ("en", "not sixteen, sixty", "60, not 16."),
        ("en", "sixty, not sixteen", "60, not 16."),
        ("ko", "십육 말고 육십", "16 말고 60."),
        ("ko", "십육이 아니라 육십", "16 말고 60."),
    ],
)
def test_the_hub_says_both_cards(code, words, line):
    party = in_play(2)
    call(party, 10, 16, 70)
    assert (Talk(party, code).says(words), party.view().pile) == ([line], (10, 60, 70))


def test_a_second_voice_with_the_same_correction_does_not_take_the_next_card():
    assert after("ten", "sixteen", "no, sixty", "seventy", "no, sixty").pile == (10, 60, 70)


def test_two_wrong_numbers_for_one_card_can_both_be_corrected():
    assert after("sixty", "sixty-one", "ninety", "not sixty-one, sixty", "not ninety, sixty").pile == (60,)


def test_face_down_the_last_card_is_the_one_corrected_and_its_life_comes_back():
    party = turning(1, players=3)
    call(party, 12, 55, 27)
    assert count(party) == (2, 2, 1)
    lines = Talk(party).says("no, eighty-seven")
    assert lines == ["87, not 27.", "That makes it level 2, with 3 lives and 1 shuriken."]
    assert (party.view().last_level.pile, count(party)) == ((12, 55, 87), (2, 3, 1))


def test_a_correction_can_bring_a_lost_game_back():
    party = turning(2, players=2)
    call(party, 20, 10, 40, 30)
    assert party.view().phase == "lost"
    party.type(Verb.CORRECT, 93)
    assert (party.view().phase, count(party)) == ("focus", (3, 1, 2))


def test_play_goes_on_with_the_next_call_when_a_correction_opens_the_level_again():
    view = after("ten", "sixty", "sixty-one", "not sixty-one, sixty", "ninety", players=3, level=1)
    assert (view.level, view.last_level.pile) == (2, (10, 60, 90))


def test_a_card_that_waited_behind_the_question_is_said_when_a_correction_lays_it():
    party = in_play(2)
    call(party, 60)
    began = party.begin_speaking()
    party.say(Verb.CARD, 20)
    party.hear(began, Intent(Verb.CARD, 25))
    assert (Talk(party).says("not sixty, sixteen"), party.view().pile) == (["16, not 60.", "25"], (16, 20, 25))


def test_the_last_level_can_be_corrected_until_the_next_one_opens():
    party = in_play(1, players=2)
    call(party, 10, 16)
    assert listed(party) == [("card", 10), ("card", 16)]
    party.type(Verb.READY)
    assert (listed(party), "correct" in party.view().can) == ([], False)


def test_a_number_that_the_hub_asked_about_before_a_restart_is_still_the_one_to_correct():
    party = in_play(1)
    call(party, 50, 17)
    again = party.restarted(deck=4)
    again.type(Verb.CORRECT, 60)
    assert again.view().pile == (50, 60)


def test_the_mistake_on_show_gets_the_right_numbers():
    mistake = after("fifty", "stop I had thirteen", "no, thirty").mistake
    assert (mistake.card, [one.card for one in mistake.skipped]) == (50, [30])


def test_a_level_that_was_reported_complete_stays_complete():
    view = after("ten", "sixteen", "level complete", "no, sixty")
    assert (view.level, view.shurikens, view.pile, view.last_level.pile) == (3, 2, (), (10, 60))


def test_a_game_that_was_lost_stays_lost():
    view = after("mistake", "ready", "sixteen", "mistake", "no, sixty", players=2, typed=True)
    assert (view.phase, view.last_level.pile) == ("lost", (60,))


def test_a_level_that_the_wrong_number_ended_is_judged_again():
    view = after("twenty", "sixty", "no, sixteen", players=2, level=1)
    assert (view.level, view.question, view.about) == (1, "skipped", ("16",))
    view = after("turn over", "twenty", "sixteen", "no, sixty", players=2, level=1, start=Verb.BLIND)
    assert (view.level, view.lives, view.last_level.pile) == (2, 2, (20, 60))


def test_the_hub_names_what_an_undo_or_a_strike_takes_out():
    party = Party(deck=4)
    talk = Talk(party)
    for words in ("start game", "ready", "ten", "fifty", "stop, I had thirty"):
        talk.types(words)
    assert talk.types("undo")[0] == "I've taken back: Mistake: 30 skipped."
    party.tap(None, Verb.STRIKE, party.view().ledger[0].id)
    assert (talk.lines(), talk.types("undo")) == (["I've struck out: 10 laid."], ["I've taken back: 50 laid."])
