"""The one filter before the ledger: it counts each thing that happens once, however often it is reported.

What is counted opens a *chorus*. Until that has been quiet for a few seconds or a card has been laid, the same report
from any source is about the same event, unless it says "another".
"""

from dataclasses import dataclass, replace

from voicemind import rules
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.rules.ledger import Entry, Report
from voicemind.table.core import NEVER, Core, LaidOut, Part, Signal
from voicemind.table.events import Corrected, CountedAlready, Hint, News, Notice
from voicemind.table.questions import Question, Subject
from voicemind.table.referee.book import Book
from voicemind.table.view import Phase

CHORUS = 5.0  # Seconds after the latest report.
ONCE_PLAY_OPENS = 3.0  # The next mistake can come very soon.
AFTER_COUNTDOWN = 20.0  # People are slow to say "level complete" about a level that the hub has ended itself.
_LAST_CARDS = 30.0  # Seconds in which to lay a card or two, but hardly to shuffle, deal and play a level.
_MIDDLE = 50  # Of the cards.

_MISTAKE, _LEVEL, _SHURIKEN, _STOP = map(Intent, (Verb.MISTAKE, Verb.LEVEL_COMPLETE, Verb.SHURIKEN, Verb.REFOCUS))


@dataclass(slots=True)
class _Chorus:
    since: float
    latest: float
    lasts: float = CHORUS
    answered: float | None = None  # When the hub said that it had counted this.


