"""Puts speech in a room and behind noise. Each split has rooms, noises and a crowd that the others never hear."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import signal

from training import steps
from training.corpus import Recording, Split, read
from training.steps import Random, pick
from voicemind.audio.sound import HEARING_RATE, Samples

# A file goes to the first split that has a part of its name, and otherwise to training.
_HELD_OUT = {Split.TEST: ("bathroom", "lecture1", "coffee-shop"), Split.TUNING: ("corridor", "fireplace")}
_CROWDS = 24
_CROWD_LENGTH = 20 * HEARING_RATE
_FRAME = HEARING_RATE // 50


def level(speech: Samples) -> float:
    """Return the RMS of the frames within 20 dB of the loudest, so that pauses do not count."""
    power = np.square(speech[: len(speech) // _FRAME * _FRAME]).reshape(-1, _FRAME).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 100].mean())) + 1e-9


def below(sound: Samples, decibels: float) -> Samples:
    """Return the sound with its RMS that far below 1."""
    return np.asarray(sound * (10 ** (-decibels / 20) / (sound.std() + 1e-9)), np.float32)


def ring(sound: Samples, room: Samples) -> Samples:
    """Return the sound as it is heard in the room, at the same length."""
    return np.asarray(signal.fftconvolve(sound, room[: len(sound)])[: len(sound)], np.float32)


def excerpt(random: Random, sound: Samples, length: int) -> Samples:
    return sound.take(np.arange(length) + random.integers(len(sound)), mode="wrap")


def coloured(random: Random, sound: Samples, decibels: float) -> Samples:
    """Return the sound through a random, smooth equaliser, as microphones and mouths differ."""
    padded = 512 * (len(sound) // 512 + 2)
    spectrum = np.fft.rfft(sound, padded)
    gains = np.interp(np.linspace(0, 1, len(spectrum)) ** 0.5, np.linspace(0, 1, 7), random.normal(0, decibels, 7))
    return np.fft.irfft(spectrum * 10 ** (gains / 20))[: len(sound)].astype(np.float32)


class Acoustics:
    def __init__(self, data: Path, split: Split, talkers: Sequence[Recording]) -> None:
        self._split = split
        self._talk = [one.samples[one.words[0].start : one.words[-1].end] for one in talkers if len(one.words) > 2]
        rooms = map(read, _files(data / "rooms", split))
        self.measured_rooms = [room[max(0, np.abs(room).argmax() - 16) :] for room in rooms]
        self.recorded_noises = [read(file) for file in _files(data / "noise", split)]

    def room(self, random: Random) -> Samples:
        return pick(random, self.measured_rooms) if random.random() < 0.3 else _simulated_room(random)

    def crowd(self, random: Random, length: int) -> Samples:
        return excerpt(random, pick(random, self._crowds), length)

    def television(self, random: Random, length: int) -> Samples:
        """Return one voice after another, with hardly a pause."""
        return ring(self._talker(random, length), self.room(random))

    def noise(self, random: Random, length: int) -> Samples:
        """Return one or two sounds in which no single voice can be followed."""
        kinds: list[Callable[[Random, int], Samples]] = (
            [self.crowd] * 4 + [self._recorded] * 3 + [_clatter, _clatter, _clatter, _music, _hiss]
        )
        first, second = (pick(random, kinds)(random, length) for _ in range(2))
        return coloured(random, below(first, 0) + below(second, random.uniform(0, 25)), 3)

    def disturbance(self, random: Random, length: int) -> Samples:
        """Return a sound that is no voice, and starts and stops as suddenly as one: a tap, a cup, a chime, a hum."""
        kinds: list[Callable[[Random, int], Samples]] = [self._recorded, _clatter, _clatter, _music, _hiss, _hum]
        fade = np.exp(-np.arange(length) / length * pick(random, (0, 0, 3, 8)))
        return coloured(random, pick(random, kinds)(random, length) * fade, 3)

    def _recorded(self, random: Random, length: int) -> Samples:
        source = excerpt(random, pick(random, self.recorded_noises), round(length * random.uniform(0.6, 1.4)))
        return np.interp(np.linspace(0, len(source) - 1, length), np.arange(len(source)), source).astype(np.float32)

    def _talker(self, random: Random, length: int) -> Samples:
        sentences: list[Samples] = []
        while sum(map(len, sentences)) < length:
            sentence = pick(random, self._talk)
            sentences.append(np.pad(sentence / level(sentence), (0, int(random.integers(HEARING_RATE // 4)))))
        return excerpt(random, np.concatenate(sentences), length)

    @cached_property
    def _crowds(self) -> list[Samples]:
        random = steps.chance(0, "crowds", self._split)
        return [
            np.sum(
                [
                    below(self.television(random, _CROWD_LENGTH), random.uniform(0, 4))
                    for _ in range(random.integers(4, 12))
                ],
                axis=0,
            )
            for _ in range(_CROWDS)
        ]


def _files(folder: Path, split: Split) -> list[Path]:
    def split_of(file: Path) -> Split:
        return next(
            (one for one, parts in _HELD_OUT.items() if any(part in file.name for part in parts)), Split.TRAINING
        )

    return [file for file in sorted(folder.iterdir()) if split_of(file) is split]


def _simulated_room(random: Random) -> Samples:
    """Return a direct sound and a tail of decaying noise, whose treble dies first."""
    decay = random.uniform(0.15, 0.85)
    seconds = np.arange(round(decay * HEARING_RATE)) / HEARING_RATE
    noise = random.standard_normal(len(seconds)) * (random.random(len(seconds)) < 0.02 + (seconds / 0.04) ** 2)
    bass = signal.lfilter([0.4], [1, -0.6], noise)
    tail = bass * 1000 ** (-seconds / decay) + (noise - bass) * 1000 ** (-seconds / decay / random.uniform(0.5, 1))
    tail[: random.integers(20, 120)] = 0
    tail *= 10 ** (random.uniform(-7, 9) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(tail, np.float32)


def _hiss(random: Random, length: int) -> Samples:
    return coloured(random, signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.standard_normal(length)), 6)


def _hum(random: Random, length: int) -> Samples:
    pitch = np.exp(random.uniform(np.log(45), np.log(3000)))
    return np.asarray(np.sin(2 * np.pi * pitch * np.arange(length) / HEARING_RATE), np.float32)


def _clatter(random: Random, length: int) -> Samples:
    """Return knocks, scrapes and the ringing of cups, over a faint hiss."""
    sound = below(_hiss(random, length), random.uniform(25, 50))
    for _ in range(1 + random.poisson(random.uniform(0.5, 4) * length / HEARING_RATE)):
        start = int(random.integers(length))
        seconds = np.arange(min(length - start, HEARING_RATE // 2)) / HEARING_RATE
        pitches = np.exp(random.uniform(np.log(100), np.log(7500), (random.integers(1, 7), 1)))
        body = np.sin(2 * np.pi * pitches * seconds).mean(axis=0) * random.random()
        body += below(_hiss(random, len(seconds) + 8), random.uniform(0, 30))[8:]
        swell = 1 - np.exp(-seconds * pick(random, (5000, 5000, 5000, 30)))
        sound[start : start + len(seconds)] += (
            body * swell * np.exp(-seconds * random.uniform(10, 90)) * random.random()
        )
    return sound


def _music(random: Random, length: int) -> Samples:
    """Return plucked and held notes, or a hum, which have a voice's harmonics without its movement."""
    sound = below(_hiss(random, length), 40)
    for _ in range(1 + random.poisson(random.uniform(1, 6) * length / HEARING_RATE)):
        start = max(0, int(random.integers(-HEARING_RATE // 2, length)))
        seconds = np.arange(min(length - start, int(random.integers(2000, 20_000))), dtype=np.float32) / HEARING_RATE
        harmonics = np.arange(1, random.integers(2, 9), dtype=np.float32)[:, None]
        tones = np.sin(2 * np.pi * 55 * 2 ** (int(random.integers(48)) / 12) * harmonics * seconds)
        note = (tones * random.random(harmonics.shape) / harmonics).sum(axis=0)
        sound[start : start + len(seconds)] += note * np.exp(-seconds * random.uniform(0, 8))
    return sound
