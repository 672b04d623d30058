"""Turns the phrase data into what a Vosk model should expect, in words that the model has.

Vosk's "grammar" is only a count of which word follows which, so a sentence listed twice is twice as likely, and words
can come out in any order. It drops a word that it lacks without failing: "use shuriken" would become "use".
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise, product

from voicemind.commands import Intent, Verb
from voicemind.language.phrases import SLOTS, Phrasebook

UNKNOWN = ("[unk]", "<UNK>", "<unk>")

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CARD_WEIGHT = 4
_COMMAND_WEIGHT = 12  # Shared by its phrases. Each command is rarer than a call, but commoner than any one card.
_UNKNOWN_WEIGHT = 40


class Grammar:
    def __init__(self, phrasebook: Phrasebook, knows: Callable[[str], bool]) -> None:
        self._phrasebook = phrasebook
        self._knows = cache(knows)
        self._syllabic: bool = phrasebook.language.data["vosk"].get("syllabic", False)
        self._stand_ins = {
            word: [spelled for alike in alikes if (spelled := self.spelled(alike))]
            for word, alikes in phrasebook.sound_alikes.items()
            if self.spelled(word) is None
        }

    def spelled(self, phrase: str) -> str | None:
        """Return the phrase in the model's words, or None if it lacks one."""
        words = [self._in_model(word) for word in self._words(phrase)]
        return " ".join(filter(None, words)) if words and all(words) else None

    def has_every_card(self) -> bool:
        return all(any(map(self.spelled, self._phrasebook.spellings(card))) for card in SLOTS["{card}"])

    def unheard_own_phrases(self) -> list[str]:
        return [phrase for phrase in self._phrasebook.own_phrases if not self._ways(phrase)]

    def sentences(self) -> list[str]:
        book = self._phrasebook
        others = [
            *book.before,
            *book.after,
            *(decoy for decoy in book.decoys if not book.parse(decoy, sound_alikes=True)),
        ]
        return [
            *self._commands(),
            *self._calls(),
            *filter(None, map(self.spelled, others)),
            *[token for token in UNKNOWN if self._knows(token)][:1] * _UNKNOWN_WEIGHT,
        ]

    def stand_ins_in(self, text: str) -> list[str]:
        """Return the sound-alikes in the text that stand for a word which the model lacks."""
        return [alike for alikes in self._stand_ins.values() for alike in alikes if f" {alike} " in f" {text} "]

    def _commands(self) -> Iterator[str]:
        ways: defaultdict[Intent, list[str]] = defaultdict(list)
        for phrase, intent in self._phrasebook.phrases.items():
            if not _has_many_numbers(intent):
                ways[intent] += self._ways(phrase)
        for sentences in filter(None, ways.values()):
            yield from sentences * max(1, _COMMAND_WEIGHT // len(sentences))

    def _calls(self) -> Iterator[str]:
        """Yield the bare numbers, and just enough of the longer phrases with a number to show which words may meet."""
        for card in SLOTS["{card}"]:
            yield from [*filter(None, map(self.spelled, self._phrasebook.spellings(card)))] * _CARD_WEIGHT
        met: set[tuple[str, str]] = set()
        for phrase, intent in self._phrasebook.phrases.items():
            for sentence in self._ways(phrase) if _has_many_numbers(intent) else ():
                if not met.issuperset(pairs := set(pairwise(sentence.split()))):
                    met |= pairs
                    yield sentence

    def _ways(self, phrase: str) -> list[str]:
        choices = [
            [spelled] if (spelled := self._in_model(word)) else self._stand_ins.get(word, [])
            for word in self._words(phrase)
        ]
        return [" ".join(words) for words in product(*choices)]

    def _words(self, phrase: str) -> list[str]:
        """Split the phrase into words that keep their apostrophes, because "we're" does not sound like "were"."""
        words = _WORD.findall(unicodedata.normalize("NFKC", phrase).casefold().replace("’", "'"))
        return [part for word in words for part in (self._phrasebook.words(word) if word.isdigit() else [word])]

    def _in_model(self, word: str) -> str | None:
        """Return the word if the model knows it, or else its longest known parts where each letter is a syllable."""
        if self._knows(word):
            return word
        for cut in range(len(word) - 1, 0, -1) if self._syllabic else ():
            if self._knows(word[:cut]) and (rest := self._in_model(word[cut:])):
                return f"{word[:cut]} {rest}"
        return None


def _has_many_numbers(intent: Intent) -> bool:
    return intent.verb.takes_card or intent.verb is Verb.SET
