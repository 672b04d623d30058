"""Decides what a sentence means at one moment of the game, and how sure of that the hub may be.

A listed phrase comes first, then a plain reply, and only then a guess. A guess is made among the commands that the
moment expects, and talk. A command that it does not expect must be unmistakable, and is passed on only so that the
table can say why not. What a guess may do is not decided here: see `Intent.unconfirmed`.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from voicemind.commands import Certainty, Intent, Risk, Verb
from voicemind.language.meanings import MEANINGS
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.replies import Replies, numbered
from voicemind.language.understanding.sentence import Sentence, Sentences

if TYPE_CHECKING:
    from voicemind.language.understanding.examples import Examples

TALK = "talk"  # The key of ordinary talk under [examples].
_TAKE_NAMES = (Intent(Verb.READY), Intent(Verb.DEAL_IN), Intent(Verb.GO_ON))

# By how much the best meaning must score above talk, and above the next meaning.
_SURE = 0.2
_LIKELY = -0.05
_CLEAR_OF_THE_NEXT = 0.15
_ONLY_ASKS = 0.0  # Answering a question that nobody asked costs no more than asking whether they did.
_UNMISTAKABLE = 0.55
_LEAST = 0.2  # A sentence that is like no example scores little for anything.
_WHEN_ADDRESSED = 0.3  # The share of talk's score that counts in a sentence with the hub's name.


class Clarity(Enum):
    """How far a recogniser's words can be trusted."""

    FAINT = auto()  # Only with the hub's name, or as a reply that answers a question or names a player.
    FAIR = auto()  # As a guess.
    CLEAR = auto()  # As far as a listed phrase.


# Added to talk's score. Most of what a microphone hears is talk, and its words may be wrong.
_OVERHEARD: Mapping[Clarity | None, float] = {Clarity.CLEAR: 0.1, Clarity.FAIR: 0.25}


@dataclass(frozen=True, slots=True)
class Occasion:
    """What the table is doing when a sentence is said."""

    expected: Collection[Verb] = frozenset(Verb)
    replies: tuple[str, ...] = ()  # The sections of [replies] that apply, the narrowest first.
    same: Mapping[Verb, Verb] = field(default_factory=dict)  # Commands that now come to the same as another.
    names: tuple[str, ...] = ()
    addressed: bool = False  # The hub's name has just been said.


class Understood(NamedTuple):
    intents: tuple[Intent, ...]
    addressed: bool


class Reader:
    """Any thread but the table's may call it."""

    def __init__(self, phrasebook: Phrasebook) -> None:
        self._sentences = Sentences(phrasebook)
        self._replies = Replies(phrasebook, self._sentences)
        data = phrasebook.language.data["understanding"]
        self._plural = {word for text in data.get("plural", ()) for word in phrasebook.words(text)}
        self._the_absent = {word for text in data.get("the_absent", ()) for word in phrasebook.words(text)}
        self._counts = {
            (intent.verb, f" {' '.join(phrasebook.words(phrase))} "): intent.number
            for name, entry in data.get("counts", {}).items()
            for phrase, intent in numbered(phrasebook, name, entry)
        }

    def read(
        self,
        text: str,
        listed: tuple[Intent, ...],
        occasion: Occasion,
        examples: "Callable[[], Examples | None]",
        heard: Clarity | None = None,
    ) -> Understood:
        """Return the commands in a text, in which the caller has found the `listed` phrases.

        `examples` is called only if a guess is needed. `heard` is None for words that came as text.
        """
        if listed and all(intent.verb in occasion.expected for intent in listed):
            return _understood(listed, occasion.addressed or listed[0].addressed)
        sentence = self._sentences.read(text, occasion.names)
        sentence = replace(sentence, addressed=sentence.addressed or occasion.addressed)
        reply = self._replies.read(sentence.words, occasion.replies)
        credible = sentence.addressed or heard is not Clarity.FAINT
        # One word that the recogniser did not take for a phrase is far likelier to be a stray one, or a misheard card.
        guessable = sentence.addressed or (credible and (heard is None or len(sentence.words) > 1))
        may_reply = credible or sentence.names or Verb.YES in occasion.expected
        if reply and may_reply and (reply.verb in occasion.expected or not listed):
            certainty = Certainty.LISTED if heard in (None, Clarity.CLEAR) else Certainty.SURE
            listed = (replace(_said_of(reply, sentence), certainty=certainty),)
        elif not listed and sentence.words and guessable and (known := examples()):
            guess = _guess(known.scores(sentence.words), occasion, heard, addressed=sentence.addressed)
            listed = self._in_detail(guess, sentence) if guess else ()
        if Verb.SET not in occasion.expected and not sentence.addressed:  # On phones, "we have two lives" is a remark.
            listed = tuple(intent for intent in listed if intent.verb is not Verb.SET)
        return _understood(listed, sentence.addressed)

    def _in_detail(self, guess: Intent, sentence: Sentence) -> tuple[Intent, ...]:
        """Return the guess with what the examples do not tell apart: how many, and for whom.

        To go on with no name drops everyone who is away, so a name that is not seated must not come to that.
        """
        if guess.verb is Verb.GO_ON and not sentence.names:
            if self._the_absent.isdisjoint(sentence.words):
                return ()
            if not self._sentences.all_everyday(sentence.words):
                guess = replace(guess, certainty=Certainty.LIKELY)
        text = f" {' '.join(sentence.words)} "
        counts = (count for (verb, phrase), count in self._counts.items() if verb is guess.verb and phrase in text)
        together = guess.verb is Verb.READY and not self._plural.isdisjoint(sentence.words)
        return (_said_of(replace(guess, number=next(counts, None), together=together), sentence),)


def _guess(scores: Mapping[str, float], occasion: Occasion, heard: Clarity | None, *, addressed: bool) -> Intent | None:
    talk = scores[TALK] * _WHEN_ADDRESSED if addressed else scores[TALK] + _OVERHEARD.get(heard, 0)
    meanings: dict[Intent, float] = {}
    for name in scores.keys() - {TALK}:
        intent = replace(MEANINGS[name], verb=occasion.same.get(MEANINGS[name].verb, MEANINGS[name].verb))
        meanings[intent] = max(scores[name], meanings.get(intent, 0))
    ranked = sorted(meanings, key=meanings.__getitem__, reverse=True)
    if meanings[ranked[0]] - max(talk, meanings[ranked[1]]) > _UNMISTAKABLE:
        return replace(ranked[0], certainty=Certainty.SURE)
    best, rival, *_ = (intent for intent in ranked if intent.verb in occasion.expected)
    lead = meanings[best] - talk
    if meanings[best] < _LEAST or lead < _LIKELY:
        return None
    only_asks, clear = best.verb.row.risk is Risk.NONE, meanings[best] - meanings[rival] > _CLEAR_OF_THE_NEXT
    if only_asks:
        sure = lead > _ONLY_ASKS and (clear or rival.verb.row.risk is Risk.NONE)
        return replace(best, certainty=Certainty.SURE) if sure else None
    return replace(best, certainty=Certainty.SURE if lead > _SURE and clear else Certainty.LIKELY)


def _said_of(intent: Intent, sentence: Sentence) -> Intent:
    return replace(intent, names=sentence.names) if intent in _TAKE_NAMES else intent


def _understood(intents: tuple[Intent, ...], addressed: bool) -> Understood:
    return Understood(tuple(replace(intent, addressed=addressed) for intent in intents), addressed)
