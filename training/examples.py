"""Makes the examples for the adapter and the head: an utterance as the cutter would hand it over, and its words."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from training import steps
from training.acoustics import Acoustics, below, coloured, level, ring
from training.dictation import written
from training.lexicon import pronunciations
from training.pieces import Sources, Speech, joined, speech_of
from training.prompts import Saying, phrasebook
from training.steps import Random, pick
from training.texts import is_question, marked
from training.tunes import retuned
from training.vocabulary import Vocabulary
from training.voices import Piece
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.phonemes.dictionary import Sounds, sounds_of
from voicemind.hearing.phonemes.head import window
from voicemind.hearing.recognizer import cards_in
from voicemind.hearing.whisper.model import levelled
from voicemind.hearing.whisper.spectrogram import spectrogram

_NOBODY = Piece("", "", np.zeros(HEARING_RATE // 2, np.float32))
_BANDS = 80
_vocabulary = cache(Vocabulary)


@dataclass(frozen=True)
class Example:
    frames: NDArray[np.float16]  # Of its spectrogram.
    # Both are None where two voices overlap, and no one order is right.
    tokens: list[int] | None
    sounds: Sounds | None  # None too if the dictionary lacks a word.
    collision: bool  # Two calls overlap.


def examples(sources: Sources, whisper: Path, seed: int, shard: int, count: int) -> list[Example]:
    random, speech, made = steps.chance(seed, "examples", sources.split, shard), speech_of(sources), []
    vocabulary = _vocabulary(whisper)
    for _ in range(count):
        kind = random.random()
        overlap, collision = kind < 0.045, kind < 0.035
        piece = two_voices(random, speech, collision) if overlap else any_speech(random, speech, sentences=0.45)
        sound = utterance(random, piece, speech.acoustics)
        frames = spectrogram(levelled(sound), window(sound), _BANDS)[0].T.astype(np.float16)
        spelled = [pronunciations().get(word, "") for word in re.findall(r"[^ ,?]+", piece.text)]
        sounds = sounds_of(" ".join(spelled)) if all(spelled) and not overlap else None
        made.append(Example(frames, None if overlap else vocabulary.encode(written(piece.text)), sounds, collision))
    return made


def any_speech(random: Random, speech: Speech, sentences: float) -> Piece:
    """Return a sentence or a shorter piece. Any words may be asked, so that only their tune can earn them a mark."""
    kind = random.random() / sentences
    if kind < 0.75:
        piece = speech.synthetic(random, Saying.SENTENCE)
    else:
        piece = speech.sentence(random, 4.5 * HEARING_RATE) if kind < 1 else any_piece(random, speech)
    if not piece.text:
        return piece
    rises = random.random() < (0.25 if is_question(piece.text) else 0.9 if "?" in piece.text else 0.05)
    if rises or random.random() < (0.6 if piece.speaker in speech.voices else 0.15):
        piece = retuned(random, piece, rises)
    is_call = cards_in(phrasebook().parse(piece.text)) and "?" not in piece.text  # A card is called in any tune.
    return replace(piece, text=f"{piece.text.strip('?')}?" if rises and not is_call else marked(piece.text))


def any_piece(random: Random, speech: Speech) -> Piece:
    draws = (
        (14, lambda: speech.synthetic(random, Saying.CALL)),
        (11, lambda: speech.synthetic(random, Saying.COMMAND)),
        (8, lambda: speech.synthetic(random, Saying.TALK)),
        (18, lambda: speech.real(random, Saying.CALL)),
        (5, lambda: speech.spliced_call(random)),
        (6, lambda: speech.real(random, Saying.COMMAND)),
        (20, lambda: speech.real(random, Saying.TALK)),
        (14, lambda: speech.sentence(random)),
        (2, lambda: _two_calls(random, speech)),
        (2, lambda: _NOBODY),
    )
    return draws[random.choice(len(draws), p=[percent / 100 for percent, _ in draws])][1]()


def in_another_voice(random: Random, piece: Piece) -> Samples:
    """Return the piece a little higher and quicker, or lower and slower, and with another tone."""
    return coloured(random, soxr.resample(piece.samples, HEARING_RATE, HEARING_RATE * random.uniform(0.82, 1.18)), 4)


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
    if not piece.text:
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
