"""Players' names: any script, one line, and no two alike at a table."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from voicemind.rules import Refused

LONGEST_NAME = 24
_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need these. Other invisible characters only mislead.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_BLANKS = dict.fromkeys(map(ord, "\u115f\u1160\u2800\u3164\uffa0"), " ")  # Letters and signs that draw nothing.


def clean(typed: str) -> str:
    spaced = " ".join(typed.translate(_BLANKS).split())
    name = unicodedata.normalize("NFC", " ".join(plain(spaced).split()))
    if len(name) > LONGEST_NAME or not any(unicodedata.category(c)[0] not in "CMZ" for c in name):
        raise Refused("bad_name")
    return name


def plain(name: str) -> str:
    """Return the name without the characters that could steer a terminal or forge a line."""
    return "".join(sign for sign in name if sign in _JOINERS or unicodedata.category(sign) not in _UNSAFE)


def same(one: str, other: str) -> bool:
    return folded(one) == folded(other)


def told_apart(name: str, others: Iterable[str]) -> str:
    """Return the name, or "Ana B" beside an "Ana". The mark is a letter, since "Ana 2" would sound like a card."""
    taken = set(map(folded, others))
    marks = (f" {chr(ord('B') + n)}" if n < 25 else f" {n}" for n in count())
    candidate = name
    while folded(candidate) in taken:
        mark = next(marks)
        candidate = name[: LONGEST_NAME - len(mark)].rstrip() + mark
    return candidate


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().translate(dict.fromkeys(map(ord, _JOINERS)))
