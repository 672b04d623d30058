"""Keeps the table saved, and has it say so when saving breaks or mends."""

from collections.abc import Callable

from voicemind.table.events import Event, News, Notice
from voicemind.table.state import State

CHECK_EVERY = 2.0  # Seconds. An idle table is saved again too, since the disk may have mended or the file have gone.

Save = Callable[[State], News | None]  # It returns the news if it failed.


class Saver:
    def __init__(self, save: Save) -> None:
        self.state: State | None = None  # The last that was handed over, which is the last that anyone may have seen.
        self.due = float("-inf")
        self._save = save
        self._trouble: News | None = None

    def keep(self, state: State, now: float) -> tuple[Event, ...]:
        """Save the state if it has changed or a check is due, and return the news of saving breaking or mending."""
        if state is self.state and now < self.due:
            return ()
        before, self._trouble = self._trouble, self._save(state)
        self.state, self.due = state, now + CHECK_EVERY
        return () if (before is None) == (self._trouble is None) else (Notice(self._trouble or News.SAVE_MENDED),)
