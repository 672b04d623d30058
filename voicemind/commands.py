"""The table of commands. Taps, speech, typed lines and bots all become the same `Command`.

The socket, the phrases, "help", the page's menu and the rule for late speech all read a command's `Row`. A new command
needs its row here, its line in `table/permissions.py`, a handler in one of the table's parts, and its words in the
language files.

Every moment here is in seconds on the hub's one clock, `time.monotonic` outside tests.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Self

from voicemind.rules import HouseRule


class Fact(StrEnum):
    LEVEL = "level"
    LIVES = "lives"
    SHURIKENS = "shurikens"
    LAST_CARD = "last_card"
    NOT_READY = "not_ready"
    CARDS_LEFT = "cards_left"
    HAPPENED = "happened"
    SETUP = "setup"  # Who is playing, and under which house rules.


class Rule(StrEnum):
    """The rules that can be asked about one at a time."""

    SHURIKEN = "shuriken"
    REWARDS = "rewards"
    LEVELS = "levels"
    TALKING = "talking"
    BLIND = "blind"
    MISTAKE = "mistake"
    FOCUS = "focus"


class Figure(StrEnum):
    """What a table with real cards may overrule the hub on. Each is also the socket's field for its value."""

    LIVES = "lives"
    SHURIKENS = "shurikens"
    LEVEL = "level"
    PLAYERS = "players"


