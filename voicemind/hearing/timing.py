"""Notices when this machine is too slow for its model."""

import threading
import time
from collections import deque
from collections.abc import Callable
from statistics import median

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.downloads import Report
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.recognizer import Reading, Recognizer

TOO_SLOW = 1.5  # Seconds. A tap waits two for a call, and the end of the speech has to be found first.
_CALL_LENGTH = 2 * HEARING_RATE
_SAMPLE = 5
_TOO_SLOW_ON_NOISE = 2 * TOO_SLOW  # The trial comes while the hub is starting and busy, so it is lenient.
_TRIALS = 2  # The best one counts, so that a busy moment does not pass for a slow machine.


class TimedRecognizer:
    """Wraps a recogniser to time it on speech as short as a call, and reports once if it is too slow."""

    def __init__(
        self,
        recognizer: Recognizer,
        model: str,
        lighter: str | None,
        report: Report,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.name = recognizer.name
        self.model = model
        self.proved_slow = threading.Event()
        self._recognizer = recognizer
        self._lighter = lighter
        self._report = report
        self._clock = clock
        self._times: deque[float] = deque(maxlen=_SAMPLE)

    def __str__(self) -> str:
        return f"{self.name.capitalize()} ({self.model})"

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        began = self._clock()
        reading = self._recognizer.recognize(speech, context)
        if not self.proved_slow.is_set() and len(speech) <= _CALL_LENGTH:
            self._times.append(self._clock() - began)
            if len(self._times) == _SAMPLE and median(self._times) > TOO_SLOW:
                self._report(f"{self.model} takes {median(self._times):.1f} s to hear a call here. {self._cure()}")
                self.proved_slow.set()
        return reading

    def can_hear(self, phrase: str) -> bool:
        return self._recognizer.can_hear(phrase)

    def keeps_up(self) -> bool:
        """Return whether it reads a second of noise quickly enough for a call. Ask before a listener has it."""
        noise = 0.1 * np.random.default_rng(1).standard_normal(HEARING_RATE, np.float32)
        for _ in range(_TRIALS):
            began = self._clock()
            self._recognizer.recognize(noise, ANY_MOMENT)
            if self._clock() - began <= _TOO_SLOW_ON_NOISE:
                return True
        return False

    def _cure(self) -> str:
        if self.name == "vosk":
            return "Close other programs, or use one of Vosk's small models."
        model = f"--model {self._lighter} or " if self._lighter else ""
        return f"For a lighter one, start with {model}--recognizer vosk."
