"""Players' names: any script, one line, and no two alike at a table."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from voicemind.rules import Refused

LONGEST_NAME = 24
_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need these. Other invisible characters only mislead.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_STROKES = str.maketrans("I1|0", "lllO")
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
    """Return the name, or "Ana B" beside one that looks like "Ana". "Ana 2" would sound like a card."""
    taken = {form for other in others for form in _forms(other)}
    marks = (f" {chr(ord('B') + n)}" if n < 25 else f" {n}" for n in count())
    candidate = name
    while taken & _forms(candidate):
        mark = next(marks)
        candidate = name[: LONGEST_NAME - len(mark)].rstrip() + mark
    return candidate


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().translate(dict.fromkeys(map(ord, _JOINERS)))


def _forms(name: str) -> set[tuple[str, str]]:
    """Return how the name looks as it is written, and with its case folded. Two that share either are too alike."""
    return {("as written", _outline(name)), ("folded", _outline(folded(name)))}


def _outline(name: str) -> str:
    signs = unicodedata.normalize("NFKD", name)
    return "".join(sign if sign.isascii() else _look(sign) for sign in signs).translate(_STROKES)


@lru_cache(maxsize=1024)
def _look(sign: str) -> str:
    """Return one spelling for all the signs that Unicode lists as confusable with this one."""
    from confusable_homoglyphs.confusables import confusables_data  # 17 MB, which a table of ASCII names can spare.

    def twins(one: str) -> list[str]:
        return [one, *(twin["c"] for twin in confusables_data.get(one, ()))]

    return min(
        (far for near in twins(sign) for far in twins(near)), key=lambda twin: (not twin.isascii(), len(twin), twin)
    )
