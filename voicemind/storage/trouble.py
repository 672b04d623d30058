"""Names the cause of a failed read or write in the data folder, with the advice that fits it."""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from voicemind.errors import Problem

FAULTS = (sqlite3.Error, OSError, UnicodeError, Problem)  # SQLite's complaint about a damaged schema may not decode.
FULL = "The disk is full. Free some space."
_FORBIDDEN = "Give your user permission to write the folder and every file in it, or choose another with --data."
_READ_ONLY = "The disk is read-only, as a failing one may become. Check it, or choose another folder with --data."
_BY_ERRNO = {
    errno.EDQUOT: "Your disk quota is used up. Free some space.",
    errno.EMFILE: "The hub has too many files open. Close some of its pages, or raise the limit with ulimit -n.",
}
_OTHERWISE = "Check that the disk is connected and sound, and that your user may write in the folder."
_NO_ROOM = 256 * 1024  # Bytes. SQLite reports a disk that is too full for its side files as one of several errors.


def explain(error: Exception, data: Path) -> str:
    """Return the error's own words, and then the next step."""
    words = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return words if isinstance(error, Problem) else f"{words.rstrip('.')}. {_advice(error, data)}"


def is_damage(error: Exception) -> bool:
    """Return whether the error means that the file is damaged, and not merely busy or on a full disk."""
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    return isinstance(error, UnicodeDecodeError) or code_of(error) in damage


def code_of(error: Exception) -> int:
    """Return SQLite's primary result code, or 0 for any other error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _advice(error: Exception, data: Path) -> str:
    code, number = code_of(error), getattr(error, "errno", 0)
    if is_damage(error):
        return "The file is damaged. Start the hub once, if it is not running: it sets the file aside."
    if code == sqlite3.SQLITE_BUSY:
        return "Another program has the file locked. Close that program."
    with suppress(OSError):
        if hasattr(os, "statvfs") and os.statvfs(data).f_flag & os.ST_RDONLY:
            return _READ_ONLY
    with suppress(OSError):
        if code == sqlite3.SQLITE_FULL or number == errno.ENOSPC or shutil.disk_usage(data).free < _NO_ROOM:
            return FULL
    forbidden = isinstance(error, PermissionError) or code == sqlite3.SQLITE_READONLY
    return _FORBIDDEN if forbidden else _BY_ERRNO.get(number, _OTHERWISE)
