"""Makes table codes that are easy to say, and accepts them in any case or spacing."""

import secrets
import string
import unicodedata

from voicemind.errors import Problem
from voicemind.language import Language

_WORDS = 3
_DIGITS = 7


def new_code(language: Language) -> str:
    """Return a random code such as "tiger-lemon-piano", or digits if the language lists no words for codes."""
    if words := language.data.get("code", {}).get("words"):
        return "-".join(secrets.SystemRandom().sample(words, _WORDS))
    return "".join(secrets.choice(string.digits) for _ in range(_DIGITS))


def check_code(code: str) -> str:
    """Return the code that the user chose, or raise `Problem` if a guest could not type it."""
    if not plain(code) or not code.isprintable() or len(code) > 64:
        raise Problem("A table code needs a letter or a digit, and at most 64 characters. Try --code tiger-lemon.")
    return code


def plain(code: str) -> str:
    """Return the part of a code that is compared: its letters and digits, without case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code).casefold()))


def same_code(given: str, code: str) -> bool:
    return secrets.compare_digest(plain(given).encode(), plain(code).encode())
