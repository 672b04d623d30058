"""How one player puts the hub's count right: a step at a time, by what its page shows, and only so many times."""

from collections import Counter
from collections.abc import Collection
from random import Random
from typing import NamedTuple

from benchmarks.noisy_table.players import BY_VOICE, Players
from voicemind.commands import Figure, Intent, Verb
from voicemind.table.view import View

PATIENCE = 6  # Steps, after which the game counts as one that could not be put right.
STEPS = "Steps to put it right"
_SENTENCES = {
    Figure.LEVEL: "we're on level {}",
    Figure.LIVES: "we have {} lives",
    Figure.SHURIKENS: "we have {} shurikens",
}


class Count(NamedTuple):
    level: int  # One more than the last, once the game is won.
    lives: int
    shurikens: int

    @classmethod
    def of(cls, view: View) -> "Count":
        return cls(view.level + (view.phase == "won"), view.lives, view.shurikens)


class Mender:
    def __init__(self, players: Players, chance: Random, tally: Counter[str]) -> None:
        self._players, self._room, self._chance, self._tally = players, players.room, chance, tally

    def put_right(self, table: Count, cards: Collection[int]) -> bool:
        """Return whether the hub has come to the table's count. `cards` are those that this level has shown."""
        for step in range(PATIENCE):
            if Count.of(self._room.view) == table:
                break
            self._room.wait(self._chance.uniform(2, 5))
            if step or not self._take_back(table, cards):
                self._overrule(table)
            self._room.fall_quiet()
        return Count.of(self._room.view) == table

    def _take_back(self, table: Count, cards: Collection[int]) -> bool:
        """Strike or undo an entry of the hub's list that plainly took it too far, and return whether there was one."""
        view = self._room.view
        too_far = Count.of(view).level > table.level, view.lives < table.lives
        strays = [one for one in view.ledger if one.report in ("card", "discard") and one.number not in cards]
        last = view.ledger[-1].report if view.ledger else None
        if (last == "level_complete" and too_far[0]) or (last == "mistake" and too_far[1]):
            self._note("undo")
            self._room.say("undo")
        elif strays and too_far[0]:
            self._note("strike")
            self._room.tap(0, Intent(Verb.STRIKE, strays[-1].id))
        else:
            return False
        return True

    def _overrule(self, table: Count) -> None:
        """Set the first figure that is wrong. A win or a loss is no figure, and is reported again."""
        view = self._room.view
        hub = Count.of(view)
        level, lives = min(table.level, view.levels), table.lives or view.lives or 1
        if hub.level not in (level, table.level):
            self._set(Figure.LEVEL, level)
        elif hub.shurikens != table.shurikens and hub.level == table.level:
            self._set(Figure.SHURIKENS, table.shurikens)
        elif hub.lives != lives:
            self._set(Figure.LIVES, lives)
        else:
            self._note("report again")
            self._room.tap(0, Intent(Verb.LEVEL_COMPLETE if table.lives else Verb.MISTAKE, another=True))

    def _set(self, figure: Figure, value: int) -> None:
        def answer(lines: list[str]) -> None:
            if self._room.view.offer == "set":
                right = heard == value and any("Shall I make it" in line for line in lines)
                self._room.later(self._chance.uniform(1, 2), lambda: self._room.say("yes" if right else "no"))

        self._note("set")
        if self._chance.random() < BY_VOICE:
            heard = self._players.as_heard(value)
            self._room.say(_SENTENCES[figure].format(heard or "no"), answer)
        else:
            self._room.tap(0, Intent(Verb.SET, value, topic=figure))

    def _note(self, step: str) -> None:
        self._tally[STEPS] += 1
        self._tally[f"{STEPS}: {step}"] += 1
