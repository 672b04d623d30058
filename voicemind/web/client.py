"""Sends messages to one open socket, and remembers which phone is behind it."""

import threading
import time

from voicemind.language.wording import Wording
from voicemind.table.view import View
from voicemind.web.protocol import encode, refusal
from voicemind.web.wire import Wire


class Client:
    def __init__(self, wire: Wire, wording: Wording) -> None:
        self.wire = wire
        self.phone: int | None = None
        self.answers_probes = False
        self.acted = time.monotonic()  # When it last connected, joined or tapped.
        self.answered = threading.Event()  # Clear while the table has a message of this client to answer.
        self.answered.set()
        self._wording = wording
        self._view: View | None = None

    def send(self, message: object) -> None:
        self.wire.send(encode(message))

    def refuse(self, reason: str, request: str | None = None) -> None:
        self.send(refusal(self._wording, reason, request))

    def welcome(self, phone: int, token: str) -> None:
        if phone == self.phone:
            self._view = None  # A view follows every welcome, even one that changes nothing.
        self.phone = phone
        self.send({"type": "welcome", "token": token})

    def show(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self.send(view)

    def probe(self, probe: int) -> None:
        if self.answers_probes:
            self.send({"type": "probe", "id": probe})
        else:
            self.wire.ping(b"%d" % probe)
