"""Saves and loads the table. Trouble with the disk is reported, and never stops play."""

import secrets
import sqlite3
from collections.abc import Collection
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import filelock

from voicemind.errors import Problem
from voicemind.storage import database, trouble
from voicemind.storage.database import beside
from voicemind.storage.rows import Report, Rows, table_row, without_game
from voicemind.table.events import News
from voicemind.table.state import LISTED, SavedGame, State
from voicemind.table.view import Phase

PATIENCE = 1.0  # Seconds that a save waits for another program. Once one has failed, the next does not wait.
LONGEST_LOG = 300  # Saves, or about 1,000 pages.


class Store:
    """Keeps the table in the data folder, and locks other hubs out of it. Use it from one thread at a time."""

    def __init__(self, data: Path, report: Report) -> None:
        self._data, self._report, self._path = data, report, data / database.FILE_NAME
        self._lock = filelock.FileLock(data / database.LOCK_NAME, blocking=False, thread_local=False)
        self._lock_inode = 0
        self._rows: Rows | None = None
        self._marks: tuple[int, ...] = ()  # What `_look` gave when the hub itself last changed the files.
        self._in_log = 0  # Saves since the log was emptied.
        self._state = State("")  # The last that was handed over.
        self._unsaved: dict[str, tuple[SavedGame, bool]] = {}  # Each with whether it has been on the table since.
        self._table, self._standing = b"", object()  # As they were last written.
        self._failing = False
        self._reported: set[str] = set()  # Since the last save that worked.
        try:
            self._claim()
        except OSError as error:
            raise Problem(f"Cannot keep games in {data}: {error.strerror}. Choose a folder with --data.") from None

    def load(self, code: str | None = None) -> State | None:
        """Return the saved table, or raise `Problem`. Games whose table is lost get an empty one, with this code."""
        with suppress(*trouble.FAULTS):  # The file can still be read, and the first save names the cause.
            self._open()
        if (older := self._data / "voicemind-format-1.db").exists():
            self._report(f"An older voicemind kept games in {older}. {_ADD_THEM}, and then delete that file.")
        try:
            with self._reading() as rows:
                state = rows.table()
                if state and state.team and not state.game:
                    saved = rows.get(state.team.game).saved
                    state = _with_game(state, saved) if saved else without_game(state)
                shelf = tuple(islice(rows.unfinished([state.team.game] if state and state.team else []), LISTED))
        except trouble.FAULTS as error:
            if self._set_aside_if_damaged(error):
                return None
            raise Problem(f"Cannot read the games in {self._data}: {trouble.explain(error, self._data)}") from None
        return replace(state or State(code or secrets.token_hex(4)), shelf=shelf) if state or shelf else None

    def recall(self, but: Collection[str], name: str | None = None, token: str | None = None) -> list[SavedGame]:
        """Return unfinished games, as `Recall` describes. The row of one that waits to be saved is out of date."""
        with suppress(*trouble.FAULTS), self._reading() as rows:
            return list(islice(rows.unfinished({*but, *self._unsaved}, name, token), LISTED))
        return []

    def save(self, state: State) -> News | None:
        """Save the state, and whatever could not be saved before. If that fails, return the news."""
        before, self._state = self._state, state
        self._note_changes(before)
        try:
            if self._rows and self._look() != self._marks:
                self._leave_file(self._rows)
            self._write(self._rows or self._open(), idle=state is before)
        except trouble.FAULTS as error:
            cause = trouble.explain(error, self._data)
            if not self._set_aside_if_damaged(error):
                self._report_once(f"The game cannot be saved in {self._data}: {cause} Play goes on.")
            self._failing = True
            self._wait_up_to(0)
            return News.DISK_FULL if cause.endswith(trouble.FULL) else News.SAVE_FAILED
        if self._failing:
            self._report("The game is being saved again.")
            self._failing = False
            self._wait_up_to(PATIENCE)
        self._reported.clear()
        return None

    def close(self) -> None:
        if self._failing:
            self._report(f"The hub is stopping, and its latest changes could not be saved in {self._data}.")
        whole = self._rows is None or database.checkpoint(self._rows)
        self._disconnect()
        if not whole and (log := beside(self._path, "-wal")).exists():
            self._report(f"The latest changes are in {log}. Keep it with {self._path.name}.")
        self._lock.release()

    def _note_changes(self, before: State) -> None:
        state = self._state
        if state.shelf is not before.shelf:
            earlier = {saved.team.game: saved for saved in before.shelf}
            for saved in reversed(state.shelf):
                if saved != earlier.get(game := saved.team.game):
                    self._unsaved[game] = saved, game in self._unsaved and self._unsaved[game][1]
        if state is not before and (playing := state.saved_game()):
            self._unsaved.pop(playing.team.game, None)  # The shelf takes its order from this one.
            self._unsaved[playing.team.game] = playing, True

    def _write(self, rows: Rows, *, idle: bool) -> None:
        if not idle or self._failing or not self._table:
            table, standing = table_row(self._state), self._standing
            with rows.begin():
                for saved, on_table in self._unsaved.values():
                    earlier, standing = standing, (saved.team, saved.seats, saved.game.progress, saved.game.over, on_table)
                    if standing != earlier:
                        rows.keep(saved, on_table=on_table)
                    elif not saved.game.over:
                        rows.move(saved)
                if table != self._table:
                    rows.put_table(table)
            self._unsaved, self._table, self._standing = {}, table, standing
            self._in_log += 1
        if self._in_log >= LONGEST_LOG or (idle and self._in_log and self._state.phase is not Phase.PLAYING):
            self._wait_up_to(0)
            self._in_log = 0 if database.checkpoint(rows) else 1
            self._wait_up_to(PATIENCE)
            self._marks = self._look()

    def _open(self) -> Rows:
        """Open the file, and take it to lack all that is at hand, since it may be a new one."""
        self._claim()
        for path in (self._data / database.FILE_NAME, self._path := database.find(self._data)):
            database.drop_stale_log(path, self._report)
        if self._path.name != database.FILE_NAME:
            self._report_once(f"The usual file is from a newer voicemind, so games are kept in {self._path} for now.")
        self._rows = rows = database.writing(self._path, self._report_once, 0 if self._failing else PATIENCE)
        rows.run("PRAGMA wal_autocheckpoint = 0")  # Only `database.checkpoint` renews the stamp.
        self._marks, self._in_log, self._table, self._standing = self._look(), LONGEST_LOG, b"", None
        self._note_changes(State(""))
        return rows

    def _look(self) -> tuple[int, ...]:
        """Return marks that change if the file is replaced or written to, or if its log is deleted or emptied."""
        file, log = _stat(self._path), _stat(beside(self._path, "-wal"))
        return *file, log[0], log[1] > 0

    def _leave_file(self, rows: Rows) -> None:
        """Close a file that someone else has changed. If it has gone, the connection can still copy all of it."""
        path, copy, now = self._path, beside(self._path, ".new"), self._look()
        if gone := now[0] != self._marks[0]:
            self._claim()
            copy.unlink(missing_ok=True)
            copy.touch(mode=0o600)
            with closing(sqlite3.connect(copy)) as target:
                rows.connection.backup(target)
            self._report(f"{path} was deleted or replaced under the running hub, so it is written again.")
        if gone or database.has_stale_log(path):
            for part in ("-wal", "-shm") if now[3] == self._marks[3] else ():  # They are no use to the other file.
                beside(path, part).unlink(missing_ok=True)
            # This comes before the close, as SQLite leaves a renamed file alone but would empty the log into this one.
            if path.exists():
                self._report(f"The file found at {path} is kept as {database.set_aside(path, 'found')}. {_ADD_THEM}.")
        self._disconnect()
        if gone:
            database.drop_stale_log(path, self._report)
            copy.rename(path)

    def _set_aside_if_damaged(self, error: Exception) -> bool:
        with suppress(OSError):
            if trouble.is_damage(error):
                kept = database.set_aside(self._path, "damaged")
                self._disconnect()
                self._report(f"{self._path} is damaged. It is kept as {kept}, and a new file is begun.")
                return True
        return False

    def _reading(self) -> AbstractContextManager[Rows]:
        return nullcontext(self._rows) if self._rows else database.reading(database.find(self._data), self._report_once)

    def _claim(self) -> None:
        lock = Path(self._lock.lock_file)
        if not self._lock.is_locked or _stat(lock)[0] != self._lock_inode:  # The folder may have been replaced.
            self._lock.release()
            self._data.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except filelock.Timeout:
                advice = "Stop that one, or give this one its own folder with --data."
                raise Problem(f"Another hub is already using {self._data}. {advice}") from None
            self._lock_inode = _stat(lock)[0]

    def _wait_up_to(self, seconds: float) -> None:
        if self._rows:
            self._rows.run(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")

    def _disconnect(self) -> None:
        if self._rows:
            self._rows.connection.close()
        self._rows = None

    def _report_once(self, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self._report(message)


_ADD_THEM = "Add its games with `voicemind history --import FILE`"


def _with_game(state: State, saved: SavedGame) -> State:
    return replace(state, game=saved.game, team=saved.team, mistake=saved.mistake, ledger=saved.ledger)


def _stat(path: Path) -> tuple[int, int, int]:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return 0, 0, 0
