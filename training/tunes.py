"""Gives speech another pitch, melody and pace, and a question's rise, with Praat. There are too few voices without."""

from dataclasses import replace

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from training.steps import Random
from training.voices import Piece
from voicemind.audio.sound import HEARING_RATE

_LOWEST, _HIGHEST = 65, 500  # Hertz.


def retuned(random: Random, piece: Piece, rises: bool) -> Piece:
    run(f"random_initializeWithSeedUnsafelyButPredictably({random.integers(2**31)})")
    sound = parselmouth.Sound(np.pad(piece.samples, (0, HEARING_RATE // 20)).astype(np.float64), HEARING_RATE)
    changes = call(sound, "To Manipulation", 0.02, _LOWEST, _HIGHEST)
    tune, pace = call(changes, "Extract pitch tier"), call(changes, "Extract duration tier")
    if not (points := call(tune, "Get number of points")):
        return piece
    usual, end = call(tune, "Get mean (points)", 0, 0), call(tune, "Get time from index", points)
    pitch = np.clip(usual * 2 ** random.uniform(-0.6, 0.7), 80, 330)
    melody, rising = f"{pitch} * (self / {usual}) ^ {random.uniform(0.2, 1.5)}", random.uniform(0.15, 0.4)
    rise = f"{pitch} * {random.uniform(1.3, 1.9)} ^ (1 - ({end} - x) / {rising})"
    call(tune, "Formula", f"if x > {end - rising} then {rise} else {melody} fi" if rises else melody)
    for moment, stretch in enumerate(random.uniform(0.8, 1.1) * random.uniform(0.8, 1.2, 1 + int(sound.xmax * 4))):
        call(pace, "Add point", moment / 4, stretch)
    call([changes, tune], "Replace pitch tier")
    call([changes, pace], "Replace duration tier")
    return replace(piece, samples=call(changes, "Get resynthesis (overlap-add)").values[0].astype(np.float32))
