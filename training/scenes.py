"""Makes the detector's examples: a few seconds at a table, and the frames in which someone at the table speaks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from training import steps
from training.acoustics import below, level, ring
from training.examples import any_piece, in_another_voice, through_a_microphone
from training.pieces import Sources, Speech, speech_of
from training.steps import Random
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.detector import FRAME, Spectra

_FRAMES = 350
_AUDIBLE = 10**-3.2  # Of the power of a piece's loudest frame.
_CLOSURE = 5  # Frames. A shorter silence is inside a word.
_RECALLED = 100  # Frames after a near voice in which a television is known to be the farther one.


class Scene(NamedTuple):
    features: NDArray[np.float16]
    voiced: NDArray[np.bool_]
    weights: NDArray[np.float16]  # 0 where either answer will do.


def scenes(sources: Sources, seed: int, shard: int, count: int) -> list[Scene]:
    random = steps.chance(seed, "scenes", sources.split, shard)
    return [_scene(random, speech_of(sources)) for _ in range(count)]


def voiced_frames(dry: Samples) -> NDArray[np.bool_]:
    """Return which frames of a piece hold its speech, judged before any room or noise is added."""
    power = np.square(dry[: len(dry) // FRAME * FRAME]).reshape(-1, FRAME).mean(axis=1)
    loud = np.pad(power > power.max() * _AUDIBLE, _CLOSURE)
    return np.asarray(ndimage.binary_closing(loud, np.ones(_CLOSURE))[_CLOSURE:-_CLOSURE])


def _scene(random: Random, speech: Speech) -> Scene:
    sound, voiced = _table(random, speech)
    weights = np.where(voiced, 1.5, 1.0)
    setting = random.random()
    if setting < 0.2:
        sound += below(speech.acoustics.television(random, len(sound)), random.uniform(11, 25))
        recalled = np.convolve(voiced, np.ones(_RECALLED))[:_FRAMES] > 0
        weights *= recalled  # With no nearer voice to compare it with, it is speech like any other.
    if setting < 0.92:
        quiet = setting < 0.2 or setting > 0.7
        sound += below(
            speech.acoustics.noise(random, len(sound)), random.uniform(22, 55) if quiet else random.uniform(8, 22)
        )
    for _ in range(random.poisson(0.8)):
        stretch = sound[random.integers(len(sound) - HEARING_RATE // 4) :][: random.integers(2000, 30_000)]
        stretch += below(speech.acoustics.disturbance(random, len(stretch)), random.uniform(0, 20))
    sound = through_a_microphone(random, sound) * 10 ** (random.uniform(-52, -14) / 20)
    if random.random() < 0.15:  # A stream or a file may begin with dead silence.
        sound[: random.integers(1, 1 + min(75, max(1, int(voiced.argmax())))) * FRAME] = 0
    spectra = Spectra()
    features = [spectra(frame) for frame in sound.astype(np.float32).reshape(-1, FRAME)]
    return Scene(np.array(features, np.float16), voiced, weights.astype(np.float16))


def _table(random: Random, speech: Speech) -> tuple[Samples, NDArray[np.bool_]]:
    """Return the voices at the table, at a level of about 1, and the frames in which they speak."""
    sound, voiced = np.zeros(3 * _FRAMES * FRAME, np.float32), np.zeros(3 * _FRAMES, bool)
    room = speech.acoustics.room(random) if random.random() < 0.72 else None
    start = int(
        random.choice(
            [random.integers(0, 25), random.integers(25, 100), random.integers(100, 450)], p=(0.35, 0.4, 0.25)
        )
    )
    while start < _FRAMES:
        piece = speech.sentence(random, 5 * HEARING_RATE) if random.random() < 0.15 else any_piece(random, speech)
        dry = in_another_voice(random, piece)[: _FRAMES * FRAME]
        if piece.text:
            wet = dry if room is None else ring(np.pad(dry, (0, HEARING_RATE // 2)), room)
            sound[start * FRAME :][: len(wet)] += wet * (10 ** random.uniform(-0.15, 0.35) / level(wet))
            voiced[start : start + len(dry) // FRAME] = voiced_frames(dry)
        start += len(dry) // FRAME + int(random.integers(5, 40) if random.random() < 0.35 else random.integers(40, 200))
    return sound[: _FRAMES * FRAME], voiced[:_FRAMES]
