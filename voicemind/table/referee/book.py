"""Writes in the ledger and edits it, and keeps the game on the table equal to what the ledger adds up to."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import Refused
from voicemind.rules.game import RealCards
from voicemind.rules.ledger import Entry, Ledger, Report, enter
from voicemind.rules.levels import in_focus
from voicemind.rules.progress import CARDS
from voicemind.table.core import Core, Part
from voicemind.table.events import Corrected, Event, News, Notice, Recounted
from voicemind.table.views import shown


def card_of(command: Command) -> int:
    card = command.intent.number
    if card is None or card not in CARDS:
        raise Refused("no_such_card")
    return card


class Book(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.handlers = {Verb.UNDO: self._undo, Verb.CORRECT: self._correct, Verb.STRIKE: self._strike}

    @property
    def ledger(self) -> Ledger:
        return self._core.state.ledger or Ledger(self._core.game)

    @property
    def real(self) -> RealCards:
        return self._core.game.real or RealCards()

    def add(self, report: Report, number: int | None = None, *news: Event) -> None:
        """Add an entry, and emit the news before what comes of it. One that would count for nothing is refused."""
        core, before = self._core, self._core.game
        entry = Entry(report, before.progress.level, number, core.stamp if report is Report.CARD else 0.0)
        game, happened = enter(before, entry)
        if game is before:
            raise Refused("game_over" if before.over else "already_counted")
        events: list[Event] = [*news, *happened]
        if report is Report.MISTAKE and not any(isinstance(event, rules.Mistake) for event in happened):
            events.insert(0, Notice(News.SAME_MISTAKE))
        if report is Report.CARD and number and self.real.turning:  # Each mistake is told as it comes to light.
            events[1:1] = filter(None, [shown.out_of_order((*before.level.pile, number))])
        core.change(ledger=self.ledger.adding(entry))
        core.commit(game, events)

    def recount(self, ledger: Ledger, *news: Event) -> None:
        """Make this the ledger. If the table is still in the same level, its focus, play or vote goes on."""
        core, before = self._core, self._core.game
        game, happened = ledger.tally()
        stays = game.progress.level == before.progress.level and not (game.over or before.over)
        if stays and game.real:  # The ledger does not record that play opens, which ends the discards.
            real = replace(game.real, discarding=self.real.discarding and game.real.discarding, opened=self.real.opened)
            game = replace(game, stage=before.stage, ready=before.ready, agreed=before.agreed, real=real)
        elif not game.over:
            game = in_focus(game)
        results: Iterable[Event] = [] if game.progress == before.progress else [Recounted()]
        if game.progress.level > before.progress.level or (game.over and game.stage is not before.stage):
            results = [*takewhile(lambda event: isinstance(event, rules.Ending), reversed(happened))][::-1] or results
        mistakes = [event for event in happened if isinstance(event, rules.Mistake) and core.state.mistake]
        stands = game.progress.lives <= before.progress.lives
        core.change(ledger=ledger, mistake=mistakes[-1] if mistakes and stands else None)
        if not stays:
            core.change(question=None, new_round=True)
        core.commit(game, [*news, *results])

    def dismiss(self, doubted: Iterable[int]) -> None:
        """Strike these cards, which were not skipped after all."""
        ledger, cards = self.ledger, set(doubted)
        for place, entry in ledger.latest_level().items():
            ledger = ledger.replacing(place, replace(entry, struck=True)) if entry.card in cards else ledger
        self.recount(ledger)

    def _undo(self, _command: Command) -> None:
        core, game = self._core, self._core.game
        core.change(game=game if game.over else in_focus(game), question=None, mistake=None, new_round=True)
        self.recount(self.ledger.undone(), Notice(News.UNDONE))

    def _strike(self, command: Command) -> None:
        place = command.intent.number
        if place is None:  # It is the no to "was it skipped?".
            self.dismiss(self.real.doubted[:1])
        elif (entry := self._core.state.open_entries().get(place)) and not entry.struck:
            self.recount(self.ledger.replacing(place, replace(entry, struck=True)), Notice(News.STRUCK))
        else:
            raise Refused("no_such_entry")

    def _correct(self, command: Command) -> None:
        """Put the card in place of the one that is named, or else of the last one heard, even if that was struck."""
        card, wrong = card_of(command), command.intent.wrong
        calls = {place: entry for place, entry in self._core.state.open_entries().items() if entry.card}
        is_there = any(entry.card == card and not entry.struck for entry in calls.values())
        places = [place for place, entry in calls.items() if wrong in (None, entry.card)]
        if not places:
            raise Refused("already_called" if is_there else "not_called")
        entry = calls[place := max(places, key=lambda place: (wrong is not None and not calls[place].struck, place))]
        if is_there and (entry.struck or entry.card == card):
            raise Refused("already_called")
        # If the right card is there already, the wrong one was a second report of it.
        mended = replace(entry, struck=True) if is_there else replace(entry, number=card, struck=False)
        self.recount(self.ledger.replacing(place, mended), Corrected(card, entry.card or card))
