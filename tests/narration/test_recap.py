from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.simulation import Manner, play
from tests.support.table import Party
from voicemind import language
from voicemind.commands import Verb
from voicemind.language.wording import Wording
from voicemind.narration import recap
from voicemind.rules import How
from voicemind.storage.records import Record
from voicemind.table.view import LevelView, Phase, Shown

ANA, BEN, CY = 1, 2, 3
LOBBY = Party("Ana", "Ben", "Cy").view()
WORDS = Wording(language.load())


def level(*cards, number=3, face_down=False):
    """Each card is (card, seat, seconds), and then how it left its hand if it was not simply laid."""
    shown = tuple(Shown(card, *(how or [How.LAID]), seat, at) for card, seat, at, *how in cards)
    return LevelView(number, (), (), face_down, shown)


def after(*levels, **changes):
    return replace(LOBBY, **{"phase": Phase.FOCUS, "level": levels[-1].level + 1, "last_level": levels[-1], **changes})


def best(*levels, **changes):
    return recap.highlight(after(*levels, **changes), WORDS)


def played(party, *cards):
    for name, card, seconds in cards:
        party.wait(seconds)
        party.play(name, card)
    party.wait(1)
    return party.view()


RUN = ((41, ANA, 30), (42, BEN, 32), (43, CY, 34))
PAIR = ((30, ANA, 30), (31, BEN, 32))


def test_three_cards_in_a_row_from_three_hands_are_the_best_thing():
    view = played(Party.playing([41], [42], [43], level=3), ("Ana", 41, 40), ("Ben", 42, 2), ("Cy", 43, 2))
    assert recap.highlight(view, WORDS) == "41, 42, 43, from 3 hands!"


def test_a_long_run_is_told_by_its_ends():
    assert best(level(*RUN, (44, ANA, 36), (45, BEN, 38))) == "41 to 45, from 3 hands!"


@pytest.mark.parametrize(
    "cards",
    [
        [(10, ANA, 11), (35, BEN, 38), (70, CY, 40)],
        [(21, ANA, 20), (22, ANA, 21), (23, ANA, 22), (60, BEN, 30)],
        [(3, ANA, 3), (4, BEN, 5)],
        [(41, ANA, 30), (43, CY, 32, How.MISTAKE), (42, BEN, 32, How.SKIPPED)],
        [(10, ANA, 11), (90, BEN, 100), (95, BEN, 102)],
        [],
    ],
    ids=["ordinary", "one hand", "easy pair", "mistake", "dawdling alone", "no cards"],
)
def test_nothing_is_said_of_an_ordinary_level(cards):
    assert best(level(*cards)) is None


def test_a_near_miss_is_told():
    view = played(Party.playing([30], [38], level=3), ("Ana", 30, 28), ("Ben", 38, 0.5))
    assert recap.highlight(view, WORDS) == "30 slipped in just before 38!"


def test_a_long_wait_is_told():
    assert best(level((60, BEN, 64.2), (90, ANA, 66))) == "Ben held 60 for 64 seconds. What patience!"


def test_a_shuriken_that_caught_neighbours_is_told():
    thrown = level((61, ANA, 0, How.SHURIKEN), (62, BEN, 0, How.SHURIKEN), number=2)
    assert best(thrown) == "That shuriken caught both 61 and 62. Well thrown!"


def test_a_clean_level_is_told_when_it_is_big_or_face_down():
    cards = [(5 * n, 1 + n % 3, 5.0 * n) for n in range(1, 16)]
    assert best(level(*cards)) == "15 cards, and not one slip!"
    assert best(level(*cards[:6])) is None
    assert best(level(*cards[:6], face_down=True)) == "6 in order, without seeing one!"


def test_the_same_feat_gets_other_words_on_the_next_level():
    assert len({best(level(*PAIR, number=number)) for number in (1, 2, 3)}) == 3


def test_nobody_is_named_in_a_gentle_game_or_once_they_have_left():
    assert best(level(*PAIR, number=1)) == "30, then 31. Ana and Ben read each other's minds!"
    for number in range(1, 7):
        assert "Ana" not in best(level(*PAIR, number=number), house_rules=("gentle",))
        assert "None" not in best(level(*PAIR, number=number), players=LOBBY.players[1:])


def test_a_name_is_never_expanded():
    players = (replace(LOBBY.players[0], name="{low} {say[yes]}"), *LOBBY.players[1:])
    assert "{low} {say[yes]} and Ben" in best(level(*PAIR, number=1), players=players)


def test_with_real_cards_nothing_is_claimed_of_hands_or_of_mistakes():
    party = Party(deck=3)
    party.type(Verb.START)
    party.type(Verb.READY)
    for card in 41, 42, 43:
        party.type(Verb.CARD, card)
    assert recap.highlight(party.view(), WORDS) == "41, 42, 43, without a gap!"
    assert recap.review([], party.view(), WORDS) == "1 level done. With real cards, I can't tell who runs fast."
    uncalled = level(number=10)
    assert best(uncalled, phase=Phase.WON, replay=(uncalled,), deck=3) is None


