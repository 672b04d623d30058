"""Reads a TOML file in any of the forms in which people save it."""

import locale
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from voicemind.errors import Problem

_ANSI = locale.getencoding() if sys.platform == "win32" else "cp1252"  # As Notepad calls it.
BACKSLASH_HINT = r"Put a path with backslashes in single quotes: 'C:\games'."
# The usual slips, by what the line looks like. The first that matches is given.
_HINTS = {
    r"^\{\\rtf": "This is rich text. Save the file as plain text.",
    r"=[^\"'#]*[“”‘’]|=\s*\"[^\"]*[“”]\s*$": 'Use straight quotes ("), not curly ones.',
    r'=\s*"[^"]*\\': BACKSLASH_HINT,
    r"^[^=#]*:": "Put = between a name and its value.",
    r"^\s*(--|;|//)": "Write a setting as name = value, with no dashes in front. A comment begins with #.",
    r"=\s*\d+,\d+": "Write a fraction with a point: 1.2.",
    r"=\s*(?i:true|false|yes|no|on|off)\s*(#|$)": "Write true or false, in lower case.",
    r"=\s*[^\s\"'\[#]": 'Put text in quotes: language = "en".',
    "": 'Write a setting as name = "value", and a list as name = ["one", "two"].',
}


def read_toml(path: Path) -> dict[str, Any]:
    """Return the file's values, or raise a `Problem` that names the file and how to mend it."""
    from charset_normalizer import from_path  # Here, so that a hub with no settings file starts sooner.

    try:
        reading = from_path(path, cp_isolation=["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", _ANSI]).best()
    except OSError as error:
        raise Problem(f"Cannot read the settings in {path}: {error.strerror}. Check the path.") from None
    if reading is None:
        raise Problem(f"Cannot tell how the text in {path} is encoded. Save it as UTF-8.")
    # Old Macs end lines with CR alone, and text pasted from a web page brings no-break spaces.
    text = re.sub(r"\r\n?", "\n", str(reading)).replace("\u00a0", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Problem(f"{path}, {_explain(str(error), text)}") from None


def _explain(error: str, text: str) -> str:
    """Return the line at which tomllib stopped, with a hint in plain words."""
    place = re.search(r"at line (\d+)", error)
    number = int(place[1]) if place else text.rstrip().count("\n") + 1
    if error.startswith(("Cannot overwrite", "Cannot declare")):
        return f"line {number}: this was already set above. Keep one of the two."
    line = text.split("\n")[number - 1][:200]
    hint = next(hint for pattern, hint in _HINTS.items() if re.search(pattern, line))
    return f"line {number}: this cannot be read as TOML. {hint}"
