"""Reads a TOML file in any of the forms in which people save it."""

import json
import locale
import logging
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
    from bs4.dammit import UnicodeDammit  # Here, so that a hub with no settings file starts sooner.

    try:
        content = path.read_bytes()
    except OSError as error:
        raise Problem(f"Cannot read the settings in {path}: {error.strerror}. Check the path.") from None
    logging.getLogger("bs4.dammit").disabled = True  # It warns of an empty file.
    # A byte-order mark comes first, and then these. Guessing by the statistics of prose would misread short files.
    reading = UnicodeDammit(content, user_encodings=[json.detect_encoding(content), _ANSI])
    # Old Macs end lines with CR alone, and text pasted from a web page brings no-break spaces.
    text = re.sub(r"\r\n?", "\n", reading.unicode_markup or "").replace("\u00a0", " ")
    if "\ufffd" in text or (sys.platform != "win32" and not str(reading.original_encoding).startswith("utf")):
        logging.getLogger(__name__).warning("%s is not Unicode. If its letters come out wrong, save it as UTF-8.", path)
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
