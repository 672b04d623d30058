"""All that the table saves. These classes, and the rules' `Game`, are the saved format.

A new field needs a default, so that older saves still open. Any other change needs a new format version.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from voicemind.rules import Game, HouseRule, Mistake, Stage
from voicemind.table.view import Ask, Phase, Step

SHELF_SIZE = 5


@dataclass(frozen=True, slots=True)
class Seat:
    id: int
    name: str
    phone: int  # Who holds the token. A bot has a number of its own here too.
    token: str = field(default="", repr=False)
    bot: bool = False
    eyes_free: bool = False
    owner: "Seat | None" = None  # Who lent it, to a bot or to a phone that nobody vouched for, and can take it back.
    promised: bool = False  # On the bench: the hub has said that the next game has a chair for them.

    @property
    def player(self) -> "Seat | None":
        """Return the person whose name the seat goes by. For a bot, that is whoever it stands in for."""
        return self.owner if self.bot else self

    def plain(self) -> "Seat":
        """Return it without its loan or promise, neither of which outlasts a game."""
        return replace(self, owner=None, promised=False)


@dataclass(frozen=True, slots=True)
class Question:
    """A question that the hub has asked. The shuriken vote is not one, as the rules keep that."""

    ask: Ask
    about: tuple[str, ...] = ()
    seats: tuple[int, ...] = ()  # The seats that are claimed, or would be given up or lent to bots.
    phone: int | None = None  # Who claims.
    card: int | None = None  # The real card that may have been skipped.
    players: int | None = None  # How many would start again with real cards.


@dataclass(frozen=True, slots=True)
class Lesson:
    step: Step
    bot: int | None = None  # The seat of a bot that sat down only to make a pair.
    tried: Step | None = None  # The step that was played last. If it is `step`, this is a second try.


@dataclass(frozen=True, slots=True)
class Team:
    """Who began the game, for the records."""

    game: str  # A name that no other game has.
    players: tuple[str, ...]
    bots: int
    seats: int
    mixed: bool = False  # A seat has since been added, given up or passed to a bot.
    earned_blind: bool = False  # It goes on face down from a win.

    def renamed(self, old: str, new: str) -> "Team":
        return replace(self, players=tuple(new if player == old else player for player in self.players))


@dataclass(frozen=True, slots=True)
class Shelved:
    """An unfinished game that something else replaced, with all that is needed to go on from a focus."""

    game: Game
    team: Team
    seats: tuple[Seat, ...] = ()  # None with real cards.
    house_rules: frozenset[HouseRule] = frozenset()
    mistake: Mistake | None = None

    def people(self) -> list[Seat]:
        return [seat.player for seat in self.seats if seat.player]


@dataclass(frozen=True, slots=True)
class State:
    code: str = field(repr=False)
    seats: tuple[Seat, ...] = ()
    bench: tuple[Seat, ...] = ()  # Latecomers, and those who were away when the game began.
    next_id: int = 1
    round: int = 0
    house_rules: frozenset[HouseRule] = frozenset()
    game: Game | None = None
    team: Team | None = None
    gathering: bool = False  # Play has not opened yet, so a friend may still sit down.
    question: Question | None = None
    mistake: Mistake | None = None  # The one that stopped play, until play opens again.
    undo: Game | None = None  # The game before the latest move, while that is a call.
    lesson: Lesson | None = None
    last_deck: int | None = None  # How many played with real cards in a game that was quit, until a phone sits down.
    starts_awake: bool = False  # A fault stopped the hub in mid-game, so even an appliance comes back listening.
    given_rules: frozenset[HouseRule] = frozenset()  # Those that the hub was last started with.
    shelf: tuple[Shelved, ...] = ()  # The latest first.

    def everyone(self) -> Iterator[Seat]:
        """Yield every seat that the table knows of, the present ones first. One phone may have several."""
        for seats in (self.seats, self.bench, *(game.seats for game in self.shelf)):
            yield from seats
            yield from (seat.owner for seat in seats if seat.owner)

    def seat(self, seat_id: int) -> Seat:
        return next(seat for seat in self.seats if seat.id == seat_id)

    def seat_of(self, phone: int | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.phone == phone), None)

    def benched(self, phone: int | None) -> Seat | None:
        return next((seat for seat in self.bench if seat.phone == phone), None)

    @property
    def under_way(self) -> bool:
        return self.game is not None and not self.game.over

    @property
    def phase(self) -> Phase:
        if self.game is None:
            return Phase.LOBBY
        return Phase.ASKING if self.ask else Phase(self.game.stage)

    @property
    def ask(self) -> Ask | None:
        if self.question:
            return self.question.ask
        return Ask.SHURIKEN if self.game and self.game.stage is Stage.VOTING else None
