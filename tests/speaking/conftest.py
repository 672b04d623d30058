import threading
from itertools import pairwise

import numpy as np
import pytest

from voicemind import language
from voicemind.audio.sound import SPEAKING_RATE
from voicemind.errors import Problem
from voicemind.speaking.speaker import Speaker


class LevelVoice:
    """Says each phrase as half a second of a steady level of its own, so that the output shows what was said."""

    def __init__(self):
        self.name = "level"
        self.levels = {}
        self.asked = []
        self.broken = False
        self.closed = False
        self.may_go_on = threading.Event()
        self.may_go_on.set()

    def render(self, words, speed):
        self.may_go_on.wait()
        self.asked.append((words, speed))
        if self.broken:
            raise Problem("The voice is broken.")
        level = self.levels.setdefault(words, np.float32(0.1 + len(self.levels) / 10_000))
        return np.full(round(SPEAKING_RATE / 2 / speed), level, np.float32)

    def close(self):
        self.closed = True
        self.may_go_on.set()


class Listening:
    """A speaker, and everything that has been pulled from it."""

    def __init__(self, voice):
        self.voice = voice
        self.reports = []
        self.speaker = Speaker(voice, language.load("en"), 1.0, self.reports.append)
        self.sound = np.zeros(0, np.float32)
        self.settle()
        self.stock, voice.asked = voice.asked, []

    def settle(self):
        self.speaker.wait_prepared()

    def hear(self, seconds, *, settled=True):
        if settled:
            self.settle()
        heard = np.concatenate([self.speaker.pull(SPEAKING_RATE // 100) for _ in range(round(seconds * 100))])
        self.sound = np.concatenate([self.sound, heard])
        return heard

    def spans(self):
        """Return the words, start and end of each phrase that was heard clear of any cue."""
        words = {level: words for words, level in self.voice.levels.items()}
        edges = [0, *np.flatnonzero(np.diff(self.sound)) + 1, len(self.sound)]
        return [
            (words[self.sound[start]], start / SPEAKING_RATE, end / SPEAKING_RATE)
            for start, end in pairwise(edges)
            if end - start > 20 and self.sound[start] in words
        ]

    def said(self):
        return [words for words, _, _ in self.spans()]


@pytest.fixture
def level_voice():
    return LevelVoice()


@pytest.fixture
def table(level_voice):
    listening = Listening(level_voice)
    yield listening
    listening.speaker.close()
