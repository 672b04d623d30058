"""The one filter before the ledger: it counts each thing that happens once, however often it is reported.

What is counted opens a *chorus*. Until that has been quiet for a few seconds or a card has been laid, the same report
from any source is about the same event, unless it says "another".
"""

from dataclasses import dataclass, replace

from voicemind import rules
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.rules.ledger import Report, is_mistake_in_pile
from voicemind.table.core import Core, LaidOut, Part, Signal
from voicemind.table.events import Corrected, CountedAlready, Hint, News, Notice, OutOfOrder
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

CHORUS = 5.0  # Seconds after the latest report.
ONCE_PLAY_OPENS = 3.0  # The next mistake can come very soon.
AFTER_COUNTDOWN = 20.0  # People are slow to say "level complete" about a level that the hub has ended itself.
AFTER_UNDO = 1.0  # Whoever says it later has heard the hub's answer, and wants to go back further.

_MISTAKE, _SHURIKEN, _STOP = map(Intent, (Verb.MISTAKE, Verb.SHURIKEN, Verb.REFOCUS))


@dataclass(slots=True)
class _Chorus:
    since: float
    latest: float
    lasts: float = CHORUS
    answered: float | None = None  # When the hub first said that it had counted this.


class Repeats(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._choruses: dict[Intent, _Chorus] = {}

    def on(self, signal: Signal) -> None:
        match signal:
            case rules.Laid():  # It may cause the next mistake. But a turned card may be the one just exclaimed over.
                kept = _MISTAKE if self._core.game.progress.face_down else None
                self._choruses = {key: one for key, one in self._choruses.items() if key.verb.takes_card or key == kept}
            case rules.Opened():
                for chorus in self._choruses.values():
                    chorus.lasts = min(chorus.lasts, ONCE_PLAY_OPENS)
            case Corrected(wrong=wrong):
                self._choruses.pop(Intent(Verb.CARD, wrong), None)
            case rules.Completed() if ledger := self._core.state.ledger:
                was_told = ledger.entries[-1].report is Report.LEVEL_COMPLETE
                self._open(self._event(Intent(Verb.LEVEL_COMPLETE)), lasts=CHORUS if was_told else AFTER_COUNTDOWN)
            case Notice(News.UNDONE):
                self._choruses = {}
                self._open(Intent(Verb.UNDO), lasts=AFTER_UNDO)
            case LaidOut() | Notice(News.STRUCK):
                self._choruses = {}
        self._open(*_events_in(signal))

    def is_amid(self, event: Intent, command: Command) -> bool:
        """Return whether the command comes while people are still reporting that event."""
        chorus = self._choruses.get(self._event(event))
        return chorus is not None and command.began < chorus.latest + chorus.lasts

    def is_amid_mistake(self, command: Command) -> bool:
        """Return whether a lower card that is named now belongs to the mistake just counted, in this same level."""
        return self.is_amid(_MISTAKE, command) and self._choruses[_MISTAKE].since > self._core.dealt_at

    def answer(self, command: Command, *, allowed: bool) -> str | None:
        """Return the reason for refusing a command that only reports again what is counted, or else None.

        The hub says so once to the whole chorus, and to whoever waits for an answer. If a new report would be
        `allowed`, it adds how to make one.
        """
        core = self._core
        if core.state.ledger is None or (event := self._repeated(command)) is None:
            return None
        chorus, awaited = self._choruses[event], command.spoken and not command.overheard
        chorus.latest = max(chorus.latest, command.began)
        if not event.verb.row.reported:
            reason = "already_called" if event.verb.takes_card else "already_counted"
            core.emit(*([Hint(reason)] if awaited else []))
            return reason
        if awaited or chorus.answered is None:
            chorus.answered = chorus.answered or core.now
            core.emit(CountedAlready(event.verb, allowed and not self.is_amid(replace(event, another=True), command)))
        return "already_counted"

    def _repeated(self, command: Command) -> Intent | None:
        """Return the counted event that the command is about, or None if it is about a new one."""
        core, heard = self._core, command.source is Source.MICROPHONE
        event = self._event(replace(command.intent, another=False))
        named_again = event.verb is Verb.HAD and self.is_amid(Intent(Verb.CARD, event.number), command)
        if named_again or (event == _STOP and heard and core.state.phase is Phase.FOCUS and not core.game.ready):
            return _MISTAKE if self.is_amid(_MISTAKE, command) and not core.state.question else None
        answers = (event, core.state.subject) in ((_MISTAKE, Subject.SKIPPED), (_SHURIKEN, Subject.SHURIKEN))
        if answers or event == _STOP or not (heard or event.verb.row.reported):  # Who taps a card can see the pile.
            return None
        if event == _MISTAKE and is_mistake_in_pile(core.game):  # The verdict will charge for it, however late that is.
            self._choruses.setdefault(event, _Chorus(core.now, core.now)).latest = core.now
        if not self.is_amid(event, command):
            return None
        # "Oh no, another mistake!" is just how some people report one. Aloud it insists only in reply to the hub, once.
        answered, insisting = self._choruses[event].answered, replace(event, another=True)
        replies = answered is not None and answered < command.began and not self.is_amid(insisting, command)
        if command.intent.another and (replies or not heard):
            self._open(insisting)
            return None
        return event

    def _event(self, intent: Intent) -> Intent:
        """Return the key of the intent's chorus. Levels are told apart, since an edit can open the last one again."""
        number = len(self._core.game.past) if intent.verb is Verb.LEVEL_COMPLETE else intent.number
        return Intent(intent.verb, number, wrong=intent.wrong, another=intent.another)

    def _open(self, *events: Intent, lasts: float = CHORUS) -> None:
        self._choruses |= {event: _Chorus(self._core.now, self._core.now, lasts) for event in events}


def _events_in(signal: Signal) -> list[Intent]:
    """Return what other people may be about to report, now that this has happened."""
    match signal:
        case rules.Laid(card=card) | rules.Discarded(card=card):
            return [Intent(Verb.CARD, card)]
        case Corrected(card):
            return [Intent(Verb.CARD, card), Intent(Verb.CORRECT, card)]
        case rules.Mistake(skipped=skipped):
            return [_MISTAKE, *(Intent(Verb.CARD, one.card) for one in skipped)]
        case rules.TurnedOver(level) if list(level.pile) != sorted(level.pile):
            return [_MISTAKE]
        case Notice(News.SAME_MISTAKE) | OutOfOrder():
            return [_MISTAKE]
        case rules.Thrown():
            return [_SHURIKEN]
    return [_STOP] if isinstance(signal, rules.Paused) else []
