"""Referee seeded games with real cards at a noisy table, and compare the hub's count with the table's.

Each event is reported by one to four people, in words or by a tap, up to 3 s apart. Some numbers are misheard, and
corrected once the hub has repeated them. When its level, lives or shurikens are wrong, a player puts them right.

Players who can set every figure nearly always end right, so the referee is judged by how often they had to. Face down
that is far more often, since one card in the wrong place costs a life. The words go in as text, so no voices overlap.

The referee was built against seeds below 1,300, so measure on others. The manual's runs with 10% misheard are
`--games 500 --misheard 0.1`, with `--first 900000` face up and `--first 1000000 --face-down`.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from benchmarks.noisy_table.game import EVER_WRONG, TOO_EARLY, WRONG_AFTER, Mismatch, RealGame
from benchmarks.report import print_table

MISHEARD = 0.03
WRONG = "Games that could not be put right"


def play(seed: int, misheard: float = MISHEARD, *, face_down: bool = False) -> Counter[str]:
    tally = Counter({"Games": 1})
    try:
        RealGame(seed, misheard, tally, face_down=face_down).play()
    except Mismatch as mismatch:
        print(f"Seed {seed}: {mismatch}", file=sys.stderr)
        tally[WRONG] += 1
    return tally


@click.command(help=__doc__)
@click.option("--games", default=1000, show_default=True)
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option("--misheard", default=MISHEARD, show_default=True, help="The share of spoken numbers that are misheard.")
@click.option("--face-down", is_flag=True, help="Play blind mode.")
@click.option("--processes", type=click.IntRange(1), help="One for each core, unless given.")
def main(games: int, first: int, misheard: float, face_down: bool, processes: int | None) -> None:
    total = Counter(dict.fromkeys(("Games", WRONG, EVER_WRONG, WRONG_AFTER, TOO_EARLY), 0))
    one_game = partial(play, misheard=misheard, face_down=face_down)
    with ProcessPoolExecutor(processes) as pool:
        for tally in pool.map(one_game, range(first, first + games), chunksize=20):
            total.update(tally)
    print_table({"Count": {name: f"{count:,}" for name, count in total.items()}})
    sys.exit(bool(total[WRONG]))


if __name__ == "__main__":
    main()
