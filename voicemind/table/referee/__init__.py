"""A game with real cards: reports come in, and entries of the ledger go out. See `rules/ledger.py`."""

from collections import deque
from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Figure, Intent, Source, Verb, are_twins
from voicemind.rules import Game, Refused, Stage
from voicemind.rules.ledger import Report, is_below_pile, is_mistake_in_pile, was_called
from voicemind.rules.progress import FEWEST_PLAYERS, MOST_LIVES, MOST_SHURIKENS, most_players
from voicemind.table.core import Core, Part, RoundEnded, Signal
from voicemind.table.events import News, Notice, Recounted
from voicemind.table.questions import Question, Subject
from voicemind.table.referee.book import Book, card_of
from voicemind.table.referee.repeats import Repeats
from voicemind.table.view import Phase


class Referee(Part):
    def __init__(self, core: Core) -> None:
        self._book = Book(core)
        self._repeats = Repeats(core, self._book)
        super().__init__(core, self._book, self._repeats)
        self.repeat = self._repeats.answer
        self.handlers |= {
            Verb.CARD: self._call,
            Verb.HAD: self._had,
            Verb.MISTAKE: self._mistake,
            Verb.SHURIKEN: self._shuriken,
            Verb.TURN_OVER: self._turn_over,
            Verb.SET: self._set,
        }
        self._ended: deque[tuple[float, Game]] = deque(maxlen=16)  # When each round ended, and the game as it was.
        self._undone_in: int | None = None  # The round that an undo began, in which the next call opens play again.

    def on(self, signal: Signal) -> None:
        if self._core.state.ledger is None:
            return
        super().on(signal)
        if isinstance(signal, RoundEnded) and signal.before.game:
            self._ended.append((self._core.now, signal.before.game))
        elif isinstance(signal, Notice) and signal.news is News.UNDONE:
            self._undone_in = self._core.state.round

    def tick(self) -> None:
        """Ask whether a card was skipped for as long as the ledger is in doubt about it, so also after a restart."""
        core, state = self._core, self._core.state
        if state.ledger is None or state.subject not in (None, Subject.SKIPPED):
            return
        about = tuple(map(str, self._book.real.doubted[:1] if state.under_way else ()))
        question = Question(Subject.SKIPPED, Intent(Verb.MISTAKE), about, no=Intent(Verb.STRIKE)) if about else None
        if question != state.question:
            core.change(question=question, new_round=True)  # With no pause, so that play goes on after a correction.
            core.emit(*filter(None, [question]))

    def _call(self, command: Command) -> None:
        """Count a card as what it was when its call began: laid or discarded."""
        core, game, card = self._core, self._core.game, card_of(command)
        game.require(Stage.FOCUS, Stage.PLAYING, Stage.VOTING)
        if was_called(game, card):
            raise Refused("already_called")
        then = next((then for ended, then in self._ended if ended > command.began), game)
        all_ready = game.stage is Stage.FOCUS and bool(game.ready) and then is game
        discarding = not all_ready and any(one.real and one.real.discarding for one in (game, then))
        if discarding or (is_below_pile(game, card) and self._repeats.is_amid_mistake(command)):
            self._book.add(Report.DISCARD, card)
            return
        if game.progress.face_down and not self._book.real.turning:
            raise Refused("turn_over_first")
        undone = self._undone_in == core.state.round
        if game.stage is Stage.FOCUS and (undone or then.stage is not Stage.PLAYING) and not is_below_pile(game, card):
            # The card is on the real table already. Only a number that was overheard in a focus may be mere talk.
            if core.state.question or (command.overheard and not (all_ready or undone)):
                raise Refused("not_open")
            core.open_play()
        self._repeats.note_call(command)
        self._book.add(Report.CARD, card)

    def _had(self, command: Command) -> None:
        """Take "stop, I had thirty" as a mistake if 30 is below the pile. With no stop, or in doubt, only ask."""
        core, game, card, real = self._core, self._core.game, card_of(command), self._book.real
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
            self._book.dismiss(one for one in real.doubted if are_twins(one, card))  # It was this card, misheard.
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

    def _mistake(self, command: Command) -> None:
        # The verdict on a turned pile will charge for what its cards show, and the hub has said so.
        if is_mistake_in_pile(self._core.game) and not command.intent.another:
            raise Refused("already_counted")
        self._book.add(Report.MISTAKE)

    def _shuriken(self, command: Command) -> None:
        if command.confirmed:
            self._book.add(Report.SHURIKEN)
        else:
            self._core.move(rules.Propose())

    def _turn_over(self, _command: Command) -> None:
        self._book.add(Report.TURN_OVER)
        self._core.tell(News.TURNING)

    def _set(self, command: Command) -> None:
        """Let the table overrule a figure. Friends say such things in passing, so by voice the hub asks first."""
        core, game, progress = self._core, self._core.game, self._core.game.progress
        figure, value = Figure(str(command.intent.topic)), command.intent.number
        present, least, most = {
            Figure.LIVES: (progress.lives, 1, MOST_LIVES),
            Figure.SHURIKENS: (progress.shurikens, 0, MOST_SHURIKENS),
            Figure.LEVEL: (None if game.over else progress.level, progress.first_level, progress.levels),
            Figure.PLAYERS: (len(game.hands), FEWEST_PLAYERS, most_players(progress.house_rules)),
        }[figure]
        if value == present:
            core.emit(*([] if command.overheard else [Notice(News.NOTED)]))
        elif value is None or not least <= value <= most:
            raise Refused("no_such_figure")
        elif command.spoken and not command.confirmed:
            core.ask(Question(Subject.SET, command.intent, (figure, str(value))))
        else:
            if figure is Figure.PLAYERS and core.state.gathering and core.state.team:
                core.change(team=replace(core.state.team, seats=value))
            elif figure is Figure.PLAYERS:
                core.mix_team()
            self._book.add(Report(figure), value, Recounted(players=figure is Figure.PLAYERS))
