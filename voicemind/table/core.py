"""What the parts of the table share: the saved state, the clock and chance, and the few ways to change and to tell."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import Game, HouseRule, Refused, in_focus
from voicemind.table.company import Company
from voicemind.table.events import AwaitingQuiet, Event, News, Notice, Started, Taught
from voicemind.table.messages import Quiet
from voicemind.table.questions import Question
from voicemind.table.state import Recall, Seat, State
from voicemind.table.view import Reveal

NEVER = float("-inf")


class Options(NamedTuple):
    close_call: float = 0.25
    deck: int | None = None  # How many play with real cards.
    house_rules: frozenset[HouseRule] = frozenset()
    voiced: bool = False  # The hub speaks aloud, so the chime waits for the end of its line.
    appliance: bool = False  # Left on all day, so it dozes when nobody plays.
    bot_names: tuple[str, ...] = ("Bot",)
    recall: Recall = lambda _but, _name, _token: ()  # Finds the stored games that are not at hand.


class RoundEnded(NamedTuple):
    """The phase, the question or the level has changed. Like the next, this is told to the parts and not published."""

    before: State


class LaidOut:
    """Another game is on the table, or none."""


Signal = Event | RoundEnded | LaidOut | Quiet
Handler = Callable[[Command], None]  # It may raise `Refused`.


class Core:
    def __init__(self, state: State, options: Options, chance: Random, now: float) -> None:
        self.state, self.options, self.chance, self.now = state, options, chance, now
        self.present: frozenset[int] = frozenset()  # Phones with a connection.
        self.events: list[Event] = []  # Those of this step, which have yet to be published.
        self.on: Callable[[Signal], None] = lambda _signal: None
        self.since, self.dealt_at = now, NEVER  # When the round began, and when the level did.
        self._origin = now
        self._who = Company(state, self.present, options.deck)
        self._quiets = 0
        # Views show these three, but they are not worth saving.
        self.offer: Question | None = None  # One that does not hold up play.
        self.held: Mapping[int, float] = {}  # The cards that wait for the arbiter, and when each was played.
        self.reveal: Reveal | None = None  # While the hub is turning a pile.

    @property
    def game(self) -> Game:
        if self.state.game is None:
            raise Refused("no_game")
        return self.state.game

    @property
    def who(self) -> Company:
        if self._who.state is not self.state or self._who.present is not self.present:
            self._who = Company(self.state, self.present, self.options.deck)
        return self._who

    @property
    def stamp(self) -> float:
        """The seconds of open play in this level. A pause drops the time since the last card, as the players do."""
        return round(self.now - self._origin, 2)

    def emit(self, *events: Event) -> None:
        for event in events:
            self.events.append(event)
            self.on(event)

    def tell(self, news: News, *seats: Seat) -> None:
        self.emit(Notice(news, tuple(seat.name for seat in seats)))

    def await_quiet(self) -> int | None:
        """Ask for a `Quiet` once the hub has finished speaking. Return its number, or None if the hub is mute."""
        if not self.options.voiced:
            return None
        self._quiets += 1
        self.emit(AwaitingQuiet(self._quiets))
        return self._quiets

    def change(self, *, new_round: bool = False, **changes: Any) -> None:  # noqa: ANN401
        """Replace fields of the state. Every change comes through here, so that no round can end unnoticed."""
        before, state = self.state, replace(self.state, **changes)
        if "seats" in changes and [seat.phone for seat in state.seats] != [seat.phone for seat in before.seats]:
            state = replace(state, undo=None)  # The game before the call was dealt to other people.
        self.state = state
        if new_round or (state.phase, state.subject) != (before.phase, before.subject):
            self.state, self.offer, self.since = replace(state, round=state.round + 1), None, self.now
            self._origin = self.now - (state.game.last_stamp if state.game else 0)
            self.on(RoundEnded(before))

    def move(self, move: rules.Move, *, called: bool = False) -> None:
        self.commit(*rules.apply(self.game, move, self.chance), called=called)

    def commit(self, game: Game, events: Iterable[Event] = (), *, called: bool = False) -> None:
        """Make this the game, and emit what led to it. On phones, a move that was `called` can be undone."""
        before, changes = self.game, dict[str, Any]()
        if (game.played, game.progress, game.past) != (before.played, before.progress, before.past):
            changes.update(gathering=False, resumed=False, undo=before if called else None)
            changes.update(mistake=self.state.mistake if game.real else None)  # Real discards are called after it.
        for event in events:
            match event:
                case rules.Mistake():
                    changes.update(mistake=event, new_round=True)
                case rules.Opened():
                    changes.update(gathering=False, resumed=False, undo=None, mistake=None)
                case rules.Dealt():
                    self.dealt_at, changes["new_round"] = self.now, True
        self.change(game=game, **changes)
        # The lesson's deals are no levels, and it announces its own next step.
        self.emit(*(event for event in events if not (self.state.lesson and isinstance(event, rules.Ending))))

    def lay_out(self, game: Game | None, **changes: Any) -> None:  # noqa: ANN401
        """Put this game on the table, or none, and clear away all that belonged to the last, with the lesson's bot."""
        lesson, self.dealt_at = self.state.lesson, self.now
        if lesson and game is None:
            self.change(seats=tuple(seat for seat in self.state.seats if seat.id != lesson.bot))
        # Seats that change together deal once each, and only the last deal is worth announcing.
        self.events = [event for event in self.events if not isinstance(event, Started | rules.Dealt | Taught)]
        gone = dict.fromkeys(("team", "ledger", "lesson", "question", "mistake", "undo"))
        self.change(**{**gone, "gathering": False, "resumed": False, **changes}, game=game, new_round=True)
        self.on(LaidOut())

    def open_play(self) -> None:
        """Open play, without waiting for anyone who is not ready."""
        self.commit(*rules.apply(replace(self.game, ready=frozenset(self.game.hands)), rules.Open(), self.chance))

    def pause(self) -> None:
        """Go to a focus without announcing it. Held cards go back, and any question is dropped."""
        self.change(game=in_focus(self.game), question=None)

    def ask(self, question: Question) -> None:
        if question.subject.lasts is None:
            self.change(game=in_focus(self.game), question=question, new_round=True)
        else:
            self.offer = question
        self.emit(question)

    def mix_team(self) -> None:
        """Note that those who play are no longer those who began, so that the game sets no more records."""
        if (team := self.state.team) and not team.mixed:
            self.change(team=replace(team, mixed=True, cleared_unmixed=self.game.cleared))


class Part:
    """One job at the table, with state of its own. It may be made of pieces, which are parts too."""

    def __init__(self, core: Core, *pieces: "Part") -> None:
        self._core, self._pieces = core, pieces
        self.handlers: dict[Verb, Handler] = {verb: one for piece in pieces for verb, one in piece.handlers.items()}

    def on(self, signal: Signal) -> None:
        """Take note of what has just happened. The table is in the middle of a change, so leave the state alone."""
        for piece in self._pieces:
            piece.on(signal)

    def tick(self) -> None:
        """Do what follows from the state and the clock. This runs after every change, until nothing more changes."""
        for piece in self._pieces:
            piece.tick()

    def due(self) -> float | None:
        """Return when `tick` must next run, if nothing else happens first."""
        return min((moment for piece in self._pieces if (moment := piece.due()) is not None), default=None)
