"""Compares two texts by sound, since a recogniser with no grammar writes what it hears in any words it likes."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from rapidfuzz.distance import Levenshtein

from voicemind.language import Language

Words = Sequence[str]

_MOST_ASTRAY = 0.5  # Of the sounds of any one stretch of words that differs.


class Phonetics:
    def __init__(self, language: Language) -> None:
        self._rules = [(re.compile(spelling), sound) for spelling, sound in language.data["vosk"]["sounds"]]

    def of(self, words: Words) -> str:
        """Return the words spelled by sound, with roughly one letter for each."""
        text = unicodedata.normalize("NFD", " ".join(words))  # Which also takes Korean syllables apart.
        for spelling, sound in self._rules:
            text = spelling.sub(sound, text)
        return text.replace(" ", "")

    def distance(self, one: Words, other: Words) -> float:
        """Return how unlike they sound, from 0 for the same sounds to 1 for none in common."""
        return Levenshtein.normalized_distance(self.of(one), self.of(other))

    def differ_in_a_word(self, one: Words, other: Words) -> bool:
        """Return whether a word was added, lost or swapped for an unlike one, as "I had" is for "I play"."""
        return any(
            self.distance(one[start:end], other[other_start:other_end]) > _MOST_ASTRAY
            for _, start, end, other_start, other_end in SequenceMatcher(None, one, other).get_opcodes()
        )
