"""The real hub in a process of its own, and phones that talk to it over its socket."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.seeded import DEALS_VARIABLE
from tests.support.speech import MODELS
from voicemind.language.understanding.model import ENCODER

PATIENCE = 30
ROOT = Path(__file__).parents[2]
QUIET = ("--mute", "--recognizer", "none", "--voice", "system")
_direct = build_opener(ProxyHandler({}))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, what="the condition", seconds=PATIENCE):
    """The condition's first true value. `what` may be a function, to describe the state of things at a failure."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, f"Gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.01)
    return value


@cache
def _prepare_encoder():
    """Or else every hub would begin to fetch it, and be stopped half way."""
    ENCODER.obtain(MODELS)


class Hub:
    """Deaf and mute unless `quiet=False`. `start` after `kill` or `stop` runs the same command again.

    `deal` states the cards, and `seed` decides the other deals. `program` runs in place of the seeded command.
    """

    def __init__(self, *options, data, quiet=True, code="tiger", port=None, env=None, program=None, cwd=ROOT, seed=1):
        self.port, self.code, self.data = port or free_port(), code, data
        self.command = [
            *(program or (sys.executable, "-m", "tests.support.seeded", str(seed))),
            *("--host", "127.0.0.1", "--port", str(self.port), "--data", str(data)),
            *(("--code", code) if code else ()),
            *(QUIET if quiet else ()),
            *map(str, options),
        ]
        self._env, self._cwd = {**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})}, cwd
        self.process, self.lines, self.warnings, self.phones = None, [], [], []
        self._read_up_to = 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        _prepare_encoder()
        self._scratch, self._deals = TemporaryDirectory(), {}
        self._deals_file = Path(self._scratch.name, "deals.json")
        self._deals_file.write_text("{}")
        pipe, env = subprocess.PIPE, {**self._env, DEALS_VARIABLE: str(self._deals_file)}
        self.process = subprocess.Popen(
            self.command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8", env=env, cwd=self._cwd
        )
        self._readers = [
            threading.Thread(target=_collect, args=pair, daemon=True)
            for pair in ((self.process.stdout, self.lines), (self.process.stderr, self.warnings))
        ]
        for reader in self._readers:
            reader.start()
        self.code = self.says(r"^Table code: +(.+)")[1]
        return self

    def deal(self, *hands):
        """Give these hands to the seats, in order, each time that this many cards are dealt.

        A restart forgets them, so a hub that deals again when it should resume shows other cards.
        """
        cards = [card for hand in hands for card in hand]
        self._deals[len(cards)] = cards
        self._deals_file.write_text(json.dumps(self._deals))

    def url(self, path="/"):
        return f"http://127.0.0.1:{self.port}{path}?code={self.code}"

    def listening(self):
        with _direct.open(f"http://127.0.0.1:{self.port}/health", timeout=PATIENCE) as response:
            return json.load(response)["listening"]

    def type(self, text):
        self.process.stdin.write(text + "\n")
        self.process.stdin.flush()

    def says(self, pattern, seconds=PATIENCE):
        """Wait for a matching line, after the one that matched last."""

        def match():
            running = any(reader.is_alive() for reader in self._readers)
            for index in range(self._read_up_to, len(self.lines)):
                if found := re.search(pattern, self.lines[index]):
                    self._read_up_to = index + 1
                    return found
            assert running, f"The hub stopped: {self.warnings}"
            return None

        return until(match, lambda: f"{pattern!r} in {self.lines[self._read_up_to :]}; {self.warnings}", seconds)

    def phone(self, name=None, token=None):
        """With neither a name nor a token, it only watches."""
        phone = Phone(self.url("/ws").replace("http", "ws", 1))
        self.phones.append(phone)
        if name or token:
            phone.send("join", **({"token": token} if token else {"name": name}))
            phone.token = phone.gets("welcome")["token"]
            phone.sees(lambda view: view["you"] or view["benched"])
        return phone

    def kill(self):
        self.process.kill()
        return self._reap()

    def stop(self):
        """Its exit status."""
        if self.process.poll() is None:
            self.process.terminate()
        return self._reap()

    def _reap(self):
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._scratch.cleanup()
            for phone in self.phones:
                phone.close()
            with suppress(OSError):
                self.process.stdin.close()
        for reader in self._readers:
            reader.join(5)
        return self.process.returncode


def _collect(stream, lines):
    with stream:
        for line in stream:
            lines.append(line.rstrip("\n"))


class Phone:
    def __init__(self, url):
        self._open = ExitStack()
        self.socket = self._open.enter_context(connect(url, proxy=None, open_timeout=PATIENCE, close_timeout=1))
        self.messages, self.view, self.token = [], None, None
        self._taken = {}
        threading.Thread(target=self._read, daemon=True).start()
        until(lambda: self.view, "the first view")

    def _read(self):
        with suppress(ConnectionClosed):
            for text in self.socket:
                message = json.loads(text)
                self.messages.append(message)
                if message["type"] == "view":
                    self.view = message
                elif message["type"] == "probe":
                    self.send("awake", id=message["id"])

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def gets(self, kind):
        """The next message of this type."""
        index = self._taken[kind] = self._taken.get(kind, -1) + 1
        return until(lambda: [one for one in self.messages if one["type"] == kind][index:], f"a {kind}")[0]

    def sees(self, condition=lambda view: True, seconds=PATIENCE, **fields):
        """Wait until the view meets the condition and has these fields."""

        def met():
            view = self.view
            return view if condition(view) and all(view[key] == value for key, value in fields.items()) else None

        return until(met, lambda: f"{fields or 'a change'} in {self.view}", seconds)

    def close(self):
        self._open.close()


def open_play(*phones):
    for phone in phones:
        phone.sees(phase="focus")
        phone.send("ready")
    for phone in phones:
        phone.sees(phase="playing")


def play_level(*phones):
    """Ready, then every card in order."""
    open_play(*phones)
    round_ = phones[0].view["round"]
    cards = sorted((card, index) for index, phone in enumerate(phones) for card in phone.view["hand"])
    for card, index in cards:
        phones[index].send("play", card=card)
        phones[index].sees(lambda view, card=card: card in view["pile"] or view["round"] > round_ or view["face_down"])
    for phone in phones:
        phone.sees(lambda view: view["round"] > round_)
