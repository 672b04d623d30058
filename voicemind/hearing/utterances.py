"""Cuts a stream of sound into utterances. It has no thread and no clock: the caller says when each sample was heard.

Each `SpeechBegan` is followed by exactly one `Ended` before the next `SpeechBegan`.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import SpeechBegan
from voicemind.hearing.detector import FRAME, Detector, open_detector
from voicemind.hearing.gate import Activity, SpeechGate

_SECONDS = FRAME / HEARING_RATE
_BROKEN_STREAM = 0.5  # Seconds of missing sound.
_BREAKS_IN = 9.0  # dB.

# In frames of 32 ms.
_SHORTEST = 3  # A cup or a click is shorter.
_LEAD_IN = 16  # The detector is late for a soft first sound, and a recogniser does better for hearing the room first.
_PAUSE = 3
_END = 9
_SETTLED = 25
_SOME_TALK = 22
_LONGEST = 140  # Every phrase fits, said slowly.
_LONGEST_EARLY = 60  # Longer speech is seldom a call, and pauses often.


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    began: float
    ended: float
    loudness: float  # Of its loudest frame, in dB below full scale.
    speech: Samples = field(repr=False)
    whole: bool = True  # False for the start of long talk, and for speech that the stream broke off.


@dataclass(frozen=True, slots=True)
class MayHaveEnded:
    """The speaker has paused. If they have finished, `Ended` brings this same utterance, so reading can start now."""

    utterance: Utterance


@dataclass(frozen=True, slots=True)
class Ended:
    utterance: Utterance


@dataclass(frozen=True, slots=True)
class Settled:
    """The silence since the last utterance is longer than a hesitation."""


Cut = SpeechBegan | MayHaveEnded | Ended | Settled


@dataclass(slots=True)
class _Open:
    """Tracks the utterance that is under way."""

    began: float
    ended: float
    loudness: list[float] = field(default_factory=list)
    clear_frames: int = 0
    paused: Utterance | None = None

    @property
    def is_speech(self) -> bool:
        return self.clear_frames >= _SHORTEST

    def drowned_by(self, loudness: float) -> list[float]:
        """Return its frames' loudness if a frame this loud must be a nearer voice breaking in, or else nothing."""
        before = self.loudness[:-_SHORTEST]  # The last few may already be that voice.
        return before if self.clear_frames >= _SOME_TALK and loudness > max(before) + _BREAKS_IN else []


class Cutter:
    def __init__(self, detect: Detector | None = None) -> None:
        self._detect = detect or open_detector()
        self._gate = SpeechGate()
        self._rest: Samples = np.zeros(0, np.float32)
        self._expected: float | None = None
        self._frames: deque[Samples] = deque(maxlen=_LEAD_IN + _LONGEST + _END)
        self._open: _Open | None = None
        self._silent = 0
        self._settled = True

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
        yield from self._settle()
        self._frames.clear()
        self._rest = self._rest[:0]

    def _step(self, frame: Samples, at: float) -> Iterator[Cut]:
        frame = np.nan_to_num(frame, posinf=0, neginf=0)
        self._frames.append(frame)
        loudness = 10 * float(np.log10(np.var(frame) + 1e-10))
        if self._open and (talk := self._open.drowned_by(loudness)):
            self._gate.talk_goes_on(talk)
            yield from self._end(whole=False)
        activity = self._gate.judge(self._detect(frame), loudness, max(self._open.loudness) if self._open else None)
        if activity is not Activity.NONE:
            self._open = self._open or _Open(at, at)
            self._open.loudness.append(loudness)
            yield from self._speech(self._open, at, activity)
        elif self._open:
            self._open.loudness.append(loudness)
            yield from self._gap(self._open)
        else:
            self._silent = 0 if self._gate.murmuring else self._silent + 1
            if self._silent >= _SETTLED:
                yield from self._settle()

    def _speech(self, under_way: _Open, at: float, activity: Activity) -> Iterator[Cut]:
        under_way.ended, under_way.paused = at + _SECONDS, None
        self._silent = 0
        if activity is Activity.CLEAR:
            under_way.clear_frames += 1
            if under_way.clear_frames == _SHORTEST:
                yield SpeechBegan(under_way.began)
        if len(under_way.loudness) > _LONGEST:
            self._gate.talk_goes_on(under_way.loudness)
            yield from self._end(whole=False)

    def _gap(self, under_way: _Open) -> Iterator[Cut]:
        self._silent += 1
        if self._silent == _PAUSE and under_way.is_speech:
            under_way.paused = self._utterance(under_way)
            if len(under_way.loudness) <= _LONGEST_EARLY:
                yield MayHaveEnded(under_way.paused)
        elif self._silent == _END:
            yield from self._end()

    def _end(self, whole: bool = True) -> Iterator[Cut]:
        ending, self._open = self._open, None
        if ending and ending.is_speech:
            self._settled = False
            yield Ended(ending.paused if ending.paused and whole else self._utterance(ending, whole))
            while len(self._frames) > _END - _PAUSE:  # The next utterance must not begin with the end of this one.
                self._frames.popleft()

    def _settle(self) -> Iterator[Cut]:
        if not self._settled:
            self._settled = True
            yield Settled()

    def _utterance(self, source: _Open, whole: bool = True) -> Utterance:
        speech = np.concatenate(list(self._frames)[-(len(source.loudness) + _LEAD_IN) :])
        return Utterance(source.began, source.ended, max(source.loudness), speech, whole)
