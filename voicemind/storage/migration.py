"""Makes a new file's tables, and carries over format 1: one row for the table, one for the shelf, and a history."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from voicemind.errors import Problem
from voicemind.rules import Game, How
from voicemind.rules.ledger import Entry, Ledger, Report, enter
from voicemind.storage.rows import SCHEMA, PlayedGame, Row, Rows, Stored, decoded, named, table_row
from voicemind.table.state import SavedGame, State, Team

FORMAT = 2
_CAUSES = {How.SKIPPED: Report.MISTAKE, How.SHURIKEN: Report.SHURIKEN}
_OF_A_CARD = (Report.CARD, Report.DISCARD, Report.MISTAKE)


@dataclass(frozen=True)
class _OldState(State):
    question: Any = None


def format_of(connection: sqlite3.Connection) -> int:
    """Return the file's format, which is 0 if it is empty. Another program's database is raised as damage."""
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise Problem("The file is from a newer voicemind. Upgrade to read it.")
    if found or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        connection.execute(f"SELECT state FROM {'seating' if found == FORMAT else 'game'} LIMIT 0")
    return found


def upgraded(rows: Rows) -> Rows:
    """Bring the database to the present format, in one transaction."""
    if format_of(rows.connection) == FORMAT:
        return rows
    with rows.begin():
        for statement in (*SCHEMA.split(";"), "DROP TABLE IF EXISTS history_player", f"PRAGMA user_version = {FORMAT}"):
            rows.run(statement)
        for game in _taken(rows, "history", "game", PlayedGame):
            rows.put(game, Row())
        for saved in reversed(list(_taken(rows, "shelf", "state", SavedGame))):
            ledger = _ledger(saved.game) if saved.game.real else None
            rows.keep(replace(saved, team=_team(rows, saved.team), ledger=ledger), on_table=True, listed=False)
        for old in _taken(rows, "game", "state", _OldState):
            state = _with_ledger(replace(old, team=old.team and _team(rows, old.team)))
            if playing := state.saved_game():
                rows.keep(playing, on_table=True)
            rows.put_table(table_row(state))
    return rows


def _taken(rows: Rows, table: str, column: str, kind: type[Stored]) -> Iterator[Stored]:
    """Yield what an old table holds, and drop it. A damaged entry is given up, and named if the history has it."""
    rows.run(f"CREATE TABLE IF NOT EXISTS {table} ({column})")  # Release 0.1 had no shelf, and a new file has nothing.
    for (stored,) in rows.run(f"SELECT CAST({column} AS BLOB) FROM {table} ORDER BY rowid").fetchall():
        for text in _entries(stored) if table == "shelf" else [stored]:
            if value := decoded(text, kind):
                yield value
            else:
                game_id = re.search(rb'"game":"(\w+)"', text)
                rows.give_up(text, named(rows.get(game_id[1].decode()).summary if game_id else None))
    rows.run(f"DROP TABLE {table}")


def _entries(shelf: bytes) -> Iterator[bytes]:
    """Cut the shelf where each game begins and ends, since one damaged sign keeps the list from being read as JSON."""
    for piece in re.split(rb'(?=\{"game":\{"progress")', shelf):
        end = 0
        with suppress(ValueError):
            end = json.JSONDecoder().raw_decode(piece.decode("latin-1"))[1]
        yield from (part for part in (piece[:end], piece[end:]) if part.strip(b"[,]"))


def _team(rows: Rows, team: Team) -> Team:
    game = rows.get(team.game).summary
    return replace(team, cleared_unmixed=game.counted) if game and team.mixed else team


def _with_ledger(state: _OldState) -> State:
    """Give a game with real cards its ledger, which takes the place of `undo` and of an open "was it skipped?"."""
    if not (state.game and state.game.real):
        return state
    game, ledger = state.game, _ledger(state.game, state.undo)
    if card := state.question and state.question.get("card"):
        ledger = ledger.adding(doubt := Entry(Report.HAD, game.progress.level, card))
        game = enter(game, doubt)[0]
    return replace(state, game=game, ledger=ledger, undo=None)


def _ledger(game: Game, undo: Game | None = None) -> Ledger:
    """Return the first of several guesses at what was reported that leads to this game, or else a ledger from here."""
    calls = tuple(_calls(game))
    lives, shurikens = (sum(call.report is cause for call in calls) for cause in _CAUSES.values())
    progress = replace(game.progress, lives=game.progress.lives + lives, shurikens=game.progress.shurikens + shurikens)
    real = game.real and replace(game.real, discarding=None, top_paid=False)
    guesses = [Ledger(replace(game, progress=progress, played=(), real=real), calls)]
    if undo and (undo.progress, undo.played) != (game.progress, game.played):
        # A report that ended the level, or a bare "mistake", shows only against the game before it.
        level, before = game.past[-1] if len(game.past) > len(undo.past) else game.level, _ledger(undo)
        lasts = [Entry(report, level.number, one.card, one.at) for one in level.played[-1:] for report in _OF_A_CARD]
        lasts += [Entry(report, level.number) for report in (Report.MISTAKE, Report.LEVEL_COMPLETE)]
        guesses[:0] = map(before.adding, lasts)
    return next((guess for guess in guesses if _cards(guess.tally()[0]) == _cards(game)), Ledger(game))


def _cards(game: Game) -> tuple[object, ...]:
    return game.progress, game.played, game.past


def _calls(game: Game) -> Iterator[Entry]:
    """Yield the reports that would have put this level's cards where they are."""
    level, before = game.progress.level, How.LAID
    for one in game.played:
        if one.how not in _CAUSES:
            yield Entry(Report.CARD, level, one.card, one.at)
        elif before is How.MISTAKE and one.how is How.SKIPPED:
            yield Entry(Report.MISTAKE, level, one.card)
        else:
            yield from [] if one.how is before else [Entry(_CAUSES[one.how], level)]
            yield Entry(Report.DISCARD, level, one.card)
        before = one.how
    if game.real and game.real.discarding and game.real.discarding is not before:
        yield Entry(_CAUSES[game.real.discarding], level)
