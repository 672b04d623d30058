"""The messages of the socket. The `view` message is `table.view.View`."""

from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from voicemind.commands import Figure, Intent, Verb
from voicemind.language.wording import Wording
from voicemind.web import limits

VERBS = {verb.message_type: verb for verb in Verb}

_Decoded = TypeVar("_Decoded")
_Count = Annotated[int, Meta(ge=0, lt=2**53)]
_Card = Annotated[int, Meta(ge=1, le=100)]
# The numbers whose range is narrower than that of a `_Count`.
_RANGES: dict[str, Any] = {"card": _Card, "wrong": _Card, "count": _Card, "game": Annotated[int, Meta(ge=1, lt=2**53)]}


class _Head(Struct):
    type: str


class Request(Struct, frozen=True):
    def __repr__(self) -> str:
        return type(self).__name__  # Its fields may hold a card or a token.


class Tap(Request, frozen=True):
    type: str
    intent: Intent
    round: int | None


class Joining(Request, frozen=True, tag="join"):
    name: str | None = None
    token: str | None = None
    probes: bool = False  # It answers `probe` messages itself, which proves more than its browser's answer to a ping.


class ProbeAnswer(Request, frozen=True, tag="awake"):
    id: _Count


class Heartbeat(Request, frozen=True, tag="ping"):
    pass


class Speak(Request, frozen=True, tag="speak"):
    text: Annotated[str, Meta(pattern=r"\S", max_length=limits.SPEAK_CHARACTERS)]
    id: _Count | None = None


class Filler(Request, frozen=True):
    """A frame that needs no answer from the hub, but counts towards the client's rate."""


class Unreadable(Request, frozen=True):
    type: str | None = None  # Only ever one of `TYPES`: nothing that a client made up is sent back.
    reason: str = "bad_message"


_OTHERS: dict[str, type[Request]] = {"join": Joining, "awake": ProbeAnswer, "ping": Heartbeat, "speak": Speak}
TYPES = frozenset({*VERBS, *_OTHERS})


def parse(message: str | bytes) -> Request:
    """Return the request in a message. It never raises: what cannot be read is `Unreadable`."""
    head = decode(message, _Head)
    if head is None or head.type not in TYPES:
        return Unreadable()
    request = _tap(VERBS[head.type], message) if head.type in VERBS else decode(message, _OTHERS[head.type])
    if request is None or (isinstance(request, Joining) and request.name is None and request.token is None):
        return Unreadable(head.type)
    return request


def decode(text: str | bytes, kind: type[_Decoded]) -> _Decoded | None:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


@cache
def _fields_of(verb: Verb) -> type[Struct]:
    """Return the fields that this command takes. Any others are ignored, so that newer clients work."""
    row = verb.row
    extra = {Verb.CORRECT: ["wrong"], Verb.SET: [*map(str, Figure)]}.get(verb, [])
    numbers = [(name, _RANGES.get(name, _Count) | None, None) for name in ("round", row.number, *extra) if name]
    others = [
        (row.topics, ("topic", str | None, None)),
        (row.named, ("name", str | None, None)),
        (row.switch, ("on", bool, None)),
        (row.reported, ("another", bool, False)),
    ]
    return msgspec.defstruct("Fields", [*numbers, *(field for is_taken, field in others if is_taken)])


def _tap(verb: Verb, message: str | bytes) -> Tap | None:
    if (decoded := decode(message, _fields_of(verb))) is None:
        return None
    row, fields = verb.row, msgspec.structs.asdict(decoded)
    number, topic = fields[row.number] if row.number else None, fields.get("topic")
    if verb is Verb.SET:  # The one figure that it has is its topic.
        figures = [(fields[figure], figure) for figure in Figure if fields[figure] is not None]
        number, topic = figures[0] if len(figures) == 1 else (None, None)
    missing = (row.number or row.topics) and number is None and topic is None
    if (missing and not row.optional) or topic not in (None, *row.topics):
        return None
    names = (fields["name"] or "",) if row.named else ()
    on, another = fields.get("on") is not False, fields.get("another", False)
    by_hand = verb is Verb.READY and fields["on"] is True
    intent = Intent(verb, number, topic, on, fields.get("wrong"), another=another, by_hand=by_hand, names=names)
    return Tap(verb.message_type, intent, fields["round"])


def encode(message: object) -> str:
    return msgspec.json.encode(message).decode()


def refusal(wording: Wording, reason: str, request: str | None = None) -> dict[str, str | None]:
    return {"type": "refused", "reason": reason, "text": wording.line(f"refused.{reason}"), "request": request}
