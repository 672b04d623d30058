"""Turns the channels of a microphone or a file into one, without their DC offset and without delay.

The channels are averaged for as long as that keeps the speech. It does not when they are out of phase, or when one is
dead or only hums, and then the channel that hears best is used alone. Speech is told from hum, hiss and offset by how
much its power changes from one tenth of a second to the next. Each change of source makes the echo filter learn the
room again, so a channel is kept until it stops hearing, even if another is louder.
"""

import numpy as np
from numpy.typing import NDArray

from voicemind.audio.sound import Frames, Samples

_CUTOFF = 5.0  # Hz. A higher one would tilt the flat tops by which the doctor knows an overloaded microphone.
_LOOKS_A_SECOND = 10  # Each look then holds whole cycles of both 50 and 60 Hz, so that hum has a steady power.
_MOST_TRUST = 10  # Looks that a proven source may miss. A pop on a dead channel takes two.

# Ratios of power.
_SOUND = 8.0  # From one look to the next, on a channel that heard something begin or end.
_DEAF = 1.5  # The same, under which a source missed it.
_WEAK_AVERAGE = 1 / 3  # Against the best channel. One dead channel of two leaves a quarter.
_WEAK_CHANNEL = 1e-3  # The same for one channel, which then carries no more than crosstalk.
_CANCELLED = 0.1  # Of the sum of the channels, against what it would be if they were unrelated.

_Signals = NDArray[np.float64]  # A row for each channel.


class Downmix:
    def __init__(self, rate: int, channels: int) -> None:
        self.channel: int | None = None  # The one in use, or None for the average.
        self._trust = 0
        self._look = max(rate // _LOOKS_A_SECOND, 1)
        self._blocker = _OffsetBlocker(rate, self._look)
        self._average = np.full(channels, 1 / channels)
        self._products = np.zeros((channels, channels))  # Of each pair of channels, summed over the look so far.
        self._counted = 0
        self._before: NDArray[np.float64] | None = None

    def mix(self, frames: Frames) -> Samples:
        """Return a sample for each of the next frames. Exact zeros stay so, and what is not a number becomes zero."""
        pieces = []
        while len(frames):
            room = self._look - self._counted
            pieces.append(self._mix_piece(frames[:room]))
            frames = frames[room:]
        return np.concatenate(pieces, dtype=np.float32) if pieces else np.zeros(0, np.float32)

    def _mix_piece(self, frames: Frames) -> NDArray[np.float64]:
        signals = self._blocker.remove(frames)
        if len(signals) == 1:
            return signals.ravel()
        mono, channel = self._source(signals), self.channel
        self._products += signals @ signals.T
        self._counted += len(frames)
        if channel is None and self._trust < _MOST_TRUST and self._cancels():
            # This cannot wait for the end of a look: "forty-two" without its start is another card.
            self.channel = int(self._products.diagonal().argmax())
        if self._counted == self._look:
            self._choose(np.append(self._products.diagonal(), self._average @ self._products @ self._average))
            self._products[:], self._counted = 0, 0
        if self.channel != channel:  # A sudden change would click.
            return mono + (self._source(signals) - mono) * np.linspace(0, 1, len(mono))
        return mono

    def _source(self, signals: _Signals) -> NDArray[np.float64]:
        source: NDArray[np.float64] = self._average @ signals if self.channel is None else signals[self.channel]
        return source

    def _cancels(self) -> bool:
        return bool(self._products.sum() < _CANCELLED * self._products.trace())

    def _choose(self, power: NDArray[np.float64]) -> None:
        """Judge the source by one look's power on each channel and, last, in their average."""
        before, self._before = power if self._before is None else self._before, power
        low, high = np.minimum(power, before), np.maximum(power, before)
        change = high - low
        heard = (change * (high > _SOUND * low))[:-1]
        if heard.any():
            source, weak = (-1, _WEAK_AVERAGE) if self.channel is None else (self.channel, _WEAK_CHANNEL)
            if high[source] > _DEAF * low[source] and change[source] > weak * heard.max():
                self._trust = min(self._trust + 1, _MOST_TRUST)
            elif self._trust:
                self._trust -= 1
            else:
                self.channel = int(heard.argmax())


class _OffsetBlocker:
    """Applies a one-pole high-pass filter, whose recursion is written as a running sum so that NumPy can do it."""

    def __init__(self, rate: int, longest: int) -> None:
        self._decay = np.exp(-2 * np.pi * _CUTOFF / rate * np.arange(1, longest + 1))
        self._weights = (1 - self._decay[0]) / self._decay
        self._offset: _Signals | None = None  # None at the start, and after exact silence.

    def remove(self, frames: Frames) -> _Signals:
        signals = live = np.array(frames.T, np.float64, order="C")
        energy = np.vdot(signals, signals)
        if not np.isfinite(energy):
            energy = np.abs(np.nan_to_num(signals, copy=False, posinf=0, neginf=0)).max()
        if not energy:
            self._offset = None
            return signals
        if self._offset is None:
            # An offset comes all at once, often after a driver's zeros. A filter that began at zero would thump.
            live = signals[:, signals.any(axis=0).argmax() :]
            self._offset = live.mean(axis=1, keepdims=True)
        count = live.shape[1]
        live -= self._offset
        drift = (live * self._weights[:count]).cumsum(axis=1)
        drift *= self._decay[:count]
        live -= drift
        self._offset += drift[:, -1:]
        return signals
