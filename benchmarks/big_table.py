"""How many levels and lives make five or six players about as hard as the printed tables? Win rates of model players.

A big table gets the most lives that the rules allow, and the number of levels whose mean win rate is nearest to that of
the printed tables. The model ignores that a crowd agrees less easily on a pace, and no real table has tried the result.

python -m benchmarks.big_table [--games N]
"""

import argparse
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from unittest.mock import patch

from benchmarks.simulation import Manner, cleared, play
from voicemind.rules.progress import MOST_LIVES, SETUPS, Setup

NOISES = (0.18, 0.27, 0.35)
PRINTED = (2, 3, 4)
LEVELS = {5: (5, 6, 7, 8), 6: (4, 5, 6, 7)}
LIVES = (MOST_LIVES - 1, MOST_LIVES)


def win_rates(players: int, lives: int, levels: Sequence[int], games: int) -> dict[Setup, list[float]]:
    """One for each of `NOISES`. The longest game stands for all: whoever clears N levels has won a game of N."""
    with patch.dict(SETUPS, {players: Setup(max(levels), lives)}):
        runs = [[cleared(play(seed, players, Manner(noise=noise))) for seed in range(games)] for noise in NOISES]
    return {Setup(last, lives): [fmean(done >= last for done in run) for run in runs] for last in levels}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    games = parser.parse_args().games

    def rows(players: int, lives: int, levels: Sequence[int]) -> dict[Setup, float]:
        found = win_rates(players, lives, levels, games)
        for setup, rates in found.items():
            shares = (f"{rate:.0%} |" for rate in (*rates, fmean(rates)))
            print(f"| {players} | {setup.levels} | {setup.lives} |", *shares, flush=True)
        return {setup: fmean(rates) for setup, rates in found.items()}

    print("| Players | Levels | Lives |", *(f"{noise:.0%} noise |" for noise in NOISES), "Mean |")
    print("|---" * (4 + len(NOISES)) + "|")
    printed = [rows(size, SETUPS[size].lives, [SETUPS[size].levels])[SETUPS[size]] for size in PRINTED]
    rates = {
        size: {setup: rate for lives in LIVES for setup, rate in rows(size, lives, levels).items()}
        for size, levels in LEVELS.items()
    }
    print(f"\nShare of {games} games won, each within {0.98 / sqrt(games):.0%} (95%).")
    print(f"The printed tables' mean is {fmean(printed):.0%}, from {min(printed):.0%} to {max(printed):.0%}.")
    for size, found in rates.items():
        # The printed tables give a life for each player, so that is kept as far as the rules allow.
        misses = [(abs(rate - fmean(printed)), setup) for setup, rate in found.items() if setup.lives == MOST_LIVES]
        print(f"Nearest for {size}: {min(misses)[1]}. In use: {SETUPS[size]}.")


if __name__ == "__main__":
    main()
