"""A language of tones, one pitch a word, so that cutting and timing can be tested with no model."""

from itertools import groupby

import numpy as np

from voicemind import language
from voicemind.audio.sound import HEARING_RATE
from voicemind.hearing.detector import FRAME
from voicemind.hearing.recognizer import Reading
from voicemind.language.phrases import Phrasebook

WORDS = [
    "blah",
    "forty",
    "forty-one",
    "forty-two",
    "two",
    "seven",
    "one",
    "three",
    "thirteen",
    "no",
    "stop",
    "I had",
    "I play",
    "mumble",
]
WORDS += ["exactly", "level", "complete", "voicemind", "I mean"]
PHRASEBOOK = Phrasebook(language.load("en"))
_STEP = 8  # Frequency bins between words.


def word(text, seconds=0.4, gain=0.1):
    turns = (WORDS.index(text) + 1) * _STEP * np.arange(round(seconds * HEARING_RATE)) / FRAME
    return (gain * np.sin(2 * np.pi * turns)).astype(np.float32)


def detect(frame):
    return float(np.abs(frame).max() > 0.001)


class ToneRecognizer:
    name = "tones"

    def __init__(self):
        self.read = []

    def recognize(self, speech, context=None):
        frames = speech[: len(speech) // FRAME * FRAME].reshape(-1, FRAME)
        pitches = [round(np.abs(np.fft.rfft(frame)).argmax() / _STEP) for frame in frames if detect(frame)]
        text = " ".join(WORDS[pitch - 1] for pitch, run in groupby(pitches) if len(list(run)) > 1)
        self.read.append(text)
        return Reading(PHRASEBOOK.parse(text), text=text)

    def can_hear(self, phrase):
        return True
