"""Runs one WebSocket, on wsproto.

flask-sock wraps the same library, but its `send` can block, it queues what it reads without limit, and it hides where
a pong fell among the messages, which is the whole proof that a phone's taps have arrived.
"""

import selectors
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from h11 import ProtocolError as H11Error
from wsproto import ConnectionType, WSConnection, events
from wsproto.frame_protocol import CloseReason
from wsproto.utilities import LocalProtocolError, RemoteProtocolError

from voicemind.web import limits
from voicemind.web.protocol import Filler, ProbeAnswer, Request, Unreadable, parse

_TICK = 0.1
_LINGER = 1.0
_HOPELESS_BYTES = 256 * limits.MESSAGE_BYTES
# Unlike the default selector, these take no file descriptor of their own.
_Selector: type[selectors.BaseSelector] = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Wire:
    """Carries messages both ways. One thread reads `requests`, and any may send without waiting for the network."""

    def __init__(self, connection: socket.socket, headers: Iterable[tuple[str, str]]) -> None:
        """Accept the handshake with these headers, or raise ValueError."""
        self._protocol = WSConnection(ConnectionType.SERVER)
        try:
            self._protocol.initiate_upgrade_connection([(k.encode(), v.encode("latin-1")) for k, v in headers], "/")
        except (RemoteProtocolError, H11Error) as error:
            raise ValueError("Not a WebSocket handshake.") from error
        list(self._protocol.events())
        self.socket = connection
        self.socket.setblocking(False)
        self._lock = threading.Lock()
        self._backlog = bytearray()
        self._open = True
        self._message = bytearray()
        self._size = 0
        self._send(events.AcceptConnection())

    def send(self, text: str) -> None:
        self._send(events.TextMessage(text))

    def ping(self, payload: bytes = b"") -> None:
        self._send(events.Ping(payload))

    def close(self, code: int = CloseReason.GOING_AWAY) -> None:
        self._send(events.CloseConnection(code))
        self._open = False

    def requests(self) -> Iterator[Request | None]:
        """Yield what comes in, in order, and None at each lull, until either side closes or the other falls silent."""
        heard = pinged = time.monotonic()
        with _Selector() as selector:
            selector.register(self.socket, selectors.EVENT_READ)
            while self._open:
                selector.modify(self.socket, selectors.EVENT_READ | (selectors.EVENT_WRITE if self._backlog else 0))
                selector.select(_TICK)
                data = self._exchange()
                now = time.monotonic()
                if data:
                    heard = now
                    yield from self._unpack(data)
                elif now - heard > limits.SILENCE:
                    self.close()
                if now - pinged > limits.PING_EVERY:
                    pinged = now
                    self.ping()
                yield None

    def hang_up(self) -> None:
        """Close the connection and drain its input, since unread input would reset it and lose our last messages."""
        self.close()
        deadline = time.monotonic() + _LINGER
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
            with _Selector() as selector:
                selector.register(self.socket, selectors.EVENT_READ)
                while (left := deadline - time.monotonic()) > 0 and selector.select(left) and self.socket.recv(65536):
                    pass
            self.socket.shutdown(socket.SHUT_RDWR)

    def _exchange(self) -> bytes:
        """Write what is waiting and read what has come."""
        if self._backlog:
            with self._lock:
                self._flush()
        try:
            if data := self.socket.recv(16384):
                return data
        except BlockingIOError:
            return b""
        except OSError:
            pass
        self.close()
        return b""

    def _unpack(self, data: bytes) -> Iterator[Request]:
        self._protocol.receive_data(data)
        for event in self._protocol.events():
            if not self._open:
                return
            match event:
                case events.Message():
                    yield from self._gather(event.data, event.message_finished)
                case events.Ping():
                    self._send(event.response())
                    yield Filler()
                case events.Pong():
                    yield ProbeAnswer(int(event.payload)) if event.payload.isdigit() else Filler()
                case events.CloseConnection():
                    self.close(event.code)

    def _gather(self, part: str | bytes | bytearray, finished: bool) -> Iterator[Request]:
        data = part.encode() if isinstance(part, str) else part
        before, self._size = self._size, self._size + len(data)
        if self._size <= limits.MESSAGE_BYTES:
            self._message += data
            if finished:
                yield parse(bytes(self._message))
            elif not data:
                yield Filler()  # Empty fragments could otherwise come at any rate.
        elif before <= limits.MESSAGE_BYTES:
            yield Unreadable(reason="too_big")  # The rest of it is dropped as it comes.
        elif self._size > _HOPELESS_BYTES:
            self.close(CloseReason.MESSAGE_TOO_BIG)
        if finished:
            self._message.clear()
            self._size = 0

    def _send(self, event: events.Event) -> None:
        with self._lock:
            if len(self._backlog) > limits.BACKLOG_BYTES:
                self._open = False
            if self._open:
                with suppress(LocalProtocolError):  # The other side has just closed.
                    self._backlog += self._protocol.send(event)
                self._flush()

    def _flush(self) -> None:
        try:
            del self._backlog[: self.socket.send(self._backlog)]
        except BlockingIOError:
            pass
        except OSError:
            self._backlog.clear()  # The reader finds out too, after the taps that came before.
