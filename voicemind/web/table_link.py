"""All that the server needs of the running table."""

from collections.abc import Callable
from typing import Protocol

from voicemind.table.events import Update
from voicemind.table.messages import Answerer, Message


class TableLink(Protocol):
    """Every callback runs on the table's own thread, so none may wait."""

    latest: Update

    def subscribe(self, subscriber: Callable[[Update], None]) -> None: ...

    def submit(self, message: Message, answer: Answerer | None = None) -> None: ...

    def then(self, callback: Callable[[], None]) -> None:
        """Call back once all that was submitted before is published."""
