"""Saves and loads the table. Trouble with the disk is reported, and never stops play."""

import secrets
import sqlite3
from collections.abc import Collection
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import filelock

from voicemind.errors import Problem
from voicemind.storage import database, trouble
from voicemind.storage.rows import Report, Rows
from voicemind.table.events import News
from voicemind.table.state import SavedGame, State
from voicemind.table.view import Phase

PATIENCE = 0.25  # Seconds that a save waits for another program.
LONGEST_LOG = 300  # Saves, or about 1,000 pages.
_IMPORT = "`voicemind history --import FILE` adds the games that can be read in it."


class Store:
    """Keeps the table in the data folder, and locks other hubs out of it. Use it from one thread at a time."""

    def __init__(self, data: Path, report: Report) -> None:
        self._data, self._report = data, report
        self._path, self._log = data / database.FILE_NAME, data / f"{database.FILE_NAME}-wal"
        self._lock = filelock.FileLock(data / database.LOCK_NAME, blocking=False, thread_local=False)
        self._rows: Rows | None = None
        self._marks: tuple[int, ...] = ()  # What `_look` gave when the hub itself last changed the files.
        self._in_log = 0  # Saves since the log was emptied.
        self._written: State | None = None  # The last that was saved in the file that is open.
        self._unsaved: dict[str, SavedGame] = {}  # While saves fail, a game may leave the table before it is written.
        self._failing = False
        self._report_once = cache(report)  # It says nothing twice, until saving has mended.
        try:
            self._claim()
        except OSError as error:
            raise Problem(f"Cannot keep games in {data}: {error.strerror}. Choose a folder with --data.") from None

    def load(self, code: str | None = None) -> State | None:
        """Return the saved table, or raise `Problem`. Games whose table is lost get an empty one, with this code."""
        with suppress(*trouble.FAULTS):  # The file may still be read, and the first save names the cause.
            self._open()
        try:
            with self._reading() as rows:
                state = rows.table()
                shelf = tuple(rows.shelf(but=[state.team.game] if state and state.team else []))
        except trouble.FAULTS as error:
            if self._deal_with_damage(error):
                return None
            raise Problem(f"Cannot read the games in {self._data}: {trouble.explain(error, self._data)}") from None
        self._written = State("", shelf=shelf)  # So the first save need not write these games again.
        return replace(state or State(code or secrets.token_hex(4)), shelf=shelf) if state or shelf else None

    def recall(self, but: Collection[str], name: str | None = None, token: str | None = None) -> list[SavedGame]:
        """Return unfinished games, as `Recall` describes. One that waits to be saved is left out, as its row is old."""
        with suppress(*trouble.FAULTS), self._reading() as rows:
            return rows.shelf({*but, *self._unsaved}, name, token)
        return []

    def save(self, state: State) -> News | None:
        """Save the state, and whatever could not be saved before. If that fails, return the news."""
        try:
            if self._rows and self._look() != self._marks:
                self._leave_file(self._rows)
            self._write(self._rows or self._open(), state)
        except trouble.FAULTS as error:
            cause, self._failing = trouble.explain(error, self._data), True
            if playing := state.saved_game():
                self._unsaved[playing.team.game] = playing
            if not self._deal_with_damage(error):
                self._report_once(f"The game cannot be saved in {self._data}: {cause} Play goes on.")
            return News.DISK_FULL if cause.endswith(trouble.FULL) else News.SAVE_FAILED
        if self._failing:
            self._report("The game is being saved again.")
            self._report_once.cache_clear()
            self._failing = False
        return None

    def close(self) -> None:
        if self._failing:
            self._report(f"The hub is stopping, and its latest changes could not be saved in {self._data}.")
        if self._rows and not database.checkpoint(self._rows):
            self._report(f"The latest changes are in {self._log}. Keep it with {self._path.name}.")
        self._disconnect()
        self._lock.release()

    def _write(self, rows: Rows, state: State) -> None:
        """Write what has changed in one transaction. Emptying the log waits for the disk, so it waits for a pause."""
        is_idle = state is self._written and not self._unsaved
        if not is_idle:
            if self._unsaved or not (self._written and rows.move(state, self._written)):
                with rows.begin():
                    rows.update(state, self._written, self._unsaved.values())
            self._written, self._unsaved, self._in_log = state, {}, self._in_log + 1
        if self._in_log >= LONGEST_LOG or (self._in_log and is_idle and state.phase is not Phase.PLAYING):
            self._in_log = 0 if database.checkpoint(rows) else 1
            self._marks = self._look() or self._marks

    def _open(self) -> Rows:
        self._claim()
        self._rows = database.writing(self._path, self._report_once, PATIENCE)
        self._marks, self._written = self._look(), None  # The file may be a new one, so all at hand is written.
        return self._rows

    def _look(self) -> tuple[int, ...]:
        """Return marks that change if the file is replaced or written to, or if its log is deleted or emptied."""
        with suppress(OSError):
            file, log = self._path.stat(), self._log.stat()
            return file.st_ino, file.st_mtime_ns, log.st_ino, log.st_size > 0
        return ()

    def _leave_file(self, rows: Rows) -> None:
        """Close a file that someone else has changed. If it has gone, the connection can still copy all of it."""
        path, copy = self._path, database.beside(self._path, ".new")
        if is_gone := not path.exists() or (path.stat().st_ino,) != self._marks[:1]:
            self._claim()
            copy.unlink(missing_ok=True)
            copy.touch(mode=0o600)
            with closing(sqlite3.connect(copy)) as target:
                rows.connection.backup(target)
            self._report(f"{path} was deleted or replaced under the running hub, so it is written again.")
        # This comes before the close, as SQLite leaves a renamed file alone but would empty the log into this one.
        if path.exists() and (is_gone or database.has_stale_log(path)):
            self._report(f"The file found at {path} is kept as {database.set_aside(path, 'found')}. {_IMPORT}")
        self._disconnect()
        if is_gone:
            for part in ("-shm", "-wal"):
                database.beside(path, part).unlink(missing_ok=True)
            copy.rename(path)

    def _deal_with_damage(self, error: Exception) -> bool:
        """Mend the file or set it aside, if the error shows that it is damaged. Return whether either was done."""
        with suppress(sqlite3.Error):  # One damaged character is enough to make a row and its index disagree.
            if self._rows and getattr(error, "sqlite_errorname", "") == "SQLITE_CORRUPT_INDEX":
                return bool(self._rows.run("REINDEX"))
        with suppress(OSError):
            if trouble.is_damage(error):
                self._disconnect()
                kept = database.set_aside(self._path, "damaged")
                self._report(f"{self._path} is damaged. It is kept as {kept}, and a new file is begun. {_IMPORT}")
                return True
        return False

    def _reading(self) -> AbstractContextManager[Rows]:
        return nullcontext(self._rows) if self._rows else database.reading(self._path, self._report_once)

    def _claim(self) -> None:
        if self._lock.is_locked and Path(self._lock.lock_file).exists():  # The whole folder may have been deleted.
            return
        self._data.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock.release()
        try:
            self._lock.acquire()
        except filelock.Timeout:
            advice = "Stop that one, or give this one its own folder with --data."
            raise Problem(f"Another hub is already using {self._data}. {advice}") from None

    def _disconnect(self) -> None:
        if self._rows:
            self._rows.connection.close()
        self._rows = None
