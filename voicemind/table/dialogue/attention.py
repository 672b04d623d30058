"""Whether the hub is listening, and what it does when the table leaves it alone: it nudges, and at last it dozes."""

from typing import Literal

from voicemind.commands import Command, Source, Verb
from voicemind.table.core import Core, Part
from voicemind.table.events import News, Nudged
from voicemind.table.questions import Question, Subject
from voicemind.table.view import Phase

# Seconds in which nobody has joined, tapped or given a command. A focus begins with a look at new cards.
PATIENCE = {Phase.LOBBY: 40.0, Phase.FOCUS: 30.0, Phase.ASKING: 15.0}
DOZES_AFTER = 600.0
LEFT_AFTER = 3600.0  # With no phone either, whoever comes next may be a new group.


class Attention(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.handlers = {Verb.SLEEP: self._fall_asleep, Verb.WAKE: self._wake}
        # It dozes by itself, and anything but the microphone wakes it. If told to sleep, it takes taps without waking.
        dozes = core.options.appliance and not core.state.starts_awake
        self.sleep: Literal["dozing", "told"] | None = "dozing" if dozes else None
        self.last_used = self._stuck_since = core.now
        self._stuck: tuple[int, Nudged | None] = (-1, None)  # The round, and what it would be told.
        self._nudged_in = -1  # Each round gets one nudge at most.

    def lets_in(self, command: Command) -> bool:
        """Return whether the hub should act on this command, waking it first if the command is one that wakes it."""
        intent = command.intent
        roused = self.sleep == "dozing" and command.source not in (Source.MICROPHONE, Source.BOT)
        if roused or (command.spoken and (intent.addressed or (intent.verb.row.wakes and not intent.guessed))):
            self.sleep = None
        return not (self.sleep and command.spoken)

    def rouse(self) -> None:
        self.last_used, self.sleep = self._core.now, None if self.sleep == "dozing" else self.sleep

    def tick(self) -> None:
        core, now, round_ = self._core, self._core.now, self._core.state.round
        nudge = None if self._nudged_in == round_ or core.offer or core.reveal or self.sleep else self._nudge()
        if (round_, nudge) != self._stuck:
            self._stuck, self._stuck_since = (round_, nudge), now
        if nudge and now >= (self.due() or now):
            self._stuck, self._nudged_in = (round_, None), round_
            core.emit(nudge)
        if core.options.appliance and not self.sleep and now >= self.last_used + DOZES_AFTER:
            self.sleep = "dozing"

    def due(self) -> float | None:
        if self._stuck[1]:
            return max(self._stuck_since, self.last_used) + PATIENCE.get(self._core.state.phase, 0)
        return self.last_used + DOZES_AFTER if self._core.options.appliance and not self.sleep else None

    def _nudge(self) -> Nudged | None:
        who = self._core.who
        if who.state.game is None:  # With real cards, the hub cannot tell whether anyone is there.
            return Nudged(None) if len(who.dealt_in) > 1 and not who.state.last_deck and who.can_start() else None
        awaited = who.awaited()
        # A phone that is away has been spoken of already, and so has a player who is alone.
        return Nudged(awaited[0].name) if len(awaited) == 1 and not (who.away or who.alone) else None

    def _fall_asleep(self, _command: Command) -> None:
        self.sleep = "told"
        self._core.tell(News.ASLEEP)

    def _wake(self, command: Command) -> None:
        self.sleep = None
        if command.spoken:
            self._core.ask(Question(Subject.SENTENCE, command.intent))
        self._core.tell(News.AWAKE)
