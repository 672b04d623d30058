"""Play seeded evenings with latecomers, strangers, a returning host, sleeping phones, restarts and a full disk.

After every step it checks that no unfinished game is gone, that no seat changed owner without a yes that counts, that
no phone sees another's hand, and that a promised seat came. It needs Linux or macOS.

An evening is 120 doings on the real table and store, with a virtual clock and no sockets or page. A limit on file size
stands in for a full disk. What happens between a failed save and a restart on that disk is lost, and is not counted.
A whole run takes about 10 minutes with TMPDIR in memory. The tests play seeds 0 to 99.
"""

import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.evenings.evening import Evening
from benchmarks.report import print_table

STEPS = 120
BROKEN = "Evenings with a broken promise"


def play(seed: int) -> Counter[str]:
    tally = Counter({"Evenings": 1})
    with TemporaryDirectory() as folder:
        Evening(seed, Path(folder), tally).run(STEPS)
    return tally


def _judged(seed: int) -> Counter[str]:
    try:
        return play(seed)
    except Exception:
        print(f"Seed {seed}: {traceback.format_exc(limit=-2)}", file=sys.stderr)
        return Counter({"Evenings": 1, BROKEN: 1})


@click.command(help=__doc__)
@click.option("--evenings", default=10_000, show_default=True)
@click.option("--first", default=0, show_default=True, help="The first seed.")
def main(evenings: int, first: int) -> None:
    total = Counter({"Evenings": 0, BROKEN: 0})
    with ProcessPoolExecutor() as pool:
        for tally in pool.map(_judged, range(first, first + evenings), chunksize=20):
            total.update(tally)
    print_table({"Count": {name: f"{count:,}" for name, count in total.items()}})
    sys.exit(bool(total[BROKEN]))


if __name__ == "__main__":
    main()
