"""The ways in which a language says a card, and how digits in a text become those words."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import product

from voicemind.language import Language
from voicemind.rules.progress import CARDS

# "1.5", "10:30", "-5" and "$5" hold no card, so their signs are kept and match nothing. "40.3" is forty-three.
_TOKEN = re.compile(r"[2-9]0(?=[.,][1-9](?![0-9]))|[0-9]+(?:[.,:/][0-9]+)*|[^\W0-9_]+|[$€£¥₩%+=]|(?<!\S)-(?=[0-9])")
_APOSTROPHES = re.compile("['’ʼ`]")
_CLEAR_END = re.compile(r"[0-9]+|[,.;!?…]")
_JOINED_DIGITS = re.compile(r"[0-9]+(?:[.,][0-9]+)+(?:-[0-9]+)?")


class Numbers:
    def __init__(self, language: Language) -> None:
        self._usual = {str(card): language.spell(card).replace("-", " ") for card in CARDS}
        self._others = language.data.get("number_words", {})
        self._zeros: list[str] = language.data.get("hearing", {}).get("digit_by_digit", {}).get("zero", [])
        voice = language.data.get("voice", {})
        self._respelled = {said: card for card, said in voice.get("spellings", {}).items() if card in self._usual}
        self._counting: str | None = voice.get("counting")
        self._language = language
        self._hubs: dict[str, str] = voice.get("cards", {})
        self._hubs_by_digits = {_digits(said): said for card, said in self._hubs.items() if _digits(said) != card}
        self._in_words = self._usual | ({"0": self._zeros[0]} if self._zeros else {})
        self._named = {name: card for card in CARDS for name in self.names(card)}
        number = rf"(?:{'|'.join(sorted(self._named, key=len, reverse=True))})\b"
        idioms, repairs = (
            "|".join(" ".join(self.words(one)) for one in language.data["hearing"].get(kind, ())) or "(?!)"
            for kind in ("idioms", "repairs")
        )
        self._number = re.compile(rf"\b{number}")
        self._idiom = re.compile(rf"\b(?:{idioms})\b(?! {'| '.join((number, *self._zeros))})")
        self._slip = re.compile(rf"\b({number})((?: (?!{number})\w+)??)(?: (?:{repairs})\b)+ ({number})(?:\2\b)?")

    @property
    def said_digit_by_digit(self) -> bool:
        return bool(self._zeros)

    def names(self, number: int) -> tuple[str, ...]:
        """Return the number's own names, the usual one first."""
        return (self._usual[str(number)], *self._others.get(str(number), ()))

    def counts(self, number: int) -> tuple[str, ...]:
        """Return the number's names, and the form that it takes before a counted noun if the language has one."""
        return tuple(dict.fromkeys((*self.names(number), self._language.spell(number, self._counting))))

    def digit_by_digit(self, number: int) -> tuple[str, ...]:
        """Return the ways to say a number of several digits one digit at a time, if the language does that."""
        if number < 10 or not self.said_digit_by_digit:
            return ()
        choices = (self._zeros if digit == "0" else [self._usual[digit]] for digit in str(number))
        return tuple(map(" ".join, product(*choices)))

    def spelled_out(self, number: int) -> tuple[str, ...]:
        """Return the longer ways that make a number clear: digit by digit, and as the hub says it."""
        hubs = self._hubs.get(str(number))
        return (*self.digit_by_digit(number), *([" ".join(self.words(hubs))] if hubs else ()))

    def words(self, text: str) -> list[str]:
        """Return the text as it is compared: lower case, numbers in words, no punctuation."""
        plain = _APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold())
        for said, card in self._respelled.items():  # The hub's voice is given "eight-teen".
            plain = plain.replace(said, f" {card} ")
        tokens = _TOKEN.findall(_JOINED_DIGITS.sub(self._taken_apart, plain))
        return " ".join(self._in_words.get(token.removeprefix("0") or token, token) for token in tokens).split()

    def cards_in(self, words: Sequence[str]) -> list[int]:
        return [self._named[name] for name in self._number.findall(" ".join(words))]

    def has_idiom(self, words: Sequence[str]) -> bool:
        """Return whether a number among the words is only part of a saying, as in "no one" or "fifty fifty"."""
        return self._idiom.search(" ".join(words)) is not None

    def repaired(self, words: Sequence[str]) -> list[str]:
        """Return the words with a number that its speaker corrects replaced: "three bots, no, two" is "two bots"."""

        def right(slip: re.Match[str]) -> str:  # "Forty, um, two" is no 2.
            return slip[0] if self._named[slip[3]] < 10 <= self._named[slip[1]] else slip[3] + slip[2]

        return self._slip.sub(right, " ".join(words)).split()

    def pieces(self, text: str) -> list[str]:
        """Return the text's `words`, or their syllables in a language that joins particles to its numbers."""
        return list("".join(self.words(text))) if self._language.data["vosk"].get("syllabic") else self.words(text)

    def clear_ends(self, text: str) -> set[int]:
        """Return the places among the text's `pieces` at which its digits or punctuation show that a number ends."""
        return {len(self.pieces(text[: end.end()])) for end in _CLEAR_END.finditer(text)}

    def _taken_apart(self, joined: re.Match[str]) -> str:
        """Turn "13.13", which is how a recogniser writes the hub's "13, 1 3", back into that. Keep other decimals."""
        said = self._hubs_by_digits.get(_digits(joined[0]), "")
        return said if _first_number(said) == _first_number(joined[0]) else joined[0]


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _first_number(text: str) -> list[str]:
    return re.findall(r"[0-9]+", text)[:1]
