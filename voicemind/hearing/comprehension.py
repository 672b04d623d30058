"""Gives speech and typed lines the same understanding, at the moment of the game that a `Context` describes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Reading
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.reader import Clarity, Reader, Understood
from voicemind.table.view import Phase

if TYPE_CHECKING:
    from voicemind.language.understanding.examples import Examples

WITHOUT_THE_ENCODER = "Until then the hub understands only its listed phrases."


class Comprehension:
    def __init__(self, phrasebook: Phrasebook, examples: "Callable[[bool], Examples | None]") -> None:
        """`examples` is told whether it may wait for the encoder to load, and returns None without one."""
        self._book = phrasebook
        self._reader = Reader(phrasebook)
        self._examples = examples

    def typed(self, text: str, context: Context) -> Understood:
        listed = context.in_order(self._book.parse(text))
        return self._reader.read(text, listed, context.occasion(), partial(self._examples, True))

    def transcribed(self, text: str, context: Context) -> Understood:
        """Read what some recogniser wrote, which may have spelled a word as another that sounds alike."""
        listed = context.in_order(self._book.parse_transcript(text))
        return self._reader.read(text, listed, context.occasion(), partial(self._examples, True))

    def spoken(self, reading: Reading, context: Context) -> Reading:
        """Return the reading with what its words mean. In a game it never waits, as a called card may be next."""
        if reading.doubtful or not reading.text:
            return reading
        may_wait = context.phase not in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING)
        intents, addressed = self._reader.read(
            reading.text,
            context.in_order(reading.intents),
            context.occasion(),
            partial(self._examples, may_wait),
            Clarity.CLEAR if reading.intents else reading.clarity,
        )
        return replace(reading, intents=intents, addressed=addressed)
