"""What the hub says and sounds, before it becomes sound or a caption."""

from dataclasses import dataclass
from enum import StrEnum

from voicemind.commands import Adjustment, Intent


class Manner(StrEnum):
    NUMBER = "number"  # A card. Numbers never queue: the newest replaces any other, and is spoken whole.
    NEWS = "news"  # Spoken in its turn.
    EXPLANATION = "explanation"  # Spoken in its turn, but never during play: it waits for a pause.


@dataclass(frozen=True, slots=True)
class Line:
    text: str  # The caption. Numbers are in digits, and the voice spells them out.
    manner: Manner = Manner.NEWS
    slowly: bool = False  # For an address or a code that someone is typing.
    spoken: str | None = None  # What to say, where that is not the caption. Empty for a caption alone.
    aside: bool = False  # A table that knows the game can do without it, so "talk less" leaves it out.
    invites: Intent | None = None  # It asks a question, to which a spoken yes means this.


class Cue(StrEnum):
    """A short sound with one meaning. Phones get the same cues, and show each one's visible twin."""

    JOIN = "join"
    OPEN = "open"  # The one chime that opens play.
    CARD = "card"  # The tick.
    PAUSE = "pause"
    MISTAKE = "mistake"
    TOO_SOON = "too_soon"  # A turned card is out of order. What that costs comes later, with `MISTAKE`.
    VOTE = "vote"
    SHURIKEN = "shuriken"
    LEVEL = "level"
    WON = "won"
    LOST = "lost"


@dataclass(frozen=True, slots=True)
class Hush:
    """Cut whatever is being said."""


Beat = Line | Cue | Hush | Adjustment


def cut_in(cue: Cue, *lines: Line) -> list[Beat]:
    return [Hush(), cue, *lines]
