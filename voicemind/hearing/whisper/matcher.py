"""Matches what Whisper wrote to the phrasebook: by its words, or failing that by its sound."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from voicemind.commands import Intent, Verb
from voicemind.hearing.phonetics import Phonetics
from voicemind.hearing.whisper.model import WhisperGuess
from voicemind.language.phrases import Phrasebook

_SHORTLIST = 4
_FARTHEST = 0.5  # The share of its sounds in which a phrase may differ from a guess.
_FALLOFF = 8.0
_LEAST_SHARE = 0.02  # Of the nearest phrase's nearness.
_NEAREST = 24
_NEVER_GUESSED = {Verb.QUIT, Verb.NEW_GAME, Verb.SLEEP}  # "Good game" must not turn into "quit game".


class Matcher:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self._book = phrasebook
        self._phonetics = Phonetics(phrasebook.language)
        self._phrases = [phrase for phrase, intent in phrasebook.phrases.items() if intent.verb not in _NEVER_GUESSED]
        self._alikes = {tuple(phrasebook.words(one)) for some in phrasebook.sound_alikes.values() for one in some}
        self._phrase_sounds = [self.sound(phrase) for phrase in self._phrases]

    def once(self, text: str) -> str:
        """Return the text without repeats. In a short window Whisper repeats itself until it runs out of tokens."""
        words = text.split()
        letters = "".join(self._book.words(text))
        for count in range(1, len(words)):
            start = " ".join(words[:count])
            unit = "".join(self._book.words(start))
            # "Seventy seven" and "sixty six" begin to repeat, and are no repeats.
            repeats = len(letters) >= 2 * len(unit) or (len(self._book.words(start)) > 1 and count > 1)
            if unit and repeats and (unit * len(letters)).startswith(letters):
                return start
        return text

    def meaning(self, text: str) -> tuple[Intent, ...]:
        # "Use sure I can" is a shuriken, but "sure I can" alone is something that people say.
        words = tuple(self._book.words(text))
        return self._book.parse(text, by_ear=len(words) == 1 or words not in self._alikes)

    def sound(self, text: str) -> str:
        return self._phonetics.of(self._book.words(text))

    def shortlist(self, guesses: Sequence[WhisperGuess]) -> list[str]:
        """Return the few phrases that sound most like the guesses, one for each meaning. None may come near."""
        texts = [self.once(guess.text) for guess in guesses]
        sounds = [self.sound(text) for text in texts]
        distances = process.cdist(sounds, self._phrase_sounds, scorer=Levenshtein.normalized_distance)
        likeness = np.exp(-_FALLOFF * distances) * (distances <= _FARTHEST)
        nearness = (likeness * np.array([[guess.probability] for guess in guesses])).sum(axis=0)
        chosen = {calls: self._calls(calls) for calls in map(self.meaning, texts[:2]) if _are_large_cards(calls)}
        for index in np.argsort(-nearness)[:_NEAREST]:
            phrase = self._phrases[index]
            intent = self._book.phrases[phrase]
            if nearness[index] > _LEAST_SHARE * nearness.max() and self._may_be(phrase, texts):
                chosen.setdefault((intent,), self._written(phrase, intent.number))
        return list(chosen.values())[:_SHORTLIST]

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


def _are_large_cards(intents: tuple[Intent, ...]) -> bool:
    return len(intents) > 1 and all((intent.number or 0) >= 10 for intent in intents)
