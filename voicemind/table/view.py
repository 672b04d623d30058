"""What one client may see. These classes are the `view` message of the socket, field for field."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from voicemind.rules import How, Reward, Step
from voicemind.rules.ledger import Report
from voicemind.table.questions import Subject


class Phase(StrEnum):
    LOBBY = "lobby"
    FOCUS = "focus"
    PLAYING = "playing"
    ASKING = "asking"
    WON = "won"
    LOST = "lost"


class PlayerView(Struct, frozen=True):
    id: int
    name: str
    cards: int
    ready: bool
    connected: bool
    bot: bool
    eyes_free: bool


class Shown(Struct, frozen=True):
    """A card that everyone has seen, and how it left its hand."""

    card: int
    how: How
    seat: int | None  # None with real cards, and for mistakes in a gentle game.
    at: float  # Seconds of open play since the level began.
    near: bool = False  # Laid in order, and only just: a near miss.


class LevelView(Struct, frozen=True):
    """A level that is over. A pile that lay face down is here as it was laid, from the bottom."""

    level: int
    pile: tuple[int, ...]
    discards: tuple[int, ...]
    face_down: bool
    shown: tuple[Shown, ...]
    earned: Reward | None = None  # What it really added, which is nothing if the team had no room for its reward.


class Reveal(Struct, frozen=True):
    """How far a face-down pile has been turned, for a client that does not want to give the result away."""

    pile: tuple[int, ...]  # The cards that are up, from the bottom.
    early: tuple[int, ...]  # Those of them that have been found to have come too soon.
    skipped: tuple[int, ...]
    left: int  # How many are still face down.
    lives: int  # As far as the story has come, and so before any reward.
    shurikens: int


class Slip(Struct, frozen=True):
    """The mistake that stopped play."""

    card: int | None  # None when a referee was only told "mistake".
    skipped: tuple[Shown, ...]


class EntryView(Struct, frozen=True):
    """One thing that was reported to the referee of real cards."""

    id: int
    report: Report
    number: int | None  # The card, or the figure that was set.


class ShelvedView(Struct, frozen=True):
    players: tuple[str, ...]  # Empty with real cards.
    level: int


class View(Struct, frozen=True, tag="view", kw_only=True):
    phase: Phase
    round: int
    level: int  # 0 in the lobby, like the next four.
    first_level: int
    levels: int  # The last level.
    lives: int
    shurikens: int
    rewards: dict[int, str]  # "life" or "shuriken", by the level that earns it.
    face_down: bool
    pile: tuple[int, ...]
    pile_size: int
    discards: tuple[int, ...]
    cards_left: int
    mistake: Slip | None  # Until play opens again.
    last_level: LevelView | None
    replay: tuple[LevelView, ...]  # Every level of a game that is over; else empty.
    reveal: Reveal | None  # Every other field already has the result.

    question: Subject | None
    about: tuple[str, ...]  # The names, or the card, in the question.
    agreed: bool = False  # This seat has said yes. Nobody sees who else has.
    offer: Subject | None

    you: int | None = None
    name: str | None = None  # This client's, at the table or on the bench.
    hand: tuple[int, ...] = ()
    players: tuple[PlayerView, ...]
    waiting: tuple[str, ...]  # Those on the bench.
    benched: bool = False  # This client is one of them.
    crowded_out: tuple[str, ...]  # Those of them for whom not even the next game has a chair.
    shelf: tuple[ShelvedView, ...]  # The games that were put aside last, the latest first.
    can: tuple[str, ...]  # The types of message that this client may send now.
    can_say: tuple[str, ...]  # The commands that would work if they were spoken now.

    deck: int | None  # How many play with real cards.
    ledger: tuple[EntryView, ...]  # What can still be corrected or struck: this level's, or that of one just ended.
    chore: Literal["deal", "discard"] | None  # What to do with the real cards before getting ready.
    house_rules: tuple[str, ...]
    lesson: Step | None
    asleep: bool
    muted: bool  # The hub says nothing aloud, so its lines are only captions.
