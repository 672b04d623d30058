"""The running table, as the server and its other subscribers see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from voicemind.table.events import Event
from voicemind.table.messages import Answer, Message
from voicemind.table.view import View

Answerer = Callable[[Answer], None]


@dataclass(frozen=True, slots=True)
class Update:
    at: float
    events: tuple[Event, ...]
    views: Mapping[int | None, View] = field(repr=False)  # By phone. A watcher's is under None.


class TableLink(Protocol):
    """Every callback runs on the table's own thread, so none may wait."""

    latest: Update

    def subscribe(self, subscriber: Callable[[Update], None]) -> None:
        """Call back with each update. One follows every `Welcome`, even if that changed nothing."""

    def submit(self, message: Message, answer: Answerer | None = None) -> None: ...

    def then(self, callback: Callable[[], None]) -> None:
        """Call back once all that was submitted before is published."""
