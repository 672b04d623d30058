"""How long players waited with their cards, as the whole table saw it. Bots and the review both learn from this."""

from collections.abc import Iterator
from typing import NamedTuple

from voicemind.rules import How
from voicemind.table.view import LevelView


class CardWait(NamedTuple):
    seat: int | None  # None with real cards, and for mistakes in a gentle game.
    card: int
    gap: int
    seconds: float
    cut_short: bool = False  # The card was skipped, so its player meant to wait longer still.


def waits(level: LevelView) -> Iterator[CardWait]:
    """Yield the waits from which a player's pace can be estimated.

    Someone who alone holds cards hurries, and nobody agrees on where to count from after a shuriken, so those are
    left out. So are the skipped cards above the lowest, which may share its hand.
    """
    top, since, thrown = 0, 0.0, False
    for place, one in enumerate(level.shown):
        if one.how in (How.SHURIKEN, How.LEFT):
            thrown = True
            continue
        if one.how is How.SKIPPED and not level.face_down:
            continue
        later = level.shown[place + 1 :]
        alone = one.how is not How.MISTAKE and all(other.seat == one.seat for other in later)
        if not alone and not thrown:
            yield CardWait(one.seat, one.card, one.card - top, one.at - since)
        if level.face_down:  # Everyone counts from the start of play.
            continue
        skipped = next((other for other in later if other.how is How.SKIPPED and top < other.card < one.card), None)
        if skipped and not thrown:
            yield CardWait(skipped.seat, skipped.card, skipped.card - top, one.at - since, cut_short=True)
        top, since, thrown = one.card, one.at, False
