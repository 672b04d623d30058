"""Keeps the listener in step with the table: it hands on the public view, and changes recogniser between levels."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from voicemind.audio.sound import Samples
from voicemind.commands import Heard, Intent, SpeechBegan
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Recognizer, Understand, as_heard
from voicemind.hub.logs import report
from voicemind.hub.runner import Runner
from voicemind.language.wording import Wording
from voicemind.table.events import News, Notice
from voicemind.table.view import Phase, View
from voicemind.web.table_link import Update

if TYPE_CHECKING:
    from voicemind.hearing.listener import Listener

_log = logging.getLogger(__name__)


class Hearing:
    """Subscribes to the table itself, because the feed may lag and the context must be current when play opens.

    The table's thread therefore only sets attributes here. Loading, reporting and freeing a model fall to the thread
    that calls `hear_with`.
    """

    def __init__(self, runner: Runner, wording: Wording) -> None:
        self.understand: Understand = as_heard  # Set it before the first recogniser comes.
        self.on_commands: Callable[[Sequence[Intent]], None] = lambda _intents: None  # Told before the table is.
        self._submit = runner.submit
        self._wording = wording
        self._view = runner.latest.views[None]
        self._listener: Listener | None = None
        self._next: Recognizer | None = None
        self._closed = False
        self._changed = threading.Condition()
        runner.subscribe(self._on_update)

    @property
    def ready(self) -> bool:
        return self._listener is not None and not self._listener.failing

    def feed(self, samples: Samples, at: float) -> None:
        if self._listener is not None:
            self._listener.feed(samples, at)

    def hear_with(self, recognizer: Recognizer) -> None:
        """Start on the first recogniser at once. With a later one, wait until it has taken over between levels."""
        if self._listener is None:
            self._start(recognizer)
            return
        with self._changed:
            retired, self._next = self._listener.recognizer, recognizer
            self._catch_up()
            self._changed.wait_for(lambda: self._next is None or self._closed)
            if self._closed:
                return
        report(f"Now hearing with {recognizer}, in place of {retired}.")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._listener is not None:
            self._listener.close()

    def _start(self, recognizer: Recognizer) -> None:
        from voicemind.hearing.listener import Listener

        # It loads a model, which the table must not wait for.
        listener = Listener(recognizer, self._send, understand=self.understand, on_failing=self._on_failing)
        with self._changed:
            if not self._closed:
                listener.context = Context.of(self._view)
                self._wording.can_hear = recognizer.can_hear
                self._listener = listener
        if self._listener is listener:
            _log.info("Hearing with %s", recognizer)
        else:
            listener.close()

    def _send(self, message: SpeechBegan | Heard) -> None:
        if isinstance(message, Heard):
            self.on_commands(message.intents)
        self._submit(message)

    def _on_failing(self, failing: bool) -> None:
        self._submit(Notice(News.HEARING_FAILED if failing else News.HEARING_BACK))

    def _on_update(self, update: Update) -> None:
        with self._changed:
            self._view = update.views[None]
            self._catch_up()

    def _catch_up(self) -> None:
        if self._listener is None:
            return
        self._listener.context = Context.of(self._view)
        if self._next is not None and _between_levels(self._view):
            self._listener.recognizer, self._wording.can_hear = self._next, self._next.can_hear
            self._next = None
            self._changed.notify()


def _between_levels(view: View) -> bool:
    if view.phase is Phase.FOCUS:
        return not (view.pile_size or view.discards or view.mistake)
    return view.phase in (Phase.LOBBY, Phase.WON, Phase.LOST)
