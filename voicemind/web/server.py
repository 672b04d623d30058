"""The hub's one door to the network."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Protocol

from voicemind.language.wording import Wording
from voicemind.table.runner import Runner
from voicemind.web.address import Invite
from voicemind.web.app import App
from voicemind.web.client import Client
from voicemind.web.conversation import Conversation
from voicemind.web.http_server import Listener, bind
from voicemind.web.private_speech import PrivateSpeech, Render
from voicemind.web.roster import Roster
from voicemind.web.wire import Wire
from voicemind.worker import Worker


class Caption(Protocol):
    """The part of a spoken line that clients get."""

    @property
    def text(self) -> str: ...

    @property
    def manner(self) -> str: ...


class Server:
    def __init__(self, host: str, port: int) -> None:
        """Take the port, or raise Problem. Whoever connects before `start` waits for it."""
        self._closing = ExitStack()
        self._socket = self._closing.enter_context(bind(host, port))
        self._roster: Roster | None = None
        self.port: int = self._socket.getsockname()[1]

    def start(
        self,
        runner: Runner,
        wording: Wording,
        invite: Invite,
        *,
        listening: Callable[[], bool],
        say: Callable[[str], list[str]],
        render: Render | None,
    ) -> None:
        """`say` takes a sentence as if spoken and returns the hub's answer. `render` turns a line into a WAV file."""
        roster = self._roster = Roster(runner)
        speech = PrivateSpeech(render)

        def converse(wire: Wire) -> None:
            listener.release(wire.socket)
            Conversation(Client(wire, wording), roster, runner, speech).run()

        listener = Listener(self._socket, App(wording, invite, listening=listening, say=say, converse=converse))
        thread = Worker("web", lambda: listener.serve_forever(0.1))
        thread.start()
        for step in (speech.close, thread.join, listener.shutdown, roster.close):
            self._closing.callback(step)

    def line(self, line: Caption) -> None:
        if self._roster:
            self._roster.broadcast({"type": "line", "text": line.text, "manner": line.manner})

    def cue(self, cue: str) -> None:
        if self._roster:
            self._roster.broadcast({"type": "cue", "cue": cue})

    def close(self) -> None:
        self._closing.close()
