"""Turns cards that the rules have shown to everyone into their views. A gentle game's mistakes get no seat."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from voicemind import rules
from voicemind.rules import Game, HouseRule, How, Level, Played, Progress, Reward, walk
from voicemind.table.events import OutOfOrder
from voicemind.table.view import LevelView, Reveal, Shown, Slip

NEAR_MISS = 1.0  # Seconds between two hands' cards.


def slip(mistake: rules.Mistake, gentle: bool) -> Slip:
    return Slip(mistake.laid.card if mistake.laid else None, tuple(_shown(one, gentle) for one in mistake.skipped))


def level_view(level: Level, gentle: bool) -> LevelView:
    return _level_view(level, level.earned, gentle)


def levels_so_far(game: Game) -> tuple[LevelView, ...]:
    """Return the levels that are over, and the one being played unless its pile is hidden."""
    levels = game.past if game.over or game.progress.face_down else (*game.past, game.level)
    return tuple(level_view(level, HouseRule.GENTLE in game.progress.house_rules) for level in levels)


@lru_cache(maxsize=32)
def _level_view(level: Level, earned: Reward | None, gentle: bool) -> LevelView:
    pile = [one for one in level.played if one.how in (How.LAID, How.MISTAKE, How.SKIPPED)]
    near = {
        upper.card
        for lower, upper in pairwise(pile)
        if lower.how is upper.how is How.LAID and lower.seat != upper.seat and abs(upper.at - lower.at) < NEAR_MISS
    }
    shown = tuple(_shown(one, gentle, near=one.card in near) for one in level.played)
    return LevelView(level.number, level.pile, level.discards, level.face_down, shown, earned)


def reveal(pile: Sequence[int], judged: int, left: int, progress: Progress) -> Reveal:
    """Return the view of the cards that have been turned, of which the first so many have been judged."""
    early, skipped = (_marked(pile[:judged], how) for how in (How.MISTAKE, How.SKIPPED))
    return Reveal(tuple(pile), early, skipped, left, progress.lives, progress.shurikens)


def out_of_order(pile: Sequence[int]) -> OutOfOrder | None:
    """Return the mistake that the last of these cards brings to light, if it is a new one."""
    known = _marked(pile[:-1], How.MISTAKE)
    return next((OutOfOrder(pile[-1], early) for early in _marked(pile, How.MISTAKE) if early not in known), None)


def _marked(pile: Sequence[int], how: How) -> tuple[int, ...]:
    marks = walk(pile)
    return tuple(card for card in pile if marks[card] is how)


def _shown(played: Played, gentle: bool, *, near: bool = False) -> Shown:
    unnamed = gentle and played.how in (How.MISTAKE, How.SKIPPED)
    return Shown(played.card, played.how, None if unnamed else played.seat, played.at, near)
