"""Defines the interface that every recogniser implements."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Protocol

from voicemind.audio.sound import Samples
from voicemind.commands import Intent
from voicemind.hearing.context import ANY_MOMENT, Context

Meaning = tuple[Intent, ...]  # Empty for talk.
UNREAD = "…"  # The text of talk that was not worth writing down.


@dataclass(frozen=True, slots=True)
class Reading:
    intents: tuple[Intent, ...] = ()
    doubtful: bool = False  # It sounded like a called card, but not clearly enough to lay one.
    collided: bool = False  # It is doubtful because two calls overlapped.
    text: str = field(default="", repr=False)  # Empty unless words were said. Never logged: it may name a card.
    trust: float = 0.65  # The probability of those words, if they are no phrase. Only the trained ear measures it.
    runners_up: tuple[str, ...] = field(default=(), repr=False)  # Other words that came close.
    addressed: bool = False  # They had the hub's name.


Understand = Callable[[Reading, Context], Reading]  # It finds commands in words that are no listed phrase.


def as_heard(reading: Reading, _context: Context) -> Reading:
    return reading


def cards_in(intents: Iterable[Intent]) -> list[int]:
    return [intent.number for intent in intents if intent.verb.takes_card and intent.number]


def gist(meaning: Meaning) -> Meaning:
    """Return the meaning without its finer points, so that a bare "ready" is no rival to "we're ready"."""
    return tuple(replace(intent, together=False, another=False) for intent in meaning)


class Recognizer(Protocol):
    name: str

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        """Read one whole utterance at `HEARING_RATE`. Only one thread calls this."""

    def can_hear(self, phrase: str) -> bool:
        """Return whether the model knows every word of the phrase."""
