"""From starting the hub to a seat taken, having fetched the page and all its files one by one; and the page's size."""

import statistics
import tempfile
import time
from collections.abc import Mapping, Sequence

import click

from benchmarks.phones import CODE, hub
from tests.support.hub import QUIET
from tests.support.room import VirtualRoom
from voicemind.web.app import PHONE_UI


def page_paths() -> list[str]:
    """Every script, style and picture that a phone loads. The referee's come later, and only with real cards."""
    files = [file for file in PHONE_UI.rglob("*.*") if file.suffix not in (".html", ".ts", ".md")]
    files = [file for file in files if file.stem != "table" and "referee" not in (file.stem, file.parent.name)]
    return [f"/?code={CODE}", "/words.json", *(f"/static/{file.relative_to(PHONE_UI).as_posix()}" for file in files)]


def start(options: Sequence[str], env: Mapping[str, str]) -> tuple[float, int]:
    """Seconds and bytes."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with hub(folder, options, env) as process:
            size = sum(len(process.fetch(path)) for path in page_paths())
            phone = process.connect()
            phone.send("join", name="Ana")
            phone.next("welcome")
            seconds = time.perf_counter() - began
            phone.drop()
    return seconds, size


@click.command(help=__doc__)
@click.option("--runs", default=9, show_default=True)
def main(runs: int) -> None:
    print(f"| {runs} starts | Median, s | Slowest, s | Page, KB, uncompressed |\n|---|---|---|---|")
    with VirtualRoom() as room:
        start(QUIET, room.env)  # The very first start also compiles what the installer did not.
        for label, options in ("Silent hub", QUIET), ("While Whisper and the voice load", ("--recognizer", "whisper")):
            times, sizes = zip(*(start(options, room.env) for _ in range(runs)), strict=True)
            print(f"| {label} | {statistics.median(times):.2f} | {max(times):.2f} | {sizes[0] / 1000:.0f} |")


if __name__ == "__main__":
    main()
