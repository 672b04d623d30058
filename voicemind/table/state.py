"""All that the table saves. These classes, and the rules' `Game`, are the saved format.

A new field needs a default, so that older saves still open. Any other change needs a new format version.
"""

from dataclasses import dataclass, field

from voicemind.rules import Game, HouseRule, Mistake, Stage
from voicemind.table.view import Ask, Phase, Step


@dataclass(frozen=True, slots=True)
class Seat:
    id: int
    name: str
    phone: int  # Who holds the token. A bot has a number of its own here too.
    token: str = field(default="", repr=False)
    bot: bool = False
    eyes_free: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    """A question that the hub has asked. The shuriken vote is not one, as the rules keep that."""

    ask: Ask
    about: tuple[str, ...] = ()
    seats: tuple[int, ...] = ()  # The seats that are claimed, or would be given up.
    phone: int | None = None  # Who claims.
    card: int | None = None  # The real card that may have been skipped.
    players: int | None = None  # How many would start again with real cards.


@dataclass(frozen=True, slots=True)
class Lesson:
    step: Step
    bot: int | None = None  # The seat of a bot that sat down only to make a pair.


@dataclass(frozen=True, slots=True)
class Team:
    """Who began the game, for the records."""

    game: str  # A name that no other game has.
    players: tuple[str, ...]
    bots: int
    seats: int
    mixed: bool = False  # A seat has since been given up, or passed to a bot.
    earned_blind: bool = False  # It goes on face down from a win.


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
