"""Counts the people who answer "ready?" or a vote one by one.

The hub cannot tell who spoke, so a count proves nothing: one person may have said yes three times. It only tells the
hub when to ask "is that everyone?", and the yes to that speaks for the table.
"""

from dataclasses import dataclass

from voicemind.commands import Command, Intent, Verb
from voicemind.table.core import Core, Part, RoundEnded, Signal
from voicemind.table.events import Counted, Hint, News
from voicemind.table.questions import Question, Subject

_LULL = 5.0  # Seconds. The hub lets the others speak before it says how many are missing.
_FORGOTTEN = 30.0  # Seconds after the latest answer.


@dataclass(slots=True)
class _Count:
    verb: Verb
    latest: float
    heads: int = 0
    asked: bool = False  # The hub has asked whether that is everyone.


class Headcount(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._count: _Count | None = None
        self._told = False  # In this round.

    def on(self, signal: Signal) -> None:
        if isinstance(signal, RoundEnded):
            self._count, self._told = None, False

    def forget(self) -> None:
        self._count = None

    def takes(self, command: Command) -> bool:
        """Count the command if it is one voice among several, and return whether it was."""
        core, intent = self._core, command.intent
        ready = intent.verb is Verb.READY and intent.on and not intent.names
        agrees = intent.verb is Verb.YES and core.state.subject is Subject.SHURIKEN
        if (
            not (command.spoken and (ready or agrees) and len(core.who.people) > 1 and self._wanted())
            or intent.together
        ):
            return False
        if self._count is None or core.now > self._count.latest + _FORGOTTEN:
            self._count = _Count(intent.verb, core.now)
        count = self._count
        count.heads, count.latest = count.heads + 1, core.now
        if count.asked and core.offer is None:
            core.emit(Hint("ready_together" if ready else "agree_together"))
        elif not count.asked and count.heads < self._wanted():
            if ready:
                core.ask(Question(Subject.HEADCOUNT, Intent(Verb.READY)))
            if not command.overheard:  # Nobody is spoken over, so it is answered at once.
                self._tell(count)
        return True

    def tick(self) -> None:
        """Ask once there are enough, which a tap may bring about too, or tell the count after a lull."""
        core, count = self._core, self._count
        if count is None or count.asked:
            return
        if not self._wanted() or core.now > count.latest + _FORGOTTEN:
            self._count = None
        elif count.heads >= self._wanted():
            count.asked = True
            core.ask(Question(Subject.EVERYONE, Intent(count.verb, together=True)))
            core.tell(News.EVERYONE)
        elif not self._told and core.now >= count.latest + _LULL:
            self._tell(count)

    def due(self) -> float | None:
        return self._count.latest + _LULL if self._count and not (self._count.asked or self._told) else None

    def _tell(self, count: _Count) -> None:
        self._told = True
        self._core.emit(Counted(count.heads, self._wanted()))

    def _wanted(self) -> int:
        """Return how many people have not tapped, among those for whom a voice may speak."""
        return sum(seat.phone in self._core.present and not seat.eyes_free for seat in self._core.who.awaited())
