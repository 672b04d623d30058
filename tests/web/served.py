"""The real server and table on loopback, with no narrator, and plain clients for them."""

import http.client
import socket
import time
from contextlib import closing
from queue import SimpleQueue
from random import Random

from tests.support.plain_socket import PATIENCE, PlainSocket
from voicemind import language
from voicemind.hub.runner import Runner
from voicemind.language.wording import Wording
from voicemind.table.core import Options
from voicemind.table.state import State
from voicemind.table.table import Table
from voicemind.web.address import Invite
from voicemind.web.server import Server

CODE = "tiger-lemon"


class Served:
    def __init__(self, stack):
        self._stack = stack
        self.listening = False
        self.sentences = []
        self.render = lambda text: f"WAV {text}".encode()
        self.runner = Runner(Table(State(CODE), Options(close_call=0.05), Random(1), time.monotonic()))
        self.server = Server("127.0.0.1", 0)
        self.port = self.server.port
        stack.callback(self.runner.close)
        stack.callback(self.server.close)
        self.server.start(
            self.runner,
            Wording(language.load()),
            Invite("127.0.0.1", self.port, CODE),
            health=lambda: {"listening": self.listening},
            say=self._say,
            render=lambda text: self.render(text),
        )
        self.runner.start()

    def _say(self, sentence):
        self.sentences.append(sentence)
        return ["Level 3.", "2 lives."]

    def settled(self):
        """The watcher's view, once the table has applied all that has reached it."""
        views = SimpleQueue()
        self.runner.then(lambda: views.put(self.runner.latest.views[None]))
        return views.get(timeout=PATIENCE)

    def fetch(self, path, body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
            return response

    def dial(self):
        return self._stack.enter_context(socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE))

    def connect(self, code=CODE, **headers):
        return PlainSocket(self.dial(), f"ws://127.0.0.1:{self.port}/ws?code={code}", **headers)

    def join(self, name=None, **fields):
        phone = self.connect()
        phone.send("join", name=name, **fields)
        phone.token = phone.next("welcome")["token"]
        phone.next("view")
        return phone

    def play(self, **fields):
        """Two phones at the start of play on level 1, the holder of the lower card first."""
        phones = [self.join("Ana", **fields), self.join("Ben", **fields)]
        phones[0].send("start")
        for phone in phones:
            phone.next("view", phase="focus")
            phone.send("ready")
        for phone in phones:
            phone.next("view", phase="playing")
            phone.sync()
            phone.sync()  # The first answered the probe of the opening. This one sees that answer arrive.
        return sorted(phones, key=lambda phone: phone.view["hand"])
