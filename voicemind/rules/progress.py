"""How far a team has come. It knows nothing of hands, so games with real cards share it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil
from typing import NamedTuple

CARDS = range(1, 101)
MOST_LIVES = 5
MOST_SHURIKENS = 3
FEWEST_PLAYERS = 2


class Reward(StrEnum):
    LIFE = "life"
    SHURIKEN = "shuriken"


class HouseRule(StrEnum):
    """None of these is in the published game."""

    GENTLE = "gentle"  # Nobody is named in a mistake, and a lost level can be tried again.
    BIG_TABLE = "big_table"  # Five or six may play.
    ONE_LIFE = "one_life"  # A face-down pile costs one life at most.
    BLIND_START = "blind_start"  # The cards go face down without a win first.
    SHORT_GAME = "short_game"  # Half the levels.
    LEVEL_FIVE = "level_five"  # The game begins there.


class Setup(NamedTuple):
    levels: int  # The last level.
    lives: int
    shurikens: int = 1


SETUPS = {2: Setup(12, 2), 3: Setup(10, 3), 4: Setup(8, 4), 5: Setup(8, 5), 6: Setup(7, 5)}
REWARDS = {
    2: Reward.SHURIKEN,
    3: Reward.LIFE,
    5: Reward.SHURIKEN,
    6: Reward.LIFE,
    8: Reward.SHURIKEN,
    9: Reward.LIFE,
}


def first_level(house_rules: frozenset[HouseRule]) -> int:
    return 5 if HouseRule.LEVEL_FIVE in house_rules else 1


def setup(players: int, house_rules: frozenset[HouseRule]) -> Setup:
    """Return what a game begins with.

    A later start brings the rewards of the levels that it leaves out. A short game has the easier half of the levels,
    and so needs a life less, though one slip must never end it.
    """
    levels, lives, shurikens = SETUPS[players]
    skipped = first_level(house_rules) - 1
    rewards = [reward for level, reward in REWARDS.items() if level <= skipped]
    lives = min(MOST_LIVES, lives + rewards.count(Reward.LIFE))
    if HouseRule.SHORT_GAME in house_rules:
        levels, lives = skipped + ceil((levels - skipped) / 2), max(2, lives - 1)
    return Setup(levels, lives, shurikens + rewards.count(Reward.SHURIKEN))


def most_players(house_rules: frozenset[HouseRule]) -> int:
    return max(SETUPS) if HouseRule.BIG_TABLE in house_rules else 4


def fitting(house_rules: frozenset[HouseRule], seats: int) -> frozenset[HouseRule]:
    """The rules, with the big table if so many seats need it."""
    return house_rules | ({HouseRule.BIG_TABLE} if seats > most_players(frozenset()) else set())


@dataclass(frozen=True, slots=True)
class Progress:
    level: int
    levels: int
    lives: int
    shurikens: int
    face_down: bool = False
    house_rules: frozenset[HouseRule] = frozenset()

    @property
    def first_level(self) -> int:
        return first_level(self.house_rules)

    def losing(self, lives: int) -> "Progress":
        return replace(self, lives=max(0, self.lives - lives))

    def rewarded(self) -> "Progress":
        """With this level's reward, if there is one and the team has room for it."""
        match REWARDS.get(self.level):
            case Reward.LIFE:
                return replace(self, lives=min(MOST_LIVES, self.lives + 1))
            case Reward.SHURIKEN:
                return replace(self, shurikens=min(MOST_SHURIKENS, self.shurikens + 1))
        return self
