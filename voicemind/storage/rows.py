"""The rows of the database: one for each game that reached open play, and one for the rest of the table."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from dataclasses import fields, replace
from itertools import islice
from operator import attrgetter
from typing import Annotated, TypeVar

import msgspec

from voicemind.names import folded
from voicemind.table.standing import Standing, standing
from voicemind.table.state import LISTED, SavedGame, State

SCHEMA = """
CREATE TABLE seating (id INTEGER PRIMARY KEY CHECK (id = 1), state BLOB);
CREATE TABLE games (
    place INTEGER PRIMARY KEY,  -- Its order in the history. Dates are not used, as a hub may not know the time.
    id TEXT UNIQUE, team TEXT, counted INTEGER, summary BLOB,
    turn INTEGER,  -- Its order on the shelf, or NULL if it cannot go on. The last to be on the table has the highest.
    people TEXT, saved BLOB
);
CREATE INDEX games_by_team ON games (team, counted);
CREATE INDEX games_by_turn ON games (turn, people) WHERE turn NOT NULL
"""
COLUMNS = {
    "seating": {"id", "state"},
    "games": {"place", "id", "team", "counted", "summary", "turn", "people", "saved"},
}
_NEXT_TURN = "(SELECT ifnull(max(turn), 0) + 1 FROM games WHERE turn NOT NULL)"
_REST = attrgetter(*(one.name for one in fields(State) if one.name not in ("game", "ledger")))
_TOKEN_KEY = "\ntoken {}\n"

Report = Callable[[str], None]
Stored = TypeVar("Stored")


class PlayedGame(Standing, frozen=True):
    """A game as the history has it. A new field needs a default, and any other change a new format."""

    began: Annotated[float, msgspec.Meta(ge=0, lt=1e11)]  # Unix time.


class Rows:
    """Reads and writes within the caller's transaction, if any. Everything here may raise `sqlite3.Error`."""

    def __init__(self, connection: sqlite3.Connection, report: Report) -> None:
        self.connection, self.run, self.report = connection, connection.execute, report

    def begin(self) -> sqlite3.Connection:
        """Begin a transaction, and return the context manager that commits it or rolls it back."""
        return self.run("BEGIN IMMEDIATE").connection

    def table(self) -> State | None:
        """Return the table with its game, but without the shelf."""
        stored = self.run("SELECT state FROM seating").fetchone()
        state = unsealed(stored[0], State) if stored else None
        if stored and state is None:
            self.report("The seats and the table code are lost, as what was stored is damaged. No game is affected.")
        if state is None or state.team is None or state.game:
            return state
        if saved := self.saved(state.team.game):
            return replace(state, game=saved.game, mistake=saved.mistake, ledger=saved.ledger)
        return without_game(state)

    def move(self, state: State, before: State) -> bool:
        """Write a move that changes neither the standing nor the table, as most taps are. Return whether it was one."""
        old, new = before.game, state.game
        plain = old and new and old.progress == new.progress and not (old.over or new.over)
        if playing := plain and _REST(before) == _REST(state) and state.saved_game():  # It touches no index.
            self.run("UPDATE games SET saved = ? WHERE id = ?", (sealed(playing), playing.team.game))
        return bool(playing)

    def update(self, state: State, before: State | None, unsaved: Collection[SavedGame]) -> None:
        """Write what has changed since `before`, and those games, which may have left the table since."""
        shelf = before.shelf if before else ()
        shelved = () if state.shelf is shelf else (saved for saved in reversed(state.shelf) if saved not in shelf)
        for saved in filter(None, (*unsaved, *shelved, state.saved_game())):
            self.keep(saved)
        self.put_table(state)

    def put_table(self, state: State) -> None:
        """Write all but the shelf. If the game can go on from a row of its own, the table only points at that row."""
        state = replace(state, shelf=(), question=None, resumed=False)
        if state.under_way and state.team and not state.gathering:
            self.run(f"UPDATE games SET turn = {_NEXT_TURN} WHERE id = ?", (state.team.game,))
            state = replace(state, game=None, ledger=None, mistake=None)
        self.run("REPLACE INTO seating VALUES (1, ?)", (sealed(state),))

    def summary(self, game_id: str) -> PlayedGame | None:
        stored = self.run("SELECT summary FROM games WHERE id = ?", (game_id,)).fetchone()
        return unsealed(stored[0], PlayedGame) if stored else None

    def saved(self, game_id: str, place: int | None = None) -> SavedGame | None:
        """Return the game if it can go on. A damaged one is named, and taken off the shelf."""
        query = "SELECT saved FROM games WHERE (id = ? OR place = ?) AND turn NOT NULL"  # The id too may be damaged.
        stored = self.run(query, (game_id, place)).fetchone()
        saved = unsealed(stored[0], SavedGame) if stored else None
        if stored and saved is None:
            self.report_lost(game_id)
            with suppress(sqlite3.Error):  # If the file cannot be written, it is named again next time.
                self.run("UPDATE games SET turn = NULL WHERE id = ?", (game_id,))
        return saved

    def shelf(self, but: Collection[str], name: str | None = None, token: str | None = None) -> list[SavedGame]:
        """Return the games that can go on, as `Recall` describes them."""
        whose = "?1 OR instr(people, ?2) OR instr(people, ?3)"
        query = f"SELECT id, place FROM games WHERE turn NOT NULL AND ({whose}) ORDER BY turn DESC"
        keys = name is None and token is None, name and name_key(name), token and _TOKEN_KEY.format(token)
        with closing(self.run(query, [key or None for key in keys])) as found:
            games = (self.saved(game_id, place) for game_id, place in found)
            return list(islice((saved for saved in games if saved and saved.team.game not in but), LISTED))

    def keep(self, saved: SavedGame) -> None:
        """Add the game, or bring its row up to date."""
        earlier = self.summary(saved.team.game)
        game = PlayedGame(**msgspec.structs.asdict(standing(saved)), began=earlier.began if earlier else time.time())
        self.put(game, None if saved.game.over else saved)

    def put(self, game: PlayedGame, saved: SavedGame | None) -> None:
        """Write a game's row. One that is there already keeps its order in the history and on the shelf."""
        self.run(
            "INSERT INTO games (id, team, counted, summary, people, saved, turn)"
            f" VALUES (?1, ?2, ?3, ?4, ?5, ?6, CASE WHEN ?6 NOT NULL THEN {_NEXT_TURN} END)"
            " ON CONFLICT (id) DO UPDATE SET team = ?2, counted = ?3, summary = ?4, people = ?5, saved = ?6,"
            " turn = CASE WHEN ?6 NOT NULL THEN ifnull(turn, excluded.turn) END",
            (game.id, team_key(game), game.counted, sealed(game), saved and _people(saved), saved and sealed(saved)),
        )

    def report_lost(self, game_id: str) -> None:
        which = "One game"
        if game := self.summary(game_id):
            who = ", ".join(game.players) or f"{game.seats} with real cards"
            began = time.strftime("%Y-%m-%d", time.localtime(game.began))
            which = f"The game of {who} (begun {began}, {game.cleared} of {game.levels} levels cleared)"
        self.report(f"{which} is lost, as what was stored is damaged. No other game is affected.")


