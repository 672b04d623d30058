"""Keeps the listener in step with the table, by handing on the public view."""

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from voicemind.audio.sound import Samples
from voicemind.commands import Heard, Intent, SpeechBegan
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Recognizer, Understand
from voicemind.hub.runner import Runner
from voicemind.language.wording import Wording
from voicemind.table.events import News, Notice

if TYPE_CHECKING:
    from voicemind.hearing.listener import Listener


class Hearing:
    """Subscribes to the table itself, because the feed may lag and the context must be current when play opens."""

    def __init__(self, runner: Runner, wording: Wording) -> None:
        self.on_commands: Callable[[Sequence[Intent]], None] = lambda _intents: None  # Told before the table is.
        self._runner = runner
        self._wording = wording
        self._listener: Listener | None = None
        self._lock = threading.Lock()
        runner.subscribe(lambda _update: self._catch_up())

    @property
    def ready(self) -> bool:
        return self._listener is not None and not self._listener.failing

    def feed(self, samples: Samples, at: float) -> None:
        if self._listener is not None:
            self._listener.feed(samples, at)

    def hear_with(self, recognizer: Recognizer, understand: Understand) -> None:
        """Read with this recogniser from the next utterance on."""
        from voicemind.hearing.listener import Listener

        if self._listener is None:
            self._listener = Listener(recognizer, self._send, understand=understand, on_failing=self._on_failing)
        self._listener.recognizer, self._wording.can_hear = recognizer, recognizer.can_hear
        self._catch_up()

    def close(self) -> None:
        if self._listener is not None:
            self._listener.close()

    def _send(self, message: SpeechBegan | Heard) -> None:
        if isinstance(message, Heard):
            self.on_commands(message.intents)
        self._runner.submit(message)

    def _on_failing(self, failing: bool) -> None:
        self._runner.submit(Notice(News.HEARING_FAILED if failing else News.HEARING_BACK))

    def _catch_up(self) -> None:
        with self._lock:  # Or the loading thread could put an older view over the table's.
            if self._listener is not None:
                self._listener.context = Context.of(self._runner.latest.views[None])
