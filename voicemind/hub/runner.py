"""The one thread that applies messages to the table, saves, and then publishes."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from voicemind.hub.feed import guarded
from voicemind.hub.saving import Save, Saver
from voicemind.table.messages import Answer, Message, Refusal, Welcome
from voicemind.table.table import Table
from voicemind.web.table_link import Answerer, Update
from voicemind.worker import Worker

_log = logging.getLogger(__name__)


class Runner:
    """Runs the table. Subscribers and answerers run on its thread, so a slow one belongs behind a `Feed`."""

    def __init__(self, table: Table, save: Save = lambda _state: None) -> None:
        self._table = table
        self._save = save
        self._saver = Saver(save)
        self._inbox: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._subscribers: list[Callable[[Update], None]] = []
        self._thread: Worker | None = None
        self.latest = Update(time.monotonic(), (), table.views())

    def subscribe(self, subscriber: Callable[[Update], None]) -> None:
        self._subscribers.append(subscriber)

    def start(self) -> None:
        self._thread = Worker("table", self._run)

    def submit(self, message: Message, answer: Answerer | None = None) -> None:
        self._inbox.put(partial(self._step, message, answer))

    def then(self, callback: Callable[[], None]) -> None:
        """Call back on the table's thread, once all that was submitted before is published."""
        self._inbox.put(partial(guarded, callback))

    def close(self) -> None:
        """Stop the table, and try once more to save it."""
        self._inbox.put(None)
        if thread := self._thread:
            self._thread = None
            thread.join()
            self._saver.due = 0
            self._saver.keep(self._table.state, time.monotonic())

    def save_as_awake(self) -> None:
        """Have a game in progress come back awake at the next start, if the hub is awake now. Call it after `close`."""
        if (state := self._saver.state) and state.under_way and not self.latest.views[None].asleep:
            self._save(replace(state, starts_awake=True))

    def _run(self) -> None:
        self._step()
        while job := self._next_job():
            job()

    def _next_job(self) -> Callable[[], None] | None:
        """Wait for a job. If the table or a save falls due first, the job is a step with no message."""
        deadline = min(self._table.next_deadline() or math.inf, self._saver.due)
        try:
            return self._inbox.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return self._step

    def _step(self, message: Message | None = None, answer: Answerer | None = None) -> None:
        now = time.monotonic()
        result: Answer = Refusal("fault")
        try:
            outcome, events = self._table.step(message, now)
            result, events = outcome, (*events, *self._saver.keep(self._table.state, now))
        except Exception:
            # One fault must not end the evening: go on from the last state that everyone saw.
            _log.exception("The table failed on a %s", type(message).__name__)
            events = (*self._table.recover(self._saver.state, now), *self._saver.keep(self._table.state, now))
        finally:
            if answer:
                guarded(answer, result)
        views = self._table.views()
        if events or isinstance(result, Welcome) or views is not self.latest.views:
            self.latest = Update(now, events, views)
            for subscriber in self._subscribers:
                guarded(subscriber, self.latest)
