"""Renders phrases on a thread of its own, the most urgent first, and keeps them for next time."""

import logging
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain
from typing import Any

import numpy as np

from voicemind.audio.sound import Samples
from voicemind.errors import Problem
from voicemind.language import Language
from voicemind.rules.progress import CARDS, SETUPS
from voicemind.speaking.pronunciation import SENTENCE_END, Phrase
from voicemind.speaking.voices.choice import Voice
from voicemind.speaking.waveform import samples
from voicemind.worker import Worker

CACHE_SAMPLES = samples(300)  # 29 MB.
MOST_ORDERS = 256  # Of one urgency.
_NOTHING = np.zeros(0, np.float32)
_log = logging.getLogger(__name__)

_Key = tuple[str, float]  # Words and speed.


class Urgency(IntEnum):
    NUMBER = 0
    LINE = 1
    PRIVATE = 2  # Never cached. It comes last, so that no phone can hold up the table's voice.


@dataclass
class _Order:
    key: _Key
    keep: bool
    sound: Future[Samples] = field(default_factory=Future)


class SpeechCache:
    """Renders `stock` ahead of need and keeps it. A phrase that fails comes back empty, so nobody waits for ever."""

    def __init__(self, voice: Voice, speed: float, stock: Iterable[Phrase], report: Callable[[str], None]) -> None:
        self._voice = voice
        self._speed = speed
        self._report = report
        self._change = threading.Condition()
        self._orders: list[deque[_Order]] = [deque() for _ in Urgency]
        self._stock = list(dict.fromkeys(stock))
        self._ahead = deque(self._stock)
        self._cache: OrderedDict[_Key, Samples] = OrderedDict()
        self._cached_voice = voice.name
        self._failing = False
        self._idle = False
        self._closed = False
        self._thread = Worker("voice", self._work)

    def order(self, phrase: Phrase, urgency: Urgency) -> Future[Samples]:
        """Ask for the phrase's sound. Cancel the future when it is no longer wanted."""
        with self._change:
            self._follow_voice()
            order = _Order(self._key(phrase), keep=urgency is not Urgency.PRIVATE)
            orders = self._orders[urgency] = deque(old for old in self._orders[urgency] if not old.sound.cancelled())
            if order.keep and order.key in self._cache:
                self._cache.move_to_end(order.key)
                order.sound.set_result(self._cache[order.key])
            elif self._closed or len(orders) >= MOST_ORDERS:
                order.sound.set_result(_NOTHING)
            else:
                orders.append(order)
                self._wake()
        return order.sound

    def set_speed(self, speed: float) -> None:
        with self._change:
            self._speed = speed
            self._restock()

    def wait(self, seconds: float) -> bool:
        """Wait that long at most for nothing to be left to render, and return whether it came to that."""
        with self._change:
            return self._change.wait_for(lambda: self._idle, seconds)

    def close(self) -> None:
        with self._change:
            self._closed = True
            self._wake()
        self._voice.close()
        self._thread.join()
        with self._change:
            for order in chain(*self._orders):
                if order.sound.set_running_or_notify_cancel():
                    order.sound.set_result(_NOTHING)
            self._orders = [deque() for _ in Urgency]

    def _key(self, phrase: Phrase) -> _Key:
        return phrase.words, round(phrase.pace * self._speed, 3)

    def _wake(self) -> None:
        self._idle = False
        self._change.notify_all()

    def _restock(self) -> None:
        self._ahead = deque(self._stock)
        self._wake()

    def _follow_voice(self) -> None:
        if self._voice.name != self._cached_voice:
            self._cached_voice = self._voice.name
            self._cache.clear()
            self._restock()

    def _work(self) -> None:
        while order := self._next():
            if order.sound.set_running_or_notify_cancel():
                sound = _NOTHING
                try:
                    sound = self._render(order)
                finally:  # All later speech waits for this phrase, so even a fault must give it an end.
                    order.sound.set_result(sound)

    def _next(self) -> _Order | None:
        with self._change:
            while not self._closed:
                self._follow_voice()
                if orders := next(filter(None, self._orders), None):
                    return orders.popleft()
                if self._ahead and not self._failing:
                    return _Order(self._key(self._ahead.popleft()), keep=True)
                self._idle = True
                self._change.notify_all()
                self._change.wait(1)  # A voice that has finished downloading tells nobody.
        return None

    def _render(self, order: _Order) -> Samples:
        with self._change:
            if order.keep and order.key in self._cache:
                return self._cache[order.key]
            voice = self._cached_voice
        try:
            sound = self._voice.render(*order.key)
        except Exception as error:
            self._fail(error)
            return _NOTHING
        with self._change:
            if self._failing:
                self._failing = False
                self._restock()
            if order.keep and voice == self._cached_voice:
                self._cache[order.key] = sound
                self._trim()
        return sound

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Problem):
            _log.error("The voice failed", exc_info=error)
        if not self._failing and not self._closed:
            cause = error if isinstance(error, Problem) else f"The voice failed ({type(error).__name__})."
            self._report(f"{cause} Until then the hub's lines are captions only.")
        self._failing = True

    def _trim(self) -> None:
        while sum(map(len, self._cache.values())) > CACHE_SAMPLES:
            stock = set(map(self._key, self._stock))
            del self._cache[min(self._cache, key=stock.__contains__)]  # The longest unused goes first, and stock last.


def stock_lines(language: Language) -> list[str]:
    """Return what is worth rendering before anyone asks: the cards, then the sentences that follow hard on a card."""
    game = language.data["game"]
    entries = [language.data["mistake"], language.data["shuriken"], game["paused"], game["completed"], game["level"]]
    sentences = [sentence for template in _templates(entries) for sentence in SENTENCE_END.split(template)]
    levels = range(1, max(setup.levels for setup in SETUPS.values()) + 1)
    filled = (sentence.replace("{level}", str(level)) for level in levels for sentence in sentences)
    return [*map(str, CARDS), *(sentence for sentence in dict.fromkeys(filled) if "{" not in sentence)]


def _templates(entry: Any) -> Iterator[str]:  # noqa: ANN401
    if isinstance(entry, str):
        yield entry
    else:
        for inner in entry.values() if isinstance(entry, dict) else entry:
            yield from _templates(inner)
