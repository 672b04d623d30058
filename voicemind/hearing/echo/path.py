"""Models the path from the loudspeaker to the microphone as a delay, and then a filter for each frequency.

The filters are learnt by a Kalman filter, which needs only a second or so of speech and knows how unsure it is.
The delay is kept apart from them, so that when a device slips or drifts nothing has to be learnt again.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicemind.hearing.echo.frames import BINS, FRAME, HOP, Power, Spectra, Tape, blur, power

_AHEAD = 2  # Frames overlap, so some that seem to come after an echo have a part in it.
_TAPS = 18
_SHAPE = np.array([0.03, 0.3, 1, *(0.5 * 0.7 ** np.arange(_TAPS - 3))], np.float32)  # A usual room, tap by tap.
_OMEGA = 2 * np.pi * np.arange(BINS) / FRAME
_DIAGONAL = np.arange(_TAPS)
_WANDER = 1e-4  # How much a room changes in a frame, as a share of its echo.
_HASTE = 0.02  # How much more is allowed for when the filters seem wrong.


@dataclass(frozen=True, slots=True)
class Echo:
    """Describes the echo that is expected in each frame."""

    sound: Spectra
    level: Power  # Its power whatever the phases, which holds even when `sound` is wrong.
    doubt: Power  # How far `sound` may be out, for want of learning.
    late: Power  # What the last taps carry, and so what is about to outlast them.


class EchoPath:
    def __init__(self, far: Tape, delay: float) -> None:
        self._far = far
        self.delay = delay
        self._taps = np.zeros((BINS, _TAPS), np.complex64)
        self._covariance = np.zeros((BINS, _TAPS, _TAPS), np.complex64)

    def _played(self, end: int, count: int, delay: float) -> Spectra:
        """Return the spectra that the taps multiply, for each frame and frequency."""
        whole = round(delay)
        spectra = self._far.spectra(end - whole + _AHEAD * HOP, count + _TAPS - 1)
        spectra *= np.exp(-1j * _OMEGA * (delay - whole)).astype(np.complex64)
        return sliding_window_view(spectra, _TAPS, axis=0)[..., ::-1]

    def _sound(self, played: Spectra) -> Spectra:
        sound: Spectra = np.einsum("tfk,fk->tf", played, self._taps)
        return sound

    def expect(self, end: int, count: int) -> Echo:
        played = self._played(end, count, self.delay)
        by_bin = np.ascontiguousarray(played.transpose(1, 0, 2))
        doubt = ((by_bin @ self._covariance) * by_bin.conj()).real.sum(axis=2).T
        carried = power(played) * power(self._taps)
        return Echo(self._sound(played), carried.sum(axis=2), np.maximum(doubt, 0), carried[..., -4:].mean(axis=2))

    def align(self, heard: Spectra, end: int, noise: Power, around: float) -> tuple[float, float]:
        """Return the best delay within a few milliseconds of `around`, and its `fit`."""
        sound = self._sound(self._played(end, len(heard), around))
        # Cells that a player fills count for little.
        cross = (heard * sound.conj() / (power(heard) + power(sound) + 4 * noise)).sum(axis=0)
        shift = float((np.fft.irfft(cross, 2 * FRAME).argmax() + FRAME) % (2 * FRAME) - FRAME) / 2
        turned = cross * np.exp(1j * _OMEGA * shift)
        shift -= float(np.clip((turned.imag @ _OMEGA) / (np.abs(turned) @ _OMEGA**2 + 1), -0.5, 0.5))
        still = fit(heard, sound, noise)
        if abs(shift) > 1:
            moved = fit(heard, self._sound(self._played(end, len(heard), around + shift)), noise)
            return (around + shift, moved) if moved > max(still, 0) + 1 else (around, still)
        return around + shift * (still > 1), still

    def forget(self, unknown: Spectra, end: int) -> None:
        """Reset the filters' uncertainty, so that they can learn afresh an echo as loud as those frames."""
        played = power(self._played(end, len(unknown), self.delay)[..., _AHEAD]).sum(axis=0)
        loud = power(unknown).sum(axis=0)
        overall = loud.sum() / (played.sum() + 1e-2)
        gain = blur(loud, 12) / (blur(played, 12) + 0.01 * played.mean() + 1e-4)
        self._covariance[:] = 0
        self._covariance[:, _DIAGONAL, _DIAGONAL] = np.minimum(gain + overall, 100)[:, None] * _SHAPE

    def loosen(self, share: float) -> None:
        """Raise the filters' uncertainty, to allow for that share of the echo having changed."""
        self._covariance[:, _DIAGONAL, _DIAGONAL] += share * blur(power(self._taps).T, 4).T

    def learn(self, heard: Spectra, end: int, unexplained: Power, change: float) -> None:
        """Update the filters. `unexplained` is the power that is no echo, and `change` how wrong they seem to be."""
        strength = blur(power(self._taps).T, 4).T
        # Single precision can hold no surer an answer. A filter that tried would diverge on a perfect echo.
        finest = 1e-5 * (self._covariance[:, _AHEAD, _AHEAD].real + strength.sum(axis=1))
        for played, near, other in zip(self._played(end, len(heard), self.delay), heard, unexplained, strict=True):
            played = np.ascontiguousarray(played)
            spread = (self._covariance @ played.conj()[..., None])[..., 0]
            error = near - (played * self._taps).sum(axis=1)
            total = np.abs((played * spread).real.sum(axis=1)) + other + power(error)
            total += power(played).sum(axis=1) * finest
            gain = spread / total[:, None]
            self._taps += gain * error[:, None]
            self._covariance -= gain[:, :, None] * spread.conj()[:, None, :]
        variance = self._covariance[:, _DIAGONAL, _DIAGONAL].real
        growth = (_WANDER + _HASTE * change) * len(heard) * np.maximum(strength - variance, 0)
        self._covariance[:, _DIAGONAL, _DIAGONAL] = 1.0001 * variance + growth


def fit(heard: Spectra, sound: Spectra, noise: Power) -> float:
    """Return the decibels gained by subtracting `sound`. Players lower it, but only a wrong echo makes it negative."""
    expected = power(sound)
    weight = expected / (expected + 10 * noise + 0.01 * expected.mean())
    gain = 10 * np.log10((power(heard) + noise + 0.01 * expected) / (power(heard - sound) + noise + 0.01 * expected))
    return float((weight * gain).sum() / (weight.sum() + 50))
