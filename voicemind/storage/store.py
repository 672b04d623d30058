"""The saved table. Trouble with the disk is reported, and never stops play."""

import errno
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import filelock
import msgspec

from voicemind.errors import Problem
from voicemind.storage import database

State = TypeVar("State")


class Store(Generic[State]):
    """For one thread at a time. It holds the lock that keeps a second hub out of the folder."""

    def __init__(self, data: Path, kind: type[State], report: Callable[[str], None]) -> None:
        self._data = data
        self._kind = kind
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
            return self._read()
        except (sqlite3.Error, OSError) as error:
            self._report(f"The saved game in {self._data} cannot be read ({error}), so the hub starts afresh.")
            return None

    def save(self, state: State) -> bool:
        """Whether it is now saved. After a failure, each call tries again."""
        encoded = msgspec.json.encode(state)
        if encoded == self._saved:
            return True
        try:
            self._connected().execute("REPLACE INTO game (id, state) VALUES (1, ?)", (encoded.decode(),))
        except (sqlite3.Error, OSError) as error:
            self._fail(error)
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

    def _read(self) -> State | None:
        self._claim()
        path = database.usable_file(self._data, self._report)
        state = None
        if text := _saved_text(path):
            try:
                state = msgspec.json.decode(text, type=self._kind)
            except (msgspec.DecodeError, UnicodeError, RecursionError):  # Its message may quote a card.
                kept = database.keep_copy(path)
                self._report(f"The game in {path} is damaged. It is kept in {kept.name}, and the hub starts afresh.")
        self._path = path
        return state

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            if self._path is None:
                self._read()
            assert self._path is not None
            self._connection = database.connect(self._path)
        return self._connection

    def _fail(self, error: Exception) -> None:
        if not self._failing:
            self._report(f"The game cannot be saved in {self._data}: {error}. Play goes on. Check the free space.")
        self._saved, self._failing = None, True
        if database.is_damage(error):
            self._disconnect()  # The next save moves the file aside.

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = self._path = None


def _saved_text(path: Path) -> bytes | None:
    if not path.exists():
        return None
    with database.read_only(path) as connection:
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            return None
        row = connection.execute("SELECT CAST(state AS BLOB) FROM game").fetchone()
    return row[0] if row else None
