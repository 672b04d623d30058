"""Matches what Whisper wrote to the phrasebook: by its words, or failing that by its sound."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from voicemind.commands import Intent, Verb
from voicemind.hearing.whisper.model import WhisperGuess
from voicemind.language.phonetics import Phonetics
from voicemind.language.phrases import SLOTS, Phrasebook

_SHORTLIST = 4
_FARTHEST = 0.5  # The share of its sounds in which a phrase may differ from a guess.
_FALLOFF = 8.0
_LEAST_SHARE = 0.02  # Of the nearest phrase's nearness.
_NEAREST = 24
_FULL_STOPS = (".", "!", "?")
_NEVER_GUESSED = {Verb.QUIT, Verb.NEW_GAME, Verb.SLEEP}  # "Good game" must not turn into "quit game".


class Matcher:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self._book = phrasebook
        self._phonetics = Phonetics(phrasebook.language)
        self._spelled_out = {card: phrasebook.numbers.spelled_out(card) for card in SLOTS["{card}"]}
        # A card that is spelled out is never guessed either, because digits sound like the commonest words.
        self._phrases = [
            phrase
            for phrase, intent in phrasebook.phrases.items()
            if intent.verb not in _NEVER_GUESSED and not self._spells_out(phrase, intent)
        ]
        self._phrase_sounds = [self.sound(phrase) for phrase in self._phrases]

    def once(self, text: str) -> str:
        """Return the text without repeats. In a short window Whisper repeats itself until it runs out of tokens."""
        words = text.split()
        letters = "".join(self._book.words(text))
        if (
            len(words) == 2
            and not words[0].endswith(_FULL_STOPS)
            and " ".join(self._book.words(text)) in self._book.phrases
        ):
            return text  # "Seven, seven" is 77, whereas "7. 7." is Whisper starting again.
        for count in range(1, len(words)):
            start = " ".join(words[:count])
            unit = "".join(self._book.words(start))
            # "Seventy seven" and "sixty six" begin to repeat, and are no repeats.
            repeats = len(letters) >= 2 * len(unit) or (len(self._book.words(start)) > 1 and count > 1)
            if unit and repeats and (unit * len(letters)).startswith(letters):
                return start
        return text

    def meaning(self, text: str) -> tuple[Intent, ...]:
        return self._book.parse_transcript(text)

    def sound(self, text: str) -> str:
        return self._phonetics.of(self._book.words(text))

    def shortlist(self, guesses: Sequence[WhisperGuess]) -> list[str]:
        """Return the few phrases that sound most like the guesses, one for each meaning. None may come near."""
        texts = [self.once(guess.text) for guess in guesses]
        sounds = [self.sound(text) for text in texts]
        distances = process.cdist(sounds, self._phrase_sounds, scorer=Levenshtein.normalized_distance)
        likeness = np.exp(-_FALLOFF * distances) * (distances <= _FARTHEST)
        nearness = (likeness * np.array([[guess.probability] for guess in guesses])).sum(axis=0)
        chosen = {calls: self._calls(calls) for text in texts[:2] if (calls := self._unlisted_calls(text))}
        for index in np.argsort(-nearness)[:_NEAREST]:
            phrase = self._phrases[index]
            intent = self._book.phrases[phrase]
            if nearness[index] > _LEAST_SHARE * nearness.max() and self._may_be(phrase, texts):
                chosen.setdefault((intent,), self._written(phrase, intent.number))
        return list(chosen.values())[:_SHORTLIST]

    def _unlisted_calls(self, text: str) -> tuple[Intent, ...]:
        """Return the calls in a text if no phrase that may be guessed stands for them: several, or one spelled out."""
        calls = self.meaning(text)
        if not calls or any(call.verb is not Verb.CARD or (call.number or 0) < 10 for call in calls):
            return ()
        return calls if len(calls) > 1 or self._spells_out(" ".join(self._book.words(text)), calls[0]) else ()

    def _spells_out(self, phrase: str, intent: Intent) -> bool:
        return any(way in phrase for way in self._spelled_out.get(intent.number or 0, ()))

    def _may_be(self, phrase: str, texts: Sequence[str]) -> bool:
        """Return whether to shortlist the phrase. A call must match word for word, so "I had forty-one" stays talk."""
        intent = self._book.phrases[phrase]
        if intent.number is None or intent.verb is Verb.DECK:
            return True
        words = self._book.words(phrase)
        ways = self._book.spellings(intent.number)
        opening = min((self._book.words(phrase.partition(way)[0]) for way in ways), key=len)
        return any(
            heard[: len(opening)] == opening and not self._phonetics.differ_in_a_word(heard, words)
            for heard in map(self._book.words, texts)
        )

    def _written(self, phrase: str, number: int | None) -> str:
        """Return the phrase as Whisper writes it. In digits every card is one token, so no short one is favoured."""
        if number and number >= 10:
            phrase = phrase.replace(self._book.spellings(number)[0], str(number))
        return f"{phrase[0].upper()}{phrase[1:]}."

    def _calls(self, calls: tuple[Intent, ...]) -> str:
        return f"{', '.join(str(call.number) for call in calls)}."
