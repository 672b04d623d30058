"""Starts and stops the web server, and sends lines and cues to everyone who is connected."""

from collections.abc import Callable
from contextlib import ExitStack

from voicemind.language.wording import Wording
from voicemind.lines import Line
from voicemind.web.address import Invite
from voicemind.web.app import App
from voicemind.web.client import Client
from voicemind.web.conversation import converse
from voicemind.web.http_server import HttpServer, bind
from voicemind.web.private_speech import PrivateSpeech, Render
from voicemind.web.roster import Roster
from voicemind.web.table_link import TableLink
from voicemind.web.wire import Wire
from voicemind.worker import Worker


class Server:
    def __init__(self, host: str, port: int) -> None:
        """Take the port, or raise Problem. Whoever connects before `start` waits for it."""
        self._closing = ExitStack()
        self._socket = self._closing.enter_context(bind(host, port))
        self._roster: Roster | None = None
        self.port: int = self._socket.getsockname()[1]

    def start(
        self,
        runner: TableLink,
        wording: Wording,
        invite: Invite,
        *,
        health: Callable[[], dict[str, bool]],
        say: Callable[[str], list[str]],
        render: Render | None,
    ) -> None:
        """Start serving. `say` answers a sentence as if it were spoken, and `render` turns a line into a WAV file."""
        roster = self._roster = Roster(runner)
        speech = PrivateSpeech(render)

        def on_socket(wire: Wire) -> None:
            listener.release(wire.socket)
            converse(Client(wire, wording), roster, speech)

        listener = HttpServer(self._socket, App(wording, invite, health=health, say=say, converse=on_socket))
        thread = Worker("web", lambda: listener.serve_forever(0.1))
        for step in (speech.close, thread.join, listener.shutdown, roster.close):
            self._closing.callback(step)

    def line(self, line: Line) -> None:
        if self._roster:
            self._roster.broadcast({"type": "line", "text": line.text, "manner": line.manner})

    def cue(self, cue: str) -> None:
        if self._roster:
            self._roster.broadcast({"type": "cue", "cue": cue})

    def close(self) -> None:
        self._closing.close()
