"""Turns cards that the rules have shown to everyone into their views. A gentle game's mistakes get no seat."""

from functools import lru_cache
from itertools import pairwise

from voicemind import rules
from voicemind.rules import How, Level, Played
from voicemind.table.view import LevelView, Shown, Slip

NEAR_MISS = 1.0  # Seconds between two hands' cards.


def slip(mistake: rules.Mistake, gentle: bool) -> Slip:
    return Slip(mistake.laid.card if mistake.laid else None, tuple(_shown(one, gentle) for one in mistake.skipped))


@lru_cache(maxsize=32)
def level_view(level: Level, gentle: bool) -> LevelView:
    pile = [one for one in level.played if one.how in (How.LAID, How.MISTAKE, How.SKIPPED)]
    near = {
        upper.card
        for lower, upper in pairwise(pile)
        if lower.how is upper.how is How.LAID and lower.seat != upper.seat and abs(upper.at - lower.at) < NEAR_MISS
    }
    shown = tuple(_shown(one, gentle, near=one.card in near) for one in level.played)
    return LevelView(level.number, level.pile, level.discards, level.face_down, shown)


def _shown(played: Played, gentle: bool, *, near: bool = False) -> Shown:
    unnamed = gentle and played.how in (How.MISTAKE, How.SKIPPED)
    return Shown(played.card, played.how, None if unnamed else played.seat, played.at, near)
