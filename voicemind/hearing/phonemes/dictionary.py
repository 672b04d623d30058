"""Spells any text as the phonemes that the head writes, so that a new phrase or a name needs no training."""

import lzma
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from voicemind.language import Language
from voicemind.language.phonetics import Phonetics
from voicemind.trained import damaged

Sounds = tuple[int, ...]

# Those of the CMU dictionary, after the blank that stands for "nothing new".
PHONEMES = (
    "_", "AA", "AE", "AH", "AO", "AW", "AY", "B", "CH", "D", "DH", "EH", "ER", "EY", "F", "G", "HH", "IH", "IY", "JH",
    "K", "L", "M", "N", "NG", "OW", "OY", "P", "R", "S", "SH", "T", "TH", "UH", "UW", "V", "W", "Y", "Z", "ZH",
)  # fmt: skip

# What the letters that `Phonetics` writes stand for, where that is not their own capital.
_LETTERS = {
    "a": "AE", "A": "EY", "e": "EH", "E": "IY", "i": "IH", "I": "AY", "o": "AA", "O": "OW", "u": "AH", "U": "UW",
    "C": "CH", "h": "HH", "j": "JH", "S": "SH", "T": "TH",
}  # fmt: skip


def sounds_of(phonemes: str) -> Sounds:
    return tuple(map(PHONEMES.index, phonemes.split()))


class Dictionary:
    def __init__(self, folder: Path, language: Language) -> None:
        file = folder / "dictionary.xz"
        try:
            self._lines = lzma.decompress(file.read_bytes()).splitlines()  # Each is a word and its phonemes, in order.
        except (OSError, lzma.LZMAError) as error:
            raise damaged(file, error) from error
        self._phonetics = Phonetics(language)
        self._word = lru_cache(2048)(self._look_up)

    def sounds(self, words: Sequence[str]) -> Sounds:
        """Return the sounds of words as `Phrasebook.words` gives them. An unlisted word is read as it is spelled."""
        return tuple(sound for word in words for sound in self._word(word))

    def _look_up(self, word: str) -> Sounds:
        key = unicodedata.normalize("NFKD", f"{word} ").encode("ascii", "ignore")  # "Zoë" is listed as "zoe".
        line = self._lines[min(bisect_left(self._lines, key), len(self._lines) - 1)]
        if line.startswith(key):
            return sounds_of(line.removeprefix(key).decode())
        guessed = (_LETTERS.get(letter, letter.upper()) for letter in self._phonetics.of([word]))
        return tuple(PHONEMES.index(phoneme) for phoneme in guessed if phoneme in PHONEMES)
