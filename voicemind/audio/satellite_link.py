"""Exchanges sound with a Wyoming satellite over one connection.

The hub sends as much sound as it receives, so the satellite's own clock paces both directions: its loudspeaker
builds no backlog, and the echo's delay holds still. While the link lags the hub sends none, because that sound would
come back too late to be known for its own.
"""

import time
from collections.abc import Callable
from typing import BinaryIO

import numpy as np
from wyoming.audio import AudioChunk, AudioChunkConverter, AudioStart, AudioStop
from wyoming.event import Eventable, read_event, write_event
from wyoming.info import Describe, Info
from wyoming.ping import Ping, Pong
from wyoming.satellite import RunSatellite

from voicemind.audio.blocks import BlockPairer, SampleClock
from voicemind.audio.health import Playback
from voicemind.audio.resampling import resampler
from voicemind.audio.sound import SPEAKING_RATE, Block, Frames, Samples

TIMEOUT = 5.0
_RATE = 22_050  # What a satellite plays unless told otherwise. Its own resampler aliases.
_MOST_CHANNELS = 64
_LAG = 0.5  # Seconds.
_LINGER = 5.0  # Silence that is sent after the hub's sound, so that the next need not wait for a player to start.
_CUSHION = 0.1  # Silence that is sent first, to ride out the network's jitter.


class NotWyoming(Exception):
    """The other end does not speak Wyoming."""


class SatelliteLink:
    def __init__(self, stream: BinaryIO, playback: Playback, hear: Callable[[Block], None]) -> None:
        self._stream = stream
        self._playback = playback
        self._hear = hear
        self._sixteen_bits = AudioChunkConverter(width=2)
        self._convert = resampler(SPEAKING_RATE, _RATE)
        self._clock = SampleClock()
        self._owed = 0.0  # Samples at `SPEAKING_RATE`: the fraction that the last chunk left over.
        self._linger = 0.0  # Above zero while the satellite is playing.
        self._asked: float | None = None  # When the `describe` that is still unanswered was sent.
        self._answered: float | None = None

    def run(self) -> None:
        """Exchange sound until the satellite hangs up. `hear` is called on this thread, and must not block."""
        self._send(RunSatellite())
        self._describe()
        pairing = None
        while heard := self._next_sound():
            (near, rate), now = heard, time.monotonic()
            if pairing is None or (pairing.rate, pairing.channels) != (rate, near.shape[1]):
                pairing = BlockPairer(rate, near.shape[1], self._hear)
            if max(self._clock.arrived(len(near) / rate, now), self._unanswered(now)) < _LAG:
                pairing.played(self._speak(len(near) / rate))
            pairing.heard(near, now)
        if self._linger > 0:
            self._send(AudioStop())

    def _unanswered(self, now: float) -> float:
        """Return how long the satellite has owed an answer, asking with `describe` as not all answer a ping."""
        if self._answered is None:
            return 0
        if self._asked is None and self._linger > 0 and now - self._answered > _LAG:
            self._describe()
        return 0 if self._asked is None else now - self._asked

    def _describe(self) -> None:
        self._asked = time.monotonic()
        self._send(Describe())

    def _next_sound(self) -> tuple[Frames, int] | None:
        """Return the next chunk of sound and its rate, or None on a hang-up. Pings are answered on the way."""
        deadline = time.monotonic() + TIMEOUT
        try:
            while event := read_event(self._stream):
                if Ping.is_type(event.type):
                    self._send(Pong(Ping.from_event(event).text))
                elif Info.is_type(event.type):
                    self._asked, self._answered = None, time.monotonic()
                elif AudioChunk.is_type(event.type) and event.payload:
                    chunk = self._sixteen_bits.convert(AudioChunk.from_event(event))
                    if not (8_000 <= chunk.rate <= 192_000 and 1 <= chunk.channels <= _MOST_CHANNELS):
                        raise NotWyoming
                    frames = np.frombuffer(chunk.audio, "<i2").reshape(-1, chunk.channels)
                    return frames / np.float32(32768), chunk.rate
                if time.monotonic() > deadline:
                    raise TimeoutError
        except OSError:
            raise
        except Exception as error:  # The library checks nothing, so anything may come of a stranger's bytes.
            raise NotWyoming from error
        return None

    def _speak(self, seconds: float) -> Samples:
        count, self._owed = divmod(self._owed + seconds * SPEAKING_RATE, 1)
        samples = self._playback.take(int(count))
        if samples.any():
            if self._linger <= 0:
                self._send(AudioStart(_RATE, 2, 1))
                self._play(np.zeros(round(_CUSHION * SPEAKING_RATE), np.float32))
            self._linger = _LINGER + seconds
        if self._linger > 0:
            self._play(samples)
            self._linger -= seconds
            if self._linger <= 0:
                self._send(AudioStop())
        return samples

    def _play(self, samples: Samples) -> None:
        if pcm := (np.clip(self._convert(samples), -1, 1) * 32767).astype("<i2").tobytes():
            self._send(AudioChunk(_RATE, 2, 1, pcm))

    def _send(self, message: Eventable) -> None:
        write_event(message.event(), self._stream)
