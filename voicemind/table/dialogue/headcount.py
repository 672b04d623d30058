"""Counts the people who answer "ready?" or a vote one by one.

The hub cannot tell who spoke, so a count proves nothing: one person may have said yes three times. It only tells the
hub when to ask "is that everyone?", and the yes to that speaks for the table.
"""

from voicemind.commands import Command, Intent, Verb
from voicemind.table.core import NEVER, Core, Part, RoundEnded, Signal
from voicemind.table.events import Counted, Hint, News
from voicemind.table.questions import Question, Subject

_LULL = 5.0  # Seconds. The hub lets the others speak before it says how many are missing.
_FORGOTTEN = 30.0  # Seconds after the latest answer.


class Headcount(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._heads, self._latest = 0, NEVER
        self._asked = False  # The hub has asked whether that is everyone.
        self._told = False  # It has told the count in this round.

    def on(self, signal: Signal) -> None:
        if isinstance(signal, RoundEnded):
            self._heads, self._asked, self._told = 0, False, False

    def forget(self) -> None:
        self._heads, self._asked = 0, False

    def takes(self, command: Command) -> bool:
        """Count the command if it is one person's answer among several, and return whether it was."""
        core, intent = self._core, command.intent
        ready = intent.verb is Verb.READY and intent.on and not intent.names
        answers = ready or (intent.verb is Verb.YES and core.state.subject is Subject.SHURIKEN)
        if intent.together or not (answers and command.spoken and len(core.who.people) > 1 and self._wanted()):
            return False
        if core.now > self._latest + _FORGOTTEN:
            self.forget()
        self._heads, self._latest = self._heads + 1, core.now
        if self._asked and core.offer is None:
            core.emit(Hint("ready_together" if ready else "agree_together"))
        elif not self._asked and self._heads < self._wanted():
            if ready:
                core.ask(Question(Subject.HEADCOUNT, Intent(Verb.READY)))
            if not command.overheard:  # Nobody is spoken over, so it is answered at once.
                self._tell()
        return True

    def tick(self) -> None:
        """Ask once there are enough, which a tap may bring about too, or tell the count after a lull."""
        core = self._core
        if self._asked or not self._heads:
            return
        if not self._wanted() or core.now > self._latest + _FORGOTTEN:
            self.forget()
        elif self._heads >= self._wanted():
            self.ask_if_everyone()
        elif not self._told and core.now >= self._latest + _LULL:
            self._tell()

    def due(self) -> float | None:
        return self._latest + _LULL if self._heads and not (self._asked or self._told) else None

    def ask_if_everyone(self) -> None:
        core, self._asked = self._core, True
        core.ask(Question(Subject.EVERYONE, Intent(Verb.YES if core.state.asked else Verb.READY, together=True)))
        core.tell(News.EVERYONE)

    def _tell(self) -> None:
        self._told = True
        self._core.emit(Counted(self._heads, self._wanted()))

    def _wanted(self) -> int:
        """Return how many people have not tapped, among those for whom a voice may speak."""
        return sum(seat.phone in self._core.present and not seat.eyes_free for seat in self._core.who.awaited())
