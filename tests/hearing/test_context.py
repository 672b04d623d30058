from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest

from tests.support.table import Party
from tests.table.test_any_evening import act
from voicemind.commands import Intent, Verb
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.table.permissions import meant, obstacle, situation
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

IN_PLAY = Context(Phase.PLAYING)


def allowed(context):
    return {verb for verb in Verb if context.allows(Intent(verb))}


def taken_by(party):
    now = situation(party.table._core.who, None)
    return {verb for verb in Verb if obstacle(meant(now, Intent(verb)).verb, now) is None}


def real_game(*commands):
    party = Party(deck=3)
    for verb, *number in [(Verb.START,), *commands]:
        assert party.type(verb, *number, together=True) is None
    return party


@pytest.fixture(scope="module")
def taken():
    """What real tables took from a voice in seeded evenings, by all that narrows a context."""
    seen = defaultdict(set)

    def note(party):
        context = Context.of(party.view())
        rare = context.rare & {Verb.HOUSE_RULE} if party.view().crowded_out else frozenset()
        seen[replace(context, top=None, cards_left=None, names=(), offer=None, rare=rare)] |= taken_by(party)

    for seed in range(16):
        chance, party = Random(seed), Party("Ana", "Ben", seed=seed, deck=None if seed % 2 else 3)
        for _ in range(400):
            act(party, chance)
            party.forget()
            note(party)
    # Random evenings seldom get as far as these.
    won, lost, deserted = Party.dealt([1], [2], level=12), Party.playing([1], [2], lives=1), Party.dealt([1], [2])
    won.play_level()
    lost.type(Verb.CARD, 2)
    lost.wait(5)
    deserted.drop("Ana")
    deserted.drop("Ben")
    with_a_bot = Party("Ana")
    with_a_bot.type(Verb.ADD_BOT)
    for party in (won, lost, deserted, with_a_bot):
        note(party)
    return seen


def test_whatever_a_real_table_takes_is_allowed(taken):
    assert {(context.phase, context.real_cards) for context in taken} >= {
        (phase, real_cards) for phase in Phase for real_cards in (False, True)
    } - {(Phase.WON, True)}
    assert {context: verbs - allowed(context) for context, verbs in taken.items() if verbs - allowed(context)} == {}


@pytest.mark.parametrize("context", [Context(Phase.LOBBY), Context(Phase.FOCUS)], ids=["lobby", "focus"])
def test_nothing_is_allowed_that_no_real_table_takes(taken, context):
    assert allowed(context) == taken[context]


@pytest.mark.parametrize(
    ("context", "yes", "no"),
    [
        (Context(Phase.LOBBY), "start deck add_bot house_rule", "card ready yes no undo correct review skip"),
        (Context(Phase.FOCUS), "ready shuriken undo correct", "card yes mistake house_rule"),
        (Context(Phase.FOCUS, real_cards=True), "card mistake turn_over", "add_bot go_on skip teach"),
        (IN_PLAY, "card refocus shuriken status", "ready yes no review level_complete"),
        (Context(Phase.PLAYING, Subject.QUIT), "card", "yes"),
        (Context(Phase.ASKING, Subject.SHURIKEN), "yes no shuriken refocus correct", "card ready quit"),
        (Context(Phase.ASKING, Subject.QUIT, real_cards=True), "yes no", "shuriken mistake"),
        (Context(Phase.ASKING, Subject.SKIPPED, real_cards=True), "yes mistake correct", "card"),
        (Context(Phase.ASKING, real_cards=True), "shuriken mistake", "card"),
        (Context(Phase.WON), "start blind review undo", "card ready refocus skip"),
    ],
)
def test_the_phase_the_question_and_real_cards_narrow_the_commands(context, yes, no):
    assert allowed(context) & {*yes.split(), *no.split()} == set(yes.split())


def test_with_no_phase_every_command_is_allowed():
    assert allowed(ANY_MOMENT) == allowed(Context(question=Subject.QUIT, real_cards=True)) == set(Verb)


def test_open_play_gives_the_top_and_the_count_and_nothing_of_a_hand():
    party = Party.playing([12, 50], [30, 70])
    assert Context.of(party.view()).top == 0
    party.play("Ana", 12)
    party.wait(2)
    expected = Context(Phase.PLAYING, top=12, cards_left=3, names=("Ana", "Ben"))
    assert Context.of(party.view()) == Context.of(party.view("Ben")) == expected


def test_called_real_cards_give_the_top_and_the_count():
    party = real_game((Verb.READY,), (Verb.CARD, 40))
    assert Context.of(party.view()) == Context(Phase.PLAYING, top=40, cards_left=2, real_cards=True)


def test_the_pile_says_nothing_about_discards_called_in_a_focus():
    party = real_game((Verb.READY,), (Verb.CARD, 40), (Verb.MISTAKE,))
    assert Context.of(party.view()) == Context(Phase.FOCUS, real_cards=True)


def test_a_face_down_pile_says_nothing():
    assert Context.of(Party.playing([12], [30], face_down=True).view()) == replace(IN_PLAY, names=("Ana", "Ben"))


def test_a_pile_that_is_being_turned_over_says_nothing():
    party = real_game((Verb.QUIT,), (Verb.YES,), (Verb.BLIND,), (Verb.READY,), (Verb.TURN_OVER,), (Verb.CARD, 40))
    assert Context.of(party.view()) == replace(IN_PLAY, real_cards=True, reading_out=True)


def test_the_size_of_the_lessons_stacked_deal_says_nothing():
    party = Party("Ana", "Ben")
    party.type(Verb.TEACH)
    party.all_ready()
    assert Context.of(party.view()) == replace(IN_PLAY, top=0, names=("Ana", "Ben"), rare={Verb.SKIP, Verb.TRY_AGAIN})


def test_the_odds_are_half_the_lowest_card_of_every_deal_and_half_flat():
    deals = list(combinations(range(91, 101), 3))
    chances = np.bincount([min(deal) for deal in deals], minlength=101) / len(deals) / 2
    chances[91:] += 0.05
    chances[1:91] = 0.05 / 4
    odds = replace(IN_PLAY, top=90, cards_left=3).card_odds()
    assert odds[1:] == pytest.approx(100 * chances[1:] / chances.sum())


@pytest.mark.parametrize("cards_left", [None, 0, -1, 61])
def test_with_no_count_that_can_be_true_only_the_passed_cards_are_less_likely(cards_left):
    odds = replace(IN_PLAY, top=40, cards_left=cards_left).card_odds()
    assert odds[1:] == pytest.approx([1 / 2.8] * 40 + [4 / 2.8] * 60)


@pytest.mark.parametrize(
    "context",
    [
        ANY_MOMENT,
        Context(top=40, cards_left=3),
        Context(Phase.FOCUS, top=40, cards_left=3),
        replace(IN_PLAY, cards_left=3),
        replace(IN_PLAY, top=100, cards_left=3),
    ],
)
def test_every_card_is_as_likely_where_the_pile_says_nothing(context):
    assert context.card_odds().tolist() == [1.0] * 101


@pytest.mark.parametrize(("top", "cards_left"), [(0, 1), (0, 50), (0, 100), (99, 1), (50, 50)])
def test_no_card_is_ever_ruled_out(top, cards_left):
    odds = replace(IN_PLAY, top=top, cards_left=cards_left).card_odds()[1:]
    assert odds.min() > 0.1
    assert odds.mean() == pytest.approx(1)


def test_the_shared_odds_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        IN_PLAY.card_odds()[1] = 0
