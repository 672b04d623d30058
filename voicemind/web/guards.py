"""Checks a request's Host, Origin and table code. Each check returns a reason to refuse it, or None."""

import re
import socket
import threading
from functools import lru_cache

from voicemind.web import limits
from voicemind.web.address import is_ip_address
from voicemind.web.code import plain, same_code
from voicemind.web.rate_limit import RateLimit

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_VISITORS_REMEMBERED = 1024


def own_names(chosen: str) -> frozenset[str]:
    """Return the host names by which a guest may ask for this machine."""
    full = socket.gethostname().lower()
    return frozenset({"localhost", chosen, full, *(full.partition(".")[0] + domain for domain in _HOME_DOMAINS)})


def check_host(host: str, names: frozenset[str]) -> str | None:
    """Accept only an IP address or one of `names`, since a website can point its own name here (DNS rebinding)."""
    match = _HOST.fullmatch(host.lower())
    name = match and (match[1] or match[2])
    return None if name and (name in names or is_ip_address(name)) else "wrong_host"


def check_origin(origin: str | None, host: str) -> str | None:
    """Accept only the hub's own pages, and programs other than browsers, which send no Origin."""
    ours = (f"http://{host.lower()}", f"https://{host.lower()}")
    return None if origin is None or origin.lower() in ours else "wrong_origin"


class _Visitor:
    def __init__(self) -> None:
        self.guesses = RateLimit(limits.GUESSES_A_SECOND, limits.FREE_GUESSES)
        self.last_guess: int | None = None
        self.guest = False


class CodeCheck:
    """Slows down each address that guesses wrongly.

    Once its guesses run out even the right code is refused, or guessing could go on at full speed. An address that
    has already shown the right code has nothing to learn, so it is never shut out.
    """

    def __init__(self, code: str) -> None:
        self._code = code
        self._visitor = lru_cache(_VISITORS_REMEMBERED)(lambda _address: _Visitor())
        self._lock = threading.Lock()

    def check(self, given: str, address: str, now: float) -> str | None:
        right = same_code(given, self._code)
        guess = hash(plain(given))
        with self._lock:
            visitor = self._visitor(address)
            if right and (visitor.guest or visitor.guesses.allows(now)):
                visitor.guest = True
                return None
            # A repeated guess is free, since a forgotten tab retries its old code for ever.
            if guess == visitor.last_guess or visitor.guesses.take(now):
                visitor.last_guess = guess
                return "wrong_code"
            return "too_many_guesses"
