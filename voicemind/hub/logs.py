"""Warnings on standard error, and a small log file that is safe to attach to a bug report.

Nobody logs a card or a token on purpose, but an exception's message may hold one (`KeyError: 42`), and a library may
quote an address with the code in it. So everything passes through one formatter, which takes those out.
"""

import logging
import platform
import re
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from voicemind import __version__
from voicemind.errors import Problem

FILE_NAME = "voicemind.log"
MOST_BYTES = 500_000  # In the log, and again in the one older log that is kept.
_LONGEST_MESSAGE = 2000
_LIBRARIES = ("ctranslate2", "flask", "numpy", "piper-tts", "pyttsx3", "sounddevice", "vosk")
_HIDDEN = "[hidden]"
_SECRETS = re.compile(
    r"""(?<=[?&]code=)[^\s&"']+|(?<=token[=:])\s*[^\s&,}]+|(?<=token["']:)\s*[^\s,}]+|(?<=://)[^/\s]+(?=@)"""
)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_HARMLESS = (Problem, OSError, ImportError)  # Their messages are about the machine, not the game.

_log = logging.getLogger("voicemind")
_codes: list[re.Pattern[str]] = []


def report(text: str) -> None:
    """Warn whoever runs the hub."""
    _log.warning("%s", text)


def start(data: Path | None = None) -> None:
    """Send warnings to standard error and, given the data folder, everything of ours to the log file in it."""
    stop()
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)
    console.setFormatter(_Formatter())
    logging.root.addHandler(console)
    _log.setLevel(logging.INFO)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # Below that it lists every request.
    logging.captureWarnings(True)
    sys.excepthook = _uncaught
    threading.excepthook = lambda hook: _uncaught(hook.exc_type, hook.exc_value, hook.exc_traceback)
    if data is not None:
        _open_file(data / FILE_NAME)


def stop() -> None:
    for handler in [one for one in logging.root.handlers if isinstance(one.formatter, _Formatter)]:
        logging.root.removeHandler(handler)
        with suppress(OSError):
            handler.close()
    logging.captureWarnings(False)


def hide(code: str) -> None:
    """Keep the table code out of the file, in any case or spacing."""
    if letters := [re.escape(sign) for sign in code if sign.isalnum()]:
        _codes.append(re.compile(rf"(?<![^\W_]){'[ ,+_-]*'.join(letters)}(?![^\W_])", re.IGNORECASE))


def _open_file(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = _File(path, maxBytes=MOST_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        report(f"There will be no log, since {path} cannot be written: {error.strerror}.")
        return
    file.setFormatter(_FileFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.root.addHandler(file)
    threading.Thread(target=_log_versions, name="log versions", daemon=True).start()  # The page comes first.


def _log_versions() -> None:
    from importlib import metadata

    versions = []
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{library} {metadata.version(library)}")
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    _log.info("voicemind %s, Python %s, %s; %s", __version__, platform.python_version(), system, ", ".join(versions))


def _uncaught(kind: type[BaseException], error: BaseException | None, _trace: TracebackType | None) -> None:
    if not issubclass(kind, KeyboardInterrupt | SystemExit):
        _log.critical("voicemind met a fault of its own, in %s.", threading.current_thread().name, exc_info=error)


class _File(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Say nothing: a full disk is announced elsewhere, and the usual report would print the raw arguments."""


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        safe = logging.makeLogRecord(record.__dict__ | {"exc_info": None, "exc_text": None, "args": None})
        # A player's name may be in it, and must neither forge a line of the log nor steer the terminal.
        safe.msg = _CONTROLS.sub(" ", self.conceal(record.getMessage()))[:_LONGEST_MESSAGE]
        error = record.exc_info[1] if record.exc_info else None
        return super().format(safe) + (f"\n{self.conceal(_traceback(error))}" if error else "")

    def conceal(self, text: str) -> str:
        return _SECRETS.sub(_HIDDEN, text)


class _FileFormatter(_Formatter):
    """Also hides the table code and the user's own folder, since the file is passed around."""

    def conceal(self, text: str) -> str:
        for code in _codes:
            text = code.sub(_HIDDEN, text)
        with suppress(RuntimeError):  # A service's user may have no home.
            if len((home := Path.home()).parts) > 1:
                text = re.sub(rf"{re.escape(str(home))}(?!\w)", "~", text)
        return super().conceal(text)


def _traceback(error: BaseException | None) -> str:
    """Return where each exception in the chain was raised, and its type. Most messages are left out."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    parts = []
    for link in reversed(chain):
        message = f": {_CONTROLS.sub(' ', str(link))}" if isinstance(link, _HARMLESS) else ""
        frames = "".join(traceback.format_tb(link.__traceback__))
        parts.append(f"Traceback:\n{frames}{type(link).__name__}{message}")
    return "\n".join(parts)
