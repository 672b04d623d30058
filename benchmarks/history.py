"""Does the hub stay quick as its games pile up? Times each use of them with 10 stored games and 10,000, in one run.

python -m benchmarks.history [--games N]
"""

import argparse
import io
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median

from voicemind import rules
from voicemind.cli.history import command
from voicemind.storage.records import Records
from voicemind.storage.store import Store
from voicemind.table.standing import standing
from voicemind.table.state import LISTED, Seat, State, Team

FEW = 10
REGULARS = ("Ana", "Ben")  # They play half of all games, which is the worst case for looking up a team's record.
GUESTS = [f"Guest {number}" for number in range(200)]
UNFINISHED = 0.5  # The share of the games that are on the shelf.

Work = Callable[[], object]


def playing(game: str, players: tuple[str, ...], level: int, chance: Random) -> Iterator[State]:
    """Yield the table as this level opens, and after each card but the last."""
    seats = tuple(Seat(seat, name, seat, chance.randbytes(16).hex()) for seat, name in enumerate(players, 1))
    now = rules.new_game(range(1, len(players) + 1), chance)
    while now.progress.level <= level:
        cards = sorted((card, seat) for seat, hand in now.hands.items() for card in hand)
        for move in (*map(rules.Ready, now.hands), rules.Open(), *(rules.Lay(seat, card) for card, seat in cards)):
            now = rules.apply(now, move, chance)[0]
            if now.progress.level == level and now.stage is rules.Stage.PLAYING:
                yield State("code", seats, game=now, team=Team(game, players, 0, len(players)))


def fill(data: Path, games: int) -> None:
    chance = Random(1)
    with closing(Store(data, fail)) as store:
        for game in range(games):
            players = REGULARS if chance.random() < 0.5 else tuple(chance.sample(GUESTS, chance.randint(2, 4)))
            state = next(playing(f"{chance.getrandbits(64):016x}", players, chance.randint(1, 5), chance))
            is_over = game >= FEW and chance.random() > UNFINISHED
            store.save(replace(state, game=replace(state.game, stage=rules.Stage.LOST)) if is_over else state)


def start(data: Path) -> None:
    with closing(Store(data, fail)) as store:
        store.save(store.load())


def uses(data: Path, store: Store) -> dict[str, tuple[Work, int]]:
    """Return each use of a running hub's games, and how often to time it."""
    shelf, records, guests = store.load().shelf, Records(data), iter(GUESTS)
    taps = cycle([replace(state, shelf=shelf) for state in playing("now", REGULARS, 6, Random(2))])
    current = standing(next(taps).saved_game())

    def history(*arguments: str) -> None:
        command.main(["--data", str(data), *arguments], standalone_mode=False)

    return {
        "save a tap": (lambda: store.save(next(taps)) and fail("The save failed."), 3001),
        "look for a newcomer's games": (lambda: store.recall((), "Zoe", "token"), 101),
        "look for a record (narration's thread)": (lambda: records.broken_by(current), 101),
        "know a name (narration's thread)": (lambda: records.knows("Zoe"), 101),
        "history": (history, 5),
        "history --json": (lambda: history("--json"), 5),
        "history --forget": (lambda: history("--yes", "--forget", f"No {next(guests)}"), 5),
    }


def compare(what: str, few: Work, many: Work, times: int) -> None:
    """Print the medians. The two take turns, so that a busy moment slows both alike."""
    taken: dict[Work, list[float]] = {few: [], many: []}
    with redirect_stdout(io.StringIO()):
        for _ in range(times):
            for work, milliseconds in taken.items():
                began = time.perf_counter()
                work()
                milliseconds.append(1000 * (time.perf_counter() - began))
    first, second = map(median, taken.values())
    print(f"| {what} | {first:.2f} ms | {second:.2f} ms | {second / first:.2f} |", flush=True)


def fail(warning: str) -> None:
    raise RuntimeError(warning)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stores:
        few, many = Path(folder, "few"), Path(folder, "many")
        fill(few, FEW)
        fill(many, games)
        size = sum(file.stat().st_size for file in many.iterdir())
        print(f"| Median, without Python's start | {FEW} games | {games:,} games | Ratio |\n|---|---|---|---|")
        compare(f"start (reads up to {LISTED} games), save and stop", partial(start, few), partial(start, many), 51)
        of_few, of_many = (uses(data, stores.enter_context(closing(Store(data, fail)))) for data in (few, many))
        for what, (work, times) in of_few.items():
            compare(what, work, of_many[what][0], times)
    print(f"\n{games:,} games take {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
