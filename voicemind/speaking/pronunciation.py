"""Turns a line's text into what a voice should get: short phrases of plain words, with no digits and no markup."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from anyascii import anyascii

from voicemind.language import Language
from voicemind.speaking.waveform import samples

LONGEST_PHRASE = 160  # Characters. An engine's time and memory grow with the phrase.
_DICTATING = 0.85
_CALLING = 0.9  # A number on its own has no sentence round it to guess from.

# Engines obey <tags>, [[phonemes]], \commands\ and control characters. So this lists what may stay.
_PUNCTUATION = ".,!?:;'-"
_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "–": ",", "—": ",", "。": ".", "、": ",", "‐": "-"})
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_CLAUSE_END = re.compile(r"(?<=[.!?,;:])\s+")
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A phrase is rendered and cached as one piece, so lines share phrases and a long line can start early."""

    words: str
    pace: float = 1.0  # Times the speaker's speed.
    pause: int = samples(0.28)  # Samples of silence before the next.


class Pronouncer:
    def __init__(self, language: Language) -> None:
        self._language = language
        settings = language.data.get("voice", {})
        self._spellings: dict[str, str] = settings.get("spellings", {})
        self._counters: tuple[str, ...] = tuple(settings.get("counters", ()))
        self._counting: str | None = settings.get("counting")
        self._cards: dict[str, str] = settings.get("cards", {})
        self._foreign = re.compile(f"[^ -~{settings.get('alphabet', '')}]")
        self._called: dict[str, str] = {}

    def meet(self, names: Sequence[str]) -> None:
        """Note the players, in the order of their seats. One whose name has no sound is called by that number."""
        by_number = self._language.data["voice"]["soundless"]
        self._called = self._called | {
            name: name if any(map(str.isalnum, self._plain(name))) else by_number.format(number=number)
            for number, name in enumerate(names, 1)
        }

    def phrases(self, text: str, *, slowly: bool = False) -> list[Phrase]:
        if called := self._called:  # The longest comes first, since "Ana 🎉" is not the player called "🎉".
            names = "|".join(map(re.escape, sorted(called, key=len, reverse=True)))
            text = re.sub(rf"(?<!\S)(?:{names})", lambda name: called[name[0]], text)
        text = _WORD.sub(self._respelled, self._plain(text))
        if slowly:  # Someone is typing this: digits come one by one, and each comma leaves time for them.
            clauses = _CLAUSE_END.split(_DIGITS.sub(lambda digits: _apart(digits, self._one_by_one(digits[0])), text))
            return [Phrase(words, _DICTATING, samples(0.45)) for clause in clauses for words in _pieces(clause)]
        return [phrase for sentence in SENTENCE_END.split(text) for phrase in self._sentence(sentence)]

    def _sentence(self, sentence: str) -> list[Phrase]:
        bare = sentence.rstrip(".")
        pace = _CALLING if bare.isdecimal() and bare not in self._cards else 1.0
        return [Phrase(words, pace) for words in _pieces(_DIGITS.sub(self._number, self._cards.get(bare, sentence)))]

    def _respelled(self, word: re.Match[str]) -> str:
        return self._spellings.get(word[0].casefold(), word[0])

    def _number(self, match: re.Match[str]) -> str:
        digits = match[0]
        if len(digits) > 4 or str(int(digits)) != digits:
            return _apart(match, self._one_by_one(digits))
        if match.string.startswith(self._counters, match.end()):  # Korean counts things in other words.
            return f"{self._language.spell(int(digits), self._counting)} "
        # With its hyphen, "forty-four" is run together, and sounds like "four to four".
        return _apart(match, self._spellings.get(digits) or self._language.spell(int(digits)).replace("-", " "))

    def _one_by_one(self, digits: str) -> str:
        return " ".join(self._language.spell(int(digit)) for digit in digits)

    def _plain(self, text: str) -> str:
        """Return the text's words and punctuation. A voice would spell out, or skip, letters that it does not know."""
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
        text = self._foreign.sub(lambda sign: anyascii(sign[0]) if _is_spoken(sign[0]) else " ", text)
        kept = (sign if sign in _PUNCTUATION or _is_spoken(sign) else " " for sign in text)
        return re.sub(r" (?=[.,!?])", "", " ".join("".join(kept).split()))


def _is_spoken(sign: str) -> bool:
    return sign.isdecimal() or unicodedata.category(sign)[0] in "LM"


def _apart(match: re.Match[str], words: str) -> str:
    """Put a space between the words and any Latin letter beside them ("R2D2"). A Korean suffix stays joined."""
    before = " " if re.match("[A-Za-z]", match.string[match.start() - 1 : match.start()]) else ""
    after = " " if re.match("[A-Za-z]", match.string[match.end() :]) else ""
    return before + words + after


def _pieces(sentence: str) -> list[str]:
    """Split a sentence into pieces short enough to render. Each has words, and ends in a mark to settle its tune."""
    parts = []
    while len(sentence) > LONGEST_PHRASE:
        start = sentence[:LONGEST_PHRASE]
        cut = start.rfind(", ") + 1 or start.rfind(" ") + 1 or LONGEST_PHRASE
        parts.append(sentence[:cut])
        sentence = sentence[cut:]
    spoken = (" ".join(part.split()) for part in (*parts, sentence) if any(map(str.isalpha, part)))
    return [words if words[-1] in ".!?,;:" else f"{words}." for words in spoken]
