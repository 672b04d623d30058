"""How the players talk to the hub: all at once, in words or by a tap, and not always heard rightly.

They know only their own table and what the hub says and shows. They answer its questions truthfully, and correct a
number that it repeats wrongly.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from benchmarks.noisy_table.room import RECOGNITION, NoisyRoom
from voicemind.commands import Intent, Verb

APART = 3.0  # Seconds from an event to its last report.
BY_VOICE = 0.7
DOUBLE_TAP = 0.1
TRIES = 3
WORDS = {
    Verb.READY: ["ready", "we're ready", "I'm ready"],
    Verb.MISTAKE: ["mistake", "we made a mistake", "we lost a life"],
    Verb.LEVEL_COMPLETE: ["level complete", "next level", "level done"],
    Verb.SHURIKEN: ["use shuriken", "let's throw a star"],
    Verb.TURN_OVER: ["turn over"],
    Verb.YES: ["yes", "we agree"],
    Verb.NO: ["no"],
}


def numbers_in(lines: list[str]) -> list[int]:
    return [int(number) for line in lines for number in re.findall(r"\d+", line)]


class Players:
    def __init__(self, count: int, misheard: float, chance: Random, tally: Counter[str]) -> None:
        self.count, self._mishearing, self._chance, self._tally = count, misheard, chance, tally
        self.room = NoisyRoom(count, chance, tally)
        self.room.on_lines = self._listen
        self.skipped: set[int] = set()  # In this level.
        self.heard: list[str] = []  # The hub's lines since this was last cleared.
        self._last_number: int | None = None  # That the hub said.
        self._correcting = 0

    def report(self, report: Callable[[int], None]) -> float:
        """Have one to four people report, the first of them at once. Return when the last one does."""
        people = self._chance.sample(range(self.count), self._chance.randint(1, self.count))
        delays = [0.0, *(self._chance.uniform(0, APART) for _ in people[1:])]
        for person, delay in zip(people, delays, strict=True):
            self.room.later(delay, partial(report, person))
        self._tally["Second reports"] += len(people) - 1
        return max(delays)

    def report_until_answered(self, verb: Verb, *answers: str) -> None:
        """Report it again if the hub does not answer, since a question about some stray number may be in the way."""
        for _ in range(TRIES):
            self.heard.clear()
            self.report(partial(self.tell, verb))
            self.room.wait(self._chance.uniform(3, 6))
            if verb is Verb.SHURIKEN:
                self.insist("shuriken", "use another shuriken")
            self.wait_for_answers()
            if self.room.is_over or any(answer in line for answer in answers for line in self.heard):
                return
            self._tally["Events that had to be reported again"] += 1

    def insist(self, event: str, phrase: str) -> None:
        """Say that it was another, if the hub's very first answer was that it has counted it."""
        if self.heard[:1] == [f"I have counted that {event}."]:
            self._tally["Times that they had to say that it was another"] += 1
            self.room.say(phrase)
            self.room.wait(2)

    def tell(self, verb: Verb, person: int) -> None:
        if self._chance.random() < BY_VOICE:
            self.room.say(self._chance.choice(WORDS[verb]))
            return
        tap = partial(self.room.tap, person, Intent(verb))
        tap()
        if verb.row.reported and self._chance.random() < DOUBLE_TAP:
            self.room.later(self._chance.uniform(0.1, 1), tap)

    def call(self, card: int, person: int) -> None:
        if self._chance.random() < BY_VOICE:
            self.say_card("{}", card)
        else:
            self.room.tap(person, Intent(Verb.CARD, card))

    def say_card(self, words: str, card: int) -> None:
        """Say a sentence with this card in it, and correct the hub if it answers with another number."""
        heard = self.as_heard(card)

        def check(lines: list[str]) -> None:
            if heard != card and heard in numbers_in(lines):
                self._tally["Corrections"] += 1
                self._correct(card, heard, TRIES)

        self.room.say(words.format(heard), check)

    def as_heard(self, number: int) -> int:
        """Return the number, or now and then its teen or ten if it has one, and else itself with a wrong digit."""
        if self._chance.random() >= self._mishearing:
            return number
        tens, units = divmod(number, 10)
        if tens == 1 and units >= 3:
            return 10 * units
        if units == 0 and 3 <= tens <= 9:
            return 10 + tens
        near = {*range(10 * tens, 10 * tens + 10), *range(units, 100, 10)} - {0, number}
        return self._chance.choice(sorted(one for one in near if one <= 100))

    def wait_for_answers(self) -> None:
        """Wait while the hub has a question open, or someone is correcting it."""
        while self.room.view.question or self._correcting:
            self.room.wait(0.5)

    def _correct(self, card: int, wrong: int, tries: int) -> None:
        """Have one to four people correct it, and try again if the hub's list still has the wrong number."""

        def say() -> None:
            if wrong == self._last_number and self._chance.random() < 0.5:
                self.say_card("no, {}", card)
            else:
                self.say_card(f"not {self.as_heard(wrong)}, {{}}", card)

        def check() -> None:
            self._correcting -= 1
            if tries > 1 and wrong in [entry.number for entry in self.room.view.ledger]:
                self._correct(card, wrong, tries - 1)

        delays = [self._chance.uniform(0.5, APART) for _ in range(self._chance.randint(1, self.count))]
        for delay in delays:
            self.room.later(delay, say)
        self._correcting += 1
        self.room.later(max(delays) + RECOGNITION + 0.1, check)

    def _listen(self, lines: list[str]) -> None:
        self.heard += lines
        self._last_number = [self._last_number, *numbers_in(lines)[:1]][-1]
        if self.room.view.question and any("Yes or no?" in line for line in lines):
            self.room.later(self._chance.uniform(1, 2), partial(self._answer, self.room.view.round))

    def _answer(self, asked_in: int) -> None:
        view = self.room.view
        if view.round != asked_in:
            return
        if self._correcting:  # The number is wrong, and someone is about to say so.
            self.room.later(0.5, partial(self._answer, asked_in))
            return
        yes = view.question == "shuriken" or int(view.about[0]) in self.skipped
        self.report(partial(self.tell, Verb.YES if yes else Verb.NO))
        self.room.later(2 * APART, partial(self._answer, asked_in))
