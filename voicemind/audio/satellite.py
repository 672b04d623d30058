"""Provides a Wyoming satellite as a `Room`. One thread keeps the connection, and another hands on its sound."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from typing import BinaryIO, cast
from urllib.parse import urlsplit

import numpy as np

from voicemind.audio.health import DeviceStatus, MuteDetector, Playback
from voicemind.audio.satellite_link import TIMEOUT, NotWyoming, SatelliteLink
from voicemind.audio.sound import Block, Samples
from voicemind.errors import Problem
from voicemind.worker import Worker

_RETRY = 1.0


def address(url: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme == "tcp" and parts.hostname and parts.port and parts.path in ("", "/"):
            parts.hostname.encode("idna")
            return parts.hostname, parts.port
    raise Problem(f"{url!r} is not a satellite's address. Write tcp://HOST:PORT, such as tcp://192.168.1.20:10700.")


class SatelliteRoom:
    def __init__(self, url: str, report: Callable[[str], None], changed: Callable[[bool], None]) -> None:
        self._url = url
        self._address = address(url)
        self._status = DeviceStatus(f"The satellite at {url} works now.", report, changed)
        self._mute = MuteDetector()
        self._blocks: SimpleQueue[tuple[Block, float] | None] = SimpleQueue()
        self._socket: socket.socket | None = None
        self.hearing = self.speaking = False
        self._closed = threading.Event()
        self._threads: list[Worker] = []

    def open(self, pull: Callable[[int], Samples] | None, hear: Callable[[Block], None] | None) -> None:
        playback = Playback(pull or (lambda count: np.zeros(count, np.float32)))
        self._threads = [
            Worker("playback", lambda: playback.drain_until(self._closed)),
            Worker("satellite", lambda: self._stay_connected(playback)),
            Worker("microphone", lambda: self._hand_on(hear or (lambda _block: None))),
        ]

    def close(self) -> None:
        self._closed.set()
        self._blocks.put(None)
        if connection := self._socket:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RD)
        for thread in self._threads:
            thread.join(timeout=2)

    def _hand_on(self, hear: Callable[[Block], None]) -> None:
        while (waiting := self._blocks.get()) and not self._closed.is_set():
            hear(replace(waiting[0], late=time.monotonic() - waiting[1]))

    def _arrived(self, block: Block) -> None:
        self.hearing = self.speaking = True
        self._mute.hear(block)
        if self._mute.muted:
            self._status.fail(f"The satellite at {self._url} sends only silence. Check its mute switch.")
        else:
            self._status.mend()
        self._blocks.put((block, time.monotonic()))

    def _stay_connected(self, playback: Playback) -> None:
        while not self._closed.is_set():
            fault = self._converse(playback)
            self.hearing = self.speaking = False
            if not self._closed.is_set():
                self._status.fail(f"The satellite at {self._url} {fault} The hub keeps trying.")
            self._closed.wait(_RETRY)

    def _converse(self, playback: Playback) -> str:
        """Run one connection to its end, and return the words that report why it ended."""
        try:
            self._socket = socket.create_connection(self._address, TIMEOUT)
        except OSError as error:
            return f"cannot be reached ({error.strerror or error}). Check that it is on, and check the address."
        try:
            with self._socket, self._socket.makefile("rwb") as stream:
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                SatelliteLink(cast(BinaryIO, stream), playback, self._arrived).run()
        except TimeoutError:
            return "sends no sound. Run it with a microphone, and with neither a wake word nor --vad."
        except NotWyoming:
            return "does not speak Wyoming. Check the port."
        except OSError:
            pass
        return "hung up. It may be restarting or busy with Home Assistant, or the port may be wrong."
