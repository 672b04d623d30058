"""Queues lines and mixes them with cues, cutting or holding each line as its `Manner` says.

It has no thread and no clock. Time is the count of samples pulled, so whatever is asked is heard in the next block.
"""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from voicemind.audio.sound import Samples
from voicemind.lines import Manner
from voicemind.speaking.waveform import fade_out, samples

MOST_WAITING = 12
FADE = samples(0.015)  # Speech that is cut sinks for this long, or it would click.
BREATH = samples(0.3)  # Between lines.


@dataclass(eq=False)
class QueuedPhrase:
    sound: Future[Samples]
    pause: int = 0  # Before the next phrase of the same line.
    played: int = 0


@dataclass(eq=False)
class QueuedLine:
    """Holds a line, or a cue that waits its turn. Its sound may not have been rendered yet."""

    text: str
    manner: Manner
    parts: deque[QueuedPhrase]
    breath: int = BREATH

    def drop(self) -> None:
        for part in self.parts:
            part.sound.cancel()


class SpeechQueue:
    def __init__(self) -> None:
        self._now = 0
        self._speaking: QueuedLine | None = None
        self._waiting: list[QueuedLine] = []
        self._held: list[QueuedLine] = []  # Explanations that wait for a pause.
        self._ringing: list[Samples] = []  # What is left of each cue, and of cut speech.
        self._playing = False
        self._silent_until = 0
        self._tick_until = 0
        self._held_until = 0

    @property
    def quiet(self) -> bool:
        return not (self._speaking or self._waiting or self._ringing or (self._held and not self._playing))

    def add(self, line: QueuedLine) -> None:
        if line.manner is Manner.NUMBER:
            cut = self._cut()
            self._speaking = line
            self._silent_until = max(self._tick_until, self._now + (FADE if cut else 0))
        else:
            held = line.manner is Manner.EXPLANATION and self._playing
            _line_up(self._held if held else self._waiting, line)

    def ring(self, sound: Samples, clear: int, *, tick: bool) -> None:
        """Play a cue now, and hold new speech back for `clear` samples. A number waits for no cue but a tick."""
        self._ringing.append(sound)
        if tick:
            self._tick_until = self._now + clear
        if not self._speaking:
            self._silent_until = max(self._silent_until, self._now + clear)

    def hush(self) -> None:
        """Cut and drop all speech but the held explanations, which are waiting for just this pause."""
        if self._cut():
            self._silent_until = self._now + BREATH // 2
        for line in self._waiting:
            line.drop()
        self._waiting.clear()

    def stop_explaining(self) -> None:
        """Cut and drop the explanations, but for those that wait for a pause."""
        if self._speaking and self._speaking.manner is Manner.EXPLANATION:
            self._cut()
        for line in [line for line in self._waiting if line.manner is Manner.EXPLANATION]:
            self._waiting.remove(line)
            line.drop()

    def set_playing(self, playing: bool) -> None:
        if playing and not self._playing:
            if self._speaking and self._speaking.manner is Manner.EXPLANATION:
                self._cut()
            waiting, self._waiting = self._waiting, []
            for line in waiting:
                _line_up(self._held if line.manner is Manner.EXPLANATION else self._waiting, line)
        elif self._playing and not playing:
            self._held_until = self._now + BREATH  # The news of why play stopped comes first.
        self._playing = playing

    def pull(self, count: int) -> Samples:
        if not self._playing and self._now >= self._held_until:
            while self._held:
                _line_up(self._waiting, self._held.pop(0))
        block = np.zeros(count, np.float32)
        for sound in self._ringing:
            block[: len(sound)] += sound[:count]
        self._ringing = [sound[count:] for sound in self._ringing if len(sound) > count]
        self._speak_into(block)
        self._now += count
        return block

    def _speak_into(self, block: Samples) -> None:
        at = 0
        while (at := max(at, self._silent_until - self._now)) < len(block):
            if not self._speaking and self._waiting:
                self._speaking = self._waiting.pop(0)
            line = self._speaking
            if not line or not line.parts[0].sound.done():
                return
            part = line.parts[0]
            sound = part.sound.result()
            piece = sound[part.played : part.played + len(block) - at]
            block[at : at + len(piece)] += piece
            at += len(piece)
            part.played += len(piece)
            if part.played == len(sound):
                line.parts.popleft()
                if not line.parts:
                    self._speaking = None
                if len(sound):
                    self._silent_until = self._now + at + (part.pause if line.parts else line.breath)

    def _cut(self) -> bool:
        """Fade out the line being spoken, and return whether it was making a sound."""
        line, self._speaking = self._speaking, None
        if not line:
            return False
        line.drop()
        part = line.parts[0]
        if part.played:
            self._ringing.append(fade_out(part.sound.result()[part.played : part.played + FADE], FADE))
        return part.played > 0


def _line_up(queue: list[QueuedLine], line: QueuedLine) -> None:
    """Append the line in place of any with the same text. Past the limit, drop the oldest, explanations first."""
    for old in [old for old in queue if old.text == line.text]:
        queue.remove(old)
        old.drop()
    queue.append(line)
    if len(queue) > MOST_WAITING:
        oldest = next((old for old in queue if old.manner is Manner.EXPLANATION), queue[0])
        queue.remove(oldest)
        oldest.drop()
