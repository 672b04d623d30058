"""The messages of the socket. The `view` message is `table.view.View`."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from voicemind.commands import Intent, Verb
from voicemind.language.wording import Wording
from voicemind.table.state import SHELF_SIZE
from voicemind.web import limits

VERBS = {verb.message_type: verb for verb in Verb}

_Decoded = TypeVar("_Decoded")
_Count = Annotated[int, Meta(ge=0, lt=2**53)]


class _Head(Struct):
    type: str


class _CommandFields(_Head):
    """Every field that a command may have. Others are ignored, so that newer clients work."""

    round: _Count | None = None
    card: Annotated[int, Meta(ge=1, le=100)] | None = None
    players: _Count | None = None
    seat: _Count | None = None
    count: Annotated[int, Meta(ge=1, le=100)] | None = None
    topic: str | None = None
    on: bool | UnsetType = UNSET
    another: object = None  # Release 0.1 ignored it, so no value is refused.


class _NewerFields(_CommandFields):
    """Release 0.1 ignored these, so they are read only for a command that takes one."""

    game: Annotated[int, Meta(ge=1, le=SHELF_SIZE)] | None = None
    name: str | None = None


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
    wait: bool = False  # It would sooner wait on the bench than be told that the table is full.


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
    fields = decode(message, _NewerFields if row.named or row.number == "game" else _CommandFields)
    if fields is None:
        return None
    number = getattr(fields, row.number) if row.number else None
    topic = fields.topic if row.topics else None
    missing = (row.number or row.topics) and number is None and topic is None
    if (missing and not row.optional) or topic not in (None, *row.topics):
        return None
    names = (getattr(fields, "name", None) or "",) if row.named else ()
    another = row.reported and fields.another is True
    on, by_hand = fields.on is not False or not row.switch, verb is Verb.READY and fields.on is True
    intent = Intent(verb, number, topic, on, another=another, by_hand=by_hand, names=names)
    return Tap(fields.type, intent, fields.round)


def encode(message: object) -> str:
    return msgspec.json.encode(message).decode()


def refusal(wording: Wording, reason: str, request: str | None = None) -> dict[str, str | None]:
    return {"type": "refused", "reason": reason, "text": wording.line(f"refused.{reason}"), "request": request}
