"""With real cards, a correction changes the card and nothing else."""

from random import Random

import pytest

from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Verb


def after(*sentences, typed=False, players=4, level=2, start=Verb.START):
    party = Party(deck=players)
    for verb in (start, *[Verb.LEVEL_COMPLETE] * (level - 1), Verb.READY):
        party.type(verb)
    party.wait(30)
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
        ("ten; sixteen; mistake; twelve; no, sixty", "focus", 3, (10, 60), (12,)),
        ("fifty; mistake; thirteen; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; thirteen; yes; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; stop I had thirteen; no, thirty", "focus", 3, (50,), (30,)),
        ("fifty; stop I had thirty-one; no, eighty", "focus", 3, (80,), (31,)),
        ("ten; sixteen; stop; no, sixty", "focus", 4, (10, 60), ()),
        ("ten; sixteen; use shuriken; no, sixty", "asking", 4, (10, 60), ()),
        ("ten; sixteen; use shuriken; yes; no, sixty", "focus", 4, (10, 60), ()),
        ("ten; sixty; twenty; no, sixteen", "playing", 4, (10, 16, 20), ()),
        ("fifty; sixteen; no; no, sixty", "focus", 4, (50, 60), ()),
        ("fifty; fifteen; no, fifty", "playing", 4, (50,), ()),
        ("twenty; sixty; no, sixteen; yes", "focus", 3, (20,), (16,)),
        ("twenty; sixty; mistake; ready; no, sixteen", "playing", 3, (20,), (16,)),
        ("fifty; sixteen; no; ready; no, sixty", "playing", 4, (50, 60), ()),
        ("fifty-two; forty; no; no, thirty-one", "focus", 4, (31, 40), ()),
        ("forty-one; fifty-three; no, forty-three; no, forty-three", "playing", 4, (41, 43), ()),
        ("mistake; no, sixty", "focus", 3, (), ()),
        ("ten; sixteen; mistake; no, sixty; undo", "focus", 4, (10, 60), ()),
    ],
)
def test_the_card_changes_and_the_rest_stands(sentences, phase, lives, pile, discards, typed):
    view = after(*sentences.split("; "), typed=typed)
    assert (view.phase, view.lives, view.pile, view.discards) == (phase, lives, pile, discards)


@pytest.mark.parametrize(
    ("sentences", "pile"),
    [
        ("ten; sixteen; seventy; no, sixty", (10, 60, 70)),
        ("ten; sixteen; sixty; no, sixty", (10, 60)),
        ("thirty-one; forty-one; no, thirty-one; no, thirty-one", (31,)),
    ],
)
def test_a_voice_may_correct_a_number_that_another_has_overtaken(sentences, pile):
    assert after(*sentences.split("; ")).pile == pile


def test_a_number_that_the_hub_asked_about_before_a_restart_is_still_the_one_to_correct():
    party = Party(deck=4)
    for verb, card in ((Verb.START, None), (Verb.READY, None), (Verb.CARD, 50), (Verb.CARD, 17)):
        party.type(verb, card)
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


@pytest.mark.parametrize("seed", range(30))
def test_whatever_came_before_no_correction_adds_a_card_or_gives_back_a_life(seed):
    chance, party, corrected = Random(seed), Party(deck=4), 0

    def cards():
        game, doubted = party.game, party.table._live.doubted
        return (
            len(game.played) + sum(len(level.played) for level in game.past[: game.progress.level - 1]) + bool(doubted)
        )

    verbs = [Verb.CARD] * 6 + [Verb.CORRECT] * 4 + [Verb.READY] * 2
    verbs += [Verb.MISTAKE, Verb.HAD, Verb.YES, Verb.NO, Verb.REFOCUS, Verb.SHURIKEN, Verb.LEVEL_COMPLETE, Verb.UNDO]
    for _ in range(300):
        if not party.table.state.under_way:
            party.type(Verb.START)
        verb, before, held = chance.choice(verbs), party.view(), cards()
        number = chance.choice([13, 14, 16, 30, 31, 40, 41, 60, 61, 90]) if verb.takes_card else None
        party.wait(chance.choice([0, 1, 6]))
        chance.choice([party.say, party.type])(verb, number, pointed=True)
        view = party.view()
        assert list(view.pile) == sorted(set(view.pile) - set(view.discards))
        if verb is Verb.CORRECT and view.level == before.level:
            corrected += view != before
            assert (cards() <= held, view.lives, view.shurikens) == (True, before.lives, before.shurikens)
    assert corrected > 5
