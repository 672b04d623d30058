"""A WebSocket client with no thread of its own, for tests and benchmarks that decide when each byte moves."""

import json
import time

from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.http11 import Response
from websockets.uri import parse_uri

PATIENCE = 20


class PlainSocket:
    """It reads, and so answers pings, only when told to. Left alone, it is a stalled phone."""

    def __init__(self, connection, uri, **headers):
        self.connection = connection
        self.protocol = ClientProtocol(parse_uri(uri), max_size=None)
        self.view = self.token = self.status = None
        self._inbox = []
        request = self.protocol.connect()
        for name, value in headers.items():
            if name in request.headers:
                del request.headers[name]
            request.headers[name] = value
        self.protocol.send_request(request)
        self.flush()
        while self.status is None:
            assert self.read(), "The hub hung up without an answer."

    def queue(self, kind, **fields):
        self.protocol.send_text(json.dumps({"type": kind, **fields}).encode())

    def send(self, kind, **fields):
        self.queue(kind, **fields)
        self.flush()

    def flush(self):
        if data := b"".join(self.protocol.data_to_send()):
            self.connection.sendall(data)

    def read(self):
        """Take in what has come, without answering it. False once the hub has hung up."""
        data = self.connection.recv(65536)
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            if isinstance(event, Response):
                self.status = event.status_code
            elif event.opcode is Opcode.TEXT:
                self._inbox.append(event.data)
        return bool(data)

    def receive(self):
        deadline = time.monotonic() + PATIENCE
        while not self._inbox:
            assert time.monotonic() < deadline, "Nothing came."
            self.flush()
            if not self.read():
                raise ConnectionError("The hub hung up.")
        message = json.loads(self._inbox.pop(0))
        if message["type"] == "view":
            self.view = message
        elif message["type"] == "probe":
            self.queue("awake", id=message["id"])
        return message

    def next(self, kind, **fields):
        """Skip to the next message of this type that has these values."""
        while not {"type": kind, **fields}.items() <= (message := self.receive()).items():
            pass
        return message

    def sync(self):
        """All that the hub sends before it answers a ping."""
        self.send("ping")
        return list(iter(self.receive, {"type": "pong"}))

    def last_words(self):
        deadline = time.monotonic() + PATIENCE
        while self.read():
            assert time.monotonic() < deadline, "The hub did not hang up."
        return list(map(json.loads, self._inbox))

    def drop(self):
        self.connection.close()
