"""What one client may see. These classes are the `view` message of the socket, field for field."""

from enum import StrEnum

from msgspec import Struct

from voicemind.rules import How, Reward


class Phase(StrEnum):
    LOBBY = "lobby"
    FOCUS = "focus"
    PLAYING = "playing"
    ASKING = "asking"
    WON = "won"
    LOST = "lost"


class Ask(StrEnum):
    """The questions that the hub can put."""

    SHURIKEN = "shuriken"
    NEW_GAME = "new_game"
    QUIT = "quit"
    CLAIM = "claim"  # May a new phone have the seat named in `about`?
    GO_ON = "go_on"  # Go on without the seats named in `about`?
    STAND_IN = "stand_in"  # May bots play for the seats named in `about`?
    SKIPPED = "skipped"  # With real cards: was the card in `about` skipped?


class Awaited(StrEnum):
    """What the hub listens for after a line that is no `Ask`. Only a voice answers it, and it lapses by itself."""

    MEANT = "did_you_mean"
    EVERYONE = "everyone"  # "Is that everyone?"
    FRESH_TABLE = "fresh_table"  # "Shall I put that game aside?"
    HOW_MANY = "how_many"
    LESSON = "lesson"  # "New to the game?"
    REAL_GAME = "real_game"  # "Shall we play for real?", after the lesson.
    NUDGE = "nudge"
    VOICES = "voices"  # Someone has said "ready", and the others may answer "yes".
    SENTENCE = "sentence"  # The hub's name was said alone, so the next sentence is meant for it.


# These come while people are saying "okay, I'm in", so they take fewer replies.
AMID_GREETINGS = (Awaited.LESSON, Awaited.FRESH_TABLE)


class Step(StrEnum):
    """What the lesson is teaching."""

    CARD = "card"
    MISTAKE = "mistake"
    SHURIKEN = "shuriken"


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

    question: Ask | None
    about: tuple[str, ...]  # The names, or the card, in the question.
    agreed: bool  # This seat has said yes. Nobody sees who else has.
    offer: Awaited | None

    you: int | None
    name: str | None  # This client's, at the table or on the bench.
    hand: tuple[int, ...]
    players: tuple[PlayerView, ...]
    waiting: tuple[str, ...]  # Those on the bench.
    benched: bool  # This client is one of them.
    crowded_out: tuple[str, ...]  # Those of them for whom not even the next game has a chair.
    shelf: tuple[ShelvedView, ...]  # The games that were put aside, the latest first.
    can: tuple[str, ...]  # The types of message that this client may send now.
    can_say: tuple[str, ...]  # The commands that would work if they were spoken now.

    deck: int | None  # How many play with real cards.
    house_rules: tuple[str, ...]
    lesson: Step | None
    asleep: bool
    muted: bool  # The hub says nothing aloud, so its lines are only captions.
