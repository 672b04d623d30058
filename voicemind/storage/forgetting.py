"""Takes a player, or everyone, out of the data folder for good. A `player` of None is everyone."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import filelock
import msgspec

from voicemind.storage import database
from voicemind.storage.history import History, find_file
from voicemind.table import names
from voicemind.table.state import State


def forget(connection: sqlite3.Connection, data: Path, player: str | None) -> bool:
    """Whether that is all done. The table of a running hub is left alone, since the hub would only save it again."""
    history = History(connection)
    with _hub_kept_out(data) as no_hub, history.as_one():
        history.forget(player)
        if no_hub:
            _clear_table(connection, player)
    scrub(connection)
    return no_hub or not is_at_table(connection, player)


def scrub(connection: sqlite3.Connection) -> None:
    """Deleted rows, and every table that was ever saved, linger in the file's free pages and in its log."""
    connection.executescript("PRAGMA temp_store = MEMORY; VACUUM;")
    if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program is reading it")


def copies(data: Path) -> list[Path]:
    """Damaged files that were set aside, and other releases' files. None of these is ever written."""
    own = find_file(data).name
    return sorted(file for file in data.glob("voicemind*.db*") if file.name not in (own, f"{own}-wal", f"{own}-shm"))


def is_at_table(connection: sqlite3.Connection, player: str | None) -> bool:
    state = _saved(connection)
    return state is not None and _without(state, player) != state


def ends_a_game(connection: sqlite3.Connection, data: Path, player: str | None) -> bool:
    """Whether the saved game is unfinished, and would go with the player."""
    state = _saved(connection)
    with _hub_kept_out(data) as no_hub:
        return no_hub and state is not None and state.under_way and _without(state, player).game is None


@contextmanager
def _hub_kept_out(data: Path) -> Iterator[bool]:
    """False if a hub has the folder already."""
    lock = filelock.FileLock(data / database.LOCK_NAME, blocking=False)
    with suppress(filelock.Timeout):
        lock.acquire()
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _clear_table(connection: sqlite3.Connection, player: str | None) -> None:
    if state := _saved(connection):
        connection.execute("UPDATE game SET state = ?", (msgspec.json.encode(_without(state, player)).decode(),))
    else:
        connection.execute("DELETE FROM game")  # No hub could take it up, and there is no telling who is in it.


def _saved(connection: sqlite3.Connection) -> State | None:
    row = connection.execute("SELECT CAST(state AS BLOB) FROM game").fetchone()
    try:
        return msgspec.json.decode(row[0], type=State) if row else None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _without(state: State, player: str | None) -> State:
    """The table code stays, as it may be printed and on the wall. So do the seats of the others."""

    def goes(name: str) -> bool:
        return player is None or names.same(name, player)

    seats = tuple(seat for seat in state.seats if not goes(seat.name) or (seat.bot and player is not None))
    bench = tuple(seat for seat in state.bench if not goes(seat.name))
    began_it = state.team is not None and (player is None or any(map(goes, state.team.players)))
    if seats != state.seats or began_it:
        return State(state.code, seats, bench, state.next_id, state.round + 1, state.house_rules)
    claimed = state.question is not None and state.question.phone in {
        seat.phone for seat in state.bench if seat not in bench
    }
    return replace(state, bench=bench, question=None if claimed else state.question)
