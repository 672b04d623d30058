"""Plays sounds and records the room for `voicemind doctor`, through the same devices and echo filter as the hub."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from voicemind.audio.sound import HEARING_RATE, SPEAKING_RATE, Block, Room, Samples
from voicemind.hearing.echo.delay import LONGEST
from voicemind.hearing.echo.filter import EchoFilter
from voicemind.hearing.utterances import Cutter, Silence

_OPENING = 6.0  # Seconds. A satellite may take five to fail.
_TO_ANSWER = 8.0


@dataclass(frozen=True)
class RoomRecording:
    """This holds what the microphone heard, before and after the echo filter. It is never saved."""

    heard: Samples
    filtered: Samples


class RoomRecorder:
    def __init__(self, open_room: Callable[[Callable[[str], None], Callable[[bool], None]], Room]) -> None:
        self.faults: list[str] = []  # The room words these itself, each with its cure.
        self._deaf = False
        self._lock = threading.Lock()
        self._playing: Samples = np.zeros(0, np.float32)
        self._heard: list[Samples] = []
        self._filtered: list[Samples] = []
        self.echo = EchoFilter(lambda samples, _at: self._filtered.append(samples))
        self.room = open_room(self.faults.append, self._changed)

    def open(self) -> None:
        """Open the room, and wait until the microphone and the loudspeaker have each started or failed."""
        self.room.open(self._pull, self._hear)
        _wait(lambda: self.room.hearing or self._deaf, _OPENING)
        _wait(lambda: self.room.speaking or len(self.faults) > self._deaf, 1)

    def play(self, sound: Samples) -> RoomRecording:
        """Play the sound, and record until its latest possible echo has arrived."""
        self._start(sound)
        _wait(lambda: not len(self._playing), len(sound) / SPEAKING_RATE + _OPENING)
        time.sleep(LONGEST / HEARING_RATE + 0.5 if self.room.hearing else 0.5)
        return self._recording()

    def ask(self, prompt: Samples) -> RoomRecording:
        """Play the prompt, and record until someone has spoken and stopped."""
        self._start(prompt)
        cutter, fed, pieces = Cutter(), 0, 0

        def answered() -> bool:
            nonlocal fed, pieces
            for samples in self._filtered[pieces:]:
                cuts = list(cutter.feed(samples, fed / HEARING_RATE))
                fed, pieces = fed + len(samples), pieces + 1
                if Silence.SETTLED in cuts:
                    return True
            return False

        _wait(answered, _TO_ANSWER)
        return self._recording()

    def _start(self, sound: Samples) -> None:
        with self._lock:
            self._heard, self._filtered, self._playing = [], [], sound

    def _recording(self) -> RoomRecording:
        nothing = np.zeros(0, np.float32)
        return RoomRecording(np.concatenate([nothing, *self._heard]), np.concatenate([nothing, *self._filtered]))

    def _pull(self, count: int) -> Samples:
        with self._lock:
            samples, self._playing = self._playing[:count], self._playing[count:]
        return np.pad(samples, (0, count - len(samples)))

    def _hear(self, block: Block) -> None:
        self._heard.append(block.near)
        self.echo.hear(block)

    def _changed(self, hearing: bool) -> None:
        self._deaf = not hearing


def _wait(condition: Callable[[], bool], seconds: float) -> None:
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
