"""Lends the hub's voice to a phone that has none. The sound goes to the connection that asked, and nowhere else."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from voicemind.web.client import Client
from voicemind.web.protocol import Speak

log = logging.getLogger(__name__)

Render = Callable[[str], bytes | None]


class PrivateSpeech:
    """Renders on a thread of its own, so that speech never holds up a play."""

    def __init__(self, render: Render | None) -> None:
        self._render = render
        self._waiting: dict[Client, Speak] = {}
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1, "private-speech")

    def request(self, client: Client, speak: Speak) -> None:
        """Queue the text for rendering, in place of any text of this client that is still waiting."""
        with self._lock, suppress(RuntimeError):  # The hub is stopping.
            if client not in self._waiting:
                self._worker.submit(self._speak, client)
            self._waiting[client] = speak

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _speak(self, client: Client) -> None:
        with self._lock:
            speak = self._waiting.pop(client)
        try:
            wav = self._render(speak.text) if self._render else None
        except Exception as error:
            log.warning("A private line failed with %s.", type(error).__name__)  # Its message may name a card.
            wav = None
        if wav:
            client.send({"type": "speech", "id": speak.id, "wav": wav})  # Bytes are encoded as base64.
        else:
            client.refuse("no_voice", "speak")
