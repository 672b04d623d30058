"""Speaks for the hub: any thread may add lines and cues, and the room pulls their sound."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from voicemind.audio.sound import Samples
from voicemind.commands import Adjustment
from voicemind.language import Language
from voicemind.lines import Beat, Cue, Hush, Line, Manner
from voicemind.speaking.cache import SpeechCache, Urgency, stock_lines
from voicemind.speaking.cues import SCORES, compose
from voicemind.speaking.pronunciation import Phrase, Pronouncer
from voicemind.speaking.queue import QueuedLine, QueuedPhrase, SpeechQueue
from voicemind.speaking.voices.choice import Voice
from voicemind.speaking.waveform import limit, samples, wav

SPEEDS = (0.5, 2.0)
SPEED_STEP = 1.15
LEAST_SPEED_STEP = 1.11  # Windows' voices have only whole steps of this size, so a smaller change may be none.
VOLUMES = (-4, 2)  # In steps. The lowest can still be heard, so "quieter" cannot lose the voice.
VOLUME_STEP = 1.5  # 3.5 dB.
LONGEST_PRIVATE = 400  # Characters.
_log = logging.getLogger(__name__)


class Speaker:
    """Owns the voice, and closes it. Only `render_private`, `wait_prepared` and `close` block."""

    def __init__(self, voice: Voice, language: Language, speed: float, report: Callable[[str], None]) -> None:
        self.pronouncer = Pronouncer(language)
        self._cues = {cue: compose(cue) for cue in Cue}
        self.volume = 0  # In steps.
        self._gain = 1.0
        self._lock = threading.Lock()
        self._queue = SpeechQueue()
        self._listeners: list[Callable[[], None]] = []
        stock = (phrase for text in stock_lines(language) for phrase in self.pronouncer.phrases(text))
        self._cache = SpeechCache(voice, speed, stock, report)

    @property
    def speed(self) -> float:
        return self._cache.speed

    def pull(self, count: int) -> Samples:
        """Return the next samples to play, at `SPEAKING_RATE`."""
        with self._lock:
            idle = self._queue.quiet and not self._listeners
            block = self._queue.pull(count)
            before, self._gain = self._gain, VOLUME_STEP**self.volume
            if idle:
                return block
            # A change of volume is spread over the block, or it would click.
            block *= self._gain if before == self._gain else np.linspace(before, self._gain, count, dtype=np.float32)
        self._tell_if_quiet()
        return limit(block)

    def perform(self, beat: Beat) -> None:
        """Sound any beat but an adjustment, which has an answer: see `adjust`."""
        match beat:
            case Line():
                self.say(beat)
            case Cue():
                self.cue(beat)
            case Hush():
                self.hush()

    def say(self, line: Line) -> None:
        text = line.text if line.spoken is None else line.spoken
        urgency = Urgency.NUMBER if line.manner is Manner.NUMBER else Urgency.LINE
        phrases = self.pronouncer.phrases(text, slowly=line.slowly)
        if parts := deque(QueuedPhrase(self._cache.order(phrase, urgency), phrase.pause) for phrase in phrases):
            with self._lock:
                self._queue.add(QueuedLine(text, line.manner, parts))

    def cue(self, cue: Cue) -> None:
        sound, clear = self._cues[cue], SCORES[cue].clear
        if clear is None:
            self.play(sound, f"({cue})")
            return
        with self._lock:
            self._queue.ring(sound, samples(clear), tick=cue is Cue.CARD)

    def play(self, sound: Samples, name: str = "") -> None:
        """Play a finished sound in its turn, like a line."""
        ready: Future[Samples] = Future()
        ready.set_result(sound)
        with self._lock:
            self._queue.add(QueuedLine(name, Manner.NEWS, deque([QueuedPhrase(ready)]), breath=0))

    def hush(self) -> None:
        """Cut all speech, but for the explanations that were waiting for play to pause."""
        with self._lock:
            self._queue.hush()

    def stop_explaining(self) -> None:
        with self._lock:
            self._queue.stop_explaining()

    def set_playing(self, playing: bool) -> None:
        with self._lock:
            self._queue.set_playing(playing)

    def when_quiet(self, callback: Callable[[], None]) -> None:
        """Call back once nothing is left to play: now, or later on the thread that pulls. It must not block."""
        with self._lock:
            self._listeners.append(callback)
        self._tell_if_quiet()

    def adjust(self, adjustment: Adjustment) -> bool:
        """Change the volume or the speed by one step, and return False if it was already at its limit."""
        step = 1 if adjustment in (Adjustment.LOUDER, Adjustment.FASTER) else -1
        with self._lock:
            before = self.volume, self.speed
            if adjustment in (Adjustment.LOUDER, Adjustment.QUIETER):
                self.volume = min(max(self.volume + step, VOLUMES[0]), VOLUMES[1])
            else:
                speed = min(max(self.speed * SPEED_STEP**step, SPEEDS[0]), SPEEDS[1])
                if (speed / self.speed) ** step > LEAST_SPEED_STEP:
                    self._cache.speed = speed
            return (self.volume, self.speed) != before

    def wait_prepared(self) -> None:
        """Wait for all rendering to end."""
        self._cache.order(Phrase(""), Urgency.STOCK).result()

    def render_private(self, text: str) -> bytes | None:
        """Return a WAV file for one seat's ears, or None with no voice. It is neither played, cached nor logged."""
        parts = []
        for phrase in self.pronouncer.phrases(text[:LONGEST_PRIVATE]):
            sound = self._cache.order(phrase, Urgency.PRIVATE).result()
            if not len(sound):
                return None  # Half a hand would mislead.
            parts += [sound, np.zeros(phrase.pause, np.float32)]
        return wav(np.concatenate(parts[:-1])) if parts else None

    def close(self) -> None:
        self.hush()
        self._cache.close()

    def _tell_if_quiet(self) -> None:
        with self._lock:
            if not (self._listeners and self._queue.quiet):
                return
            listeners, self._listeners = self._listeners, []
        for listener in listeners:
            try:
                listener()
            except Exception:  # This may be a sound driver's thread, and an error there ends all sound.
                _log.exception("A callback for quiet failed")