def without_game(state: State) -> State:
    """Return the table back in its lobby, with its code, its seats and its house rules."""
    lobby = State(state.code, state.seats, state.bench, state.next_id, state.round + 1, state.house_rules)
    return replace(lobby, group=state.group, given_rules=state.given_rules)


def name_key(name: str) -> str:
    """Return what stands for the name in the columns `team` and `people`. No name has a line break in it."""
    return f"\nname {folded(name)}\n"


def team_key(game: Standing) -> str:
    """Return a key that is equal for exactly those games that compete for one record."""
    people = "".join(sorted(map(name_key, game.players)))
    return f"{people}{game.bots} {game.seats} {game.face_down} {' '.join(sorted(game.house_rules))}"


def _people(saved: SavedGame) -> str:
    people = (one for seat in saved.seats for one in (seat, seat.owner) if one and not one.bot)
    return "".join(name_key(one.name) + _TOKEN_KEY.format(one.token) for one in people)


def sealed(value: object) -> bytes:
    """Return the value as JSON behind its checksum, since a damaged digit would still be valid JSON."""
    text = msgspec.json.encode(value)
    return b"%08x%b" % (zlib.crc32(text), text)


def unsealed(stored: object, kind: type[Stored]) -> Stored | None:
    """Return what `sealed` was given, or None if it is damaged."""
    text = stored[8:] if isinstance(stored, bytes) else b""
    return decoded(text, kind) if stored == b"%08x%b" % (zlib.crc32(text), text) else None


def decoded(text: bytes, kind: type[Stored]) -> Stored | None:
    """Return what the JSON holds, or None if it is damaged. The error is dropped, as it may quote a card."""
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(text, type=kind)
    return None
