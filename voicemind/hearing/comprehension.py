"""Gives speech and typed lines the same understanding, at the moment of the game that a `Context` describes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from voicemind.commands import Certainty, Risk
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Reading
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.wishes import Understood, Wishes
from voicemind.table.view import Phase

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader

_RUNNER_UP = 0.7  # Of the trust in the likeliest words.


class Comprehension:
    def __init__(self, phrasebook: Phrasebook, reader: "Callable[[bool], Reader | None]") -> None:
        """`reader` is told whether it may wait for the encoder to load, and returns None without one."""
        self._book = phrasebook
        self._wishes = Wishes(phrasebook)
        self._reader = reader

    def typed(self, text: str, context: Context) -> Understood:
        listed = context.in_order(self._book.parse(text))
        return self._wishes.find(text, listed, context.occasion(), partial(self._reader, True))

    def transcribed(self, text: str, context: Context) -> Understood:
        """Read what some recogniser wrote, which may have spelled a word as another that sounds alike."""
        listed = context.in_order(self._book.parse_transcript(text))
        return self._wishes.find(text, listed, context.occasion(), partial(self._reader, True))

    def spoken(self, reading: Reading, context: Context) -> Reading:
        """Return the reading with what its words mean. In a game it never waits, as a called card may be next."""
        if reading.doubtful or not reading.text:
            return reading
        may_wait = context.phase not in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING)
        occasion, trust = context.occasion(), 1 if reading.intents else reading.trust
        find = partial(self._wishes.find, occasion=occasion, reader=partial(self._reader, may_wait))
        intents, addressed = find(reading.text, context.in_order(reading.intents), trust=trust)
        for text in reading.runners_up:  # They were probably not said, so the hub only answers them or asks.
            intents = intents or tuple(
                one if one.verb.row.risk is Risk.NONE else replace(one, certainty=Certainty.LIKELY)
                for one in find(text, (), trust=trust * _RUNNER_UP).intents
                if not occasion.costs(one)
            )
        return replace(reading, intents=intents, addressed=addressed)
