"""The table while it runs: the saved state, what is not worth saving, and the few ways in which either changes."""

from collections import deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random
from typing import Any

from voicemind import rules
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Game, HouseRule, Refused
from voicemind.rules.levels import Outcome, in_focus
from voicemind.table.arbiter import Arbiter
from voicemind.table.events import Asked, AwaitingQuiet, Event, News, Notice, Started, Taught
from voicemind.table.kinds import kind_of
from voicemind.table.kinds.kind import Kind
from voicemind.table.reports import Chorus, note_opening
from voicemind.table.state import Lesson, Question, Seat, State
from voicemind.table.view import Ask, Awaited, Phase, Reveal

NEVER = float("-inf")
OFFER_LASTS = 15.0  # Seconds, with those in which the hub is still asking.
_SLOW_OFFERS = {Awaited.REAL_GAME: 60.0}  # It comes at the end of a speech.


@dataclass(frozen=True, slots=True)
class Options:
    close_call: float = 0.25
    deck: int | None = None  # How many play with real cards.
    house_rules: frozenset[HouseRule] = frozenset()
    voiced: bool = False  # The hub speaks aloud, so the chime waits for the end of its line.
    appliance: bool = False  # Left on all day, so it dozes when nobody plays.
    bot_names: tuple[str, ...] = ("Bot",)


class Sleep(Enum):
    AWAKE = auto()
    DOZING = auto()  # By itself. Anything but the microphone wakes it.
    ASLEEP = auto()  # As told. Taps still work, and do not wake it.


@dataclass(frozen=True, slots=True)
class Offer:
    awaited: Awaited
    intent: Intent  # What a yes means.
    at: float

    @property
    def lapses(self) -> float:
        return self.at + _SLOW_OFFERS.get(self.awaited, OFFER_LASTS)


@dataclass(slots=True)
class Voices:
    """Counts the people who say "ready", or yes to a vote, one after another."""

    intent: Intent
    latest: float
    count: int = 0
    asked: bool = False  # The hub has asked whether that is everyone.


@dataclass(slots=True)
class Round:
    """What lasts until the phase or the level changes."""

    since: float  # Speech that began before this moment is late.
    opens_by: float | None = None  # Set once everyone is ready.
    quiet: int | None = None  # The `Quiet` that brings that moment forward.
    by_hand: bool = False  # Someone has laid a hand on the table, so a breath comes before the chime.
    breathing: bool = False
    origin: float = 0.0  # Cards are stamped with the seconds since this moment.
    say_agains: int = 0
    told_waiting: tuple[str, ...] = ()
    call_resumes: bool = False  # With real cards, after an undo: the next call opens play again.
    offer: Offer | None = None
    voices: Voices | None = None
    told_count: bool = False
    nudged: bool = False


@dataclass(slots=True)
class Leafing:
    """The games that someone has passed over, by asking for the shelf several times in a row."""

    asker: int | None = None
    passed: list[str] = field(default_factory=list)


