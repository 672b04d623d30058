"""Downloads a model in a process of its own, while a game goes on.

Converting Whisper's weights would hold up the hub's threads, the libraries draw progress bars, and a thread in the
middle of a download cannot be stopped. A process has a low priority and no console, and ends with the hub.
"""

import atexit
import os
import pickle
import subprocess
import sys
from pathlib import Path

from voicemind.downloads import Download
from voicemind.errors import Problem

_NICENESS = 10


def download(model: Download, models: Path) -> None:
    """Wait until the model is in the models folder, or raise a `Problem`. Nothing is printed."""
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is the hub's to answer, and must not look like a failed download.
        )
    except OSError as error:
        raise _stopped(model, str(error)) from error
    atexit.register(process.kill)
    problem, _ = process.communicate(pickle.dumps((model, models)))
    atexit.unregister(process.kill)
    if problem:
        raise Problem(problem.decode(errors="replace"))
    if process.returncode:
        raise _stopped(model, f"status {process.returncode}")


def _stopped(model: Download, cause: str) -> Problem:
    return Problem(f"The download of {model.name} stopped ({cause}). Try `voicemind models download {model.name}`.")


def _main() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    model, models = pickle.load(sys.stdin.buffer)
    answer, sys.stdout = sys.stdout.buffer, sys.stderr  # What a library prints must not pass for a problem.
    try:
        model.obtain(models, lambda _text: None)
    except Problem as problem:
        answer.write(str(problem).encode(errors="replace"))
        answer.flush()


if __name__ == "__main__":
    _main()
