"""Wraps an open microphone or loudspeaker. The driver's callbacks do as little as they can, and never wait."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from voicemind.audio import devices
from voicemind.audio.resampling import resampler
from voicemind.audio.sound import SPEAKING_RATE, Frames, Samples

_STALL = 2.0  # Seconds with no callback. PortAudio gives no other sign of an unplugged device.


class Latency:
    """Chooses how much sound the loudspeaker buffers: as little as this machine can keep up with.

    It grows when the loudspeaker stutters. A model's loading can cause that, so a calm spell shrinks it again.
    """

    _STEPS = (0.02, 0.04, 0.08, 0.16)

    def __init__(self) -> None:
        self._step = 0
        self._calm_needed = 30.0
        self._counted = 0
        self._since = 0.0

    @property
    def seconds(self) -> float:
        return self._STEPS[self._step]

    def revise(self, underruns: int, now: float) -> bool:
        """Return whether to reopen the stream at a new latency, given its count of underruns so far."""
        step, new = self._step, max(underruns - self._counted, 0)
        if new >= 3:
            self._step = min(step + 1, len(self._STEPS) - 1)
        elif now - self._since < self._calm_needed:
            return False
        elif step and not new:
            self._step -= 1
            self._calm_needed *= 2
        self._counted, self._since = underruns if step == self._step else 0, now
        return step != self._step


class Stream:
    def __init__(self, device: devices.Device, best_rate: int, latency: float) -> None:
        self.device = device
        self._stream = devices.open_stream(device, best_rate, latency, self._callback)
        self.rate = round(self._stream.samplerate)
        self.channels: int = self._stream.channels
        self._calls = self._calls_seen = 0
        self._stalled = 0.0

    def start(self) -> None:
        try:
            self._stream.start()
        except devices.portaudio().PortAudioError as error:
            self.close()
            raise devices.refused(self.device, error.args[0]) from None

    @property
    def running(self) -> bool:
        return self._calls > 0

    def died(self, interval: float) -> bool:
        """Return whether the stream has stopped. Call it every `interval`: a clock would count a suspend as a stall."""
        self._stalled = self._stalled + interval if self._calls == self._calls_seen else 0
        self._calls_seen = self._calls
        return self._stalled >= _STALL or not self._stream.active

    def close(self) -> None:
        with suppress(devices.portaudio().PortAudioError):
            self._stream.close()

    def _callback(self, buffer: Any, _frames: int, _times: object, status: Any) -> None:  # noqa: ANN401
        self._calls += 1
        self._exchange(np.frombuffer(buffer, np.float32).reshape(-1, self.channels), bool(status))

    def _exchange(self, frames: Frames, glitched: bool) -> None:
        raise NotImplementedError


class Microphone(Stream):
    def __init__(self, device: devices.Device, heard: Callable[["Microphone", Frames], None]) -> None:
        self._heard = heard
        super().__init__(device, device.rate, latency=0.1)

    def _exchange(self, frames: Frames, glitched: bool) -> None:
        self._heard(self, frames.copy())


class Loudspeaker(Stream):
    def __init__(self, device: devices.Device, latency: float, take: Callable[[int], Samples]) -> None:
        super().__init__(device, SPEAKING_RATE, latency)
        self._take = take
        self._convert = resampler(SPEAKING_RATE, self.rate)
        self._ready: Samples = np.zeros(0, np.float32)
        self.underruns = 0
        self.sounded = 0.0  # When it last had more than silence to play.

    def _exchange(self, frames: Frames, glitched: bool) -> None:
        self.underruns += glitched
        while len(self._ready) < len(frames):
            samples = self._take(SPEAKING_RATE // 100)
            if np.count_nonzero(samples):
                self.sounded = time.monotonic()
            self._ready = np.concatenate([self._ready, self._convert(samples)])
        frames[:] = self._ready[: len(frames), None]
        self._ready = self._ready[len(frames) :]
