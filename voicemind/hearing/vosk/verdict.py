"""Decides what was said from two decoders' guesses.

The guided decoder turns any sound into the game's words, and is sure of itself. The free one is honest but spells
badly. So the first proposes and the second must bear it out. Where a card is nearly borne out, the call is doubtful.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Intent
from voicemind.hearing.recognizer import Reading, cards_in
from voicemind.hearing.vosk.decoder import VoskGuess, Word
from voicemind.hearing.vosk.grammar import UNKNOWN, Grammar
from voicemind.language.phonetics import Phonetics, Words
from voicemind.language.phrases import SLOTS, Phrasebook

# How far behind the best guess another may be, to be considered at all, and to cast doubt on a card.
_IN_THE_RUNNING = 2.0
_RIVAL = 1.0

# The share of its sounds that the free decoder may get wrong. One in three would turn "mine" into "nine".
_COMMAND_SLACK = 0.3
_CARD_SLACK = 0.18
_DOUBT_SLACK = 0.5

_FRAME = 0.01
_LOUD = 0.25  # Of the loudest frame of the words, so 12 dB down: echoes and kitchen noise stay under it.
_SYLLABLE = 0.1  # Seconds. Word times are often out by half of this.
_TENS = range(20, 100, 10)
_LONGEST_TEN = 0.8  # Seconds. A "forty" that lasts longer has probably swallowed an "eight".


@dataclass(frozen=True, slots=True)
class _Proposal:
    intents: tuple[Intent, ...]
    guess: VoskGuess
    breaths: tuple[Word, ...]  # Those that were trimmed from the guess.
    outright: bool  # The guided decoder's best guess, with nothing but breaths left out.


class VoskJudge:
    def __init__(self, phrasebook: Phrasebook, grammar: Grammar) -> None:
        self._phrasebook = phrasebook
        self._grammar = grammar
        self._phonetics = Phonetics(phrasebook.language)
        self._breaths: Sequence[str] = phrasebook.language.data["vosk"].get("breaths", ())
        self._numbers = {card: phrasebook.words(str(card)) for card in SLOTS["{card}"]}
        self._number_words = {word for words in self._numbers.values() for word in words}

    def talk(self, guess: VoskGuess) -> str:
        """Return the text of a guess that is no command, or nothing if it is only breaths."""
        return "" if all(word.text in self._breaths for word in guess.words) else guess.text

    def worth_checking(self, guided: Sequence[VoskGuess]) -> bool:
        return any(self._proposals(guided))

    def verdict(self, guided: Sequence[VoskGuess], free: Sequence[VoskGuess], speech: Samples) -> Reading:
        proposals = list(self._proposals(guided))
        for proposal in proposals:
            # One of the two decoders must have put it first.
            witnesses = [guess for guess in free if guess.behind <= _IN_THE_RUNNING] if proposal.outright else free[:1]
            if self._contradicts(free[0], proposal) or not any(self._bears_out(guess, proposal) for guess in witnesses):
                continue
            if cards_in(proposal.intents) and self._is_shaky(proposal, proposals, free[0], speech):
                return Reading(doubtful=True, text=proposal.guess.text)
            return Reading(proposal.intents, text=proposal.guess.text)
        return Reading(doubtful=self._sounds_like_a_call(proposals[0], free[0]), text=self.talk(free[0]))

    def _proposals(self, guided: Sequence[VoskGuess]) -> Iterator[_Proposal]:
        for guess in guided:
            words = tuple(word for word in guess.words if word.text not in UNKNOWN)
            known = self._trimmed(replace(guess, words=words))
            # A stand-in alone is likelier to be meant as said: "sure I can".
            sound_alikes = known.text not in self._grammar.stand_ins_in(known.text)
            if guess.behind <= _IN_THE_RUNNING and (
                intents := self._phrasebook.parse(known.text, sound_alikes=sound_alikes)
            ):
                breaths = tuple(word for word in words if word not in known.words)
                yield _Proposal(intents, known, breaths, outright=words == guided[0].words)

    def _trimmed(self, guess: VoskGuess) -> VoskGuess:
        """Return the guess without the breaths at its ends, but for any that a phrase needs."""
        words = guess.words
        spoken = [index for index, word in enumerate(words) if word.text not in self._breaths]
        first, last = (spoken[0], spoken[-1] + 1) if spoken else (0, 0)
        ways = [
            replace(guess, words=words[start:end])
            for start in range(first, -1, -1)
            for end in range(last, len(words) + 1)
        ]
        return next((way for way in ways if self._phrasebook.parse(way.text, sound_alikes=True)), ways[0])

    def _heard(self, guess: VoskGuess) -> list[str]:
        return self._phrasebook.words(self._trimmed(guess).text)

    def _meaning(self, guess: VoskGuess) -> tuple[Intent, ...]:
        return self._phrasebook.parse(" ".join(self._heard(guess)), sound_alikes=True)

    def _contradicts(self, best: VoskGuess, proposal: _Proposal) -> bool:
        return self._meaning(best) not in ((), proposal.intents)

    def _bears_out(self, guess: VoskGuess, proposal: _Proposal) -> bool:
        if meaning := self._meaning(guess):
            return meaning == proposal.intents
        heard, said = self._heard(guess), self._phrasebook.words(proposal.guess.text)
        distance = self._phonetics.distance(heard, said)
        if distance == 0:
            return True
        if not (cards := cards_in(proposal.intents)):
            # A word that the model lacks comes out as any words at all.
            by_word = not self._grammar.stand_ins_in(proposal.guess.text)
            return distance <= _COMMAND_SLACK and not (by_word and self._phonetics.differ_in_a_word(heard, said))
        if self._phonetics.differ_in_a_word(heard, said) or self._number_words.intersection(heard).difference(said):
            return False
        return distance <= _CARD_SLACK and all(
            self._phonetics.distance(heard, other) > distance for other in self._with_other_cards(said, cards)
        )

    def _with_other_cards(self, said: Words, cards: list[int]) -> Iterator[Words]:
        """Yield the same call with each other number in it."""
        text = "".join(said)
        for card in cards:
            number = "".join(self._numbers[card])
            before, found, after = text.rpartition(number)
            for other, words in self._numbers.items():
                if other != card:
                    yield [before, *words, after] if found else words

    def _is_shaky(self, call: _Proposal, proposals: Sequence[_Proposal], free: VoskGuess, speech: Samples) -> bool:
        """Return whether something else was nearly as likely, or a word may be lost, as "eight" often is."""
        if any(
            other.intents != call.intents and other.guess.behind < call.guess.behind + _RIVAL for other in proposals
        ):
            return True
        cards, words = cards_in(call.intents), call.guess.words
        if cards[-1] in _TENS and words[-1].end - words[-1].start > _LONGEST_TEN:
            return True
        # A breath explains the sound under it, except where that may be the rest of a number: "six the" for "sixty".
        may_have_start, may_have_end = cards[0] < 10, cards[-1] <= 10 or cards[-1] in _TENS
        before = [word for word in call.breaths if word.start < words[0].start and not may_have_start]
        after = [word for word in call.breaths if word.start > words[0].start and not may_have_end]
        if may_have_end and (spoken := self._trimmed(free).words) and spoken[-1] != free.words[-1]:
            # The guided decoder may have stretched its last word over what the free one took for a breath.
            words = (*words[:-1], replace(words[-1], end=min(words[-1].end, spoken[-1].end)))
        return _loud_outside([*before, *words, *after], speech) >= _SYLLABLE

    def _sounds_like_a_call(self, proposal: _Proposal, best: VoskGuess) -> bool:
        """Return whether unclear speech was probably a called card. A number inside a sentence is not."""
        if cards_in(self._meaning(best)):
            return True
        heard, said = self._heard(best), self._phrasebook.words(proposal.guess.text)
        if not cards_in(proposal.intents) or proposal.guess.behind or len(heard) > len(said) + 1:
            return False
        number = self._numbers[cards_in(proposal.intents)[0]]
        if heard[-len(number) :] == number:
            return False  # The number was clear. It is what led up to it that was no call.
        return self._phonetics.distance(heard, said) <= _DOUBT_SLACK


def _loud_outside(words: Sequence[Word], speech: Samples) -> float:
    """Return the most seconds of sound as loud as speech in any one gap before, between or after the words."""
    size = round(_FRAME * HEARING_RATE)
    levels = np.sqrt(np.square(speech[: len(speech) // size * size]).reshape(-1, size).mean(axis=1))
    middles = (np.arange(len(levels)) + 0.5) * _FRAME
    inside = np.any([(word.start <= middles) & (middles < word.end) for word in words], axis=0)
    unexplained = ~inside & (levels > _LOUD * levels[inside].max(initial=0))
    gaps = np.searchsorted([word.start for word in words], middles[unexplained])
    return _FRAME * int(np.bincount(gaps).max(initial=0))
