"""The messages of the socket. The `view` message is `table.view.View`."""

from functools import cache
from typing import Annotated, TypeVar, cast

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


class _CommandFields(Struct):
    """Every field that a command may have."""

    round: _Count | None = None
    card: _Card | None = None
    wrong: _Card | None = None
    count: Annotated[int, Meta(ge=1, le=100)] | None = None
    game: Annotated[int, Meta(ge=1, lt=2**53)] | None = None
    seat: _Count | None = None
    entry: _Count | None = None
    players: _Count | None = None
    lives: _Count | None = None
    shurikens: _Count | None = None
    level: _Count | None = None
    topic: str | None = None
    name: str | None = None
    on: bool | UnsetType = UNSET
    another: bool = False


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


@cache
def _fields_of(verb: Verb) -> type[Struct]:
    """Return the fields that this command takes. Any others are ignored, so that newer clients work."""
    row = verb.row
    takes = {"topic": bool(row.topics), "name": row.named, "on": row.switch, "another": row.reported}
    takes |= {"wrong": verb is Verb.CORRECT} | {str(figure): verb is Verb.SET for figure in Figure}
    own = [
        one
        for one in msgspec.structs.fields(_CommandFields)
        if takes.get(one.name) or one.name in ("round", row.number)
    ]
    others = {one.name: one.default for one in msgspec.structs.fields(_CommandFields) if one not in own}
    return msgspec.defstruct("Fields", [(one.name, one.type, one.default) for one in own], namespace=others)


def _tap(verb: Verb, message: str | bytes) -> Tap | None:
    row, fields = verb.row, cast("_CommandFields | None", decode(message, _fields_of(verb)))
    if fields is None:
        return None
    number, topic = getattr(fields, row.number) if row.number else None, fields.topic
    if verb is Verb.SET:  # The one figure that it has is its topic.
        figures = [(getattr(fields, figure), figure) for figure in Figure if getattr(fields, figure) is not None]
        number, topic = figures[0] if len(figures) == 1 else (None, None)
    missing = (row.number or row.topics) and number is None and topic is None
    if (missing and not row.optional) or topic not in (None, *row.topics):
        return None
    names, by_hand = (fields.name or "",) if row.named else (), verb is Verb.READY and fields.on is True
    on = fields.on is not False
    intent = Intent(verb, number, topic, on, fields.wrong, another=fields.another, by_hand=by_hand, names=names)
    return Tap(verb.message_type, intent, fields.round)


def encode(message: object) -> str:
    return msgspec.json.encode(message).decode()


def refusal(wording: Wording, reason: str, request: str | None = None) -> dict[str, str | None]:
    return {"type": "refused", "reason": reason, "text": wording.line(f"refused.{reason}"), "request": request}
