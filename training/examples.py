"""Makes the head's examples: an utterance as the cutter would hand it over, its encoding and its phonemes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from training import steps
from training.acoustics import Acoustics, below, coloured, level, ring
from training.lexicon import pronunciations
from training.pieces import Sources, Speech, joined, speech_of
from training.prompts import Saying
from training.steps import Random, pick
from training.voices import Piece
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.phonemes.dictionary import Sounds, sounds_of
from voicemind.hearing.phonemes.head import encode
from voicemind.hearing.whisper.model import WhisperModel

_NOBODY = Piece("", "", np.zeros(HEARING_RATE // 2, np.float32))


@dataclass(frozen=True)
class Example:
    encoding: NDArray[np.float16]
    sounds: Sounds | None  # None where two voices overlap, and no one order of sounds is right.
    collision: bool  # Two calls overlap.
    text: str
    speaker: str


def examples(sources: Sources, encoder: Path, seed: int, shard: int, count: int) -> list[Example]:
    random, speech, made = steps.chance(seed, "examples", sources.split, shard), speech_of(sources), []
    for _ in range(count):
        kind = random.random()
        overlap, collision = kind < 0.06, kind < 0.045
        piece = two_voices(random, speech, collision) if overlap else any_piece(random, speech)
        _, encoding = encode(whisper(encoder), utterance(random, piece, speech.acoustics))
        sounds = sounds_of(" ".join(pronunciations()[word] for word in piece.text.split()))
        made.append(
            Example(encoding.astype(np.float16), None if overlap else sounds, collision, piece.text, piece.speaker)
        )
    return made


@cache
def whisper(folder: Path) -> WhisperModel:
    return WhisperModel(folder, "en")


def any_piece(random: Random, speech: Speech) -> Piece:
    draws = (
        (14, lambda: speech.synthetic(random, Saying.CALL)),
        (11, lambda: speech.synthetic(random, Saying.COMMAND)),
        (8, lambda: speech.synthetic(random, Saying.TALK)),
        (16, lambda: speech.real(random, Saying.CALL)),
        (4, lambda: speech.spliced_call(random)),
        (4, lambda: speech.real(random, Saying.COMMAND)),
        (20, lambda: speech.real(random, Saying.TALK)),
        (19, lambda: speech.sentence(random)),
        (2, lambda: _two_calls(random, speech)),
        (2, lambda: _NOBODY),
    )
    return draws[random.choice(len(draws), p=[percent / 100 for percent, _ in draws])][1]()


def in_another_voice(random: Random, piece: Piece) -> Samples:
    """Return the piece a little higher and quicker, or lower and slower, and with another tone."""
    return coloured(random, soxr.resample(piece.samples, HEARING_RATE, HEARING_RATE * random.uniform(0.86, 1.2)), 3)


def through_a_microphone(random: Random, sound: Samples) -> Samples:
    """Return the sound as it is, or now and then as narrow as a telephone's, or clipped."""
    if random.random() < 0.15:
        rate = pick(random, (8000, 8000, 11_025, 13_000))
        narrow = soxr.resample(soxr.resample(sound, HEARING_RATE, rate), rate, HEARING_RATE)
        sound = np.pad(narrow, (0, 8))[: len(sound)]
    most = np.abs(sound).max() * (random.uniform(0.3, 0.8) if random.random() < 0.04 else 1)
    return np.asarray(sound.clip(-most, most), np.float32)


def two_voices(random: Random, speech: Speech, calls: bool) -> Piece:
    """Return two calls, or else talk, of which the second begins well before the first has ended."""
    first, second = (_call(random, speech) if calls else speech.sentence(random, HEARING_RATE) for _ in range(2))
    overlap = random.uniform(0.3, 0.9) * len(first.samples)
    return joined(first, second, -round(overlap), 10 ** random.uniform(-0.3, 0.3))


def _two_calls(random: Random, speech: Speech) -> Piece:
    gap = round(random.uniform(-0.08, 0.25) * HEARING_RATE)
    return joined(_call(random, speech), _call(random, speech), gap, 10 ** random.uniform(-0.25, 0.25))


def _call(random: Random, speech: Speech) -> Piece:
    return speech.synthetic(random, Saying.CALL) if random.random() < 0.6 else speech.spliced_call(random)


def utterance(random: Random, piece: Piece, acoustics: Acoustics) -> Samples:
    """Return the piece in a room and some noise, with as much around it as the cutter might leave."""
    setting = random.random()
    television = setting < 0.13
    lead = random.uniform(0.4, 1.0) if random.random() < (0.5 if television else 0.06) else random.uniform(0.15, 0.4)
    tail = random.uniform(0.3, 0.6) if random.random() < (0.4 if television else 0.1) else random.uniform(0.03, 0.3)
    sound = np.pad(in_another_voice(random, piece), (round(lead * HEARING_RATE), round(tail * HEARING_RATE)))
    if piece is _NOBODY:
        return acoustics.noise(random, len(sound))
    if random.random() < (0.85 if setting < 0.75 else 0.3):
        sound = ring(sound, acoustics.room(random))
    sound /= level(sound)
    if television:
        sound += below(acoustics.television(random, len(sound)), random.uniform(11, 24))
    elif setting < 0.96:
        decibels = random.uniform(6, 22) if setting < 0.75 else random.uniform(22, 50)
        sound += below(acoustics.noise(random, len(sound)), decibels)
    return through_a_microphone(random, sound)