def test_at_the_end_it_is_the_best_moment_of_the_whole_game():
    levels = level(*PAIR, number=1), level(*RUN, number=2), level((9, ANA, 5, How.MISTAKE), (8, BEN, 5, How.SKIPPED))
    assert best(*levels, phase=Phase.LOST, replay=levels) == "Your best moment: 41, 42, 43, from 3 hands, on level 2."


def test_a_win_with_no_mistake_is_flawless_unless_a_level_may_have_been_played_again():
    levels = (level(*PAIR),)
    assert best(*levels, phase=Phase.WON, replay=levels) == "And not one life lost, all game!"
    assert best(*levels, phase=Phase.WON, replay=levels, house_rules=("gentle",)).startswith("Your best moment")


@pytest.mark.parametrize("code", language.codes())
def test_in_whole_games_every_highlight_is_one_breath_and_some_levels_get_none(code):
    words = Wording(language.load(code))
    ends = [play(seed, 3, Manner()) for seed in range(6)]
    going_on = [replace(end, phase=Phase.FOCUS, replay=(), last_level=one) for end in ends for one in end.replay]
    lines = [recap.highlight(view, words) for view in (*going_on, *ends)]
    assert 0.2 < lines.count(None) / len(lines) < 0.6
    assert max(len(line.split()) for line in lines if line) <= 16
    assert all(recap.review([], end, words) for end in ends)


def timed(*paces, rounds=4, face_down=False):
    """Ana, Ben and Cy take turns on gaps of 6, each at their own pace."""
    cards, at = [], 0
    for turn in range(rounds * len(paces)):
        pace, card = paces[turn % len(paces)], 6 * (turn + 1)
        at = card * pace if face_down else at + 6 * pace
        cards.append((card, 1 + turn % len(paces), at))
    return level(*cards, face_down=face_down)


def verdict(*levels, **changes):
    return recap.review(levels, after(*levels, **changes), WORDS)


@pytest.mark.parametrize("face_down", [False, True])
@pytest.mark.parametrize(
    ("paces", "words"),
    [
        ((1, 1.1, 0.95), "You keep much the same time."),
        ((1.2, 0.6, 1.2), "Ben runs a little ahead of the rest, and could take one more breath."),
        ((1, 1, 2), "Cy is the patient one, and could go a little sooner."),
        ((1.6, 0.8), "Ben runs a little fast, and Ana is the patient one. Try to meet in the middle."),
    ],
)
def test_the_review_tells_who_runs_fast_or_slow(paces, words, face_down):
    assert verdict(timed(*paces, face_down=face_down)) == f"No card came too soon. {words}"


def test_someone_who_is_always_skipped_is_found_slow():
    skipped = level((8, ANA, 8), (38, ANA, 38, How.MISTAKE), (22, BEN, 38, How.SKIPPED))
    assert verdict(skipped, skipped, skipped).endswith("Ben is the patient one. Try to meet in the middle.")


def test_the_review_passes_no_verdict_on_a_few_cards():
    few = level((10, ANA, 3), (50, BEN, 90), (70, ANA, 95, How.MISTAKE), (60, BEN, 95, How.SKIPPED))
    assert verdict(few) == "2 cards in order, and 1 too soon. It takes a few more cards to tell who runs fast."


def test_chance_is_seldom_told_as_a_habit():
    chance = Random(1)
    verdicts = []
    for _ in range(200):
        at, cards = 0, []
        for turn in range(15):
            at += 6 * chance.lognormvariate(0, 0.18)
            cards.append((6 * (turn + 1), 1 + turn % 3, at))
        verdicts.append(verdict(level(*cards)))
    assert verdicts.count("No card came too soon. You keep much the same time.") >= 190


def test_the_review_of_a_gentle_game_names_nobody_even_once_the_rule_is_switched_off():
    words = "Some of you are a little quicker than others. Take a breath together."
    assert verdict(timed(1, 2), house_rules=("gentle",)).endswith(words)
    assert verdict(timed(1, 2), level((9, None, 5, How.MISTAKE), (8, None, 5, How.SKIPPED))).endswith(words)


def test_the_review_does_not_judge_bots():
    players = (LOBBY.players[0], replace(LOBBY.players[1], bot=True))
    assert verdict(timed(1, 2), players=players).endswith("You set the pace here, so just keep it steady.")


@pytest.mark.parametrize(
    ("fallen", "deck", "words"),
    [
        (Record(5, 4, won=False), None, "A new record for this team! Your best was level 4."),
        (Record(12, 11, won=True), None, "That's this team's first win!"),
        (Record(5, 4, won=False), 3, "A new record with real cards! The best was level 4."),
    ],
)
def test_a_record_is_worded(fallen, deck, words):
    assert recap.record(fallen, replace(LOBBY, deck=deck), WORDS) == words
