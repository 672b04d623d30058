"""Decides what a sentence wishes for at one moment of the game, and how sure of that the hub may be.

Listed wordings come first, and only then the reader's guess. A guess has one probability: that of its meaning, given
the commands that the moment expects, times that of the words being the ones that were said. What a guess may do is not
decided here: see `Intent.unconfirmed`.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from voicemind.commands import Certainty, Intent, Risk, Verb
from voicemind.language.meanings import MEANINGS
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.replies import Replies, numbered
from voicemind.language.understanding.sentence import Sentence, Sentences

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader

UNEXPECTED = 0.01  # The odds of a command that the moment does not expect. The table then says why not.
_SURE, _LIKELY = 0.75, 0.5
_CLEAR = 0.96  # What the reader must give a question that is overheard in open play.
_CONCEIVABLE = 0.2  # What it must give a whole sentence before the halves are read.
_OVERHEARD = 3.0  # How much likelier talk is in speech without the hub's name than among the reader's lessons.
_AS_A_NAME = 0.8  # The odds that an everyday word stands for the player who has it as a name.
_SHORT_WORD = 5  # Letters.
_TAKE_NAMES = (Intent(Verb.READY), Intent(Verb.DEAL_IN), Intent(Verb.GO_ON))

_Guess = tuple[Intent, float]


@dataclass(frozen=True, slots=True)
class Occasion:
    """What the table is doing when a sentence is said."""

    expected: Collection[Verb]
    replies: tuple[str, ...] = ()  # The sections of [replies] that apply, the narrowest first.
    same: Mapping[Verb, Verb] = field(default_factory=dict)  # Commands that now come to the same as another.
    names: tuple[str, ...] = ()
    addressed: bool = False  # The hub's name has just been said.
    final: Collection[Verb] = ()  # Commands that now spend or end something, though they do not always.
    top: int | None = None  # Of the pile, if that is known.
    in_play: bool = True  # At any other time, "wait" before a wish is only a way to begin it.

    def costs(self, intent: Intent) -> bool:
        return intent.verb.row.risk is Risk.FINAL or intent.verb.takes_card or intent.verb in self.final


class Understood(NamedTuple):
    intents: tuple[Intent, ...]
    addressed: bool


class Wishes:
    """Any thread but the table's may call it."""

    def __init__(self, phrasebook: Phrasebook) -> None:
        self._book = phrasebook
        self._sentences = Sentences(phrasebook)
        self._replies = Replies(phrasebook, self._sentences)
        data = phrasebook.language.data["understanding"]
        self._plural, self._the_absent, self._joints = (
            {word for text in data.get(key, ()) for word in phrasebook.words(text)}
            for key in ("plural", "the_absent", "joints")
        )
        self._counts = {
            (intent.verb, f" {' '.join(phrasebook.words(phrase))} "): intent.number
            for name, entry in data.get("counts", {}).items()
            for phrase, intent in numbered(phrasebook, name, entry)
        }

    def find(
        self,
        text: str,
        listed: tuple[Intent, ...],
        occasion: Occasion,
        reader: "Callable[[], Reader | None]",
        trust: float | None = None,
    ) -> Understood:
        """Return the commands in a text, in which the caller has found the `listed` phrases.

        `reader` is called only if a guess is needed. `trust` is the probability that spoken words were written rightly.
        """
        if listed and "?" not in text and all(intent.verb in occasion.expected for intent in listed):
            return _understood(listed, occasion.addressed or listed[0].addressed)
        sentence = self._sentences.read(text)
        addressed = occasion.addressed or (sentence.addressed and (trust is None or trust > _LIKELY**2))
        sentence = replace(sentence, addressed=addressed)
        overheard, trust = (
            trust is not None and not addressed,
            1 if trust is None else trust ** (0.5 if addressed else 1),
        )
        found = self._listed(sentence, listed, occasion, trust)
        # To ask "we lost a life?" is not to report it. Whether "shuriken?" proposes one is for the reader to say.
        asked = found if "?" in text.rstrip("?! ") else found[-1:]
        doubted = sentence.asks and any(
            one.verb.row.risk is not Risk.NONE and one.verb is not Verb.REFOCUS for one in asked
        )
        # One short word that the recogniser did not take for a phrase is likelier to be a stray, or a misheard card.
        stray = overheard and len(sentence.words) == 1 and len(sentence.words[0]) <= _SHORT_WORD
        if (doubted or not found) and sentence.words and not stray and (known := reader()):
            guessed = self._guessed(sentence, occasion, known, trust, overheard)
            found = tuple(one for one in guessed if not (doubted and occasion.costs(one)))
        elif doubted:
            found = tuple(one for one in found if not occasion.costs(one))
        if Verb.SET not in occasion.expected and not addressed:  # On phones, "we have two lives" is a remark.
            found = tuple(one for one in found if one.verb is not Verb.SET)
        if len(found) == 2 and found[0].verb is Verb.REFOCUS and not occasion.in_play:
            found = found[1:]
        return _understood(found, addressed)

    def _listed(
        self, sentence: Sentence, listed: tuple[Intent, ...], occasion: Occasion, trust: float
    ) -> tuple[Intent, ...]:
        """Return the sentence as one or two plain replies, or else as the phrases that are `listed`."""
        moments = (*occasion.replies, *["to_the_referee"] * (sentence.addressed and "real_cards" in occasion.replies))
        for way in self._sentences.with_names(sentence, occasion.names):
            replies = self._replies.read(way.words, moments)
            fits = all(one.verb in occasion.expected for one in replies) or not (listed or replies[1:])
            if replies and fits and (trust > _LIKELY or way.names or Verb.YES in occasion.expected):
                certainty = Certainty.LISTED if trust > _SURE else Certainty.SURE
                return tuple(replace(_said_of(one, way), certainty=certainty) for one in replies)
        return listed

    def _guessed(
        self, sentence: Sentence, occasion: Occasion, reader: "Reader", trust: float, overheard: bool
    ) -> tuple[Intent, ...]:
        ways = self._sentences.with_names(sentence, occasion.names, reader.is_everyday)
        of_talk, unexpected = _OVERHEARD if overheard else 1, UNEXPECTED ** (0.5 if sentence.addressed else 1)
        guess = partial(_guesses, reader, occasion, of_talk, unexpected)
        guesses, way = max(
            ((self._whole_or_halves(self._sentences.for_the_reader(way), guess), way) for way in ways),
            key=lambda one: (one[0][0][1] if one[0] else 0) * _AS_A_NAME ** len(one[1].names),
        )
        found: list[Intent] = []
        for intent, probability in guesses:
            # An answer costs no more than a "did you mean" would, but in open play it breaks the silence.
            only_asks = intent.verb.row.risk is Risk.NONE
            if only_asks and overheard and occasion.in_play and (probability < _CLEAR or trust < _SURE):
                break
            sure = probability * trust > _SURE
            # An unsure guess never suggests what would cost something.
            if (sure or not (found or occasion.costs(intent))) and probability * trust > _LIKELY:
                certainty = Certainty.SURE if sure or only_asks else Certainty.LIKELY
                found += self._in_detail(replace(intent, certainty=certainty), way, reader, occasion.top)
        return tuple(found)

    def _whole_or_halves(self, words: list[str], guess: Callable[[list[str]], list[_Guess]]) -> list[_Guess]:
        """Read "gentle mode on and start us off" in halves, so that neither wish lends the other its words."""
        whole = guess(words)
        cut = next((at for at, word in enumerate(words) if at and word in self._joints), None)
        if cut and whole and whole[0][1] > _CONCEIVABLE:
            halves = [*guess(words[:cut])[:1], *guess(words[cut + 1 :])[:1]]
            if len({one for one, odds in halves if odds > _SURE and one.verb not in (Verb.YES, Verb.NO)}) == 2:
                return halves
        return whole

    def _in_detail(self, guess: Intent, sentence: Sentence, reader: "Reader", top: int | None) -> list[Intent]:
        """Return the guess with what the reader does not tell apart: how many, which card, and for whom.

        To go on with no name drops everyone who is away, so a name that is not seated must not come to that.
        """
        text = f" {' '.join(sentence.words)} "
        number = next(
            (count for (verb, words), count in self._counts.items() if verb is guess.verb and words in text), None
        )
        if guess.verb.takes_card:
            if len(cards := self._book.numbers.cards_in(sentence.words)) != 1 or (top is not None and cards[0] >= top):
                return []
            [number] = cards
        if guess.verb is Verb.GO_ON and not sentence.names:
            if self._the_absent.isdisjoint(sentence.words):
                return []
            if not all(map(reader.is_everyday, sentence.words)):
                guess = replace(guess, certainty=Certainty.LIKELY)
        together = guess.verb is Verb.READY and not self._plural.isdisjoint(sentence.words)
        return [_said_of(replace(guess, number=number, together=together), sentence)]


