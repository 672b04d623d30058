"""Keeps recent sound, and computes its short-time spectra. Positions count samples from the start of the stream."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicemind.audio.sound import HEARING_RATE, Samples

FRAME = 1024
HOP = 256
BINS = FRAME // 2 + 1

Spectra = NDArray[np.complex64]  # A row for each frame.
Power = NDArray[np.float32]

_KEPT = 3 * HEARING_RATE
_WINDOW = np.hanning(FRAME + 1)[:-1].astype(np.float32)


class Tape:
    """Keeps at least the last few seconds of a stream, and reads as silence before and after them."""

    def __init__(self) -> None:
        self._samples = np.zeros(2 * _KEPT, np.float32)
        self._filled = 0
        self.end = 0

    def append(self, samples: Samples) -> None:
        if self._filled + len(samples) > len(self._samples):
            self._samples[:_KEPT] = self._samples[self._filled - _KEPT : self._filled]
            self._filled = _KEPT
        self._samples[self._filled : self._filled + len(samples)] = samples
        self._filled += len(samples)
        self.end += len(samples)

    def read(self, start: int, end: int) -> Samples:
        samples = np.zeros(end - start, np.float32)
        origin = self.end - self._filled
        first, last = max(start, origin), min(end, self.end)
        if first < last:
            samples[first - start : last - start] = self._samples[first - origin : last - origin]
        return samples

    def spectra(self, end: int, count: int) -> Spectra:
        """Return the spectra of that many frames, the last of which stops at `end`."""
        return analyse(self.read(end - FRAME - (count - 1) * HOP, end))


def analyse(samples: Samples) -> Spectra:
    return np.fft.rfft(sliding_window_view(samples, FRAME)[::HOP] * _WINDOW).astype(np.complex64, copy=False)


def synthesise(spectra: Spectra) -> Samples:
    """Invert `analyse`, but for the overlap at each end, which neighbouring frames complete."""
    samples = np.zeros(FRAME + (len(spectra) - 1) * HOP, np.float32)
    for index, frame in enumerate(np.fft.irfft(spectra) * (_WINDOW / 1.5)):
        samples[index * HOP : index * HOP + FRAME] += frame
    return samples


def power(spectra: Spectra) -> Power:
    return np.square(spectra.real) + np.square(spectra.imag)


def blur(values: Power, reach: int) -> Power:
    """Return the mean over that many bins on each side."""
    total = values.copy()
    for shift in range(1, reach + 1):
        total[..., shift:] += values[..., :-shift]
        total[..., :-shift] += values[..., shift:]
    return total / np.float32(2 * reach + 1)
