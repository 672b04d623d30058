"""The hub's terminal: lines out, and typed sentences in."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from io import TextIOWrapper
from queue import Full, Queue

from voicemind.worker import Worker

LONGEST_SENTENCE = 4096


class Console:
    """Prints on a thread of its own, as a paused terminal or a full pipe would otherwise stop the table."""

    def __init__(self) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        self._waiting: Queue[str | None] = Queue(maxsize=10_000)
        self._thread = Worker("console", self._run)

    def print(self, text: str) -> None:
        with suppress(Full):
            self._waiting.put_nowait(text)

    def close(self) -> None:
        with suppress(Full):
            self._waiting.put_nowait(None)
        self._thread.join(1)

    def _run(self) -> None:
        while (text := self._waiting.get()) is not None:
            with suppress(OSError, ValueError):  # Nobody reads any more. The game goes on.
                print(text, flush=True)


def read_typed(take: Callable[[str], None]) -> None:
    """Give each line of standard input to `take`, in the background, until there are no more."""
    if sys.stdin is None:
        return
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # Else a hub started with `&` is frozen at its first read.
    # Unbuffered, because Python cannot exit while a thread waits inside the buffered reader's lock.
    raw, encoding = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), sys.stdin.encoding

    def read() -> None:
        with suppress(OSError):
            while line := raw.readline(LONGEST_SENTENCE):
                if text := line.decode(encoding, errors="replace").strip():
                    take(text)

    Worker("keyboard", read)
