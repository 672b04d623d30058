"""The one kind of failure that is the user's to mend, and what to tell them of a library that does not load."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager


class Problem(Exception):
    """Something is missing or wrong. The message names the cause and the next step, and holds no secret."""


@contextmanager
def importing(library: str) -> Iterator[None]:
    """Raise a `Problem` if the import of a compiled library fails. Each one that the hub can do without needs this."""
    try:
        yield
    except (ImportError, OSError, TypeError) as error:  # cffi raises OSError, and Vosk refuses a system by TypeError.
        raise Problem(library_trouble(library, error)) from error


def library_trouble(library: str, error: Exception) -> str:
    """Return why the library could not be imported on this machine, and the cure."""
    if isinstance(error, ModuleNotFoundError):
        missing = (error.name or library).partition(".")[0].replace("_", "-")
        return (
            f'{missing} is not installed. Add it with `"{sys.executable}" -m pip install {missing}`. '
            "If it has no wheel for this machine, set voicemind up on a 64-bit Python 3.12 (on Windows, an x64 one)."
        )
    if re.search(r"\bdll\b", str(error), re.IGNORECASE):
        processor = "arm64" if sysconfig.get_platform() == "win-arm64" else "x64"
        return (
            f"{library} does not load ({error}). It probably needs the Visual C++ runtime, which a fresh Windows "
            f"lacks: run `winget install Microsoft.VCRedist.2015+.{processor}`, and start again."
        )
    return f"{library} does not load ({error}). Install any system library that this names, or else {library} again."