class Adjustment(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    QUIETER = "quieter"
    LOUDER = "louder"


class Talk(StrEnum):
    """How much the hub should say."""

    LESS = "talk_less"
    MORE = "talk_more"
    ENOUGH = "enough"  # Of what it is saying now.


class Certainty(StrEnum):
    """How the hub came by a command. All but the first are guesses."""

    LISTED = auto()  # It was tapped, or said in words that the language file lists.
    SURE = auto()
    LIKELY = auto()


class Risk(StrEnum):
    """What it costs the table if the hub takes something else for this command."""

    FINAL = auto()  # It lays a card, spends something or ends something.
    REVERSIBLE = auto()  # It changes the table, and is easily taken back.
    NONE = auto()  # It only asks.


class Place(StrEnum):
    """Where the page puts a command's button. The first four are groups of the menu, which is built from the rows."""

    GAME = auto()
    ASK = auto()
    RULES = auto()
    VOICE = auto()
    OWN = auto()  # A control made for it, such as the big button.


@dataclass(frozen=True, slots=True)
class Row:
    risk: Risk
    place: Place
    help: int | None = None  # Its rank among what "help" suggests, the most useful first. None leaves it out.
    number: str | None = None  # The socket's field for its number, and the slot for that in its phrases.
    topics: tuple[str, ...] = ()  # The values of the socket's `topic`. Each has phrases and a button of its own.
    prefixed: bool = False  # Its topics' phrases are named after it too, as `rules_blind` is.
    optional: bool = False  # The number or the topic may be left out.
    switch: bool = False  # It takes the socket's `on`.
    named: bool = False  # It takes the socket's `name`.
    spoken: bool = True  # False for what speaks for one phone, since the hub cannot tell who spoke.
    plural: bool = False  # It also has phrases that speak for the whole table, such as "we're ready".
    reported: bool = False  # With real cards several people may report it, so it has phrases for "another" one.
    wakes: bool = False  # A hub that is asleep hears it, and wakes.
    of_round: bool = False  # Its meaning depends on the round in which it was said: see `table/dialogue/lateness.py`.


class Verb(StrEnum):
    """Every command with its row, in the menu's order. The names are public, on the socket and in `voicemind hear`."""

    row: Row

    def __new__(cls, value: str, row: Row) -> Self:
        verb = str.__new__(cls, value)
        verb._value_, verb.row = value, row
        return verb

    START = "start", Row(Risk.REVERSIBLE, Place.OWN, help=30, wakes=True)  # Also "play again".
    READY = "ready", Row(Risk.REVERSIBLE, Place.OWN, help=40, switch=True, plural=True, of_round=True)
    CARD = "card", Row(Risk.FINAL, Place.OWN, help=50, number="card", of_round=True)  # The socket calls it "play".
    REFOCUS = "refocus", Row(Risk.REVERSIBLE, Place.OWN, help=120)  # Also "stop" and "wait".
    SHURIKEN = "shuriken", Row(Risk.REVERSIBLE, Place.OWN, help=130, reported=True, of_round=True)
    YES = "yes", Row(Risk.FINAL, Place.OWN, help=10, plural=True, of_round=True)
    NO = "no", Row(Risk.REVERSIBLE, Place.OWN, help=20, of_round=True)

    UNDO = "undo", Row(Risk.FINAL, Place.GAME, help=60)  # It may deal the level again.
    GO_ON = "go_on", Row(Risk.REVERSIBLE, Place.GAME, help=80, number="seat", optional=True)  # Without those away.
    DEAL_IN = "deal_in", Row(Risk.REVERSIBLE, Place.GAME, help=85)
    BRING_BACK = "bring_back", Row(Risk.REVERSIBLE, Place.GAME, help=145, number="game", optional=True, wakes=True)
    FRESH_TABLE = "fresh_table", Row(Risk.REVERSIBLE, Place.GAME, help=35)  # In place of an abandoned game.
    BLIND = "blind", Row(Risk.REVERSIBLE, Place.GAME, help=140)
    TEACH = "teach", Row(Risk.REVERSIBLE, Place.GAME, help=160)
    SKIP = "skip", Row(Risk.REVERSIBLE, Place.GAME, help=70)
    TRY_AGAIN = "try_again", Row(Risk.REVERSIBLE, Place.GAME, help=65)  # A step of the lesson.
    ADD_BOT = "add_bot", Row(Risk.REVERSIBLE, Place.GAME, help=170, number="count", optional=True)
    REMOVE_BOT = "remove_bot", Row(Risk.REVERSIBLE, Place.GAME, number="count", optional=True)
    NEW_GAME = "new_game", Row(Risk.REVERSIBLE, Place.GAME)  # It asks first, as does the next.
    QUIT = "quit", Row(Risk.REVERSIBLE, Place.GAME)

    STATUS = "status", Row(Risk.NONE, Place.ASK, help=180, topics=tuple(Fact), optional=True)
    REPEAT = "repeat", Row(Risk.NONE, Place.ASK, help=210)
    HELP = "help", Row(Risk.NONE, Place.ASK)
    RULES = "rules", Row(Risk.NONE, Place.ASK, help=200, topics=tuple(Rule), prefixed=True, optional=True)
    HOW_TO_JOIN = "how_to_join", Row(Risk.NONE, Place.ASK, help=190)
    REVIEW = "review", Row(Risk.NONE, Place.ASK, help=150)  # "How did we do?"

    HOUSE_RULE = "house_rule", Row(Risk.REVERSIBLE, Place.RULES, topics=tuple(HouseRule), switch=True)
    STANDARD_RULES = "standard_rules", Row(Risk.REVERSIBLE, Place.RULES)
    VOICE = "voice", Row(Risk.REVERSIBLE, Place.VOICE, topics=(*Adjustment, *Talk))
    SLEEP = "sleep", Row(Risk.REVERSIBLE, Place.VOICE)
    WAKE = "wake", Row(Risk.REVERSIBLE, Place.VOICE, wakes=True)

    DECK = "deck", Row(Risk.REVERSIBLE, Place.OWN, number="players", optional=True, wakes=True)  # Real cards.
    MISTAKE = "mistake", Row(Risk.FINAL, Place.OWN, help=100, reported=True)
    LEVEL_COMPLETE = "level_complete", Row(Risk.FINAL, Place.OWN, help=110, reported=True)
    TURN_OVER = "turn_over", Row(Risk.FINAL, Place.OWN, help=90)
    CORRECT = "correct", Row(Risk.FINAL, Place.OWN, number="card")  # "No, thirteen", or "not thirty, thirteen".
    STRIKE = "strike", Row(Risk.FINAL, Place.OWN, number="entry", spoken=False)  # From the referee's ledger.
    SET = "set", Row(Risk.REVERSIBLE, Place.OWN, topics=tuple(Figure), prefixed=True)  # By voice it asks first.
    HAD = "had", Row(Risk.REVERSIBLE, Place.OWN, number="card")  # "Stop, I had thirty." In any doubt it asks first.

    LEAVE = "leave", Row(Risk.FINAL, Place.OWN, spoken=False)
    CLAIM = "claim", Row(Risk.REVERSIBLE, Place.OWN, number="seat", spoken=False)  # A new phone asks for a seat.
    RENAME = "rename", Row(Risk.REVERSIBLE, Place.OWN, named=True, spoken=False)
    EYES_FREE = "eyes_free", Row(Risk.REVERSIBLE, Place.OWN, switch=True, spoken=False)

    @property
    def takes_card(self) -> bool:
        return self.row.number == "card"

    @property
    def message_type(self) -> str:
        return "play" if self is Verb.CARD else str(self)


@dataclass(frozen=True, slots=True)
class Intent:
    """What a phrase or a button means, whoever said it and whenever."""

    verb: Verb
    number: int | None = None
    topic: str | None = None
    on: bool = True
    wrong: int | None = None  # The card that a correction replaces. None stands for the last one heard.
    together: bool = False  # Said in the plural ("we're ready", "we agree"), so it speaks for the table.
    another: bool = False  # "Another mistake": it is not the one that the hub has just counted.
    by_hand: bool = False  # A finger rests on Ready, and may yet be lifted.
    names: tuple[str, ...] = ()  # The seats that it is said of: "Ana is ready". Or a new name.
    addressed: bool = field(default=False, compare=False)  # Said with the hub's name, which wakes it.
    pointed: bool = field(default=False, compare=False)  # Said in words that friends do not use to each other.
    place: int = field(default=0, compare=False)  # Where it came among the calls of one breath, which are sorted.
    certainty: Certainty = field(default=Certainty.LISTED, compare=False)

    @property
    def guessed(self) -> bool:
        return self.certainty is not Certainty.LISTED

    @property
    def unconfirmed(self) -> bool:
        """Whether the hub may only ask about it: it is merely likely, or it is a guess at something final."""
        return self.certainty is Certainty.LIKELY or (self.guessed and self.verb.row.risk is Risk.FINAL)


def are_twins(card: int, other: int) -> bool:
    """Return whether the two are a teen and its ten, such as 16 and 60, which are easily taken for each other."""
    teen, ten = sorted((card, other))
    return 13 <= teen <= 19 and ten == 10 * (teen - 10)


class Source(StrEnum):
    TAP = "tap"
    MICROPHONE = "microphone"
    TYPED = "typed"  # At the hub's own keyboard. It counts as spoken.
    RELAYED = "relayed"  # Sent to `/say`. It counts as spoken too, but may come from anyone who has the table code.
    BOT = "bot"


@dataclass(frozen=True, slots=True)
class Command:
    intent: Intent
    source: Source
    began: float
    phone: int | None = None  # Who tapped. The hub cannot tell who spoke, and a watcher has none.
    round: int | None = None  # The round of the view that it was made on.
    confirmed: bool = False  # The hub has asked about it, and got a yes.

    @property
    def spoken(self) -> bool:
        return self.source not in (Source.TAP, Source.BOT)

    @property
    def overheard(self) -> bool:
        """Whether it may have been said between players, so that nobody is waiting for an answer."""
        return self.source is Source.MICROPHONE and not self.intent.addressed


@dataclass(frozen=True, slots=True)
class SpeechBegan:
    """Someone has started to speak. Exactly one `Heard` with the same `began` follows."""

    began: float


@dataclass(frozen=True, slots=True)
class Heard:
    """What an utterance turned out to be. Chatter and noise have no intents."""

    began: float
    ended: float
    intents: tuple[Intent, ...] = ()
    doubtful: bool = False  # It sounded like a called card, but not clearly enough to lay one.
    collided: bool = False  # It is doubtful because two calls overlapped.
    addressed: bool = False  # It had the hub's name, so it must be answered even if it is no command.
