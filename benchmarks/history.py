"""Does the history stay quick as it grows? Times each use of it at 100 games and at 10,000, in one run.

python -m benchmarks.history [--games N]
"""

import argparse
import io
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from itertools import count
from pathlib import Path
from random import Random
from statistics import median

from voicemind.cli.history import command
from voicemind.storage.records import Records
from voicemind.storage.store import Store
from voicemind.table.events import Standing
from voicemind.table.state import State

FEW = 100
REGULARS = ("Ana", "Ben")  # They play half of all games, which is the worst case for looking up a team's record.
GUESTS = [f"Guest {number}" for number in range(200)]


def standing(game: int, players: tuple[str, ...], cleared: int) -> Standing:
    return Standing(f"{game:016x}", players, 0, len(players), False, False, (), cleared, 12, 0, "lost")


def milliseconds(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        with redirect_stdout(io.StringIO()):
            work()
        taken.append(1000 * (time.perf_counter() - began))
    return median(taken)


def fail(warning: str) -> None:
    raise RuntimeError(warning)


def measure(data: Path, games: int) -> dict[str, float]:
    """With the saved table open beside it, as in a hub."""
    chance, ids = Random(1), count()

    def history(*arguments: str) -> None:
        command.main(["--data", str(data), *arguments], standalone_mode=False)

    def start() -> None:
        with closing(Store(data, fail)) as again:
            again.load()

    with closing(Store(data, fail)) as store, closing(Records(data, fail)) as records:
        store.save(State("code"))
        for _ in range(games):
            players = REGULARS if chance.random() < 0.5 else tuple(chance.sample(GUESTS, chance.randint(2, 4)))
            records.note(standing(next(ids), players, chance.randint(0, 7)))
        guests = iter(GUESTS)
        times = {
            "note a level (narration's thread)": milliseconds(
                lambda: records.note(standing(next(ids), REGULARS, 3)), 31
            ),
            "know a name (narration's thread)": milliseconds(lambda: records.knows("Zoe"), 31),
            "history": milliseconds(history, 5),
            "history --player": milliseconds(lambda: history("--player", "Ana"), 5),
            "history --all": milliseconds(lambda: history("--all"), 5),
            "history --json": milliseconds(lambda: history("--json"), 5),
            "history --forget": milliseconds(lambda: history("--yes", "--forget", next(guests)), 5),
        }
    return times | {"check the file as the hub starts": milliseconds(start, 5)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as folder:
        few, many = measure(Path(folder, "few"), FEW), measure(Path(folder, "many"), games)
        size = sum(file.stat().st_size for file in Path(folder, "many").iterdir())
    print(f"| Median, without Python's start | {FEW} games | {games:,} games | Ratio |\n|---|---|---|---|")
    for what in few:
        print(f"| {what} | {few[what]:.2f} ms | {many[what]:.2f} ms | {many[what] / few[what]:.1f} |")
    print(f"\n{games:,} games take {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
