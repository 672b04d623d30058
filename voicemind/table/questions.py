"""Whatever the hub asks is a `Question`. A voice and a button answer it alike, and a yes obeys the command in it.

One that holds up play is the view's `question`, and stays until it is answered. Any other is the view's `offer`: it
changes no phase, and ends with its answer, with the next spoken command, with the round, or by itself.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from voicemind.commands import Intent, Verb


class Subject(StrEnum):
    """What a question is about. The names are public, in views."""

    lasts: float | None  # Seconds until it lapses, with those in which the hub is still asking. None holds up play.
    deaf: float  # A yes that began within so many seconds came before the question: one more voice, or a cheer.

    def __new__(cls, value: str, lasts: float | None = None, deaf: float = 0.0) -> Self:
        subject = str.__new__(cls, value)
        subject._value_, subject.lasts, subject.deaf = value, lasts, deaf
        return subject

    SHURIKEN = "shuriken"
    NEW_GAME = "new_game"
    QUIT = "quit"
    BRING_BACK = "bring_back"  # May a game from the shelf replace this one?
    CLAIM = "claim"  # May a new phone have the seat named in `about`?
    GO_ON = "go_on"  # Go on without the seats named in `about`?
    STAND_IN = "stand_in"  # May bots play for the seats named in `about`?
    SKIPPED = "skipped"  # With real cards: was the card in `about` skipped?

    MEANT = "did_you_mean", 15.0
    EVERYONE = "everyone", 15.0, 0.8  # "Is that everyone?"
    FRESH_TABLE = "fresh_table", 15.0, 3.0  # "Shall I put that game aside?"
    HOW_MANY = "how_many", 15.0
    LESSON = "lesson", 15.0, 2.0  # "New to the game?"
    REAL_GAME = "real_game", 60.0, 5.0  # "Shall we play for real?" It comes at the end of the lesson's last speech.
    BOT = "bot", 60.0, 1.0  # "Shall I add a bot?", to a player who has been left alone.
    SET = "set", 15.0  # "Shall I make it 4 lives?"
    NUDGE = "nudge", 15.0
    HEADCOUNT = "voices", 15.0  # Someone has said "ready", and the others may answer "yes".
    SENTENCE = "sentence", 15.0  # The hub's name was said alone, so the next sentence is meant for it.


HOLDING = tuple(subject for subject in Subject if subject.lasts is None)
AMID_GREETINGS = (Subject.LESSON, Subject.FRESH_TABLE)  # People are saying "okay, I'm in", so these take fewer replies.
TAKE_A_HAND = (Subject.CLAIM, Subject.GO_ON, Subject.STAND_IN)  # Whoever asks one of these does not answer it.


@dataclass(frozen=True, slots=True)
class Question:
    subject: Subject
    yes: Intent  # What a yes does.
    about: tuple[str, ...] = ()  # The names, or the card, that it speaks of.
    asker: int | None = None  # The phone whose tap or name brought it about.
    no: Intent | None = None  # What a no does, besides ending it.
    round: int | None = None  # For one that the narrator has put: the round that it was looking at.


VOTE = Question(Subject.SHURIKEN, Intent(Verb.SHURIKEN))  # The rules keep the vote, and say when this is open.
