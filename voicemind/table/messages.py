"""What the table takes in besides commands, and what it answers.

A *phone* is a number that stands for whoever holds one token. It is not the seat's id: a seat can pass to a new phone.
"""

from dataclasses import dataclass, field

from msgspec import Struct

from voicemind.commands import Command, Heard, SpeechBegan
from voicemind.table.events import Notice
from voicemind.table.questions import Question


@dataclass(frozen=True, slots=True)
class Join:
    """Sit down under `name`, or come back with `token`. Either way the phone is then present."""

    name: str | None = None
    token: str | None = field(default=None, repr=False)


class Away(Struct, frozen=True):
    """The last connection of this phone has gone."""

    phone: int


class Awake(Struct, frozen=True):
    """This phone has answered a `Probe`, so every tap that it made before then has arrived."""

    phone: int
    probe: int


class Quiet(Struct, frozen=True):
    """The hub has finished speaking since the `AwaitingQuiet` with this number."""

    id: int


# A question is one that the narrator is putting. The table passes a notice on as it is.
Message = Command | SpeechBegan | Heard | Join | Away | Awake | Quiet | Question | Notice


@dataclass(frozen=True, slots=True)
class Welcome:
    phone: int
    token: str = field(repr=False)


class Refusal(Struct, frozen=True):
    """Nothing changed. The language file has the words under `refused.<reason>`."""

    reason: str


Answer = Welcome | Refusal | None
