"""Helps a room through a failing device: notices the fault, reports it once, and keeps the hub's speech moving."""

import threading
import time
from collections.abc import Callable

import numpy as np

from voicemind.audio.sound import SPEAKING_RATE, Block, Samples

_GONE = 1.0  # Seconds. A device that is only slow to start, or stalls briefly, loses nothing.


class Playback:
    """Hands out the hub's sound. While nothing can play it, it is thrown away in real time, so no game waits for it."""

    def __init__(self, pull: Callable[[int], Samples]) -> None:
        self._pull = pull
        self._lock = threading.Lock()
        self._taken = time.monotonic()

    def take(self, count: int) -> Samples:
        with self._lock:
            self._taken = time.monotonic()
            return self._pull(count)

    def drain_until(self, closed: threading.Event) -> None:
        """Discard the sound that no device takes, until the event is set. Run this on a thread of its own."""
        last = time.monotonic()
        # While a device is taking sound, there is nothing to do until it could have been gone for long enough.
        while not closed.wait(max(self._taken + _GONE - last, 0.05)):
            with self._lock:
                now = time.monotonic()
                if (gone := now - self._taken - _GONE) > 0:
                    self._pull(round(min(now - last, gone, 1) * SPEAKING_RATE))
            last = now


class DeviceStatus:
    """Tracks whether one device works, and reports each fault and each recovery once."""

    def __init__(self, mended: str, report: Callable[[str], None], changed: Callable[[bool], None]) -> None:
        self._mended = mended
        self._report = report
        self._changed = changed
        self._faults: set[str] = set()

    def fail(self, fault: str) -> None:
        if fault not in self._faults:
            self._faults.add(fault)
            self._report(fault)
            if len(self._faults) == 1:
                self._changed(False)

    def mend(self) -> None:
        if self._faults:
            self._faults.clear()
            self._report(self._mended)
            self._changed(True)


class MuteDetector:
    """Notices a microphone that gives exact zeros, as a muted or forbidden one does.

    So does a speakerphone's noise gate in a quiet room. Silence therefore counts only if the hub spoke into it,
    and each time that it ends, the next must be longer.
    """

    def __init__(self) -> None:
        self._patience = 1000  # In blocks, like the other two.
        self._zeros = 0
        self._spoken = 0

    @property
    def muted(self) -> bool:
        return self._zeros >= self._patience and self._spoken >= 100

    def hear(self, block: Block) -> None:
        if np.count_nonzero(block.near):
            if self.muted:
                self._patience *= 4
            self._zeros = self._spoken = 0
        else:
            # The count starts with the hub's words, whose echo may be a while in coming.
            self._spoken += bool(block.far.any())
            self._zeros += self._spoken > 0
