"""Simulates a loudspeaker, room and microphone, for the echo's benchmark and tests."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import soxr

from voicemind.audio.sound import HEARING_RATE as RATE
from voicemind.audio.sound import Block, Samples
from voicemind.hearing.echo.filter import EchoFilter

PLAYER = 0.03  # The loudness of a player at the microphone.


@dataclass(frozen=True)
class Acoustics:
    echo: float | None = 6  # Decibels by which the hub is louder than a player, or None if it is not heard at all.
    delay: float = 0.12
    reverberation: float = 0.4  # Seconds to fall by 60 dB.
    distortion: float = 0  # How hard the loudspeaker is driven. At 1, a peak loses a quarter of its height.
    drift: float = 0  # Parts in a million between the two devices' clocks.
    slip: float = 0  # Every four seconds the delay changes by up to this much, as when a stream starts again.
    moved: bool = False  # Every eight seconds the hub is put somewhere else, with its volume changed.
    noise: float = -30  # Decibels, against a player.


def loudness(samples: Samples) -> float:
    """Return the root mean square of the parts that are not pauses."""
    blocks = np.square(samples[: len(samples) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    return float(np.sqrt(blocks[blocks > blocks.max() / 1000].mean()))


def reverberate(samples: Samples, seconds: float, random: np.random.Generator) -> Samples:
    """Add as much reverberation as there is direct sound, and keep the loudness."""
    times = np.arange(round(seconds * RATE) + 1) / RATE
    response = random.normal(size=len(times)) * 10 ** (-3 * times / max(seconds, 1e-3)) * (times > 0.003)
    response /= np.linalg.norm(response) + 1e-9
    response[0] = 1
    size = 1 << (len(samples) + len(response)).bit_length()
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response / np.linalg.norm(response), size))
    return wet[: len(samples)].astype(np.float32)


def microphone(hub: Samples, players: Samples, room: Acoustics, seed: int = 0) -> Samples:
    """Return what is heard when the hub plays one track and the players, at `PLAYER`, say the other."""
    random = np.random.default_rng(seed)
    heard = reverberate(players, room.reverberation, random)
    heard += random.normal(size=len(hub)) * PLAYER * 10 ** (room.noise / 20)
    if room.echo is None:
        return heard
    sound = np.tanh(hub / np.abs(hub).max() * room.distortion) if room.distortion else hub
    sound = soxr.resample(sound, RATE, RATE * (1 + room.drift / 1e6)) * (PLAYER / loudness(sound))
    played = np.zeros(len(hub), np.float32)
    for start in range(0, len(hub), 4 * RATE):
        place = played[start + round((room.delay + random.uniform(0, room.slip)) * RATE) :]
        piece = sound[start : start + 4 * RATE][: len(place)]
        place[:] = np.pad(piece, (0, len(place) - len(piece)))
    stay = 8 * RATE if room.moved else len(hub)
    for start in range(0, len(hub), stay):
        volume = 10 ** ((room.echo + room.moved * random.uniform(-4, 4)) / 20)
        heard[start : start + stay] += volume * reverberate(played, room.reverberation, random)[start : start + stay]
    return np.clip(heard, -1, 1)


def blocks(near: Samples, far: Samples) -> Iterator[Block]:
    for start in range(0, len(near) - 159, 160):
        yield Block(near[start : start + 160], far[start : start + 160], start / RATE)


def filtered(near: Samples, far: Samples) -> Samples:
    """Return all that a new `EchoFilter` passes on."""
    passed: list[Samples] = []
    echo = EchoFilter(lambda samples, _at: passed.append(samples))
    for block in blocks(near, far):
        echo.hear(block)
    return np.concatenate(passed)
