"""Tells whoever runs the hub when this machine is too slow for its model."""

import time
from collections import deque
from collections.abc import Callable
from statistics import median

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.downloads import Report
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.models import WHISPERS
from voicemind.hearing.recognizer import Reading, Recognizer

TOO_SLOW = 1.5  # Seconds. A tap waits two for a call, and the end of the speech has to be found first.
_CALL_LENGTH = 2 * HEARING_RATE
_SAMPLE = 5


class TimedRecognizer:
    """Wraps a recogniser to time it on speech as short as a call, and reports once if it is too slow."""

    def __init__(
        self, recognizer: Recognizer, model: str, report: Report, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.name = recognizer.name
        self._recognizer = recognizer
        self._model = model
        self._report = report
        self._clock = clock
        self._times: deque[float] = deque(maxlen=_SAMPLE)
        self._told = False

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        began = self._clock()
        reading = self._recognizer.recognize(speech, context)
        if not self._told and len(speech) <= _CALL_LENGTH:
            self._times.append(self._clock() - began)
            if len(self._times) == _SAMPLE and median(self._times) > TOO_SLOW:
                self._told = True
                self._report(f"{self._model} takes {median(self._times):.1f} s to hear a call here. {self._cure()}")
        return reading

    def can_hear(self, phrase: str) -> bool:
        return self._recognizer.can_hear(phrase)

    def _cure(self) -> str:
        if self.name == "vosk":
            return "Close other programs, or use one of Vosk's small models."
        sizes = list(WHISPERS)
        if self._model not in sizes[1:]:
            return "For a lighter one, start with --recognizer vosk."
        return f"For a lighter one, start with --model {sizes[sizes.index(self._model) - 1]} or --recognizer vosk."
