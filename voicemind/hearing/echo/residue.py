"""Hides what subtracting the echo leaves behind, which is faint but still the hub's words.

Unless a player is plainly speaking, all of it gives way to the room's own noise. When one is, only the
frequencies that the residue rules are hidden.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicemind.hearing.echo.frames import BINS, Power, Spectra, blur, power
from voicemind.hearing.echo.path import Echo

Cells = NDArray[np.bool_]

# Shares and ratios of power.
LEAST_LEAK = 0.003
_DECAY = 0.78  # In a frame, as in a bare kitchen.
_RISE = 1.03  # Of the noise, between looks: 2 dB a second.
_DISTORTION = 0.02  # What a small loudspeaker spreads over all frequencies.
_DOUBT = 0.3  # The path overstates its doubt, because it takes every error for a player.
_PLAIN = 8.0  # By which a player stands above the residue.
_FAINTEST = 0.02  # The least that a player can be, against the whole echo.

_SPEECH = slice(8, 320)  # 125 Hz to 5 kHz.
_SOON = 8  # Frames.
_SHORTEST = 5  # Frames. The end of a word that a slip has made late is shorter.
_HANG = 12  # Frames that are let through after a player's last plain one.


class Noise:
    """Estimates the room's steady noise from the quietest frames of the last three seconds."""

    def __init__(self) -> None:
        self._frames: deque[Power] = deque(maxlen=190)
        self.level: Power = np.full(BINS, 1e-6, np.float32)

    def hear(self, spectra: Spectra, *, echoing: bool = False) -> None:
        """Update the level. It rises only slowly while the hub is `echoing`, as the noise may then be its voice."""
        ceiling = self.level * _RISE if echoing and self._frames else np.inf
        self._frames.extend(power(spectra))
        frames = np.array(self._frames)
        quietest = frames[np.argsort(frames[:, _SPEECH].sum(axis=1))[: len(frames) // 6 + 1]]
        self.level = np.minimum(blur(quietest.mean(axis=0), 2) + np.float32(1e-6), ceiling)


@dataclass(frozen=True, slots=True)
class Residue:
    """Describes what is left in each frame once the expected echo is subtracted."""

    rest: Spectra  # What was heard, less the expected echo.
    level: Power  # Of the whole echo.
    left: Power  # Of the echo in `rest`.
    tail: Power  # Of reverberation beyond the filters' reach.
    leak: Power  # One number a frame: the share of the echo that subtracting missed.
    player: Cells
    misled: bool  # `rest` resembles the expected echo, as no player does: the hub was moved, or turned up or down.


def judge(heard: Spectra, echo: Echo, noise: Power, tail: Power) -> Residue:
    """Subtract the echo, and estimate what is left of it. `tail` is that of the frame before the first."""
    tails = np.empty_like(echo.late)
    for index, late in enumerate(echo.late):
        tails[index] = tail = _DECAY * (tail + blur(late, 1))
    level = blur(echo.level, 1) + tails
    level += _DISTORTION * level.mean(axis=1, keepdims=True)
    strong = level > np.maximum(10 * noise, 0.3 * level.mean(axis=1, keepdims=True))

    rest = heard - echo.sound
    found = power(rest)
    leak = _leak(found, level + noise, strong)
    left = (leak[:, None] + LEAST_LEAK) * level + _DOUBT * echo.doubt + tails

    excess = np.maximum(found - _PLAIN * (left + noise), 0)[:, _SPEECH].sum(axis=1)
    player = excess > (_FAINTEST * level + 0.5 * left + 0.2 * noise)[:, _SPEECH].sum(axis=1)
    # A player adds to the echo, so subtracting it still helps. Where it does harm, the delay has slipped.
    harm = (np.log((found + noise) / (power(heard) + noise)) * strong).sum(axis=1) / (strong.sum(axis=1) + 20)
    player &= np.convolve(harm > 0.5, np.ones(9), "same") == 0

    weight = (strong * found / (found + 0.03 * level + noise))[:_SOON]
    cosine = ((rest * echo.sound.conj()).real / (np.sqrt(found * power(echo.sound)) + 1e-9))[:_SOON]
    misled = bool(abs((weight * cosine).sum()) > 0.25 * (weight.sum() + 150))
    return Residue(rest, level, left, tails, leak, player, misled)


def _leak(found: Power, level: Power, strong: Cells) -> Power:
    """Return each frame's share of missed echo, which shows in every strong cell while a player fills only some."""
    shares = np.where(strong, found / level, np.inf)
    leak = np.zeros(len(shares), np.float32)
    for index in range(len(shares)):
        around = slice(max(index - 1, 0), index + 2)
        if (count := np.count_nonzero(strong[around])) >= 20:
            rank = count * 3 // 10  # Three in ten lie under about a quarter of the mean.
            leak[index] = 4 * min(np.partition(shares[around], rank, axis=None)[rank], 1)
    return leak


class Mask:
    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._open = 0

    def apply(self, residue: Residue, noise: Power, frames: slice) -> Spectra:
        """Return those frames with the residue hidden. Later frames tell whether a player is about to speak."""
        sustained = np.convolve(residue.player, np.ones(3), "same") == 3
        if not self._open and np.count_nonzero(residue.player) < _SHORTEST:
            sustained[:] = False
        masked = residue.rest[frames].copy()
        for row, index in zip(masked, range(frames.start, frames.stop), strict=True):
            self._open = _HANG if sustained[index : index + _SOON].any() else max(self._open - 1, 0)
            left = residue.left[index]
            gain = noise / (noise + 10 * left + 0.1 * residue.level[index])
            if self._open:
                gain = np.maximum(gain, 1 - left / (blur(power(row), 1) + 1e-9))
            # A hole in the noise would end an utterance, and its edge would begin one.
            hiss = self._random.normal(size=(2, BINS)) * np.sqrt(noise * (1 - gain**2))
            row[:] = gain * row + hiss[0] + 1j * hiss[1]
        return masked
