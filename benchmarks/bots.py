"""Does a bot that learns the table's pace make a better teammate? Levels cleared, on the same deals.

One bot sits with model players in face-up games: a new learning bot, one fixed at the usual pace, or one told the true
pace. Fast, usual and slow players wait 0.5, 1.1 and 1.8 s a number. Unlike people they never adapt, which probably
makes the fixed bot look worse than it is.

python -m benchmarks.bots [--games N]
"""

import argparse
from collections.abc import Callable

from benchmarks.simulation import Manner, cleared, interval, play
from voicemind.table.play.bots.bot import Bot
from voicemind.table.play.bots.pace import USUAL, Pace
from voicemind.table.waits import CardWait

FAST, SLOW = 0.5, 1.8
TABLES = {
    "1 person, fast": (1, Manner(FAST)),
    "1 person, usual": (1, Manner(USUAL)),
    "1 person, slow": (1, Manner(SLOW)),
    "3 people, fast": (3, Manner(FAST)),
    "3 people, usual": (3, Manner(USUAL)),
    "3 people, slow": (3, Manner(SLOW)),
    # The bot's own picture of people is wrong for these.
    "1 person, fast and rough": (1, Manner(FAST, noise=0.35, bend=0.8)),
    "1 person, slow and rough": (1, Manner(SLOW, noise=0.35, bend=0.8)),
}


class Fixed(Pace):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds

    def after(self, wait: CardWait) -> Pace:
        return self


def compare(people: int, manner: Manner, games: int) -> tuple[list[int], list[int], list[int]]:
    """The levels cleared in each game by a team with a new learning bot, a fixed one, and one told the table's pace."""

    def levels(new_bot: Callable[[], Bot]) -> list[int]:
        return [cleared(play(seed, people, manner, 1, new_bot)) for seed in range(games)]

    fixed = levels(lambda: Bot(Fixed(USUAL)))
    return levels(Bot), fixed, fixed if manner.pace == USUAL else levels(lambda: Bot(Fixed(manner.pace)))


def lead(one: list[int], other: list[int]) -> tuple[float, float]:
    return interval([mine - theirs for mine, theirs in zip(one, other, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300)
    games = parser.parse_args().games
    print("| With one bot | Learning | Fixed | Told | Learning - fixed | Learning - told |\n|---|---|---|---|---|---|")
    for name, (people, manner) in TABLES.items():
        learning, fixed, told = compare(people, manner, games)
        means = ["{:.1f} ± {:.1f}".format(*interval(levels)) for levels in (learning, fixed, told)]
        leads = ["{:+.1f} ± {:.1f}".format(*lead(learning, other)) for other in (fixed, told)]
        print(f"| {' | '.join([name, *means, *leads])} |", flush=True)
    print(f"\nMean levels cleared in {games} games, with 95% intervals.")


if __name__ == "__main__":
    main()
