"""Cuts a stream of sound into utterances. It has no thread and no clock: the caller says when each sample was heard.

Each `SpeechBegan` is followed by exactly one `Ended` before the next `SpeechBegan`.

Talk that runs on, as a television's does, is ended unread and then only followed, until it pauses or a louder voice
breaks into it. That voice starts an utterance of its own, which the talk cannot keep open.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import SpeechBegan
from voicemind.hearing.detector import FRAME, Detector, VoiceDetector

_SECONDS = FRAME / HEARING_RATE
_BROKEN_STREAM = 0.5  # Seconds of missing sound.
_OPENS, _STAYS_OPEN = 0.6, 0.4  # The detector's probability.
_BREAKS_IN = 7.0  # dB over the loud parts of the talk.
_FARTHER = 11.0  # dB below the loudest of the utterance.

# In frames of 20 ms.
_SHORTEST = 5  # A cup or a click is shorter.
_LEAD_IN = 17  # The detector is late for a soft first sound, and a recogniser does better for hearing the room first.
_PAUSE = 6
_END = 9
_ONSET = 12  # A voice takes up to this long to reach its full loudness.
_FAINT_TAIL = 22  # No word dies away for so long.
_SOME_TALK = 35
_A_WORD = 50
_RECENT = 100
_LONGEST = 525  # A sentence of ten seconds fits.
_LONGEST_EARLY = 150  # Longer speech is seldom a call or a question, and pauses often.

# A recording may begin with its first word, which the head would lose without a lead-in.
_BEFORE_THE_STREAM: list[Samples] = [np.zeros(FRAME, np.float32)] * _LEAD_IN


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    began: float
    ended: float
    loudness: float  # Of its loud frames, in dB below full scale.
    speech: Samples = field(repr=False)
    whole: bool = True  # False for the start of long talk, and for speech that the stream broke off.


@dataclass(frozen=True, slots=True)
class MayHaveEnded:
    """The speaker has paused. If they have finished, `Ended` brings this same utterance, so reading can start now."""

    utterance: Utterance


@dataclass(frozen=True, slots=True)
class GoesOn:
    """The utterance under way, given here as far as it has come, is longer than any one word."""

    utterance: Utterance


@dataclass(frozen=True, slots=True)
class Ended:
    utterance: Utterance


class Silence(float, Enum):
    """The silence since the last utterance has lasted so many seconds."""

    BREATH = 0.3
    HITCH = 0.4
    COMMA = 0.5
    SETTLED = 0.8  # Longer than any pause within a sentence.


Cut = SpeechBegan | MayHaveEnded | GoesOn | Ended | Silence


@dataclass(slots=True)
class _Open:
    """Tracks the utterance that is under way."""

    began: float
    ended: float
    loudness: list[float] = field(default_factory=list)
    voiced: int = 0
    gap: int = 0  # Frames since the last voiced one.
    paused: Utterance | None = None
    runs_on: bool = False  # It has been ended already, as talk.

    @property
    def is_utterance(self) -> bool:
        return self.voiced >= _SHORTEST and not self.runs_on

    def is_broken_into(self) -> bool:
        """Return whether its last few frames are so much louder than the rest that they must be a nearer voice."""
        return (
            self.voiced >= _SOME_TALK and min(self.loudness[-3:]) > _loud(self.loudness[-_RECENT:-_ONSET]) + _BREAKS_IN
        )

    def has_faded(self) -> bool:
        """Return whether all that has kept it open of late is so much fainter that it must be a farther voice."""
        return self.is_utterance and max(self.loudness[-_FAINT_TAIL:]) < max(self.loudness) - _FARTHER


class Cutter:
    def __init__(self, detect: Detector | None = None) -> None:
        self._detect = detect or VoiceDetector()
        self._rest: Samples = np.zeros(0, np.float32)
        self._expected: float | None = None
        self._frames: deque[Samples] = deque(_BEFORE_THE_STREAM, _LEAD_IN + _LONGEST + _END)
        self._open: _Open | None = None
        self._silent = 0  # Frames since the last speech. A click does not count as that.
        self._awaited: list[Silence] = []

    def feed(self, samples: Samples, at: float) -> Iterator[Cut]:
        """Take samples of which the first was heard `at`, and yield each beginning, pause and end in them."""
        if self._expected is not None and at - self._expected > _BROKEN_STREAM:
            yield from self.finish(whole=False)
        self._expected = at + len(samples) / HEARING_RATE
        at -= len(self._rest) / HEARING_RATE
        sound = np.concatenate([self._rest, samples], dtype=np.float32)
        count = len(sound) // FRAME
        self._rest = sound[count * FRAME :]
        for index in range(count):
            yield from self._step(sound[index * FRAME : (index + 1) * FRAME], at + index * _SECONDS)

    def finish(self, whole: bool = True) -> Iterator[Cut]:
        """End any utterance under way, because the stream has stopped or has a gap."""
        yield from self._end(whole)
        while self._awaited:
            yield self._awaited.pop(0)
        self._frames.clear()
        self._frames.extend(_BEFORE_THE_STREAM)
        self._rest = self._rest[:0]

    def _step(self, frame: Samples, at: float) -> Iterator[Cut]:
        if not np.isfinite(frame).all():
            frame = np.zeros_like(frame)
        self._frames.append(frame)
        self._silent += 1
        voiced = self._detect(frame) > (_STAYS_OPEN if self._open else _OPENS)
        if voiced and not self._open:
            self._open = _Open(at, at)
        if self._open:
            self._open.loudness.append(10 * float(np.log10(np.var(frame) + 1e-10)))
            yield from self._speech(self._open, at) if voiced else self._gap(self._open)
        else:
            while self._awaited and self._silent * _SECONDS >= self._awaited[0]:
                yield self._awaited.pop(0)

    def _speech(self, under_way: _Open, at: float) -> Iterator[Cut]:
        if under_way.is_broken_into():
            onset = under_way.loudness[-_ONSET:]
            del under_way.loudness[-_ONSET:]
            yield from self._end(whole=False, keep=_ONSET + _LEAD_IN)
            self._open = under_way = _Open(at - (_ONSET - 1) * _SECONDS, at, onset, _SHORTEST - 1)
        under_way.ended, under_way.paused, under_way.gap = at + _SECONDS, None, 0
        under_way.voiced += 1
        if under_way.voiced >= _SHORTEST:
            self._silent = 0
        if under_way.voiced == _SHORTEST:
            yield SpeechBegan(under_way.began)
        elif under_way.voiced == _A_WORD and under_way.is_utterance:
            yield GoesOn(self._utterance(under_way, whole=False))
        if under_way.has_faded():
            under_way.ended -= (_FAINT_TAIL - _PAUSE) * _SECONDS
            yield from self._end()
        elif len(under_way.loudness) > _LONGEST:
            yield from self._end(whole=False)
            self._open = _Open(at, at, loudness=under_way.loudness[-_RECENT:], voiced=under_way.voiced, runs_on=True)

    def _gap(self, under_way: _Open) -> Iterator[Cut]:
        under_way.gap += 1
        if under_way.gap == _PAUSE and under_way.is_utterance:
            under_way.paused = self._utterance(under_way)
            if len(under_way.loudness) <= _LONGEST_EARLY:
                yield MayHaveEnded(under_way.paused)
        elif under_way.gap == _END:
            yield from self._end()

    def _end(self, whole: bool = True, keep: int = _END - _PAUSE) -> Iterator[Cut]:
        ending, self._open = self._open, None
        if ending and ending.is_utterance:
            self._awaited = list(Silence)
            yield Ended(ending.paused if ending.paused and whole else self._utterance(ending, whole))
            while len(self._frames) > keep:  # The next utterance must not begin with the end of this one.
                self._frames.popleft()

    def _utterance(self, source: _Open, whole: bool = True) -> Utterance:
        speech = np.concatenate(list(self._frames)[-(len(source.loudness) + _LEAD_IN) :])
        return Utterance(source.began, source.ended, _loud(source.loudness), speech, whole)


def _loud(loudness: list[float]) -> float:
    """Return the loudness of the loud frames. The very loudest would make long talk seem louder than a word."""
    return sorted(loudness)[len(loudness) * 19 // 20]
