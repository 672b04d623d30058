"""The messages of the socket. The `view` message is `table.view.View`."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from voicemind.commands import Figure, Intent, Verb
from voicemind.language.wording import Wording
from voicemind.web import limits

VERBS = {verb.message_type: verb for verb in Verb}

_Decoded = TypeVar("_Decoded")
_Count = Annotated[int, Meta(ge=0, lt=2**53)]
_Card = Annotated[int, Meta(ge=1, le=100)]


class _Head(Struct):
    type: str


class _CommandFields(_Head):
    """Every field that a command may have. Others are ignored, so that newer clients work."""

    round: _Count | None = None
    card: _Card | None = None
    players: _Count | None = None
    seat: _Count | None = None
    count: Annotated[int, Meta(ge=1, le=100)] | None = None
    topic: str | None = None
    on: bool | UnsetType = UNSET
    another: bool = False
    name: str | None = None
    game: Annotated[int, Meta(ge=1, lt=2**53)] | None = None
    entry: _Count | None = None
    wrong: _Card | None = None
    lives: _Count | None = None
    shurikens: _Count | None = None
    level: _Count | None = None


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


class Unreadable(Request, frozen=True):
    type: str | None = None  # Only ever one of `TYPES`: nothing that a client made up is sent back.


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


def _tap(verb: Verb, message: str | bytes) -> Tap | None:
    row = verb.row
    fields = decode(message, _CommandFields)
    if fields is None:
        return None
    if verb is Verb.SET:  # The one figure that it has is its topic.
        given = [Intent(verb, value, figure) for figure in Figure if (value := getattr(fields, figure)) is not None]
        return Tap(fields.type, given[0], fields.round) if len(given) == 1 else None
    number = getattr(fields, row.number) if row.number else None
    topic = fields.topic if row.topics else None
    missing = (row.number or row.topics) and number is None and topic is None
    if (missing and not row.optional) or topic not in (None, *row.topics):
        return None
    names = (fields.name or "",) if row.named else ()
    another = row.reported and fields.another
    wrong = fields.wrong if verb is Verb.CORRECT else None
    on, by_hand = fields.on is not False or not row.switch, verb is Verb.READY and fields.on is True
    intent = Intent(verb, number, topic, on, wrong, another=another, by_hand=by_hand, names=names)
    return Tap(fields.type, intent, fields.round)


def encode(message: object) -> str:
    return msgspec.json.encode(message).decode()


def refusal(wording: Wording, reason: str, request: str | None = None) -> dict[str, str | None]:
    return {"type": "refused", "reason": reason, "text": wording.line(f"refused.{reason}"), "request": request}
