"""What the table publishes. Speech, captions and phones each subscribe to this one stream."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from voicemind import rules
from voicemind.commands import Intent, Verb
from voicemind.rules.lesson import Step, Went
from voicemind.table.questions import Question
from voicemind.table.standing import Standing
from voicemind.table.view import LevelView

Then = Literal["passed", "again", "moved_on"]


class News(StrEnum):
    """What the table can announce. The language file has each one's line under `news`."""

    SEATED = "seated"
    BENCHED = "benched"  # With a promise of the next game.
    TABLE_FULL = "table_full"
    NO_CHAIR = "no_chair"  # Even the big table is full.
    CAN_DEAL_IN = "can_deal_in"
    DEALT_IN = "dealt_in"
    RENAMED = "renamed"
    AWAY = "away"
    BACK = "back"
    LEFT = "left"
    LEFT_OUT = "left_out"  # Of a game that began while their phone was away.
    SEAT_PASSED = "seat_passed"
    SEAT_GIVEN_BACK = "seat_given_back"
    BOT_ADDED = "bot_added"
    BOT_REMOVED = "bot_removed"
    BOT_TOOK_OVER = "bot_took_over"
    WAITING_FOR_PHONE = "waiting_for_phone"
    WAITING_FOR_TAP = "waiting_for_tap"
    WAITING_FOR_VOTE = "waiting_for_vote"
    SLOW_PHONE = "slow_phone"  # Held cards went back, because a phone did not answer.
    UNCLEAR_CALL = "unclear_call"  # Held cards went back, or "say again" came twice.
    UNDONE = "undone"
    STRUCK = "struck"
    DEALT_AGAIN = "dealt_again"
    RESUMED = "resumed"
    BROUGHT_BACK = "brought_back"
    FRESH_OFFER = "fresh_offer"
    FRESH_OFFER_REAL = "fresh_offer_real"
    FRESH_TABLE = "fresh_table"
    CARRY_ON = "carry_on"  # A question got a no.
    QUIT = "quit"
    SAME_MISTAKE = "same_mistake"  # A real card that should have been discarded after an earlier mistake.
    TURNING = "turning"
    NOTED = "noted"  # An offer got a no.
    EVERYONE = "everyone"  # Enough answers have been counted.
    ASLEEP = "asleep"
    AWAKE = "awake"
    DISK_FULL = "disk_full"
    SAVE_FAILED = "save_failed"  # For any other cause.
    SAVE_MENDED = "save_mended"
    MICROPHONE_LOST = "microphone_lost"
    MICROPHONE_BACK = "microphone_back"
    HEARING_FAILED = "hearing_failed"  # The recogniser keeps raising.
    HEARING_BACK = "hearing_back"


class Notice(Struct, frozen=True):
    news: News
    names: tuple[str, ...] = ()


class Started(Struct, frozen=True):
    """A game has begun, or begun again with one more seat. `Dealt` follows."""


class PutAside(Struct, frozen=True):
    """This game is on the shelf. With real cards it has no names."""

    names: tuple[str, ...]
    level: int


class AwaitingQuiet(Struct, frozen=True):
    """Bring back `Quiet` with this number once the hub has finished speaking. The table waits for it only briefly."""

    id: int


class Hushed(Struct, frozen=True):
    """The hub should drop what it was saying, as it does for the breath before the chime."""


class Turning(Struct, frozen=True):
    """The hub turns this card of a face-down pile. With None it is about to turn the first."""

    card: int | None


class CutShort(Struct, frozen=True):
    """The reveal has been skipped. These events were still to be told, and belong to the view before this one."""

    untold: "tuple[Event, ...]"


class OutOfOrder(Struct, frozen=True):
    """The card that has just been turned shows that `early` came too soon."""

    card: int
    early: int


class Probe(Struct, frozen=True):
    """Make a round trip to every seated phone, and bring back `Awake` from each."""

    id: int


class Requested(Struct, frozen=True):
    """Someone wants an answer that changes nothing at the table, such as the status."""

    intent: Intent
    awaited: tuple[str, ...] = ()  # Who has yet to get ready, or to answer a vote.
    levels: tuple[LevelView, ...] = ()  # All that this game has shown so far.


class Guessed(Struct, frozen=True):
    """The hub will not act on this guess. It asks whether that was meant, or in open play tells what to say."""

    intent: Intent


class Obeyed(Struct, frozen=True):
    """A command that had the hub's name was carried out. It must be answered, even if it calls for no line."""


class Counted(Struct, frozen=True):
    """So many people have said "ready", or yes to a vote, and that is not enough."""

    heads: int
    wanted: int


class CountedAlready(Struct, frozen=True):
    """With real cards, someone has reported what another had. `may_insist` if "another…" would be counted now."""

    verb: Verb
    may_insist: bool


class Corrected(Struct, frozen=True):
    card: int
    wrong: int


class Recounted(Struct, frozen=True):
    """An edit of the ledger has changed the figures, which the view has. `players` if it was their number."""

    players: bool = False


class Nudged(Struct, frozen=True):
    """The table has waited long: for a start, or for this one person."""

    name: str | None


class Hint(Struct, frozen=True):
    """A spoken command was refused, and the speaker should hear why."""

    reason: str


class RulesChanged(Struct, frozen=True):
    rule: rules.HouseRule | None  # None for a return to the standard rules.
    on: bool


class Taught(Struct, frozen=True):
    """The lesson has come to a step, or to its end. `name` is who should make the mistake."""

    step: Step | Literal["done", "skipped"]
    name: str = ""
    again: bool = False  # The step has been explained before.


class Tried(Struct, frozen=True):
    """The table has played a step of the lesson: how that went, with which cards, and whether it must try again."""

    step: Step
    went: Went
    cards: tuple[int, ...]
    then: Then


Reply = Requested | Hint | Guessed | Obeyed | Counted | CountedAlready
Change = Started | PutAside | RulesChanged | Taught | Tried | Standing | Corrected | Recounted
Theatre = AwaitingQuiet | Hushed | Turning | OutOfOrder | CutShort
Event = rules.Event | Notice | Theatre | Probe | Question | Reply | Nudged | Change
