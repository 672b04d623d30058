"""Opens the SQLite file in the data folder.

SQLite would replay a killed hub's log into any file that has the right name, even into a backup that was copied there.
So the file's header bears a random stamp, which the log repeats and each `checkpoint` renews.
"""

import itertools
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from voicemind.storage import migration
from voicemind.storage.rows import Report, Rows

FILE_NAME = "voicemind.db"
LOCK_NAME = "hub.lock"


@contextmanager
def reading(path: Path, report: Report) -> Iterator[Rows]:
    """Open the file without writing anything, even on a full disk. An older or missing one is brought up in memory."""
    with closing(_read_only(path) if path.exists() else sqlite3.connect(":memory:")) as connection:
        if migration.format_of(connection) == migration.FORMAT:
            yield Rows(connection, report)
            return
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            connection.backup(copy)
            migration.upgrade(rows := Rows(copy, report))
            yield rows


def writing(path: Path, report: Report, patience: float) -> Rows:
    """Open the file, after creating or migrating it if need be. It waits `patience` seconds for another writer."""
    if not path.exists():
        path.touch(mode=0o600)  # It holds hands and tokens. SQLite gives its log the same mode.
    if has_stale_log(path):
        kept = set_aside(path, "stale", ("-shm", "-wal"))
        report(f"{path} was replaced after the hub last ran. The old file's log is set aside as {kept}-wal.")
    with closing(_read_only(path)) as unchanged:  # A newer file, or another program's, is refused before any write.
        is_older = migration.format_of(unchanged) < migration.FORMAT
    with ExitStack() as on_failure:
        connection = sqlite3.connect(path, timeout=patience, isolation_level=None, check_same_thread=False)
        on_failure.callback(connection.close)
        # A commit then survives a killed hub without waiting for the disk. A power cut may cost the last few.
        # Where there can be no such log, as on some shares, SQLite keeps to its slower journal.
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        connection.execute("PRAGMA wal_autocheckpoint = 0")  # SQLite's own would not renew the stamp.
        rows = Rows(connection, report)
        if is_older:
            migration.upgrade(rows)
        rows.run(f"PRAGMA application_id = {_stamp(path)}")  # No move may reach a log that bears no stamp.
        checkpoint(rows)
        on_failure.pop_all()
    return rows


def checkpoint(rows: Rows) -> bool:
    """Move the log into the file, which waits for the disk. If that fails, return False: the log still holds all."""
    with suppress(sqlite3.Error):
        old, new = rows.run("PRAGMA application_id").fetchone()[0], secrets.randbits(31)
        # The log names both stamps, as the file has one or the other if the hub is killed half way.
        rows.connection.executescript(f"PRAGMA application_id = {old}; PRAGMA application_id = {new};")
        blocked = rows.run("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        rows.run(f"PRAGMA application_id = {new}")
        return not blocked
    return False


def has_stale_log(path: Path) -> bool:
    """Return whether the log beside the file was written for another file, or for another state of this one."""
    stamp, log = _stamp(path), beside(path, "-wal").read_bytes() if beside(path, "-wal").exists() else b""
    # See sqlite.org/fileformat.html: 32 bytes, then pages behind 24 bytes each. The stamp is at byte 68 of page 1.
    frames = range(32, len(log) - 96, 24 + int.from_bytes(log[8:12]))
    stamps = {int.from_bytes(log[at + 92 : at + 96], signed=True) for at in frames if log[at : at + 4] == b"\0\0\0\1"}
    return bool(stamps) and stamp not in stamps and stamp == _stamp(path)  # Or another program has just renewed it.


def set_aside(path: Path, why: str, parts: tuple[str, ...] = ("-shm", "-wal", "")) -> str:
    """Rename the file and return its new name. The main part moves last, so that a new one never meets an old log."""
    names = (f"{path.name}.{why}-{time.strftime('%Y%m%d')}-{n}" for n in itertools.count(1))
    name = next(name for name in names if not any(path.parent.glob(f"{name}*")))
    for part in parts:
        with suppress(FileNotFoundError):
            beside(path, part).rename(path.with_name(name + part))
    return name


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def uri(path: PurePath) -> str:
    """Return a URI from which SQLite reads back exactly this path.

    Even the slashes are escaped. `Path.as_uri` makes a share's server the URI's host, and SQLite refuses any host.
    """
    return f"file:{quote(os.fsencode(path), safe='')}"


def _stamp(path: Path) -> int:
    """Have SQLite read the stamp, because closing the file from Python would drop SQLite's locks on it."""
    with closing(_connect(path, "immutable=1")) as alone:
        alone.execute("PRAGMA writable_schema = ON")  # Or else a file that is half way through a checkpoint is refused.
        return int(alone.execute("PRAGMA application_id").fetchone()[0])


def _read_only(path: Path) -> sqlite3.Connection:
    """Open the file with its log, if it has one of its own. On a full disk, SQLite indexes the log in memory."""
    if beside(path, "-journal").exists():  # A write is half done, and looks like damage until it ends or is undone.
        return sqlite3.connect(path, timeout=1, isolation_level=None)
    if not beside(path, "-wal").exists() or has_stale_log(path):
        return _connect(path, "immutable=1")
    with suppress(sqlite3.OperationalError), closing(_connect(path, "")) as trial:
        trial.execute("PRAGMA user_version")
        return _connect(path, "")
    return _connect(path, "readonly_shm=1")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{uri(path.absolute())}?mode=ro&{options}", uri=True, timeout=1, isolation_level=None)
