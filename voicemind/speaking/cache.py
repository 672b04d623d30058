"""Renders phrases on a thread of its own, the most urgent first, and keeps them for next time."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from enum import IntEnum
from itertools import count
from queue import Empty, PriorityQueue
from typing import Any

import numpy as np

from voicemind.audio.sound import Samples
from voicemind.errors import Problem
from voicemind.language import Language
from voicemind.language.wording import Wording
from voicemind.rules.progress import CARDS, MOST_LIVES, SETUPS
from voicemind.speaking.pronunciation import SENTENCE_END, Phrase
from voicemind.speaking.voices.choice import Voice
from voicemind.speaking.waveform import samples
from voicemind.worker import Worker

CACHE_SAMPLES = samples(360)  # 35 MB.
_NOTHING = np.zeros(0, np.float32)
_log = logging.getLogger(__name__)


class Urgency(IntEnum):
    NUMBER = 0
    LINE = 1
    PRIVATE = 2  # Never cached. It comes after lines, so that no phone can hold up the table's voice.
    STOCK = 3


class SpeechCache:
    """Renders `stock` ahead of need and keeps it. A phrase that fails comes back empty, so nobody waits for ever."""

    def __init__(self, voice: Voice, speed: float, stock: Iterable[Phrase], report: Callable[[str], None]) -> None:
        self.speed = speed
        self._voice = voice
        self._report = report
        self._lock = threading.Lock()
        self._orders: PriorityQueue[tuple[Urgency, int, Phrase, Future[Samples]]] = PriorityQueue()
        self._turns = count()
        self._stock = dict.fromkeys(stock)
        self._cache: dict[Phrase, Samples] = {}  # The longest unused comes first.
        self._cached_for: tuple[str, float] | None = None  # The voice and the speed.
        self._failing = self._closed = False
        self._thread = Worker("voice", self._work)

    def order(self, phrase: Phrase, urgency: Urgency) -> Future[Samples]:
        """Ask for the phrase's sound. Cancel the future when it is no longer wanted."""
        sound: Future[Samples] = Future()
        with self._lock:
            self._follow_voice()
            if self._closed:
                sound.set_result(_NOTHING)
            elif phrase in self._cache and urgency is not Urgency.PRIVATE:
                self._cache[phrase] = self._cache.pop(phrase)
                sound.set_result(self._cache[phrase])
            else:
                self._orders.put((urgency, next(self._turns), phrase, sound))
        return sound

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._voice.close()
        self._thread.join()

    def _follow_voice(self) -> None:
        if (now := (self._voice.name, self.speed)) != self._cached_for:
            self._cached_for, self._cache = now, {}
            for phrase in self._stock:
                self._orders.put((Urgency.STOCK, next(self._turns), phrase, Future()))

    def _work(self) -> None:
        while not (self._closed and self._orders.empty()):
            self._next()

    def _next(self) -> None:
        with self._lock:
            self._follow_voice()
        with suppress(Empty):  # A voice that has finished downloading tells nobody.
            urgency, _, phrase, sound = self._orders.get(timeout=0.2)
            if sound.set_running_or_notify_cancel():
                sound.set_result(self._render(phrase, urgency))

    def _render(self, phrase: Phrase, urgency: Urgency) -> Samples:
        cache, keep = self._cache, urgency is not Urgency.PRIVATE
        if keep and phrase in cache:
            return cache[phrase]
        if self._closed or not phrase.words or (self._failing and urgency is Urgency.STOCK):
            return _NOTHING
        try:
            sound = self._voice.render(phrase.words, round(phrase.pace * self.speed, 3))
        except Exception as error:  # All later speech waits for this phrase, so even a fault must give it an end.
            self._fail(error)
            return _NOTHING
        with self._lock:
            if self._failing:  # The stock was passed over meanwhile.
                self._failing, self._cached_for = False, None
            cache |= {phrase: sound} if keep else {}
            while sum(map(len, cache.values())) > CACHE_SAMPLES:
                del cache[min(cache, key=self._stock.__contains__)]  # The longest unused goes first, and stock last.
        return sound

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Problem):
            _log.error("The voice failed", exc_info=error)
        if not self._failing and not self._closed:
            cause = error if isinstance(error, Problem) else f"The voice failed ({type(error).__name__})."
            self._report(f"{cause} Until then the hub's lines are captions only.")
        self._failing = True


def stock_lines(language: Language) -> list[str]:
    """Return what is worth rendering before anyone asks: the cards, what follows hard on a card, and the supplies."""
    words, game = Wording(language), language.data["game"]
    entries = [language.data["mistake"], language.data["shuriken"], game["paused"], game["completed"], game["level"]]
    sentences = [sentence for template in _templates(entries) for sentence in SENTENCE_END.split(template)]
    levels = range(1, max(setup.levels for setup in SETUPS.values()) + 1)
    filled = (sentence.replace("{level}", str(level)) for level in levels for sentence in sentences)
    supplies = (
        words.line(f"answer.{thing}", **{thing: words.count(thing, held)})
        for held in range(MOST_LIVES + 1)
        for thing in ("lives", "shurikens")
    )
    return [*map(str, CARDS), *(sentence for sentence in filled if "{" not in sentence), *supplies]


def _templates(entry: Any) -> Iterator[str]:  # noqa: ANN401
    if isinstance(entry, str):
        yield entry
    else:
        for inner in entry.values() if isinstance(entry, dict) else entry:
            yield from _templates(inner)
