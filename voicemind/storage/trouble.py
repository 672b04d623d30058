"""Names the cause of a failed read or write in the data folder, with the advice that fits it."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from voicemind.errors import Problem

FAULTS = (sqlite3.Error, OSError, UnicodeError, Problem)  # SQLite's complaint about a damaged schema may not decode.
FULL = "The disk is full. Free some space."
_NO_ROOM = 256 * 1024  # Bytes. SQLite reports a disk that is too full for its side files as one of several errors.


def explain(error: Exception, data: Path) -> str:
    """Return the error's own words, and then the next step."""
    words = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return words if isinstance(error, Problem) else f"{words.rstrip('.')}. {_advice(error, data)}"


def is_damage(error: Exception) -> bool:
    """Return whether the error means that the file is damaged, and not merely busy or on a full disk."""
    damage = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
    return isinstance(error, UnicodeDecodeError) or getattr(error, "sqlite_errorname", "").startswith(damage)


def _advice(error: Exception, data: Path) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if is_damage(error):
        return "The file is damaged. Move it away, and add what is left with `voicemind history --import FILE`."
    if name.startswith("SQLITE_BUSY"):
        return "Another program has the file locked. Close that program."
    with suppress(OSError):
        if name == "SQLITE_FULL" or shutil.disk_usage(data).free < _NO_ROOM:
            return FULL
    return "Check that the disk is connected and sound, and that your user may write the folder and every file in it."
