"""Names the cause of a failed read or write in the data folder, with the advice that fits it."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from voicemind.errors import Problem

FAULTS = (sqlite3.Error, OSError, UnicodeError, Problem)  # SQLite's complaint about a damaged schema may not decode.
FULL = "The disk is full. Free some space."
_NO_ROOM = 256 * 1024  # Bytes. SQLite reports a disk that is too full for its side files as one of several errors.


class WrongTables(sqlite3.DatabaseError):
    """The file lacks a table or a column of its format, so it is damaged or is another program's."""


def explain(error: Exception, data: Path) -> str:
    """Return the error's own words, and then the next step."""
    words = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return words if isinstance(error, Problem) else f"{words.rstrip('.')}. {_advice(error, data)}"


def is_damage(error: Exception) -> bool:
    """Return whether the error shows that the file is damaged. SQLITE_ERROR alone does not, as it has many causes."""
    return (
        isinstance(error, WrongTables | UnicodeDecodeError)
        or getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
        or str(error) == "unsupported file format"  # A damaged header, for which SQLite has no code of its own.
    )


def _advice(error: Exception, data: Path) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if is_damage(error):
        return "The file is damaged. Move it away, and add what is left with `voicemind history --import FILE`."
    if name.startswith("SQLITE_BUSY"):
        return "Another program has the file locked. Close that program."
    with suppress(OSError):
        if name == "SQLITE_FULL" or shutil.disk_usage(data).free < _NO_ROOM:
            return FULL
    return (
        "Check that the disk is connected and sound, and that your user may write the folder and every file in it."
        " If it is a network share, choose a local folder with --data."
    )
