"""The messages of the socket. The `view` message is `table.view.View`."""

from dataclasses import dataclass, field
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from voicemind.commands import Intent, Verb
from voicemind.language.wording import Wording
from voicemind.table.messages import Join
from voicemind.web import limits

VERBS = {verb.message_type: verb for verb in Verb}
TYPES = frozenset({*VERBS, "join", "awake", "ping", "speak"})

_Decoded = TypeVar("_Decoded")
_Count = Annotated[int, Meta(ge=0, lt=2**53)]


class _Head(Struct):
    type: str


class _Fields(_Head):
    """Every field that a client may send. Others are ignored, so that newer clients work."""

    round: _Count | None = None
    card: Annotated[int, Meta(ge=1, le=100)] | None = None
    players: _Count | None = None
    seat: _Count | None = None
    topic: str | None = None
    on: bool = True
    name: str | None = None
    token: str | None = None
    probes: bool = False
    id: _Count | None = None
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Tap:
    type: str
    intent: Intent = field(repr=False)
    round: int | None


@dataclass(frozen=True, slots=True)
class Joining:
    join: Join
    probes: bool  # It answers `probe` messages itself, which proves more than its browser's answer to a ping.


@dataclass(frozen=True, slots=True)
class ProbeAnswer:
    id: int


@dataclass(frozen=True, slots=True)
class Heartbeat:
    pass


@dataclass(frozen=True, slots=True)
class Speak:
    text: str = field(repr=False)
    id: int | None = None


@dataclass(frozen=True, slots=True)
class Unreadable:
    type: str | None = None  # Only ever one of `TYPES`: nothing that a client made up is sent back.


Request = Tap | Joining | ProbeAnswer | Heartbeat | Speak | Unreadable


def parse(message: str | bytes) -> Request:
    """Return the request in a message. It never raises: what cannot be read is `Unreadable`."""
    fields = decode(message, _Fields)
    if fields and (request := _tap(fields) if fields.type in VERBS else _other(fields)):
        return request
    head = decode(message, _Head)
    return Unreadable(head.type if head and head.type in TYPES else None)


def decode(text: str | bytes, kind: type[_Decoded]) -> _Decoded | None:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _tap(fields: _Fields) -> Tap | None:
    verb = VERBS[fields.type]
    row = verb.row
    number = getattr(fields, row.number) if row.number else None
    topic = fields.topic if row.topics else None
    missing = (row.number or row.topics) and number is None and topic is None
    if (missing and not row.optional) or topic not in (None, *row.topics):
        return None
    return Tap(fields.type, Intent(verb, number, topic, fields.on or not row.switch), fields.round)


def _other(fields: _Fields) -> Request | None:
    match fields:
        case _Fields(type="join") if fields.name is not None or fields.token is not None:
            return Joining(Join(fields.name, fields.token), fields.probes)
        case _Fields(type="awake", id=int(probe)):
            return ProbeAnswer(probe)
        case _Fields(type="speak", text=str(text)) if text.strip() and len(text) <= limits.SPEAK_CHARACTERS:
            return Speak(text, fields.id)
        case _Fields(type="ping"):
            return Heartbeat()
    return None


def encode(message: object) -> str:
    return msgspec.json.encode(message).decode()


def refusal(wording: Wording, reason: str, request: str | None = None) -> dict[str, str | None]:
    return {"type": "refused", "reason": reason, "text": wording.line(f"refused.{reason}"), "request": request}
