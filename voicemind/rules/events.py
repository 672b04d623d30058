"""What a move brought about. Everything here may be shown to the whole table."""

from dataclasses import dataclass

from voicemind.rules.game import Level, Played
from voicemind.rules.progress import Reward


@dataclass(frozen=True, slots=True)
class Dealt:
    level: int


@dataclass(frozen=True, slots=True)
class Opened:
    pass


@dataclass(frozen=True, slots=True)
class Paused:
    """Someone called a focus."""


@dataclass(frozen=True, slots=True)
class Laid:
    seat: int | None  # None with real cards.
    card: int | None  # None when it went face down.


@dataclass(frozen=True, slots=True)
class Mistake:
    laid: Played | None  # The highest card that came too soon. None when a referee was only told "mistake".
    skipped: tuple[Played, ...]
    lives: int  # Left after it, before any reward.


@dataclass(frozen=True, slots=True)
class Proposed:
    pass


@dataclass(frozen=True, slots=True)
class Declined:
    pass


@dataclass(frozen=True, slots=True)
class Thrown:
    discards: tuple[Played, ...]  # Empty with real cards.


@dataclass(frozen=True, slots=True)
class Withdrew:
    seat: int
    discards: tuple[Played, ...]


@dataclass(frozen=True, slots=True)
class TurnedOver:
    level: Level
    cost: int
    lives: int  # Left after it, before any reward.
    uncalled: int = 0  # Real cards that nobody called, and that the verdict therefore leaves out.


@dataclass(frozen=True, slots=True)
class Completed:
    level: int
    reward: Reward | None  # None also when the team had no room for it.


@dataclass(frozen=True, slots=True)
class Won:
    pass


@dataclass(frozen=True, slots=True)
class Lost:
    pass


@dataclass(frozen=True, slots=True)
class Discarded:
    """With real cards: a number called after a mistake or a shuriken."""

    card: int


Ending = TurnedOver | Completed | Dealt | Won | Lost  # What the end of a level brings.
Event = Opened | Paused | Laid | Mistake | Proposed | Declined | Thrown | Withdrew | Discarded | Ending
