"""A game as it really goes on the table. It keeps its own count by the printed rules, with none of the hub's code.

The players compare the hub's count with theirs after each level, and as soon as it ends a level or the game too early.
"""

from collections import Counter
from functools import partial
from random import Random

from benchmarks.noisy_table.mending import Count, Mender
from benchmarks.noisy_table.players import BY_VOICE, Players
from voicemind.commands import Verb

EVER_WRONG = "Games in which the players had to put the count right"
WRONG_AFTER, TOO_EARLY = "Levels after which it was wrong", "Levels that the hub ended too early"
CALLED, ALL_RIGHT = "Levels whose cards were called", "Those in which the hub had every card right"
LEVELS = {2: 12, 3: 10, 4: 8}


class Mismatch(Exception):
    """The hub's count is not the table's, and the players could not put it right."""


def lives_for(pile: list[int]) -> int:
    """Return what a face-down pile costs: a life for each card that came too soon, whose lower cards are then out."""
    if not pile:
        return 0
    higher = [card for card in pile[1:] if card > pile[0]]
    return (len(higher) < len(pile) - 1) + lives_for(higher)


class RealGame:
    def __init__(self, seed: int, misheard: float, tally: Counter[str], *, face_down: bool = False) -> None:
        self._chance = chance = Random(seed)
        self._tally, self._face_down = tally, face_down
        self.level, self.lives, self.shurikens = 1, chance.choice([2, 3, 4, 4]), 1
        self._calling = chance.random() < 0.75  # The other tables report no cards.
        self._slips = chance.choice([0.02, 0.05, 0.12])  # The chance that a card is laid too soon.
        self._players = Players(self.lives, misheard, chance, tally)
        self.room = self._players.room
        self._mender = Mender(self._players, chance, tally)
        self._shown: set[int] = set()  # The cards of this level that lie face up.
        self._was_wrong = False

    def play(self) -> None:
        self.room.say("blind mode" if self._face_down else "start game")
        while self.lives and self.level <= LEVELS[self._players.count]:
            self._play_level()
        self._tally["Won" if self.lives else "Lost"] += 1

    def _play_level(self) -> None:
        chance, each, pile = self._chance, self.level, list[int]()
        cards = chance.sample(range(1, 101), each * self._players.count)
        hands = [sorted(cards[seat * each : (seat + 1) * each]) for seat in range(self._players.count)]
        self._players.skipped.clear()
        self._shown.clear()
        self.room.wait(chance.uniform(6, 30))  # Shuffling and dealing.
        self._get_ready()
        while self.lives and any(hands):
            self.room.wait(chance.uniform(1, 8))
            self._wait_for_the_hub()
            if self.shurikens and chance.random() < 0.02:
                self._shuriken(hands)
            else:
                pile.append(self._lay(hands))
        if self._face_down and pile:
            self._turn_over(pile)
        if self.lives:
            self._complete()
        self.room.fall_quiet()
        if self._calling and self.lives and (last := self.room.view.last_level):
            self._tally[CALLED] += 1
            self._tally[ALL_RIGHT] += {one.card for one in last.shown} == set(cards)
        self._compare(WRONG_AFTER)

    def _lay(self, hands: list[list[int]]) -> int:
        holding = sorted(filter(None, hands))
        hand = self._chance.choice(holding) if self._chance.random() < self._slips else holding[0]
        card = hand.pop(0)
        self.room.note(f"{card} is laid")
        if self._face_down:
            return card
        self._call(card)
        skipped = [(seat, own) for seat, other in enumerate(hands) for own in other if own < card]
        if skipped:
            hands[:] = [[own for own in other if own > card] for other in hands]
            self._mistake(skipped)
            self._go_on(hands)
        return card

    def _mistake(self, skipped: list[tuple[int, int]]) -> None:
        players, lowest = self._players, dict(reversed(skipped))
        self._tally["Mistakes"] += 1
        self.lives -= 1
        players.skipped |= {card for _, card in skipped}
        self.room.wait(self._chance.uniform(0.4, 1.5))
        self.room.note(f"a mistake, which skipped {[card for _, card in skipped]}")

        def report(person: int) -> None:
            ways = ["Stop, I had {}", "Wait, I have the {}", "stop|I had {}", *["{}"] * self._calling]
            if person in lowest and self._chance.random() < BY_VOICE:
                *stop, words = self._chance.choice(ways).split("|")
                for word in stop:
                    self.room.say(word)
                self.room.later(0.8 * len(stop), partial(players.say_card, words, lowest[person]))
            else:
                players.tell(Verb.MISTAKE, person)

        players.heard.clear()
        players.report(report)
        self.room.wait(self._chance.uniform(2, 6))
        players.wait_for_answers()
        players.insist("mistake", "another mistake")
        self._discard([card for _, card in skipped])

    def _shuriken(self, hands: list[list[int]]) -> None:
        self._tally["Shurikens"] += 1
        self.shurikens -= 1
        self.room.note("a shuriken")
        self._players.report_until_answered(Verb.SHURIKEN, "Shuriken!")
        self._discard([hand.pop(0) for hand in hands if hand])
        self._go_on(hands)

    def _discard(self, cards: list[int]) -> None:
        for card in cards:
            self._call(card)
            self.room.wait(self._chance.uniform(1, 2) * self._calling)

    def _turn_over(self, pile: list[int]) -> None:
        """Turn the pile card by card, and report each mistake as it comes to light."""
        players, lives = self._players, self.lives
        self.room.wait(self._chance.uniform(1, 3))
        if self._calling:
            self._wait_for_the_hub()
            players.report_until_answered(Verb.TURN_OVER, "Call out the pile")
        for turned, card in enumerate(pile, 1):
            players.wait_for_answers()
            self.room.note(f"{card} is turned")
            self._call(card)
            if (left := max(0, lives - lives_for(pile[:turned]))) < self.lives:
                self._tally["Mistakes"] += 1
                self.lives = left
                self.room.wait(self._chance.uniform(0.4, 1.5))
                players.heard.clear()
                players.report(partial(players.tell, Verb.MISTAKE))
                self.room.wait(self._chance.uniform(2, 6))
                if not self._calling:  # The others have heard the hub find it.
                    players.insist("mistake", "another mistake")
            self.room.wait(self._chance.uniform(1, 3))
        if self._calling and not self.lives:  # The hub gives its verdict only on a whole pile.
            players.wait_for_answers()
            if not self.room.is_over:
                players.report_until_answered(Verb.LEVEL_COMPLETE, "complete!", "I have counted")

    def _call(self, card: int) -> None:
        self._shown.add(card)
        if self._calling:
            self._players.report(partial(self._players.call, card))

    def _go_on(self, hands: list[list[int]]) -> None:
        if self.lives and any(hands):
            self._get_ready()

    def _complete(self) -> None:
        self._tally["Levels"] += 1
        self.room.wait(self._chance.uniform(0.5, 3))
        self._players.wait_for_answers()
        self.room.note("the level is complete")
        self._players.report_until_answered(Verb.LEVEL_COMPLETE, "complete!", "I have counted")
        self.shurikens = min(3, self.shurikens + (self.level in (2, 5, 8)))
        self.lives = min(5, self.lives + (self.level in (3, 6, 9)))
        self.level += 1

    def _get_ready(self) -> None:
        """Have everyone say "ready", among which late reports of what stopped play may still come in."""
        self._players.wait_for_answers()
        self.room.wait(self._players.report(partial(self._players.tell, Verb.READY)) + 1)

    def _wait_for_the_hub(self) -> None:
        """Put the hub right if it has ended the level, and get ready again if it has stopped play."""
        self._players.wait_for_answers()
        if self.room.is_over or self.room.view.level != self.level:
            self.room.fall_quiet()
            self._compare(TOO_EARLY)
        if self.room.view.phase == "focus":
            self._get_ready()

    def _compare(self, moment: str) -> None:
        table = Count(self.level, self.lives, self.shurikens)
        if (hub := Count.of(self.room.view)) == table:
            return
        self._tally[moment] += 1
        self._tally[EVER_WRONG] += not self._was_wrong
        self._was_wrong = True
        self.room.note(f"the hub has {hub}, and the table {table}")
        if not self._mender.put_right(table, self._shown):
            raise Mismatch("\n".join([f"the hub still has {Count.of(self.room.view)}.", *self.room.log[-45:]]))
