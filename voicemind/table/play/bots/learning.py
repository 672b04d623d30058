"""Follows the people's cards from one view to the next, and keeps a bot's belief about their pace."""

from collections import deque
from collections.abc import Iterable, Iterator

from voicemind.table.play.bots.pace import Pace
from voicemind.table.view import LevelView, Phase, View
from voicemind.table.waits import CardWait, waits


class Learner:
    """Estimates the pace from each card as it lands, and again from the finished level, which shows more."""

    def __init__(self, prior: Pace) -> None:
        self.pace = self._settled = self._prior = prior
        self._studied: deque[LevelView] = deque(maxlen=3)  # An undo can bring an earlier level back.
        self._teachers: set[int] = set()  # The people it last learned from. When all have gone, it starts afresh.
        self._own: set[int] = set()  # The cards that it has held in this level.
        self._thrown = False  # No card has been laid since a shuriken.

    def see(self, before: View | None, view: View, waited: float) -> None:
        """Learn from a new view. `waited` is the time since the last card landed or play opened."""
        if self._teachers.isdisjoint(_people(view)):
            self.pace = self._settled = self._prior
        if view.lesson:
            return
        if view.last_level and view.last_level not in self._studied:
            self._studied.append(view.last_level)
            self.pace = self._settled = self._learn(self._settled, waits(view.last_level), view)
        elif before and before.phase is Phase.PLAYING and not view.face_down and not self._thrown:
            self.pace = self._learn(self.pace, _just_seen(before, view, waited), view)
        if view.phase is Phase.FOCUS and not view.pile_size and not view.discards:
            self._own, self._thrown = set(), False
        elif before and view.pile_size != before.pile_size:
            self._thrown = False
        elif before and view.discards != before.discards:
            self._thrown = True
        self._own.update(view.hand)

    def _learn(self, pace: Pace, seen: Iterable[CardWait], view: View) -> Pace:
        people = self._teachers = _people(view)
        # A gentle game hides whose a mistake was, but the only bot at a table knows which cards were not its own.
        can_tell = len(view.players) - len(people) == 1 and bool(self._own)
        for wait in seen:
            if wait.seat in people or (wait.seat is None and can_tell and wait.card not in self._own):
                pace = pace.after(wait)
        return pace


def _just_seen(before: View, view: View, waited: float) -> Iterator[CardWait]:
    """Yield the waits that the last card shows: none if several landed together, as their moments are unknown."""
    if view.level != before.level or view.pile_size != before.pile_size + 1:
        return
    if sum(player.cards > 0 for player in before.players) < 2:
        return
    top, card = max(before.pile, default=0), view.pile[-1]
    skipped = view.mistake.skipped if view.mistake else ()
    left = {player.id: player.cards + sum(one.seat == player.id for one in skipped) for player in view.players}
    moved = [player.id for player in before.players if left.get(player.id, 0) < player.cards]
    yield CardWait(moved[0] if len(moved) == 1 else None, card, card - top, waited)
    for one in skipped[:1]:
        yield CardWait(one.seat, one.card, one.card - top, waited, cut_short=True)


def _people(view: View) -> set[int]:
    return {player.id for player in view.players if not player.bot}
