"""Hands the table's updates to subscribers that may be slow, such as those that use the disk."""

import logging
from collections.abc import Callable
from functools import partial
from queue import Queue

from voicemind.web.table_link import Update
from voicemind.worker import Worker

BACKLOG = 300  # Only a flood of commands gets this far ahead, and the table then waits for its subscribers.

_log = logging.getLogger(__name__)


class Feed:
    """Calls its subscribers with each update on a thread of its own, in the order in which they subscribed."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[[Update], None]] = []
        self._jobs: Queue[Callable[[], None] | None] = Queue(BACKLOG)
        self._thread = Worker("narration", self._run)

    def subscribe(self, subscriber: Callable[[Update], None]) -> None:
        self._subscribers.append(subscriber)

    def publish(self, update: Update) -> None:
        for subscriber in self._subscribers:
            self.then(partial(subscriber, update))

    def then(self, callback: Callable[[], None]) -> None:
        """Call back on the feed's thread, once every update so far has been handed on."""
        self._jobs.put(callback)

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def _run(self) -> None:
        while job := self._jobs.get():
            guarded(job)


def guarded(callback: Callable[..., None], *arguments: object) -> None:
    """Call it, and log a fault instead of raising it, so that one subscriber cannot starve the others."""
    try:
        callback(*arguments)
    except Exception:
        _log.exception("A subscriber to the table failed")
