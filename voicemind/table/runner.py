"""The one thread that applies messages to the table, saves, and then publishes."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from queue import Empty, SimpleQueue

from voicemind.table.events import News, Notice, Update
from voicemind.table.feed import guarded
from voicemind.table.messages import Answer, Message, Refusal, Welcome
from voicemind.table.state import State
from voicemind.table.table import Table
from voicemind.worker import Worker

_log = logging.getLogger(__name__)

Answerer = Callable[[Answer], None]


class Runner:
    """Runs the table. Subscribers and answerers run on its thread, so a slow one belongs behind a `Feed`."""

    def __init__(self, table: Table, save: Callable[[State], bool] = lambda _state: True) -> None:
        self._table = table
        self._save = save
        self._saved: State | None = None
        self._saving_works = True
        self._inbox: SimpleQueue[tuple[Message, Answerer | None] | Callable[[], None] | None] = SimpleQueue()
        self._subscribers: list[Callable[[Update], None]] = []
        self._thread: Worker | None = None
        self.latest = Update(time.monotonic(), (), table.views())

    def subscribe(self, subscriber: Callable[[Update], None]) -> None:
        self._subscribers.append(subscriber)

    def start(self) -> None:
        self._thread = Worker("table", self._run)

    def submit(self, message: Message, answer: Answerer | None = None) -> None:
        self._inbox.put((message, answer))

    def then(self, callback: Callable[[], None]) -> None:
        """Call back on the table's thread, once all that was submitted before is published."""
        self._inbox.put(callback)

    def close(self) -> None:
        self._inbox.put(None)
        if self._thread:
            self._thread.join()

    def save_as_awake(self) -> None:
        """Have a game in progress come back awake at the next start, if the hub is awake now. Call it after `close`."""
        if self._saved and self._saved.under_way and not self.latest.views[None].asleep:
            self._save(replace(self._saved, starts_awake=True))

    def _run(self) -> None:
        self._step(None, None)
        while True:
            deadline = self._table.next_deadline()
            try:
                job = self._inbox.get(timeout=None if deadline is None else max(0, deadline - time.monotonic()))
            except Empty:
                self._step(None, None)
                continue
            if job is None:
                return
            if isinstance(job, tuple):
                self._step(*job)
            else:
                guarded(job)

    def _step(self, message: Message | None, answer: Answerer | None) -> None:
        now = time.monotonic()
        result: Answer = Refusal("fault")
        try:
            outcome, events = self._table.step(message, now)
            result, events = outcome, (*events, *self._keep())
        except Exception:
            # One fault must not end the evening: go on from the last state that everyone saw.
            _log.exception("The table failed on a %s", type(message).__name__)
            events = (*self._table.recover(self._saved, now), *self._keep())
        finally:
            if answer:
                guarded(answer, result)
        views = self._table.views()
        if events or isinstance(result, Welcome) or views is not self.latest.views:
            self.latest = replace(self.latest, at=now, events=events, views=views)
            for subscriber in self._subscribers:
                guarded(subscriber, self.latest)

    def _keep(self) -> tuple[Notice, ...]:
        """Save the state if it has changed, and return a notice if saving has just broken or mended."""
        state = self._table.state
        if state is self._saved:
            return ()
        worked, self._saving_works = self._saving_works, self._save(state)
        self._saved = state
        if worked == self._saving_works:
            return ()
        return (Notice(News.SAVE_MENDED if self._saving_works else News.SAVE_FAILED),)