class Live:
    def __init__(self, state: State, options: Options, chance: Random, now: float) -> None:
        self.state = state
        self.options = options
        self.chance = chance
        self.now = now
        self.events: list[Event] = []
        self.present: frozenset[int] = frozenset()  # Phones with a connection.
        self.arbiter = Arbiter(options.close_call)
        self.round = Round(now)
        self.dealt_at = NEVER
        self._ended_rounds: deque[tuple[float, Game]] = deque(maxlen=16)  # When each ended, and the game as it was.
        self._quiets = 0
        self.reveal: Reveal | None = None  # While the hub is turning a pile.
        self.deferred: dict[Verb, Command] = {}  # Waiting for the held cards.
        self.sleep = Sleep.DOZING if options.appliance else Sleep.AWAKE
        self.resumed = False  # The table is as the save, the shelf or a long absence left it: nobody has played on.
        self.claims: set[int] = set()  # Phones on the bench whose claim to the seat of their name has yet to be put.
        self.awaited_at_retry: set[int] = set()  # Phones that were promised this retry, until its play opens.
        self.leafing = Leafing()
        self.told_bench: set[tuple[News, int, bool]] = set()  # What, of which phone, and whether during the game.
        self.told_shelved: set[str] = set()  # The shelved games whose players have heard where they are.
        self.last_landed: dict[int, float] = {}  # When each card was last laid.
        self.choruses: dict[Intent, Chorus] = {}  # With real cards: what has just been counted.
        self.counted_down: float | None = None  # With real cards: when the last level ended, if by the hub's count.
        # With real cards: the latest call, if the hub has only asked about it.
        self.doubted = state.question.card if state.question else None

    @property
    def game(self) -> Game:
        if self.state.game is None:
            raise Refused("no_game")
        return self.state.game

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def kind(self) -> Kind:
        return kind_of(self.state, self.options.deck)

    @property
    def stamp(self) -> float:
        """The seconds of open play in this level. A pause drops the time since the last card, as the players do."""
        return round(self.now - self.round.origin, 2)

    def is_here(self, seat: Seat) -> bool:
        return seat.bot or seat.phone in self.present

    def is_claiming(self, seat: Seat) -> bool:
        question = self.state.question
        return seat.phone in self.claims or (question is not None and question.phone == seat.phone)

    def people(self) -> list[Seat]:
        return [seat for seat in self.state.seats if not seat.bot]

    def dealt_in(self) -> tuple[Seat, ...]:
        return self.kind.dealt_in(self.state)

    def away(self) -> list[Seat]:
        return [seat for seat in self.state.seats if not self.is_here(seat)]

    def missed(self) -> list[Seat]:
        """Return the seats that are away with cards, without which play cannot go on."""
        return [seat for seat in self.away() if self.state.under_way and self.game.hands.get(seat.id)]

    def awaited(self) -> list[Seat]:
        """Return the seats that have yet to get ready in a focus, or to answer a vote."""
        if self.phase is Phase.FOCUS:
            return [seat for seat in self.dealt_in() if seat.id not in self.game.ready]
        if self.state.ask is Ask.SHURIKEN:
            return [seat for seat in self.dealt_in() if seat.id not in self.game.agreed]
        return []

    def games_since(self, moment: float) -> list[Game]:
        """Return the game as it stood at the end of each round since that moment, and lastly as it is now."""
        return [*(game for ended, game in self._ended_rounds if ended > moment), self.game]

    def emit(self, *events: Event) -> None:
        self.events.extend(events)

    def tell(self, news: News, *seats: Seat) -> None:
        self.emit(Notice(news, tuple(seat.name for seat in seats)))

    def await_quiet(self) -> int | None:
        """Ask for a `Quiet` once the hub has finished speaking. Return its number, or None if the hub is mute."""
        if not self.options.voiced:
            return None
        self._quiets += 1
        self.emit(AwaitingQuiet(self._quiets))
        return self._quiets

    def offer(self, awaited: Awaited, intent: Intent) -> None:
        self.round.offer = Offer(awaited, intent, self.now)

    def change(self, *, new_round: bool = False, **changes: Any) -> None:  # noqa: ANN401
        """Replace fields of the state. Every change comes through here, so that no round can end unnoticed."""
        state = replace(self.state, **changes)
        if "seats" in changes and _phones(state) != _phones(self.state):
            state = replace(state, undo=None)  # The game before the call was dealt to other people.
        if new_round or (state.phase, state.ask) != (self.state.phase, self.state.ask):
            if self.state.game:
                self._ended_rounds.append((self.now, self.state.game))
            state = replace(state, round=state.round + 1)
            self.round = Round(self.now, origin=self.now - (state.game.last_stamp if state.game else 0))
            self.arbiter.clear()
        self.state = state

    def change_seat(self, seat: Seat, **changes: Any) -> Seat:  # noqa: ANN401
        changed = replace(seat, **changes)
        self.change(
            seats=tuple(changed if other.id == seat.id else other for other in self.state.seats),
            bench=tuple(changed if other.id == seat.id else other for other in self.state.bench),
        )
        return changed

    def mix_team(self) -> None:
        """Note that those who play are no longer those who began, so that the game sets no more records."""
        self.change(team=self.state.team and replace(self.state.team, mixed=True))

    def move(self, move: rules.Move, *, called: bool = False) -> None:
        self.commit(rules.apply(self.game, move, self.chance), called=called)

    def commit(self, outcome: Outcome, *, called: bool = False) -> None:
        """Make the rules' outcome the game, and emit its events. If a call brought it about, it can be undone."""
        game, events = outcome
        state, before = self.state, self.game
        mistake, undo, gathering = state.mistake, state.undo, state.gathering
        if (game.played, game.progress, game.past) != (before.played, before.progress, before.past):
            mistake, undo, gathering = mistake if self.kind.keeps_mistake else None, before if called else None, False
            self.resumed, self.doubted = False, None
        new_round = False
        for event in events:
            match event:
                case rules.Mistake():
                    mistake, new_round = event, True
                case rules.Opened():
                    mistake, undo, gathering, self.resumed = None, None, False, False
                    self.awaited_at_retry.clear()
                case rules.Laid(card=int(card)):
                    self.last_landed[card] = self.now
                case rules.Dealt():
                    self.dealt_at, new_round = self.now, True
        self.change(game=game, mistake=mistake, undo=undo, gathering=gathering, new_round=new_round)
        self.emit(*self.kind.published(events, before))

    def lay_out(self, game: Game | None, *, lesson: Lesson | None = None) -> None:
        """Put this game on the table, or none, and clear away all that belonged to the last."""
        self.resumed, self.dealt_at = False, self.now
        self.forget_reports()
        self.told_bench.clear()
        self.awaited_at_retry.clear()
        # Seats that change together deal once each, and only the last deal is worth announcing.
        self.events = [event for event in self.events if not isinstance(event, Started | rules.Dealt | Taught)]
        cleared = {"team": None, "question": None, "mistake": None, "undo": None}
        self.change(game=game, lesson=lesson, gathering=False, new_round=True, **cleared)

    def forget_reports(self) -> None:
        self.choruses, self.counted_down, self.doubted = {}, None, None

    def opened(self) -> Outcome:
        """Return the game with play open. A seat that is away with no cards counts as ready."""
        return rules.apply(replace(self.game, ready=frozenset(self.game.hands)), rules.Open(), self.chance)

    def open_play(self) -> None:
        self.commit(self.opened())
        note_opening(self)
        if self.dealt_in() and (probe := self.arbiter.open(self.now)):
            self.emit(probe)

    def pause(self) -> None:
        """Go to a focus without announcing it. Held cards go back, and any question is dropped."""
        self.change(game=in_focus(self.game), question=None)

    def ask(self, question: Question) -> None:
        self.change(game=in_focus(self.game), question=question, new_round=True)
        self.emit(Asked(question.ask, question.about))


def _phones(state: State) -> list[int]:
    return [seat.phone for seat in kind_of(state).dealt_in(state)]
