"""Saves and loads the table. Trouble with the disk is reported, and never stops play."""

import errno
import sqlite3
from collections.abc import Callable
from pathlib import Path

import filelock
import msgspec

from voicemind.errors import Problem
from voicemind.storage import database
from voicemind.table.state import State


class Store:
    """Keeps the table in the data folder, and locks other hubs out of it. Use it from one thread at a time."""

    def __init__(self, data: Path, report: Callable[[str], None]) -> None:
        self._data = data
        self._report = report
        self._lock = filelock.FileLock(data / database.LOCK_NAME, blocking=False, thread_local=False)
        self._path: Path | None = None  # Set once the file is known to be safe to write.
        self._connection: sqlite3.Connection | None = None
        self._saved: bytes | None = None
        self._failing = False
        try:
            self._claim()
        except filelock.Timeout:
            raise Problem(
                f"Another hub is already using {data}. Stop that one, or give this one its own folder with --data."
            ) from None
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise Problem(f"Cannot keep games in {data}: {error.strerror}. Choose a folder with --data.") from None

    def load(self) -> State | None:
        try:
            return self._read()[1]
        except (sqlite3.Error, OSError) as error:
            self._report(f"The saved game in {self._data} cannot be read ({error}), so the hub starts afresh.")
            return None

    def save(self, state: State) -> bool:
        """Save the state and return whether that worked. After a failure, each call tries again."""
        encoded = msgspec.json.encode(state)
        if encoded == self._saved:
            return True
        try:
            self._connection = self._connection or database.connect(self._path or self._read()[0])
            self._connection.execute("REPLACE INTO game (id, state) VALUES (1, ?)", (encoded.decode(),))
        except (sqlite3.Error, OSError) as error:
            if not self._failing:
                self._report(f"The game cannot be saved in {self._data}: {error}. Play goes on. Check the free space.")
            self._saved, self._failing = None, True
            if database.is_damage(error):
                self._disconnect()  # The next save moves the file aside.
            return False
        if self._failing:
            self._report("The game is being saved again.")
        self._saved, self._failing = encoded, False
        return True

    def close(self) -> None:
        self._disconnect()
        self._lock.release()

    def _claim(self) -> None:
        if not self._lock.is_locked:
            self._data.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()

    def _read(self) -> tuple[Path, State | None]:
        """Return a file that is safe to write and the table saved in it, after keeping a copy of any damage."""
        self._claim()
        path = database.usable_file(self._data, self._report)
        stored = b""
        if path.exists():
            with database.read_only(path) as connection:
                if connection.execute("PRAGMA user_version").fetchone()[0]:
                    stored = database.saved_table(connection)
        state = database.decode(stored, State)
        if stored and state is None:
            kept = database.keep_copy(path)
            self._report(f"The game in {path} is damaged. It is kept in {kept.name}, and the hub starts afresh.")
        self._path = path
        return path, state

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = self._path = None
