from dataclasses import replace

import pytest

from tests.support.history import ids, load, save, table
from tests.support.store import LOBBY, history, run_sql, shelving
from voicemind.rules.ledger import Entry, Report
from voicemind.table.events import News
from voicemind.table.state import LISTED, Seat


def test_a_new_folder_has_no_game(data):
    assert load(data) is None


@pytest.mark.parametrize(
    "last",
    [table(hand=(17,)), table(cleared=3), table(outcome="lost"), table(players=()), replace(table(), round=4), LOBBY],
    ids=["a card", "a level", "the end", "real cards", "the table", "a lobby"],
)
def test_the_last_save_is_loaded(data, last):
    save(data, table(hand=(4, 17)), last)
    assert replace(load(data), shelf=()) == last


def test_a_report_is_saved_in_the_ledger(data):
    state = table(players=())
    later = replace(state, ledger=state.ledger.adding(Entry(Report.CARD, 3, 17)))
    save(data, state, later)
    assert load(data) == later


def test_each_game_that_opened_has_one_row_and_a_deal_that_never_opened_has_none(data):
    deal = replace(table("deal"), gathering=True)
    save(data, table("a"), table("a", outcome="lost"), table("b"), table("b", 3), deal)
    assert (history(data), load(data)) == ({"b": "unfinished", "a": "lost"}, shelving(table("b", 3), on=deal))
    save(data, LOBBY)
    assert ids(load(data).shelf) == ["b"]


def test_a_loss_that_is_undone_can_go_on(data):
    save(data, table(), table(outcome="lost"), table(), LOBBY)
    assert (history(data), ids(load(data).shelf)) == ({"a": "unfinished"}, ["a"])


def test_the_game_and_the_table_are_written_together_or_not_at_all(opened, data):
    with opened() as store:
        store.save(table())
        run_sql(data / "voicemind.db", "CREATE TRIGGER t BEFORE INSERT ON seating BEGIN SELECT RAISE(FAIL, 'no'); END")
        assert store.save(table(outcome="won")) is News.SAVE_FAILED
    assert (history(data), load(data)) == ({"a": "unfinished"}, table())


def test_the_shelf_has_no_limit_and_older_games_are_recalled_by_name_or_token(opened, data):
    lent = table("lent", players=("Dee", "Eli"))
    lent = replace(lent, seats=(Seat(1, "Pixel", 7, bot=True, owner=lent.seats[0]), lent.seats[1]))
    later = [str(game) for game in range(LISTED + 5)]
    save(data, table("old", 6, ("Zoë", "Cy")), lent, *map(table, later), LOBBY)
    with opened() as store:
        listed = ids(store.load().shelf)
        assert listed == later[::-1][:LISTED]
        assert ids(store.recall(listed)) == [*later[:5][::-1], "lent", "old"]
        assert store.recall(listed, name="ZOË") == [table("old", 6, ("Zoë", "Cy")).saved_game()]
        assert ids(store.recall(listed, name="Dee", token="token-of-cy")) == ["lent", "old"]
        assert [store.recall((), name) for name in ("Pixel", "Zo", "")] == [[], [], []]
        assert [store.recall((), token=token) for token in ("", "token-of", "\ud800")] == [[], [], []]


def test_a_game_that_is_brought_back_moves_up_the_shelf_and_one_that_is_renamed_does_not(data):
    renamed = table("b", players=("Ana", "Bo"))
    save(data, table("a"), table("b"), table("c"), table("a"), shelving(table("a"), table("c"), renamed))
    assert load(data) == shelving(table("a"), table("c"), renamed)
    assert list(history(data)) == ["c", "b", "a"]
