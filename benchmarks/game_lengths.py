"""Do the lives and shurikens suit a short game, and one from level five? Win rates of model players.

python -m benchmarks.game_lengths [--games N]
"""

import argparse
from statistics import fmean

from benchmarks.big_table import NOISES
from benchmarks.simulation import Manner, play
from voicemind.rules import HouseRule
from voicemind.rules.progress import SETUPS
from voicemind.table.view import Phase

GAMES = {
    "Standard": (),
    "Short game": (HouseRule.SHORT_GAME,),
    "From level five": (HouseRule.LEVEL_FIVE,),
    "Both": (HouseRule.SHORT_GAME, HouseRule.LEVEL_FIVE),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="at each level of noise")
    tables = [(seed, Manner(noise=noise)) for seed in range(parser.parse_args().games) for noise in NOISES]
    print("| Players |", *(f"{players} |" for players in SETUPS))
    print("|---" * (1 + len(SETUPS)) + "|")
    for name, house_rules in GAMES.items():
        ends = ([play(seed, size, manner, house_rules=house_rules) for seed, manner in tables] for size in SETUPS)
        print(f"| {name} |", *(f"{fmean(end.phase is Phase.WON for end in run):.0%} |" for run in ends), flush=True)


if __name__ == "__main__":
    main()
