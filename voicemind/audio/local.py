"""Provides this machine's own microphone and loudspeaker as a `Room`.

The two are separate streams, so either works without the other. One thread opens, watches and reopens them, and
it alone calls PortAudio. Another hands on what was heard.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from queue import SimpleQueue

import numpy as np

from voicemind.audio import devices
from voicemind.audio.blocks import BlockPairer
from voicemind.audio.devices import DeviceKind
from voicemind.audio.health import DeviceStatus, MuteDetector, Playback
from voicemind.audio.sound import Block, Frames, Samples
from voicemind.audio.streams import Latency, Loudspeaker, Microphone, Stream
from voicemind.errors import Problem
from voicemind.worker import Worker

_WATCH = 0.25
_LONGEST_RETRY = 10.0
_BURST = 2  # Callbacks that are handled as one. With many more, what was played would seem to be out of step.

_Arrival = tuple[Microphone, Frames, list[Samples], float]  # What was heard, what was played meanwhile, and when.

_UNMUTE = {
    "darwin": "allow your terminal under System Settings > Privacy & Security > Microphone",
    "win32": "allow desktop apps under Settings > Privacy & security > Microphone",
}.get(sys.platform, "raise its level in the sound settings or `alsamixer`")
SILENT = f"The microphone gives only silence. Check its mute switch, {_UNMUTE}, or choose another with --microphone."


class LocalRoom:
    def __init__(
        self,
        microphone: str | None,
        loudspeaker: str | None,
        report: Callable[[str], None],
        changed: Callable[[bool], None],
    ) -> None:
        self._names = {DeviceKind.MICROPHONE: microphone, DeviceKind.LOUDSPEAKER: loudspeaker}
        self._statuses = {
            DeviceKind.MICROPHONE: DeviceStatus("The microphone works now.", report, changed),
            DeviceKind.LOUDSPEAKER: DeviceStatus("The loudspeaker works now.", report, lambda _works: None),
        }
        self._openers: dict[DeviceKind, Callable[[devices.Device], Stream]] = {}
        self._streams: dict[DeviceKind, Stream] = {}
        self._sound: SimpleQueue[_Arrival | None] = SimpleQueue()
        self._played: deque[Samples] = deque(maxlen=300)  # Since the microphone last gave anything.
        self._mute = MuteDetector()
        self._latency = Latency()
        self._closed = threading.Event()
        self._threads: list[Worker] = []

    def open(self, pull: Callable[[int], Samples] | None, hear: Callable[[Block], None] | None) -> None:
        if pull:
            playback = Playback(pull)

            def take(count: int) -> Samples:
                samples = playback.take(count)
                if hear:
                    self._played.append(samples)
                return samples

            self._openers[DeviceKind.LOUDSPEAKER] = lambda device: Loudspeaker(device, self._latency.seconds, take)
            self._threads.append(Worker("playback", lambda: playback.drain_until(self._closed)))
        if hear:
            self._openers[DeviceKind.MICROPHONE] = lambda device: Microphone(device, self._heard)
            self._threads.append(Worker("microphone", lambda: self._hand_on(hear)))
        if self._openers:
            self._threads.append(Worker("devices", self._keep_open))

    @property
    def hearing(self) -> bool:
        return self._running(DeviceKind.MICROPHONE)

    @property
    def speaking(self) -> bool:
        return self._running(DeviceKind.LOUDSPEAKER)

    def close(self) -> None:
        self._closed.set()
        self._sound.put(None)
        for thread in self._threads:
            thread.join(timeout=2)  # A driver may never return from closing a device that has gone.

    def _running(self, kind: DeviceKind) -> bool:
        return (stream := self._streams.get(kind)) is not None and stream.running

    def _heard(self, microphone: Microphone, frames: Frames) -> None:
        """Queue the frames with what was played meanwhile, so that the loudspeaker need not wake a thread."""
        played = [self._played.popleft() for _ in range(len(self._played))]
        self._sound.put((microphone, frames, played, time.monotonic()))

    def _hand_on(self, hear: Callable[[Block], None]) -> None:
        def check_and_hear(block: Block) -> None:
            self._mute.hear(block)
            hear(block)

        current, pairing = None, None
        for microphone, frames, played, now in self._bursts():
            far = np.concatenate(played) if played else np.zeros(0, np.float32)
            if pairing is None or microphone is not current:
                current, pairing = microphone, BlockPairer(microphone.rate, microphone.channels, check_and_hear)
                pairing.missed(far, now - len(frames) / microphone.rate)
            else:
                pairing.played(far)
            pairing.heard(frames, now, late=time.monotonic() - now)

    def _bursts(self) -> Iterator[_Arrival]:
        """Yield what was heard until the room closes, joining what came together: each call to NumPy has its cost."""
        while True:
            waiting = [self._sound.get()]
            waiting += [self._sound.get() for _ in range(min(self._sound.qsize(), _BURST - 1))]
            if self._closed.is_set():
                return
            for microphone, arrivals in groupby(filter(None, waiting), key=lambda arrival: arrival[0]):
                _, frames, played, times = zip(*arrivals, strict=True)
                yield microphone, np.concatenate(frames), list(chain(*played)), times[-1]

    def _keep_open(self) -> None:
        try:
            devices.portaudio()
        except Problem as problem:
            self._statuses[max(self._openers, key=lambda kind: kind is DeviceKind.MICROPHONE)].fail(str(problem))
            return
        try:
            self._open_all()
            self._watch_until_closed()
        finally:
            self._close_all()

    def _watch_until_closed(self) -> None:
        pause, retry = 1.0, time.monotonic() + 1
        while not self._closed.wait(_WATCH):
            self._watch()
            missing = self._openers.keys() - self._streams.keys()
            if not missing:
                pause, retry = 1.0, time.monotonic() + 1
            elif time.monotonic() > retry and self._quiet():
                if any(devices.would_open(kind, self._names[kind]) for kind in missing):
                    self._close_all()
                    devices.rescan()
                    self._open_all()
                pause = min(pause * 1.5, _LONGEST_RETRY)
                retry = time.monotonic() + pause

    def _watch(self) -> None:
        for kind, stream in list(self._streams.items()):
            if stream.died(_WATCH) or self._wants_other_latency(stream):
                self._replace(kind, stream)
            elif kind is DeviceKind.MICROPHONE and self._mute.muted:
                self._statuses[kind].fail(SILENT)
            elif stream.running:
                self._statuses[kind].mend()

    def _wants_other_latency(self, stream: Stream) -> bool:
        if not isinstance(stream, Loudspeaker) or not self._quiet():
            return False
        return self._latency.revise(stream.underruns, time.monotonic())

    def _replace(self, kind: DeviceKind, stream: Stream) -> None:
        """Reopen the stream, and report only if that fails, because a stream can die while its device is well."""
        self._streams.pop(kind).close()
        if not (stream.running and self._open(kind, quietly=True)):
            self._statuses[kind].fail(
                f"The {kind} {stream.device.name!r} has stopped. Plug it in again, and the hub will find it."
            )

    def _quiet(self) -> bool:
        loudspeaker = self._streams.get(DeviceKind.LOUDSPEAKER)
        return not isinstance(loudspeaker, Loudspeaker) or time.monotonic() - loudspeaker.sounded > 1

    def _open(self, kind: DeviceKind, *, quietly: bool = False) -> bool:
        try:
            stream = self._openers[kind](devices.choose(kind, self._names[kind]))
            stream.start()
        except Problem as problem:
            if not quietly:
                self._statuses[kind].fail(str(problem))
            return False
        self._streams[kind] = stream
        return True

    def _open_all(self) -> None:
        for kind in self._openers:
            self._open(kind)

    def _close_all(self) -> None:
        while self._streams:
            self._streams.popitem()[1].close()
