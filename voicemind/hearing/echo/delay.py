"""Finds what was played in what was heard, however long it took to come back."""

import numpy as np

from voicemind.audio.sound import Samples
from voicemind.hearing.echo.frames import HOP, Tape, analyse, power, synthesise

_SIZE = 32_768  # Of the played sound that is searched.
_HEARD = 14 * HOP
_EARLIEST = 4 * HOP  # The two streams are paired loosely, so an echo may seem to come before its cause.
LONGEST = _SIZE - _EARLIEST - _HEARD - 2 * HOP  # 1.7 s.
_CERTAIN = 6.5  # Standard deviations. Other people's voices stay under 5.


def find_delay(near: Tape, far: Tape, end: int, since: int = 0) -> int | None:
    """Return the delay of the strongest echo in the sound just before `end`, if there is one.

    What was played before `since` has had its echo, so anything like it is a player who says the same words.
    """
    size = next((size for size in (_SIZE // 4, _SIZE // 2) if size > end + _EARLIEST - since + _HEARD), _SIZE)
    start = end + _EARLIEST - size
    candidates = far.read(start, start + size)
    candidates[: max(since - start, 0)] = 0
    if not candidates.any():
        return None
    heard = _whitened(near.read(end - _HEARD - 2 * HOP, end))[HOP:-HOP]
    played = _whitened(candidates)[HOP:]
    lags = len(played) - _HEARD
    match = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(heard, size).conj())[:lags]
    energy = np.cumsum(np.square(played, dtype=np.float64))
    score = np.abs(match) / np.sqrt(energy[_HEARD:] - energy[:lags] + _HEARD / 10)
    best = int(score.argmax())
    return LONGEST - (_SIZE - size) - best if score[best] > _CERTAIN else None


def _whitened(samples: Samples) -> Samples:
    """Keep only the phases, which two voices do not share even in the same word, and clip away any clatter."""
    spectra = analyse(samples)
    size = np.sqrt(power(spectra))
    white = synthesise(spectra / (size + 0.03 * size.mean(axis=1, keepdims=True) + 1e-3))
    return np.clip(white * 100, -1, 1)
