"""All that the table saves. These classes, with the rules' `Game` and `Ledger`, are what `storage` writes.

A new field needs a default, so that older saves still open. Any other change needs a new format and its migration.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from voicemind import names
from voicemind.rules import Game, HouseRule, Mistake, Stage, Step
from voicemind.rules.ledger import Entry, Ledger
from voicemind.table.questions import VOTE, Question, Subject
from voicemind.table.view import Phase

LISTED = 20  # How many of the shelf's games a view lists, and how many are fetched at a time.
_PHASES = {str(phase): phase for phase in Phase}  # Each stage of the rules but the vote has a phase of its name.


@dataclass(frozen=True, slots=True)
class Seat:
    id: int
    name: str
    phone: int  # Stands for whoever holds the token, at this table only. A bot has a number of its own here too.
    token: str = field(default="", repr=False)
    bot: bool = False
    eyes_free: bool = False
    owner: "Seat | None" = None  # Who lent it, to a bot or to a phone that nobody vouched for, and can take it back.
    promised: bool = False  # On the bench: the hub has said that the next game has a chair for them.
    claiming: bool = False  # On the bench: they want the seat of their name, and the table has yet to be asked.

    @property
    def player(self) -> "Seat | None":
        """Return the person whose name the seat goes by. For a bot, that is whoever it stands in for."""
        return self.owner if self.bot else self

    def is_same_person(self, other: "Seat") -> bool:
        return self.token == other.token or names.same(self.name, other.name)

    def plain(self) -> "Seat":
        """Return it without its loan, promise or claim, none of which outlasts a game."""
        return replace(self, owner=None, promised=False, claiming=False)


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
    cleared_unmixed: int = 0  # The highest level that it had cleared when it became mixed.

    def renamed(self, old: str, new: str) -> "Team":
        return replace(self, players=tuple(new if player == old else player for player in self.players))


@dataclass(frozen=True, slots=True)
class Group:
    """The house rules that were chosen, and by whom. They do not bind a table at which none of those people sits."""

    house_rules: frozenset[HouseRule]
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SavedGame:
    """A game that has reached open play, with all that is needed to go on with it. It is one row of the database."""

    game: Game
    team: Team
    seats: tuple[Seat, ...] = ()  # None with real cards.
    house_rules: frozenset[HouseRule] = frozenset()
    mistake: Mistake | None = None
    ledger: Ledger | None = None

    def people(self) -> list[Seat]:
        return [seat.player for seat in self.seats if seat.player]


# Returns up to `LISTED` stored games that are unfinished, the latest first, leaving out the given ids. With a name or a
# token, they are those in which a person's seat, or its lender's, has it. It never raises.
Recall = Callable[[Collection[str], str | None, str | None], Sequence[SavedGame]]


@dataclass(frozen=True, slots=True)
class State:
    code: str = field(repr=False)
    seats: tuple[Seat, ...] = ()
    bench: tuple[Seat, ...] = ()  # Latecomers, and those who were away when the game began.
    next_id: int = 1
    round: int = 0
    house_rules: frozenset[HouseRule] = frozenset()
    group: Group | None = None
    given_rules: frozenset[HouseRule] = frozenset()  # Those that the hub was last started with.
    game: Game | None = None
    team: Team | None = None  # None in the lobby and the lesson.
    ledger: Ledger | None = None  # With real cards. `game` is then its tally, with the table's focus or vote.
    gathering: bool = False  # Play has not opened, so a friend may still sit down. In a lesson: a deal is due.
    mistake: Mistake | None = None  # The one that stopped play, until play opens again.
    undo: Game | None = None  # On phones: the game before the latest move, while that is a call.
    lesson: Lesson | None = None
    last_deck: int | None = None  # How many played with real cards in a game that was quit, until a phone sits down.
    starts_awake: bool = False  # A fault stopped the hub in mid-game, so even an appliance comes back listening.
    # The unfinished games that are at hand, the latest first. Older ones stay in their rows until they are recalled.
    shelf: tuple[SavedGame, ...] = ()

    # Every start sets these two anew, so they are not stored.
    question: Question | None = None  # One that holds up play, other than the vote.
    resumed: bool = False  # The table is as the save, the shelf or a long absence left it: nobody has played on.

    def saved_game(self) -> SavedGame | None:
        """Return the game on the table as its row holds it. A lesson has none, nor has a deal that never opened."""
        if self.game is None or self.team is None or self.gathering:
            return None
        seats = () if self.ledger else self.seats
        return SavedGame(self.game, self.team, seats, self.house_rules, self.mistake, self.ledger)

    def seat_of(self, phone: int | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.phone == phone), None)

    def benched(self, phone: int | None) -> Seat | None:
        return next((seat for seat in self.bench if seat.phone == phone), None)

    def joined(self, phone: int | None) -> Seat | None:
        return self.seat_of(phone) or self.benched(phone)

    def open_entries(self) -> dict[int, Entry]:
        """Return the ledger's entries that can be edited, by place: the last level's, until the next one opens."""
        if not (self.ledger and self.ledger.entries and self.game):
            return {}
        moved_on = self.game.stage is Stage.PLAYING and self.ledger.entries[-1].level != self.game.progress.level
        return {} if moved_on else self.ledger.latest_level()

    @property
    def under_way(self) -> bool:
        return self.game is not None and not self.game.over

    @property
    def phase(self) -> Phase:
        if self.game is None:
            return Phase.LOBBY
        return Phase.ASKING if self.question else _PHASES.get(self.game.stage, Phase.ASKING)

    @property
    def asked(self) -> Question | None:
        """Return the question that holds up play, which may be the vote."""
        return self.question or (VOTE if self.game and self.game.stage is Stage.VOTING else None)

    @property
    def subject(self) -> Subject | None:
        return asked.subject if (asked := self.asked) else None
