"""Adds the games of another database to this one."""

import heapq
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from voicemind.cli.history import listing
from voicemind.errors import Problem
from voicemind.storage import database, trouble
from voicemind.storage.rows import PlayedGame, Report, Rows, unsealed
from voicemind.table.state import SavedGame


class Found(NamedTuple):
    game: PlayedGame
    saved: SavedGame | None  # If it can go on.
    turn: int  # Its order on the other file's shelf.


def read(path: Path, report: Report) -> list[Found]:
    """Return the file's games, the earliest first, or as many as come before any damage. The file is not changed."""
    found: list[Found] = []
    try:
        with database.reading(path, report) as rows:
            for summary, turn in rows.run("SELECT summary, CAST(turn AS INTEGER) FROM games ORDER BY place"):
                if game := unsealed(summary, PlayedGame):
                    found.append(Found(game, rows.saved(game.id) if turn is not None else None, turn or 0))
                else:
                    rows.report_lost("")
    except Problem as problem:
        raise Problem(f"Cannot import {path}. {problem}") from None
    except trouble.FAULTS as error:
        if not found:
            cause = "is damaged, or is not a voicemind.db" if trouble.is_damage(error) else f"cannot be read: {error}"
            raise Problem(f"Cannot import {path}. It {cause}.") from None
        report(f"{path} is damaged, so any later games in it cannot be read.")
    return found


def add(rows: Rows, found: Sequence[Found]) -> tuple[int, int]:
    """Add the new games, update those that have come further, and count each. The game on the table stays as it is."""
    with rows.begin():
        table = rows.table()
        on_table = table.team.game if table and table.team else None
        before = listing.games(rows)[::-1]
        known = {game.id: game for game in before}
        others = [one for one in found if one.game.id != on_table]
        new = [one for one in others if one.game.id not in known]
        further = [one for one in others if one.game.id in known and _is_further(one, known[one.game.id], rows)]
        for one in (*new, *further):
            rows.put(one.game, one.saved)
        if new:
            _put_in_order(rows, before, new)
    return len(new), len(further)


def _is_further(other: Found, own: PlayedGame, rows: Rows) -> bool:
    """Return whether the other file has more of the game: its end, a later position, or one that is lost here."""
    return own.outcome == "unfinished" and _reach(other.game, other.saved) > _reach(own, rows.saved(own.id))


def _reach(game: PlayedGame, saved: SavedGame | None) -> tuple[bool, bool, int, int]:
    return game.outcome != "unfinished", saved is not None, game.cleared, len(saved.game.played) if saved else 0


def _put_in_order(rows: Rows, before: Sequence[PlayedGame], new: Sequence[Found]) -> None:
    """Merge the two histories by date, each in its own order, and put the new games at the back of the shelf."""
    merged = heapq.merge(before, (one.game for one in new), key=lambda game: game.began)
    for game in merged:
        rows.run("UPDATE games SET place = (SELECT max(place) + 1 FROM games) WHERE id = ?", (game.id,))
    last = "(SELECT min(turn) - 1 FROM games WHERE turn NOT NULL)"
    for one in sorted(new, key=lambda one: one.turn, reverse=True):
        rows.run(f"UPDATE games SET turn = {last} WHERE id = ? AND turn NOT NULL", (one.game.id,))
