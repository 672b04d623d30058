"""Decides, frame by frame, whether someone is speaking: from the detector and the loudness above the background.

Loudness is in dB below full scale, and lengths are in frames.
"""

from collections import deque
from collections.abc import Iterable
from enum import Enum, auto

import numpy as np

_OPENS, _STAYS_OPEN, _MAY_BE = 0.5, 0.35, 0.1  # The detector's probability of speech.
_AUDIBLE = 5.0  # Above the background. Less is a false alarm, or a voice in the next room.
_STANDS_OUT = 12.0  # The detector doubts a short word in a ringing room, so one this loud needs only `_MAY_BE`.
_RANGE = 35.0  # Below the speaker's loudest. The detector goes on for 100 ms after a word has died away.
_OVER_MURMUR = 5.0
_MEMORY = 60
_LEAST_MEMORY = 5
_LULL = 9


class Activity(Enum):
    NONE = auto()
    FAINT = auto()  # Keeps an utterance going, but cannot make one.
    CLEAR = auto()


class SpeechGate:
    def __init__(self) -> None:
        self._background: deque[float] = deque(maxlen=_MEMORY)
        self._murmur: deque[float] = deque(maxlen=2 * _MEMORY)
        self._lull = 0

    @property
    def murmuring(self) -> bool:
        return bool(self._murmur)

    def talk_goes_on(self, loudness: Iterable[float]) -> None:
        """Treat talk of this loudness as background until it pauses, so that only a louder voice counts as speech."""
        self._murmur.extend(loudness)

    def judge(self, probability: float, loudness: float, peak: float | None) -> Activity:
        """Return how clearly a frame is speech. `peak` is the loudest frame of the utterance under way, if any."""
        self._lull = self._lull + 1 if probability < _STAYS_OPEN else 0
        if self._lull >= _LULL:
            self._murmur.clear()
        if self._murmur:
            return self._over_murmur(loudness, peak)
        activity = self._over_background(probability, loudness, peak)
        if activity is Activity.NONE:
            self._background.append(loudness)
        return activity

    def _over_murmur(self, loudness: float, peak: float | None) -> Activity:
        usual, loudest = np.percentile(self._murmur, [85, 95])
        if loudness > loudest + _OVER_MURMUR:
            return Activity.CLEAR
        if peak is None:
            self._murmur.append(loudness)
        return Activity.FAINT if peak is not None and loudness > max(usual + 2, peak - 20) else Activity.NONE

    def _over_background(self, probability: float, loudness: float, peak: float | None) -> Activity:
        known = len(self._background) >= _LEAST_MEMORY
        above = loudness - float(np.median(self._background)) if known else _AUDIBLE
        needed = _MAY_BE if above >= _STANDS_OUT else _OPENS if peak is None else _STAYS_OPEN
        if probability < needed or (peak is not None and loudness < peak - _RANGE):
            return Activity.NONE
        return Activity.CLEAR if above >= _AUDIBLE else Activity.FAINT
