"""The ledger alone: entries in, a game out."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicemind.rules import HouseRule, Refused
from voicemind.rules.ledger import Entry, Ledger, Report, begin, enter


def ledger_of(*reports, players=4, house_rules=()):
    """A number is a card that is called. Each entry is of the level that the game has come to."""
    ledger = Ledger(begin(players, house_rules))
    for one in reports:
        report, number = (Report.CARD, one) if isinstance(one, int) else (one, None) if isinstance(one, str) else one
        ledger = ledger.adding(Entry(Report(report), game_of(ledger).progress.level, number))
    return ledger


def game_of(ledger):
    return ledger.tally()[0]


def test_the_last_card_ends_the_level_and_two_levels_earn_a_shuriken():
    progress = game_of(ledger_of(10, 20, 5, 6, 7, 8, players=2)).progress
    assert (progress.level, progress.lives, progress.shurikens) == (3, 2, 2)


def test_a_card_below_the_pile_is_in_doubt_until_a_mistake_or_a_no():
    ledger = ledger_of(50, 30)
    assert (game_of(ledger).real.doubted, game_of(ledger).progress.lives) == ((30,), 4)
    assert game_of(ledger.dismissing([30])) == game_of(ledger_of(50))
    game = game_of(ledger_of(50, 30, "mistake"))
    assert (game.real.doubted, game.level.discards, game.progress.lives) == ((), (30,), 3)


def test_one_card_that_came_too_soon_never_costs_two_lives():
    assert game_of(ledger_of(50, ("mistake", 30), ("mistake", 40))).progress.lives == 3


@pytest.mark.parametrize(("house_rules", "lives"), [([], 2), ([HouseRule.ONE_LIFE], 3)])
def test_face_down_a_mistake_is_paid_once_whether_it_is_reported_or_found(house_rules, lives):
    blind = [HouseRule.BLIND_START, *house_rules]
    for reports in ([20, 10, 40, 30], [20, "mistake", 10, 40, "mistake", 30], ["mistake", "mistake", "level_complete"]):
        assert game_of(ledger_of("turn_over", *reports, house_rules=blind)).progress.lives == lives


def test_an_entry_that_makes_no_sense_counts_for_nothing():
    game = game_of(ledger_of(10, "shuriken"))
    for entry in (Entry(Report.CARD, 1, 10), Entry(Report.MISTAKE, 2), Entry(Report.SHURIKEN, 1)):
        assert enter(game, entry) == (game, ())


def test_a_level_complete_that_an_edit_has_made_needless_does_not_end_the_next_level():
    ledger = ledger_of(10, 20, 30, 15, players=4).dismissing([15]).adding(Entry(Report.LEVEL_COMPLETE, 1))
    assert game_of(ledger.correcting(15, 50)).progress.level == 2


def test_of_two_reports_of_one_card_the_first_keeps_its_place():
    ledger = ledger_of("turn_over", 16, 70, 60, house_rules=[HouseRule.BLIND_START])
    assert game_of(ledger.correcting(16, 60)).level.pile == (60, 70)


def test_only_the_latest_level_can_be_edited():
    ledger = ledger_of(10, "level_complete", 20)
    assert ([*ledger.latest_level()], ledger.last_heard()) == ([2], 20)
    with pytest.raises(Refused, match="not_called"):
        ledger.correcting(10, 15)
    with pytest.raises(Refused, match="no_such_entry"):
        ledger.striking(0)


def test_undo_passes_over_what_was_struck():
    assert ledger_of(10, 20, 30).striking(2).undone() == ledger_of(10)


NUMBERS = {Report.LIVES: (1, 5), Report.SHURIKENS: (0, 3), Report.LEVEL: (1, 8), Report.PLAYERS: (2, 4)}
REPORTS = st.sampled_from([*Report, *[Report.CARD] * 8]).flatmap(
    lambda report: st.tuples(st.just(report), st.integers(*NUMBERS.get(report, (1, 12))))
)


@given(st.lists(REPORTS, max_size=25), st.booleans(), st.sets(st.integers(0, 24)))
def test_whatever_is_struck_the_entries_add_up_to_a_game_that_could_be(reports, face_down, struck):
    ledger = ledger_of(*reports, house_rules=[HouseRule.BLIND_START] * face_down)
    entries = (replace(entry, struck=place in struck) for place, entry in enumerate(ledger.entries))
    game = game_of(replace(ledger, entries=tuple(entries)))
    cards, progress = [one.card for one in game.played], game.progress
    assert len(cards) == len(set(cards))
    assert (progress.lives == 0) == (game.stage == "lost")
    assert 0 <= progress.shurikens <= 3
    assert game.over or game.cards_left
