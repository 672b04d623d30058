"""The moments of a finished level that deserve a word."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from voicemind.rules import How
from voicemind.table.view import LevelView, Shown

LONG_WAIT = 60.0
LONG_GAP = 10  # Two close cards are a feat only after a gap in which the players' clocks could drift apart.

# What made a moment stand out. The language file has each one's lines under `recap`. A called run is one with real
# cards, where nobody knows whose they were.
Feat = Literal["run", "called_run", "pair", "near", "wait", "parted", "clean", "blind"]


class Moment(NamedTuple):
    kind: Feat
    worth: float  # Only for ranking: about 3 for what a game has several of, and 7 for what few games have.
    level: int
    cards: Sequence[Shown]
    seconds: int = 0


def moments(level: LevelView) -> list[Moment]:
    return [*_runs(level), *_steps(level), *_parted(level), *_clean(level)]


def hands(cards: Sequence[Shown]) -> int:
    return len({one.seat for one in cards} - {None})


def _runs(level: LevelView) -> Iterator[Moment]:
    runs: list[list[Shown]] = []
    for one in level.shown:
        if one.how is not How.LAID:
            continue
        if runs and runs[-1][-1].card == one.card - 1:
            runs[-1].append(one)
        else:
            runs.append([one])
    for run in runs:
        if len(run) >= 3 and hands(run) != 1:
            kind: Feat = "run" if hands(run) else "called_run"
            yield Moment(kind, 3 + len(run) / 2 + max(2, hands(run)), level.level, run)


def _steps(level: LevelView) -> Iterator[Moment]:
    """Yield the long waits, close pairs and near misses between one card and the next."""
    top, since = 0, 0.0
    for place, (one, following) in enumerate(pairwise(level.shown)):
        gap, waited = one.card - top, one.at - since
        if one.how is not How.SHURIKEN and one.how is not How.LEFT:
            top, since = max(top, one.card), one.at
        if one.how is not How.LAID:
            continue
        if waited >= LONG_WAIT and one.seat is not None and hands(level.shown[place:]) > 1:
            yield Moment("wait", 2.5 + min(waited, 120) / 60, level.level, [one], round(waited))
        if following.how is not How.LAID or gap < LONG_GAP:
            continue
        apart = following.card - one.card
        if 0 < apart <= 2 and hands([one, following]) != 1:
            yield Moment("pair", 3.5 + min(gap, 45) / 15 - apart / 2, level.level, [one, following])
        elif following.near:
            yield Moment("near", 3 + min(apart, 20) / 10, level.level, [one, following])


def _parted(level: LevelView) -> Iterator[Moment]:
    thrown = [one for one in level.shown if one.how is How.SHURIKEN]
    for lower, upper in pairwise(thrown):
        if upper.card - lower.card == 1 and upper.at == lower.at and hands([lower, upper]) != 1:
            yield Moment("parted", 4, level.level, [lower, upper])


def _clean(level: LevelView) -> Iterator[Moment]:
    """Yield a long level with no mistake. Real cards never count, as a confessed mistake leaves no mark."""
    cards = level.shown
    if hands(cards) < 2 or any(one.how is not How.LAID for one in cards):
        return
    if level.face_down and len(cards) >= 4:
        yield Moment("blind", 3 + len(cards) / 3, level.level, cards)
    elif len(cards) >= 14:
        yield Moment("clean", 2 + len(cards) / 6, level.level, cards)