class Repeats(Part):
    def __init__(self, core: Core, book: Book) -> None:
        super().__init__(core)
        self.handlers = {Verb.LEVEL_COMPLETE: self._level_complete}
        self._book = book
        self._choruses: dict[Intent, _Chorus] = {}
        self._counted_down = NEVER  # When the last level ended, if that was by the hub's count of its cards.
        self._overheard: set[int] = set()  # The levels in which the microphone has added a card.

    def on(self, signal: Signal) -> None:
        match signal:
            # Play has gone on, and this card may cause the next mistake. Not so while a pile is being turned.
            case rules.Laid(card=card) if not self._core.game.progress.face_down:
                self._choruses = {event: one for event, one in self._choruses.items() if event.verb.takes_card}
                self._open(Intent(Verb.CARD, card))
            case rules.Laid(card=card) | rules.Discarded(card=card):
                self._open(Intent(Verb.CARD, card))
            case rules.Mistake(skipped=skipped):
                self._open(_MISTAKE, *(Intent(Verb.CARD, one.card) for one in skipped))
            case rules.TurnedOver(cost=cost) if cost:
                self._open(_MISTAKE)
            case Notice(News.SAME_MISTAKE):
                self._open(_MISTAKE)
            case Question(Subject.SKIPPED, about=(about,)):
                self._open(Intent(Verb.CARD, int(about)))
            case rules.Completed():
                self._open(_LEVEL)
                self._counted_down = NEVER if self._is_confirmed() else self._core.now
            case rules.Thrown() | rules.Paused():
                self._open(_SHURIKEN if isinstance(signal, rules.Thrown) else _STOP)
            case rules.Opened():
                for chorus in self._choruses.values():
                    chorus.lasts = ONCE_PLAY_OPENS
            case Corrected(card, wrong):
                self._choruses.pop(Intent(Verb.CARD, wrong), None)
                self._open(Intent(Verb.CARD, card), Intent(Verb.CORRECT, card))
            case LaidOut() | Notice(News.UNDONE | News.STRUCK):
                self._choruses, self._counted_down = {}, NEVER
                self._open(*([] if isinstance(signal, LaidOut) else [Intent(Verb.UNDO)]))

    def is_amid(self, event: Intent, command: Command) -> bool:
        """Return whether the command comes while people are still reporting that event."""
        chorus = self._choruses.get(event)
        return chorus is not None and command.began < chorus.latest + chorus.lasts

    def is_amid_mistake(self, command: Command) -> bool:
        """Return whether a lower card that is named now belongs to the mistake just counted, in this same level."""
        return self.is_amid(_MISTAKE, command) and self._choruses[_MISTAKE].since > self._core.dealt_at

    def note_call(self, command: Command) -> None:
        if command.source is Source.MICROPHONE:
            self._overheard.add(self._core.game.progress.level)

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
            core.emit(*([Hint("already_called")] if awaited and event.verb.takes_card else []))
            return "already_called" if event.verb.takes_card else "already_counted"
        if event == _LEVEL:
            self._confirm_level()
        if awaited or chorus.answered is None:
            chorus.answered = chorus.answered or core.now
            core.emit(CountedAlready(event.verb, allowed and not self.is_amid(replace(event, another=True), command)))
        return "already_counted"

    def _repeated(self, command: Command) -> Intent | None:
        core, intent, heard = self._core, command.intent, command.source is Source.MICROPHONE
        event, phase = Intent(intent.verb, intent.number), core.state.phase
        named_again = intent.verb is Verb.HAD and self.is_amid(Intent(Verb.CARD, intent.number), command)
        if named_again or (event == _STOP and heard and phase is Phase.FOCUS and not core.game.ready):
            return _MISTAKE if self.is_amid(_MISTAKE, command) and not core.state.question else None
        chorus = self._choruses.get(event)
        answers = (event, core.state.subject) in ((_MISTAKE, Subject.SKIPPED), (_SHURIKEN, Subject.SHURIKEN))
        if chorus is None or event == _STOP or answers:
            return None
        if not heard and not event.verb.row.reported:  # Whoever taps or types can see the pile, and means it.
            ended_level = event.verb is Verb.CARD and chorus.since <= core.dealt_at and phase is not Phase.PLAYING
            return event if (ended_level or event.verb is Verb.CORRECT) and self.is_amid(event, command) else None
        # "Oh no, another mistake!" is just how some people report one. Aloud it insists only in reply to the hub, once.
        told = chorus.answered is not None and chorus.answered < command.began
        if intent.another and (not heard or (told and not self.is_amid(intent, command))):
            self._open(intent)
            return None
        unplayed = event == _LEVEL and phase is Phase.FOCUS and not core.game.played
        lingers = unplayed and core.now < self._counted_down + AFTER_COUNTDOWN
        return event if lingers or self.is_amid(event, command) else None

    def _level_complete(self, command: Command) -> None:
        """End the level, unless the card or two called since the hub ended the last one were really the last of that.

        One stray number is enough to count a level down too soon. A new level hardly ever opens with such high cards.
        """
        core, game, ledger = self._core, self._core.game, self._book.ledger
        level = game.progress.level - 1
        soon = core.now <= self._counted_down + _LAST_CARDS and level in self._overheard and not command.intent.another
        if not (soon and game.played and len(game.level.pile) <= 2 and all(one.card > _MIDDLE for one in game.played)):
            self._book.add(Report.LEVEL_COMPLETE)
            return
        for place, entry in ledger.latest_level().items():
            ledger = ledger.replacing(place, replace(entry, level=level)) if entry.card else ledger
        core.pause()
        self._book.recount(ledger, CountedAlready(Verb.LEVEL_COMPLETE, may_insist=True))
        self._confirm_level()
        self._choruses[_LEVEL], self._counted_down = _Chorus(core.now, core.now, answered=core.now), NEVER

    def _is_confirmed(self) -> bool:
        return self._book.ledger.entries[-1].report is Report.LEVEL_COMPLETE

    def _confirm_level(self) -> None:
        """Record that the players too hold the last level to be over, so that no correction can open it again."""
        ledger, past = self._book.ledger, self._core.game.past
        if past and ledger.entries[-1].level == past[-1].number and not self._is_confirmed():
            self._core.change(ledger=ledger.adding(Entry(Report.LEVEL_COMPLETE, past[-1].number)))

    def _open(self, *events: Intent) -> None:
        self._choruses |= {event: _Chorus(self._core.now, self._core.now) for event in events}
