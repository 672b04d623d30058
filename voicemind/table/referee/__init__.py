"""A game with real cards: reports come in, and entries of the ledger go out. See `rules/ledger.py`."""

from collections import deque
from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Intent, Source, Verb, are_twins
from voicemind.rules import Game, Refused, Stage
from voicemind.rules.ledger import Report, card_of, changes_figure, is_below_pile, was_called
from voicemind.table.core import Core, Part, RoundEnded, Signal
from voicemind.table.events import News, Notice, Recounted
from voicemind.table.questions import Question, Subject
from voicemind.table.referee.book import Book
from voicemind.table.referee.repeats import Repeats
from voicemind.table.view import Phase


class Referee(Part):
    def __init__(self, core: Core) -> None:
        self._book, self._repeats = Book(core), Repeats(core)
        super().__init__(core, self._book, self._repeats)
        self.repeat = self._repeats.answer
        self.handlers |= {Verb.CARD: self._call, Verb.HAD: self._had, Verb.SET: self._set}
        self.handlers |= dict.fromkeys((Verb.MISTAKE, Verb.LEVEL_COMPLETE, Verb.TURN_OVER, Verb.SHURIKEN), self._report)
        self._ended: deque[tuple[float, Game]] = deque(maxlen=16)  # When each round ended, and the game as it was.

    def on(self, signal: Signal) -> None:
        if self._core.state.ledger:
            super().on(signal)
        if isinstance(signal, RoundEnded) and signal.before.game:
            self._ended.append((self._core.now, signal.before.game))

    def tick(self) -> None:
        """Keep the team's size and the question "was it skipped?" in step with the ledger, so also after a restart."""
        core, state = self._core, self._core.state
        if state.ledger is None or state.subject not in (None, Subject.SKIPPED):
            return
        if state.team and state.team.seats != len(core.game.hands):
            if core.game.past or core.game.played:
                core.mix_team()
            else:
                core.change(team=replace(state.team, seats=len(core.game.hands)))
        about = tuple(map(str, self._book.real.doubted[:1] if state.under_way else ()))
        question = Question(Subject.SKIPPED, Intent(Verb.MISTAKE), about, no=Intent(Verb.STRIKE)) if about else None
        if question != state.question:
            core.change(question=question, new_round=True)  # With no pause, so that play goes on after a correction.
            core.emit(*filter(None, [question]))

    def _call(self, command: Command) -> None:
        """Count a card as what it was when its call began: laid or discarded."""
        core, game, card, real = self._core, self._core.game, card_of(command.intent.number), self._book.real
        game.require(Stage.FOCUS, Stage.PLAYING, Stage.VOTING)
        if was_called(game, card):
            raise Refused("already_called")
        then = next((then for ended, then in self._ended if ended > command.began), game)
        all_ready = game.stage is Stage.FOCUS and bool(game.ready) and then is game
        discarding = not all_ready and any(one.real and one.real.discarding for one in (game, then))
        if discarding or (is_below_pile(game, card) and self._repeats.is_amid_mistake(command)):
            self._book.add(Report.DISCARD, card)
            return
        if game.progress.face_down and not game.turning:
            raise Refused("turn_over_first")
        expected = all_ready or game.turning or self._book.rewound_in == core.state.round
        in_focus = game.stage is Stage.FOCUS and (expected or then.stage is not Stage.PLAYING)
        if in_focus and not is_below_pile(game, card):
            # The card is on the real table already, unless it is overheard talk or a late report from the last level.
            undealt = not real.opened and self._repeats.is_amid(Intent(Verb.LEVEL_COMPLETE), command)
            if core.state.question or ((command.overheard or undealt) and not expected):
                raise Refused("not_open")
            core.open_play()
        self._book.add(Report.CARD, card)

    def _had(self, command: Command) -> None:
        """Take "stop, I had thirty" as a mistake if 30 is below the pile. With no stop, or in doubt, only ask."""
        core, game, card, real = self._core, self._core.game, card_of(command.intent.number), self._book.real
        stops, sure = command.intent.pointed or not command.spoken, not command.intent.guessed
        interrupts, top = stops and core.state.phase is Phase.PLAYING, max(game.level.pile, default=0)
        # "Wait, I had to…" sounds like a 2, and "wait, sixteen" may be correcting a 60.
        mistakable = command.source is Source.MICROPHONE and (card < 10 or are_twins(card, top))
        if game.progress.face_down or was_called(game, card):
            if not interrupts:
                raise Refused("nothing_skipped" if game.progress.face_down else "already_called")
            core.move(rules.Refocus())
        elif real.doubted:
            if not (sure and (stops or card in real.doubted)):
                raise Refused("answer_first")
            self._book.add(Report.MISTAKE, card)
        elif real.discarding or self._repeats.is_amid_mistake(command):
            if interrupts:
                core.move(rules.Refocus())
            if sure:
                self._book.add(Report.DISCARD, card)
        elif card < top and stops and sure and not mistakable:
            self._book.add(Report.MISTAKE, card)
        elif card < top or interrupts or self._repeats.is_amid(Intent(Verb.REFOCUS), command):
            self._book.add(Report.HAD, card)
        else:
            raise Refused("nothing_skipped")

    def _report(self, command: Command) -> None:
        report = Report(command.intent.verb)
        if report is Report.SHURIKEN and not command.confirmed:
            self._core.move(rules.Propose())
        else:
            self._book.add(report, None, *([Notice(News.TURNING)] if report is Report.TURN_OVER else []))

    def _set(self, command: Command) -> None:
        """Let the table overrule a figure. Friends say such things in passing, so by voice the hub asks first."""
        core, figure, value = self._core, Report(str(command.intent.topic)), command.intent.number
        if not changes_figure(core.game, figure, value):
            core.emit(*([] if command.overheard else [Notice(News.NOTED)]))
        elif command.spoken and not command.confirmed:
            core.ask(Question(Subject.SET, command.intent, (figure, str(value))))
        else:
            self._book.add(figure, value, Recounted(players=figure is Report.PLAYERS))
