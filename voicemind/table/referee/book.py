"""Writes to the ledger, and keeps the game on the table equal to what the ledger adds up to."""

from dataclasses import replace
from itertools import takewhile

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import RealCards, Refused, in_focus
from voicemind.rules.ledger import Entry, Ledger, Report, card_of, enter
from voicemind.table.core import Core, Part
from voicemind.table.events import Corrected, Event, News, Notice, Recounted
from voicemind.table.views import shown


class Book(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.handlers = {Verb.UNDO: self._undo, Verb.CORRECT: self._correct, Verb.STRIKE: self._strike}
        self.rewound_in: int | None = None  # The round that began when the hub last took something back.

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
        if report is Report.DISCARD and number and not self.real.discarding:  # Only the ledger still knows its kind.
            self.recount(self.ledger.adding(entry), rules.Discarded(number))
            return
        events: list[Event] = [*news, *happened]
        if report is Report.MISTAKE and not any(isinstance(event, rules.Mistake) for event in happened):
            events.insert(0, Notice(News.SAME_MISTAKE))
        if report is Report.CARD and number and before.turning:  # Each mistake is told as it comes to light.
            events[1:1] = filter(None, [shown.out_of_order((*before.level.pile, number))])
        question = core.state.question if game.past == before.past else None  # It ends with its level.
        core.change(ledger=self.ledger.adding(entry), question=question)
        core.commit(game, events)

    def recount(self, ledger: Ledger, *news: Event) -> None:
        """Make this the ledger. If the table is still in the same level, its focus, play or vote goes on."""
        core, before = self._core, self._core.game
        game, happened = ledger.tally()
        stays = game.progress.level == before.progress.level and not (game.over or before.over)
        ends = game.progress.level > before.progress.level or (game.over and game.stage is not before.stage)
        results: list[Event] = [Recounted()] if (game.progress, game.over) != (before.progress, before.over) else []
        real = game.real or RealCards()
        if stays:  # The ledger does not record that play opens, which ends the discards.
            real = replace(real, discarding=self.real.discarding and real.discarding, opened=self.real.opened)
            game = replace(game, stage=before.stage, ready=before.ready, agreed=before.agreed, real=real)
        elif ends and (ending := [*takewhile(lambda event: isinstance(event, rules.Ending), reversed(happened))]):
            results = [*reversed(ending)]
        elif not game.over:
            game = replace(in_focus(game), real=replace(real, opened=not ends))
        # The hub has not yet said a card that waited behind the one in question.
        unsaid = [rules.Laid(None, card) for card in self.real.doubted[1:] if card in game.level.pile]
        mistakes = [event for event in happened if isinstance(event, rules.Mistake) and core.state.mistake]
        stands = mistakes and game.progress.lives <= before.progress.lives
        question = core.state.question if stays else None
        core.change(ledger=ledger, mistake=mistakes[-1] if stands else None, question=question, new_round=not stays)
        core.commit(game, [*news, *unsaid, *results])
        self.rewound_in = self.rewound_in if stays or ends else core.state.round

    def _undo(self, _command: Command) -> None:
        core, game = self._core, self._core.game
        core.change(game=game if game.over else in_focus(game), question=None, mistake=None, new_round=True)
        self.recount(self.ledger.undone(), Notice(News.UNDONE))
        self.rewound_in = core.state.round

    def _strike(self, command: Command) -> None:
        if command.intent.number is None:  # It is the no to "was it skipped?".
            self.recount(self.ledger.dismissing(self.real.doubted[:1]))
        else:
            self.recount(self.ledger.striking(command.intent.number), Notice(News.STRUCK))

    def _correct(self, command: Command) -> None:
        card, wrong = card_of(command.intent.number), command.intent.wrong or self.ledger.last_heard()
        self.recount(self.ledger.correcting(wrong, card), Corrected(card, wrong))
