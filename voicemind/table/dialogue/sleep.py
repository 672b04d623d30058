"""Whether the hub is listening, and how long the table has been left alone."""

from enum import Enum, auto

from voicemind.commands import Command, Source, Verb
from voicemind.table.core import Core, Part
from voicemind.table.events import Event, News, Notice
from voicemind.table.questions import Question, Subject

DOZES_AFTER = 600.0
LEFT_AFTER = 3600.0  # With no phone and no command for so long, whoever comes next may be a new group.


class Depth(Enum):
    AWAKE = auto()
    DOZING = auto()  # By itself. Anything but the microphone wakes it.
    ASLEEP = auto()  # As told. Taps still work, and do not wake it.


class Sleep(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.handlers = {Verb.SLEEP: self._sleep, Verb.WAKE: self._wake}
        self.depth = Depth.DOZING if core.options.appliance and not core.state.starts_awake else Depth.AWAKE
        self.last_used = core.now

    @property
    def is_awake(self) -> bool:
        return self.depth is Depth.AWAKE

    def lets_in(self, command: Command) -> bool:
        """Return whether the hub should act on this command, waking it first if the command is one that wakes it."""
        intent, roused = (
            command.intent,
            self.depth is Depth.DOZING and command.source not in (Source.MICROPHONE, Source.BOT),
        )
        if roused or (command.spoken and (intent.addressed or (intent.verb.row.wakes and not intent.guessed))):
            self.depth = Depth.AWAKE
        return self.is_awake or not command.spoken

    def lets_out(self, event: Event) -> bool:
        """Return whether to publish it. A dozing hub drops its notices, however phones and devices come and go."""
        return self.depth is not Depth.DOZING or not isinstance(event, Notice)

    def note_use(self) -> None:
        self.last_used = self._core.now

    def rouse(self) -> None:
        self.note_use()
        self.depth = Depth.AWAKE if self.depth is Depth.DOZING else self.depth

    def note_absence(self) -> None:
        core = self._core
        if not (core.present or core.state.resumed) and core.now >= self.last_used + LEFT_AFTER:
            core.change(resumed=True)

    def tick(self) -> None:
        if (due := self.due()) is not None and self._core.now >= due:
            self.depth = Depth.DOZING

    def due(self) -> float | None:
        return self.last_used + DOZES_AFTER if self._core.options.appliance and self.is_awake else None

    def _sleep(self, _command: Command) -> None:
        self.depth = Depth.ASLEEP
        self._core.tell(News.ASLEEP)

    def _wake(self, command: Command) -> None:
        self.depth = Depth.AWAKE
        if command.spoken:
            self._core.ask(Question(Subject.SENTENCE, command.intent))
        self._core.tell(News.AWAKE)
