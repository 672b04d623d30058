"""Makes a new file's tables, and carries over format 1: one row for the table, one for the shelf, and a history."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from voicemind.errors import Problem
from voicemind.rules.ledger import Ledger
from voicemind.storage.rows import COLUMNS, SCHEMA, PlayedGame, Rows, Stored, decoded
from voicemind.storage.trouble import WrongTables
from voicemind.table.state import SavedGame, State

FORMAT = 2
_Old = TypeVar("_Old", State, SavedGame)


@dataclass(frozen=True)
class _OldState(State):
    question: dict[str, object] | None = None  # type: ignore[assignment]  # It had another shape, and is not kept.


def format_of(connection: sqlite3.Connection) -> int:
    """Return the file's format, which is 0 if it is empty. Another program's database is raised as damage."""
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise Problem("The file is from a newer voicemind. Upgrade to read it.")
    if found or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        for table, columns in (COLUMNS if found == FORMAT else {"game": {"state"}}).items():
            if columns - {name.lower() for _, name, *_ in connection.execute(f"PRAGMA table_info({table})")}:
                raise WrongTables(f"The table {table} is missing or incomplete")
    return found


def upgrade(rows: Rows) -> None:
    """Bring an empty or older database to the present format, in one transaction."""
    with rows.begin():
        for statement in (*SCHEMA.split(";"), "DROP TABLE IF EXISTS history_player", f"PRAGMA user_version = {FORMAT}"):
            rows.run(statement)
        for game in _taken(rows, "history", "game", PlayedGame):
            rows.put(game, None)
        for saved in reversed(list(_taken(rows, "shelf", "state", SavedGame))):
            rows.keep(_completed(rows, saved))
        for old in _taken(rows, "game", "state", _OldState):
            state: State = _completed(rows, old)
            rows.update(replace(state, undo=None) if state.ledger else state, before=None, unsaved=())


def _taken(rows: Rows, table: str, column: str, kind: type[Stored]) -> Iterator[Stored]:
    """Yield what an old table holds, and drop it. A damaged game is named, if the history has it."""
    rows.run(f"CREATE TABLE IF NOT EXISTS {table} ({column})")  # A file may have no shelf.
    for (stored,) in rows.run(f"SELECT CAST({column} AS BLOB) FROM {table} ORDER BY rowid").fetchall():
        # The shelf is cut where each game begins, since one damaged sign keeps the list from being read as JSON.
        entries = re.split(rb',(?=\{"game":\{)', stored[1:-1]) if table == "shelf" else [stored]
        for text in filter(None, entries):
            if value := decoded(text, kind):
                yield value
            else:
                game_id = re.search(rb'"game":"(\w+)"', text)
                rows.report_lost(game_id[1].decode() if game_id else "")
    rows.run(f"DROP TABLE {table}")


def _completed(rows: Rows, old: _Old) -> _Old:
    """Add what format 1 lacked: a ledger, which starts where the game stands, and what a changed team had cleared."""
    if old.team and old.team.mixed and (game := rows.summary(old.team.game)):
        old = replace(old, team=replace(old.team, cleared_unmixed=game.counted))
    return replace(old, ledger=Ledger(old.game)) if old.game and old.game.real else old
