"""Reads a TOML file as people save it, and points at the line when something in it is wrong."""

import codecs
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from voicemind.errors import Problem

_LARGEST = 1_000_000
_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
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


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Old Macs end lines with CR alone, and text pasted from a web page brings no-break spaces.
        text = re.sub(r"\r\n?", "\n", self._decode(self._read())).replace("\u00a0", " ")
        self._lines = text.split("\n")
        try:
            self.values: dict[str, Any] = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_problem(str(error)) from None

    def problem(self, message: str, key: str, *, section: str | None = None, value: object = None) -> Problem:
        """At the line of `value` if it can be found, as in a list over several lines, else at the line of `key`."""
        line = self._find(_key_pattern(section), 0) if section else 0
        line = self._find(_key_pattern(key), line)
        if isinstance(value, str):
            line = self._find(rf"^[^#]*[\"']{re.escape(value)}[\"']", line)
        return self._problem_at(line + 1, message)

    def _find(self, pattern: str, start: int) -> int:
        later = range(start, len(self._lines))
        return next((index for index in later if re.search(pattern, self._lines[index])), start)

    def _problem_at(self, line: int, message: str) -> Problem:
        return Problem(f"{self.path}, line {line}: {message}")

    def _syntax_problem(self, error: str) -> Problem:
        place = re.search(r"at line (\d+)", error)
        line = int(place[1]) if place else max(number for number, text in enumerate(self._lines, 1) if text.strip())
        if error.startswith(("Cannot overwrite", "Cannot declare")):
            return self._problem_at(line, "this was already set above. Keep one of the two.")
        hint = next(hint for pattern, hint in _HINTS.items() if re.search(pattern, self._lines[line - 1]))
        return self._problem_at(line, f"this cannot be read as TOML. {hint}")

    def _read(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                content = file.read(_LARGEST + 1)
        except OSError as error:
            raise Problem(f"Cannot read the settings in {self.path}: {error.strerror}. Check the path.") from None
        if len(content) > _LARGEST:
            raise Problem(f"{self.path} is too large to be a settings file. Check the path.")
        return content

    def _decode(self, content: bytes) -> str:
        marked = next((encoding for mark, encoding in _MARKS.items() if content.startswith(mark)), None)
        for encoding in [marked] if marked else _guesses(content):
            try:
                return content.decode(encoding)
            except UnicodeDecodeError:
                continue
        raise Problem(f"Cannot tell how the text in {self.path} is encoded. Save it as UTF-8.")


def _guesses(content: bytes) -> list[str]:
    if b"\0" in content[:2]:
        return ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    if sys.platform == "win32":
        return ["utf-8", "mbcs"]  # Notepad's "ANSI" is this machine's code page.
    # Copied from Windows, it might be in any code page. Only a Western one has its high bytes few and far between.
    return ["utf-8"] if re.search(rb"[\x80-\xff]{4}", content) else ["utf-8", "cp1252"]


def _key_pattern(key: str) -> str:
    return rf"^\s*(\[+\s*|[^#=]*\.\s*|[^#]*[{{,]\s*)?[\"']?{re.escape(key)}[\"']?\s*[=.\]]"
