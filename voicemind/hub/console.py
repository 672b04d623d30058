"""The hub's terminal: lines out, and typed sentences in."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from io import TextIOWrapper
from queue import Full, Queue

from tqdm import tqdm

from voicemind.hub.logs import report
from voicemind.worker import Worker

LONGEST_SENTENCE = 4096  # Bytes. A terminal cuts a line there.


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
            # Perhaps nobody reads any more, and the game goes on. Any progress bars move down below the text.
            with suppress(OSError, ValueError), tqdm.external_write_mode():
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
            while line := raw.readline():
                if len(line) >= LONGEST_SENTENCE:
                    report("That line is too long, so none of it was taken. Type one short sentence.")
                elif text := line.decode(encoding, errors="replace").strip():
                    take(text)

    Worker("keyboard", read)