def _guesses(reader: "Reader", occasion: Occasion, of_talk: float, unexpected: float, words: list[str]) -> list[_Guess]:
    """Return the likeliest first wish and its probability, and then the likeliest second wish."""
    meanings = [MEANINGS[name] for name in reader.meanings]
    meanings = [replace(one, verb=occasion.same.get(one.verb, one.verb)) for one in meanings]
    guesses: list[_Guess] = []
    for talk, *odds in reader.probabilities(words).tolist():
        pooled = dict.fromkeys(meanings, 0.0)
        for intent, its in zip(meanings, odds, strict=True):
            pooled[intent] += its * (1 if intent.verb in occasion.expected else unexpected)
        best = max(pooled, key=pooled.__getitem__)
        if (best.verb not in occasion.expected and occasion.costs(best)) or (guesses and best == guesses[0][0]):
            break
        guesses.append(
            (
                best,
                pooled[best]
                / (talk * (1 if guesses else of_talk) + sum(pooled.values()))
                * (guesses[0][1] if guesses else 1),
            )
        )
    return guesses


def _said_of(intent: Intent, sentence: Sentence) -> Intent:
    return replace(intent, names=sentence.names) if intent in _TAKE_NAMES else intent


def _understood(intents: tuple[Intent, ...], addressed: bool) -> Understood:
    return Understood(tuple(replace(intent, addressed=addressed) for intent in intents), addressed)
