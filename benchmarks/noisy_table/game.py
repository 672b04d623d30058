"""A game as it really goes on the table. It keeps its own count by the printed rules, with none of the hub's code.

The players know only their cards and what the hub says. They answer its questions truthfully and correct a number that
it repeats wrongly, but never put its lives or level right.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from benchmarks.noisy_table.room import NoisyRoom
from voicemind.commands import Intent, Verb

APART = 3.0  # Seconds from an event to its last report.
BY_VOICE = 0.7
CALLED, ALL_RIGHT = "Levels whose cards were called", "Those in which the hub had every card right"
TRIES = 3
LEVELS = {2: 12, 3: 10, 4: 8}
WORDS = {
    Verb.READY: ["ready", "we're ready", "I'm ready"],
    Verb.MISTAKE: ["mistake", "we made a mistake", "we lost a life"],
    Verb.LEVEL_COMPLETE: ["level complete", "next level", "level done"],
    Verb.SHURIKEN: ["use shuriken", "let's throw a star"],
    Verb.YES: ["yes", "we agree"],
    Verb.NO: ["no"],
}


class Mismatch(Exception):
    """The hub's count is not the table's."""


class RealGame:
    def __init__(self, seed: int, misheard: float, tally: Counter[str]) -> None:
        self._chance = chance = Random(seed)
        self._mishearing = misheard
        self._tally = tally
        self._players = self.lives = chance.choice([2, 3, 4, 4])
        self.level, self.shurikens = 1, 1
        self._calling = chance.random() < 0.75  # The other tables report no cards.
        self._slips = chance.choice([0.02, 0.05, 0.12])  # The chance that a card is laid too soon.
        self._skipped: set[int] = set()
        self._uncorrected = 0
        self._heard: list[str] = []
        self._tapped: set[int] = set()  # Who has reported the latest event by a tap.
        self.room = NoisyRoom(self._players, chance, tally)
        self.room.on_lines = self._listen

    def play(self) -> None:
        self.room.say("start game")
        while self.lives and self.level <= LEVELS[self._players]:
            self._play_level()
        self._tally["Won" if self.lives else "Lost"] += 1

    def _play_level(self) -> None:
        chance, each = self._chance, self.level
        cards = chance.sample(range(1, 101), each * self._players)
        hands = [sorted(cards[seat * each : (seat + 1) * each]) for seat in range(self._players)]
        self._skipped.clear()
        self.room.wait(chance.uniform(6, 30))  # Shuffling and dealing.
        self._get_ready()
        while self.lives and any(hands):
            self.room.wait(chance.uniform(1, 8))
            self._wait_for_the_hub()
            if self.shurikens and chance.random() < 0.02:
                self._shuriken(hands)
            else:
                self._lay(hands)
        if self.lives:
            self._complete()
        self.room.fall_quiet()
        self._compare(cards)

    def _lay(self, hands: list[list[int]]) -> None:
        holding = sorted(filter(None, hands))
        hand = self._chance.choice(holding) if self._chance.random() < self._slips else holding[0]
        card = hand.pop(0)
        self.room.note(f"{card} is laid")
        self._call(card)
        skipped = [(seat, own) for seat, other in enumerate(hands) for own in other if own < card]
        if skipped:
            hands[:] = [[own for own in other if own > card] for other in hands]
            self._mistake(skipped)
            self._go_on(hands)

    def _mistake(self, skipped: list[tuple[int, int]]) -> None:
        self._tally["Mistakes"] += 1
        self.lives -= 1
        self._skipped |= {card for _, card in skipped}
        self.room.wait(self._chance.uniform(0.4, 1.5))
        self._happens(f"a mistake, which skipped {[card for _, card in skipped]}")
        lowest = dict(reversed(skipped))

        def report(person: int) -> None:
            ways = ["Stop, I had {}", "Wait, I have the {}", "stop|I had {}", *["{}"] * self._calling]
            if person in lowest and self._chance.random() < BY_VOICE:
                *stop, words = self._chance.choice(ways).split("|")
                for word in stop:
                    self.room.say(word)
                self.room.later(0.8 * len(stop), partial(self._say_number, words, lowest[person]))
            else:
                self._tell(Verb.MISTAKE, person)

        self._heard.clear()
        self._report(report)
        self.room.wait(self._chance.uniform(2, 6))
        self._wait_for_answers()
        self._insist("mistake", "another mistake")
        for _, card in skipped:
            self._call(card)
            self.room.wait(self._chance.uniform(1, 2) * self._calling)

    def _shuriken(self, hands: list[list[int]]) -> None:
        self._tally["Shurikens"] += 1
        self.shurikens -= 1
        self._happens("a shuriken")
        self._report_until_answered(Verb.SHURIKEN, "Shuriken!")
        for hand in filter(None, hands):
            self._call(hand.pop(0))
            self.room.wait(self._chance.uniform(1, 2) * self._calling)
        self._go_on(hands)

    def _happens(self, event: str) -> None:
        self.room.note(event)
        self._tapped.clear()

    def _go_on(self, hands: list[list[int]]) -> None:
        if self.lives and any(hands):
            self._get_ready()

    def _complete(self) -> None:
        self._tally["Levels"] += 1
        self.room.wait(self._chance.uniform(0.5, 3))
        self._wait_for_answers()
        self._happens("the level is complete")
        self._report_until_answered(Verb.LEVEL_COMPLETE, "complete!", "I have counted")
        self.shurikens = min(3, self.shurikens + (self.level in (2, 5, 8)))
        self.lives = min(5, self.lives + (self.level in (3, 6, 9)))
        self.level += 1

    def _get_ready(self) -> None:
        """Late reports of what stopped play may come in among these. Nobody plays until all have said it."""
        self._wait_for_answers()
        self.room.wait(self._report(partial(self._tell, Verb.READY)) + 1)

    def _wait_for_the_hub(self) -> None:
        """The hub says so when it has stopped play, and then they get ready again."""
        self._wait_for_answers()
        if self.room.view.phase == "focus" and self.room.view.level == self.level:  # Not if it wants a new deal.
            self._get_ready()

    def _wait_for_answers(self) -> None:
        """Nobody plays on over a question of the hub's, or while someone is correcting it."""
        while self.room.view.question or self._uncorrected:
            self.room.wait(0.5)

    def _report(self, report: Callable[[int], None]) -> float:
        """Have one to four people report, the first of them at once. Return when the last one does."""
        people = self._chance.sample(range(self._players), self._chance.randint(1, self._players))
        delays = [0.0, *(self._chance.uniform(0, APART) for _ in people[1:])]
        for person, delay in zip(people, delays, strict=True):
            self.room.later(delay, partial(report, person))
        self._tally["Second reports"] += len(people) - 1
        return max(delays)

    def _report_until_answered(self, verb: Verb, *answers: str) -> None:
        """A question about some stray number may be in the way, and then they have to say it again."""
        for _ in range(TRIES):
            self._heard.clear()
            self._report(partial(self._tell, verb))
            self.room.wait(self._chance.uniform(3, 6))
            if verb is Verb.SHURIKEN:
                self._insist("shuriken", "use another shuriken")
            self._wait_for_answers()
            if self.room.view.phase == "won" or any(answer in line for answer in answers for line in self._heard):
                return
            self._tally["Events that had to be reported again"] += 1
            self._tapped.clear()

    def _insist(self, event: str, phrase: str) -> None:
        """If the hub's very first answer was that it has counted this, it has taken it for the one before."""
        if self._heard[:1] == [f"I have counted that {event}."]:
            self._tally["Times that they had to say that it was another"] += 1
            self.room.say(phrase)
            self.room.wait(2)

    def _tell(self, verb: Verb, person: int) -> None:
        if self._chance.random() < BY_VOICE:
            self.room.say(self._chance.choice(WORDS[verb]))
        elif verb in (Verb.READY, Verb.NO) or person not in self._tapped:  # A second tap would be a second event.
            self._tapped |= {person} if verb not in (Verb.READY, Verb.NO) else set()
            self.room.tap(person, Intent(verb))

    def _call(self, card: int) -> None:
        def call(person: int) -> None:
            if self._chance.random() < BY_VOICE:
                self._say_number("{}", card)
            else:
                self.room.tap(person, Intent(Verb.CARD, card))

        if self._calling:
            self._report(call)

    def _say_number(self, words: str, card: int) -> None:
        heard = self._misheard(card) if self._chance.random() < self._mishearing else card

        def check(lines: list[str]) -> None:
            if heard != card and any(str(heard) in line.replace(".", " ").split() for line in lines):
                self._tally["Corrections"] += 1
                for _ in range(self._chance.randint(1, self._players)):
                    self._uncorrected += 1
                    self.room.later(self._chance.uniform(0.5, APART), partial(self.room.say, f"no, {card}", corrected))

        def corrected(_lines: list[str]) -> None:
            self._uncorrected -= 1

        self.room.say(words.format(heard), check)

    def _misheard(self, card: int) -> int:
        """Return the card's teen or ten if it has one, and else the card with a wrong digit."""
        tens, units = divmod(card, 10)
        if tens == 1 and units >= 3:
            return 10 * units
        if units == 0 and 3 <= tens <= 9:
            return 10 + tens
        near = {*range(10 * tens, 10 * tens + 10), *range(units, 100, 10)} - {0, card}
        return self._chance.choice(sorted(one for one in near if one <= 100))

    def _listen(self, lines: list[str]) -> None:
        self._heard += lines
        if self.room.view.question and any("Yes or no?" in line for line in lines):
            self.room.later(self._chance.uniform(1, 2), partial(self._answer, self.room.view.round))

    def _answer(self, asked_in: int) -> None:
        view = self.room.view
        if view.round != asked_in:
            return
        if self._uncorrected:  # The number is wrong, and someone is about to say so.
            self.room.later(0.5, partial(self._answer, asked_in))
        elif view.question == "shuriken" or int(view.about[0]) in self._skipped:
            self._report(partial(self._tell, Verb.YES))
        else:
            self._report(partial(self._tell, Verb.NO))
        self.room.later(2 * APART, partial(self._answer, asked_in))

    def _compare(self, cards: list[int]) -> None:
        view = self.room.view
        if self._calling and self.lives and view.last_level:
            known = {one.card for one in view.last_level.shown}
            self._tally[CALLED] += 1
            self._tally[ALL_RIGHT] += known == set(cards)
        level = view.level + (view.phase == "won")
        hub, table = (level, view.lives, view.shurikens), (self.level, self.lives, self.shurikens)
        if hub != table:
            story = "\n".join(self.room.log[-45:])
            raise Mismatch(f"the hub has (level, lives, shurikens) {hub}, and the table {table}.\n{story}")
