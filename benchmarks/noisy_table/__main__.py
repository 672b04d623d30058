"""Referee seeded games with real cards at a noisy table, and compare the hub's lives and level with the table's.

Each event is reported by one to four people, in words or by a tap, up to 3 s apart. Some numbers are misheard, and
corrected once the hub has repeated them. The comparison is made at the end of every level.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from benchmarks.noisy_table.game import Mismatch, RealGame
from benchmarks.report import print_table

MISHEARD = 0.03
WRONG = "Games in which the hub's count was ever wrong"


def play(seed: int, misheard: float = MISHEARD) -> Counter[str]:
    tally = Counter({"Games": 1})
    try:
        RealGame(seed, misheard, tally).play()
    except Mismatch as mismatch:
        print(f"Seed {seed}: {mismatch}", file=sys.stderr)
        tally[WRONG] += 1
    return tally


@click.command(help=__doc__)
@click.option("--games", default=1000, show_default=True)
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option("--misheard", default=MISHEARD, show_default=True, help="The share of spoken numbers that are misheard.")
def main(games: int, first: int, misheard: float) -> None:
    total = Counter({"Games": 0, WRONG: 0})
    with ProcessPoolExecutor() as pool:
        for tally in pool.map(partial(play, misheard=misheard), range(first, first + games), chunksize=20):
            total.update(tally)
    print_table({"Count": {name: f"{count:,}" for name, count in total.items()}})
    sys.exit(bool(total[WRONG]))


if __name__ == "__main__":
    main()
