"""The rows of the database: one for each game that reached open play, and one for the rest of the table."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, NamedTuple, TypeVar

import msgspec

from voicemind.rules.progress import HouseRule, first_level
from voicemind.table.names import folded
from voicemind.table.standing import Standing, standing
from voicemind.table.state import SavedGame, State

# `lookup` finds a game by a key, in the order of the shelf, so that nothing has to read every game.
SCHEMA = """
CREATE TABLE seating (id INTEGER PRIMARY KEY CHECK (id = 1), state BLOB);
CREATE TABLE games (place INTEGER PRIMARY KEY, id UNIQUE, team, counted, won, turn, saves, summary BLOB, saved BLOB);
CREATE INDEX games_by_team ON games (team, counted, won);
CREATE TABLE lookup (key, turn INTEGER, place INTEGER, PRIMARY KEY (key, turn, place)) WITHOUT ROWID;
CREATE INDEX lookup_by_place ON lookup (place);
CREATE TABLE damaged (stored BLOB)
"""

Report = Callable[[str], None]
Stored = TypeVar("Stored")


class PlayedGame(Standing, frozen=True):
    """A game as the history has it. A new field needs a default, and any other change a new format."""

    began: Annotated[float, msgspec.Meta(ge=0, lt=1e11)]  # Unix time.
    listed: bool = True  # A migrated deal that never opened is on the shelf, but not yet in the history.


class Row(NamedTuple):
    summary: PlayedGame | None = None  # None if it is damaged.
    saved: SavedGame | None = None  # None once the game is over.
    place: int | None = None  # Its order in the history. Dates are not used, as a hub may not know the time.
    turn: int = 0  # Its order on the shelf: the game that was on the table last has the highest.
    saves: int = 0  # How often it has changed, by which an import tells an earlier state from a later one.


class Rows:
    """Reads and writes within the caller's transaction. Everything here may raise `sqlite3.Error`."""

    def __init__(self, connection: sqlite3.Connection, report: Report) -> None:
        self.connection, self.run, self._report = connection, connection.execute, report

    def begin(self) -> sqlite3.Connection:
        """Begin a transaction, and return the context manager that commits it or rolls it back."""
        return self.run("BEGIN IMMEDIATE").connection

    def table(self) -> State | None:
        """Return the table's row. If it has a team but no game, that team's game is in a row of its own."""
        stored = self.run("SELECT state FROM seating").fetchone()
        state = unsealed(stored[0], State) if stored else None
        if stored and state is None:
            self.give_up(stored[0], "The seats and the table code")
        return state

    def put_table(self, stored: bytes) -> None:
        self.run("REPLACE INTO seating VALUES (1, ?)", (stored,))

    def get(self, game_id: str) -> Row:
        return next(self.where("id = ?", game_id), Row())

    def where(self, condition: str, *values: object) -> Iterator[Row]:
        """Yield the rows that meet the condition, latest first. A damaged position is given up, and its game named."""
        query = f"SELECT summary, saved, place, turn, saves FROM games WHERE {condition} ORDER BY place DESC"
        for summary, saved, *order in self.run(query, values).fetchall():
            row = Row(unsealed(summary, PlayedGame), unsealed(saved, SavedGame), *order)
            if saved is not None and row.saved is None and self.give_up(saved, named(row.summary)):
                self.run("UPDATE games SET saved = NULL, saves = 0 WHERE place = ?", (row.place,))
            yield row

    def unfinished(self, but: Collection[str], name: str | None = None, token: str | None = None) -> Iterator[SavedGame]:
        """Yield the games that can go on, as `Recall` describes them, but without its limit."""
        keys = ("shelf", "") if name is token is None else (f"seat:{folded(name or '')}", f"token:{token or ''}")
        one = "SELECT turn, place FROM lookup WHERE key = ?"
        for _, place in self.run(f"{one} UNION {one} ORDER BY turn DESC, place DESC", keys):
            yield from (r.saved for r in self.where("place = ?", place) if r.saved and r.saved.team.game not in but)

    def next_turn(self) -> int:
        return max(0, int(self.run("SELECT max(turn) FROM lookup WHERE key = 'shelf'").fetchone()[0] or 0)) + 1

    def keep(self, saved: SavedGame, *, on_table: bool, listed: bool = True) -> None:
        """Add the game, or bring its row up to date. Only a game that is new or on the table moves up the shelf."""
        row, position = self.get(saved.team.game), None if saved.game.over else saved
        began = row.summary.began if row.summary else time.time()
        listed = (row.summary.listed or (listed and on_table)) if row.summary else listed
        summary = PlayedGame(**msgspec.structs.asdict(standing(saved)), began=began, listed=listed)
        turn = self.next_turn() if on_table or row.place is None else row.turn
        self.put(summary, Row(summary, position, row.place, turn, row.saves + (position != row.saved)))

    def move(self, saved: SavedGame) -> None:
        """Write a move that leaves the game's standing and its seats as they were. This touches no index."""
        self.run("UPDATE games SET saved = ?, saves = saves + 1 WHERE id = ?", (sealed(saved), saved.team.game))

    def put(self, game: PlayedGame, row: Row) -> None:
        team, won = team_key(game) if game.listed else None, game.outcome == "won" and not game.team_changed
        values = (team, game.counted, won, row.turn, row.saves, sealed(game), row.saved and sealed(row.saved))
        place = self.run("REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (row.place, game.id, *values)).lastrowid
        keys = {f"player:{folded(name)}" for name in game.players}
        if row.saved:
            people = [one for seat in row.saved.seats for one in (seat, seat.owner) if one and not one.bot]
            keys |= {"shelf", *(f"seat:{folded(one.name)}" for one in people)}
            keys |= {f"token:{one.token}" for one in people if one.token}
        self.run("DELETE FROM lookup WHERE place = ?", (place,))
        self.connection.executemany("INSERT INTO lookup VALUES (?, ?, ?)", [(key, row.turn, place) for key in keys])

    def give_up(self, stored: bytes, what: str) -> bool:
        """Report the damage, and return whether its bytes are now kept apart, which a read-only file cannot do."""
        self._report(f"{what} cannot be read, because what was stored is damaged. No other game is affected.")
        with suppress(sqlite3.OperationalError):
            return bool(self.run("INSERT INTO damaged VALUES (?)", (stored,)))
        return False


def table_row(state: State) -> bytes:
    """Return what the table's row holds: all but the shelf, and but a game that can go on from a row of its own."""
    if state.under_way and state.team and not state.gathering:
        return sealed(replace(state, shelf=(), question=None, resumed=False, game=None, ledger=None, mistake=None))
    return sealed(replace(state, shelf=(), question=None, resumed=False))


def without_game(state: State) -> State:
    """Return the table back in its lobby, with its code, its seats and its house rules."""
    lobby = State(state.code, state.seats, state.bench, state.next_id, state.round + 1, state.house_rules)
    return replace(lobby, group=state.group, given_rules=state.given_rules)


def team_key(game: Standing) -> str:
    """Return a key that is equal for exactly those games that compete for one record."""
    people = sorted(map(folded, game.players))
    return json.dumps([people, game.bots, game.seats, game.face_down, sorted(game.house_rules)], ensure_ascii=False)


def named(game: PlayedGame | None) -> str:
    if game is None:
        return "One game"
    level = max(game.cleared + 1, first_level(frozenset(map(HouseRule, game.house_rules))))
    who = ", ".join(game.players) or f"{game.seats} with real cards"
    return f"The game of {who} (level {level}, begun {time.strftime('%Y-%m-%d', time.localtime(game.began))})"


def sealed(value: object) -> bytes:
    """Return the value as JSON behind its checksum, since a damaged digit would still be valid JSON."""
    text = msgspec.json.encode(value)
    return b"%08x%b" % (zlib.crc32(text), text)


def unsealed(stored: object, kind: type[Stored]) -> Stored | None:
    whole = isinstance(stored, bytes) and stored[:8] == b"%08x" % zlib.crc32(stored[8:])
    return decoded(stored[8:], kind) if whole and isinstance(stored, bytes) else None


def decoded(text: bytes, kind: type[Stored]) -> Stored | None:
    """Return what the JSON holds, or None if it is damaged. The error is dropped, as it may quote a card."""
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(text, type=kind)
    return None
