"""The hub on a virtual clock, with people who talk and tap when they like, and who hear what it says."""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import count
from random import Random

from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Command, Heard, Intent, Source
from voicemind.hearing.context import Context
from voicemind.table.view import View

RECOGNITION = 0.9  # Seconds from the start of a sentence until the hub has understood it.
SLOWEST_TAP = 0.3

Listener = Callable[[list[str]], None]  # It is given the hub's answer.


class NoisyRoom:
    def __init__(self, players: int, chance: Random, tally: Counter[str]) -> None:
        self._party = Party(deck=players)
        self._talk = Talk(self._party)
        self._chance, self._tally = chance, tally
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()
        self.on_lines: Listener = lambda _lines: None
        self.log: list[str] = []

    @property
    def view(self) -> View:
        return self._party.view()

    @property
    def is_over(self) -> bool:
        return self.view.phase in ("won", "lost")

    def later(self, seconds: float, act: Callable[[], None]) -> None:
        heapq.heappush(self._due, (self._party.now + seconds, next(self._order), act))

    def wait(self, seconds: float) -> None:
        end = self._party.now + seconds
        while self._due and self._due[0][0] <= end:
            moment, _, act = heapq.heappop(self._due)
            self._party.wait(moment - self._party.now)
            act()
        self._party.wait(end - self._party.now)

    def fall_quiet(self) -> None:
        while self._due:
            self.wait(self._due[0][0] - self._party.now + 0.001)

    def say(self, text: str, then: Listener | None = None) -> None:
        self._tally["Sentences"] += 1
        began = self._party.now

        def hear() -> None:
            intents, _ = self._talk.comprehension.transcribed(text, Context.of(self.view))
            self._send(f'"{text}"', Heard(began, self._party.now, intents), then)

        self.later(RECOGNITION, hear)

    def tap(self, person: int, intent: Intent, then: Listener | None = None) -> None:
        """Tap on this person's own page, if its button is live."""
        if intent.verb.message_type not in self.view.can:
            return
        self._tally["Taps"] += 1
        made_on = self.view.round

        def arrive() -> None:
            command = Command(intent, Source.TAP, self._party.now, round=made_on)
            self._send(f"tap {person}: {intent.verb} {intent.number or ''}", command, then)

        self.later(self._chance.uniform(0, SLOWEST_TAP), arrive)

    def note(self, text: str) -> None:
        self.log.append(f"{self._party.now:7.1f} {text}")

    def _send(self, what: str, message: Command | Heard, then: Listener | None) -> None:
        self._party.send(message)
        lines = self._talk.lines()
        self._party.forget()
        self.note(f"  {what} -> {' '.join(lines)}")
        for listener in filter(None, (then, self.on_lines)):
            listener(lines)
