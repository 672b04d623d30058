"""Runs the set-up's tools quietly: one line for each step, and a tool's own output only when it fails."""

import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_SHOWN = 30  # Lines from the end of a failed tool's output.


@contextmanager
def step(title: str) -> Iterator[None]:
    """Print the title, and on a terminal a dot every few seconds until the step is over."""
    over = threading.Event()

    def tick() -> None:
        while not over.wait(3) and sys.stderr.isatty():
            tell(".", end="")

    tell(f"{title}.", end="")
    threading.Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        over.set()
        tell("")


def run(command: Sequence[str]) -> "subprocess.CompletedProcess[str]":
    """Run the command, and keep all that it prints as its `stdout`."""
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 127, str(error))


def must(command: Sequence[str], advice: str = "") -> None:
    if (result := run(command)).returncode:
        sys.exit(f"{last_lines(result)}\nThat failed. Mend the cause above, and run this again. {advice}".rstrip())


def last_lines(result: "subprocess.CompletedProcess[str]") -> str:
    return "\n".join(result.stdout.splitlines()[-_SHOWN:])


def tell(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
