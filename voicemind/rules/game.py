"""A game at one moment. Seats are whatever numbers the caller gave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from voicemind.rules.progress import Progress, Reward


class Refused(Exception):
    """The move cannot be made, and nothing has changed. `reason` is a code, which never names a card."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Stage(StrEnum):
    FOCUS = "focus"
    PLAYING = "playing"
    VOTING = "voting"
    WON = "won"
    LOST = "lost"


class How(StrEnum):
    """How a card left its hand."""

    LAID = "laid"
    MISTAKE = "mistake"  # Laid too soon.
    SKIPPED = "skipped"
    SHURIKEN = "shuriken"
    LEFT = "left"  # Its player left the game.


@dataclass(frozen=True, slots=True)
class Played:
    card: int
    how: How
    seat: int | None  # None with real cards.
    at: float = 0.0  # The caller's stamp. The rules only keep it.


@dataclass(frozen=True, slots=True)
class Level:
    """The cards that have left the hands in one level, in order."""

    number: int
    face_down: bool
    played: tuple[Played, ...] = field(hash=False)
    earned: Reward | None = field(default=None, compare=False)  # What completing it added. It is no part of the cards.

    @property
    def pile(self) -> tuple[int, ...]:
        """From the bottom."""
        on_pile = _ON_PILE[self.face_down]
        return tuple([one.card for one in self.played if one.how in on_pile])

    @property
    def discards(self) -> tuple[int, ...]:
        on_pile = _ON_PILE[self.face_down]
        return tuple([one.card for one in self.played if one.how not in on_pile])


# Face down, skipped cards were laid too, only late.
_ON_PILE = {False: (How.LAID, How.MISTAKE), True: (How.LAID, How.MISTAKE, How.SKIPPED)}


@dataclass(frozen=True, slots=True)
class RealCards:
    """What a referee keeps in mind in place of the hands."""

    discarding: How | None = None  # Numbers called in this focus are discards of this kind.
    opened: bool = False  # Play has been open in this level, so its cards have been dealt.
    turning: bool = False  # The face-down pile is being called out.
    confessed: int = 0  # Lives that this level has cost by the word "mistake".
    top_paid: bool = False  # No card has been laid on the face-up pile since it cost a life.
    doubted: tuple[int, ...] = ()  # Cards of which the players have yet to say whether they were skipped.


@dataclass(frozen=True, slots=True)
class Game:
    progress: Progress
    hands: Mapping[int, tuple[int, ...]] = field(repr=False)  # All empty with real cards.
    stage: Stage = Stage.FOCUS
    ready: frozenset[int] = frozenset()
    agreed: frozenset[int] = frozenset()
    played: tuple[Played, ...] = field(default=(), repr=False)
    past: tuple[Level, ...] = ()  # The levels that are over, won or lost.
    real: RealCards | None = None

    @property
    def over(self) -> bool:
        return self.stage in (Stage.WON, Stage.LOST)

    @property
    def level(self) -> Level:
        return Level(self.progress.level, self.progress.face_down, self.played)

    @property
    def cards_left(self) -> int:
        if self.real:
            return max(0, self.progress.level * len(self.hands) - len(self.played))
        return sum(map(len, self.hands.values()))

    @property
    def turning(self) -> bool:
        """Whether the players are calling out a face-down pile of real cards."""
        return self.real is not None and self.real.turning

    @property
    def cleared(self) -> int:
        """The highest level that has been cleared, or 0."""
        highest = self.progress.level - (self.stage is not Stage.WON)
        return highest if highest >= self.progress.first_level else 0

    @property
    def last_stamp(self) -> float:
        return max((one.at for one in self.played), default=0.0)

    def require(self, *stages: Stage) -> None:
        if self.stage not in stages:
            raise Refused("game_over" if self.over else _TOO_SOON_OR_LATE[self.stage])


_TOO_SOON_OR_LATE = {Stage.FOCUS: "not_open", Stage.PLAYING: "already_open", Stage.VOTING: "answer_first"}
