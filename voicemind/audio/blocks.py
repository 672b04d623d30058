"""Pairs what a microphone heard with what the loudspeaker was given, in blocks on the hub's clock."""

from collections import deque
from collections.abc import Callable

import numpy as np

from voicemind.audio.downmix import Downmix
from voicemind.audio.resampling import resampler
from voicemind.audio.sound import HEARING_RATE, SPEAKING_RATE, Block, Frames, Samples

BLOCK = HEARING_RATE // 100
_SILENCE = np.zeros(BLOCK, np.float32)
_SLACK = 4 * BLOCK  # How much played sound may wait for good before it counts as out of step.
_SETTLE = 50  # Blocks over which that is judged: longer than any device's bursts.


class SampleClock:
    """Estimates when a stream began from its promptest recent arrival, because sound arrives late and in bursts."""

    def __init__(self) -> None:
        self._heard = 0.0
        self._arrivals: deque[float] = deque()
        self._starts: deque[float] = deque()  # When each arrival implies that the stream began.
        self.start = 0.0

    def arrived(self, seconds: float, now: float) -> float:
        """Record the arrival of that much more sound, and return how late it came."""
        self._heard += seconds
        self._arrivals.append(now)
        self._starts.append(now - self._heard)
        # One older arrival is kept, so that the backlog after a long stall is still seen to be late.
        while len(self._arrivals) > 1 and self._arrivals[1] < now - 1:
            self._arrivals.popleft()
            self._starts.popleft()
        self.start = min(self._starts)
        return now - self._heard - self.start


class BlockPairer:
    """Cuts one microphone stream into `Block`s. Call it from one thread, in the order in which things happened.

    The two sides are matched by counting samples, not by the clock, so an echo's delay holds still to the sample
    until a device drops some.
    """

    def __init__(self, rate: int, channels: int, hear: Callable[[Block], None]) -> None:
        self.rate, self.channels = rate, channels
        self._hear = hear
        self._downmix = Downmix(rate, channels)
        self._convert_near = resampler(rate, HEARING_RATE)
        self._convert_far = resampler(SPEAKING_RATE, HEARING_RATE)
        self._near: Samples = np.zeros(0, np.float32)
        self._far: Samples = np.zeros(0, np.float32)
        self._waiting: deque[int] = deque(maxlen=_SETTLE)
        self._clock = SampleClock()
        self._blocks = 0
        self._at = -np.inf

    def played(self, samples: Samples) -> None:
        if len(samples):
            self._far = np.concatenate([self._far, self._convert_far(samples)])

    def missed(self, played: Samples, now: float) -> None:
        """Add what was played just before the stream began, because its echo may still be on the way."""
        if played.any():
            self.played(played)
            self.heard(np.zeros((len(played) * self.rate // SPEAKING_RATE, self.channels), np.float32), now)

    def heard(self, frames: Frames, now: float, late: float = 0.0) -> None:
        """Add frames that came from the microphone at `now`, and pass on each block that they complete."""
        self._clock.arrived(len(frames) / self.rate, now)
        self._near = np.concatenate([self._near, self._convert_near(self._downmix.mix(frames.clip(-1, 1)))])
        while len(self._near) >= BLOCK:
            near, self._near = self._near[:BLOCK], self._near[BLOCK:]
            # The clock may be set back, but blocks keep their order.
            self._at = max(self._clock.start + self._blocks / 100, self._at + 0.001)
            self._blocks += 1
            self._hear(Block(near, self._next_far(), self._at, late))

    def _next_far(self) -> Samples:
        far, self._far = self._far[:BLOCK], self._far[BLOCK:]
        self._waiting.append(len(self._far))
        if len(self._waiting) == _SETTLE and len(self._far) > _SLACK and min(self._waiting) > _SLACK:
            # The microphone lost some sound. Left alone, an echo would come before its cause.
            self._far = self._far[min(self._waiting) :]
            self._waiting.clear()
        return far if len(far) == BLOCK else np.concatenate([far, _SILENCE[len(far) :]])
