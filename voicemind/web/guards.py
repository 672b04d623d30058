"""Guests only: checks of the Host, the Origin and the table code. Each gives a reason to refuse, or None."""

import re
import socket
import threading
from collections import OrderedDict
from dataclasses import dataclass

from voicemind.web import limits
from voicemind.web.address import is_ip_address
from voicemind.web.code import plain, same_code
from voicemind.web.rate_limit import Allowance

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_VISITORS_REMEMBERED = 1024


def own_names(chosen: str) -> frozenset[str]:
    """The names under which this machine may be asked for."""
    full = socket.gethostname().lower()
    return frozenset({"localhost", chosen, full, *(full.partition(".")[0] + domain for domain in _HOME_DOMAINS)})


def check_host(host: str, names: frozenset[str]) -> str | None:
    """A website can point a name of its own at the hub (DNS rebinding), but never a bare address or one of ours."""
    match = _HOST.fullmatch(host.lower())
    name = match and (match[1] or match[2])
    return None if name and (name in names or is_ip_address(name)) else "wrong_host"


def check_origin(origin: str | None, host: str) -> str | None:
    """Browsers name the site that is asking. Other programs send no Origin."""
    ours = (f"http://{host.lower()}", f"https://{host.lower()}")
    return None if origin is None or origin.lower() in ours else "wrong_origin"


@dataclass(slots=True)
class _Visitor:
    guesses: Allowance
    last_guess: int | None = None
    guest: bool = False


class CodeCheck:
    """Slows down each address that guesses wrongly.

    Once its guesses run out even the right code is refused, or guessing could go on at full speed. An address that
    has already shown the right code has nothing to learn, so it is never shut out.
    """

    def __init__(self, code: str) -> None:
        self._code = code
        self._visitors: OrderedDict[str, _Visitor] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, given: str, address: str, now: float) -> str | None:
        right = same_code(given, self._code)
        guess = hash(plain(given))
        with self._lock:
            visitor = self._visitor(address, now)
            if right and (visitor.guest or visitor.guesses.has(now)):
                visitor.guest = True
                return None
            # A forgotten tab retries its old code for ever. That is one guess.
            if guess == visitor.last_guess or visitor.guesses.take(now):
                visitor.last_guess = guess
                return "wrong_code"
            return "too_many_guesses"

    def _visitor(self, address: str, now: float) -> _Visitor:
        if address not in self._visitors:
            self._visitors[address] = _Visitor(Allowance(limits.GUESSES_A_SECOND, limits.FREE_GUESSES, now))
            if len(self._visitors) > _VISITORS_REMEMBERED:
                self._visitors.popitem(last=False)
        self._visitors.move_to_end(address)
        return self._visitors[address]
