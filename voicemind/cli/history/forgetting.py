"""Takes a player, or everyone, out of the data folder for good. A `player` of None is everyone."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from voicemind import names
from voicemind.errors import Problem
from voicemind.storage import database
from voicemind.storage.rows import PlayedGame, Rows, unsealed, without_game
from voicemind.table.state import SavedGame, Seat, State


class Traces(NamedTuple):
    """Where the file holds a player's name. Rows are given by their places."""

    games: list[int]
    unfinished: int  # How many of those games could go on.
    at_table: bool
    # Rows with bytes that cannot be read, and so may hold any name. Each has its summary, if that can be read.
    damaged: dict[int, PlayedGame | None]


def find(rows: Rows, player: str | None) -> Traces:
    games, unfinished, damaged = [], 0, {}
    for place, summary, stored in rows.run("SELECT place, summary, saved FROM games"):
        game, saved = unsealed(summary, PlayedGame), unsealed(stored, SavedGame)
        if player is None or (game and _is_among(player, game.players)) or (saved and _was_in(player, saved)):
            games.append(place)
            unfinished += saved is not None
        elif saved is None and (game is None or stored is not None):
            damaged[place] = game
    table = rows.table()
    return Traces(games, unfinished, table is not None and _without(table, player) != table, damaged)


def forget(rows: Rows, player: str | None) -> None:
    """Delete the player and whatever is damaged. Then rewrite the file, since old rows linger in it and in its log."""
    with rows.begin():
        traces, table = find(rows, player), rows.table()
        rows.run("DELETE FROM seating")
        if table:
            rows.put_table(_without(table, player))
        for place in traces.games:
            rows.run("DELETE FROM games WHERE place = ?", (place,))
        for place, summary in traces.damaged.items():
            if summary:
                rows.put(summary, None)
            else:
                rows.run("DELETE FROM games WHERE place = ?", (place,))
    rows.connection.executescript("PRAGMA temp_store = MEMORY; VACUUM;")
    if not database.checkpoint(rows):
        raise Problem("Another program is reading the file, so traces are left. Close it, and run this command again.")


def copies(data: Path) -> list[Path]:
    """Return the databases that forgetting leaves alone: those that were set aside, and those of other formats."""
    own = [database.FILE_NAME + part for part in ("", "-wal", "-shm")]
    return sorted(file for file in data.glob("voicemind*.db*") if file.name not in own)


def _without(state: State, player: str | None) -> State:
    """Return the table without the player or their game. The table code stays, as it may be printed on a wall."""
    if player is None or _was_in(player, state):
        state = without_game(state) if state.game or state.seats else state
    if group := state.group:
        group = replace(group, names=tuple(name for name in group.names if not _is_among(player, [name])))
    seats, bench = (tuple(seat for seat in row if not _is_theirs(player, seat)) for row in (state.seats, state.bench))
    return replace(state, seats=seats, bench=bench, group=group)


def _was_in(player: str, game: State | SavedGame) -> bool:
    players = game.team.players if game.team else ()
    return any(_is_theirs(player, seat) for seat in game.seats) or _is_among(player, players)


def _is_theirs(player: str | None, seat: Seat) -> bool:
    return player is None or _is_among(player, (one.name for one in (seat, seat.owner) if one and not one.bot))


def _is_among(player: str | None, people: Iterable[str]) -> bool:
    return player is None or any(names.same(name, player) for name in people)
