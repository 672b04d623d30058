"""Who runs fast or slow, from the levels that are over."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log, sqrt
from statistics import fmean, median

from voicemind.table.view import LevelView
from voicemind.table.waits import waits

SHORTEST_GAP = 4  # Below this a wait is mostly reaction time.
FEWEST_WAITS = 3
NOTICEABLE = log(1.2)
_SCATTER = 0.25  # Of the logarithm of one wait, roughly. It keeps chance from being told as a habit.


def tempo(levels: Iterable[LevelView], names: Mapping[int, str]) -> tuple[str | None, str | None] | None:
    """Return who among these seats stands out as fast, and who as slow. With neither, the table keeps one time.

    Return None until two of them have waited often enough to be compared.
    """
    seen: dict[int | None, list[float]] = defaultdict(list)
    for wait in (wait for level in levels for wait in waits(level)):
        if wait.gap >= SHORTEST_GAP and wait.seconds > 0:  # Skipped cards too, or the slowest would never be measured.
            seen[wait.seat].append(log(wait.seconds / wait.gap))
    paces = {seat: median(seen[seat]) for seat in names if len(seen[seat]) >= FEWEST_WAITS}
    if len(paces) < 2:
        return None
    fast, slow = min(paces, key=paces.__getitem__), max(paces, key=paces.__getitem__)
    spread = paces[slow] - paces[fast]
    if spread < max(NOTICEABLE, 2.5 * _SCATTER * sqrt(1 / len(seen[fast]) + 1 / len(seen[slow]))):
        return None, None
    others = [pace for seat, pace in paces.items() if seat not in (fast, slow)]
    middle = fmean(others or paces.values())
    is_fast, is_slow = middle - paces[fast] > spread / 3, paces[slow] - middle > spread / 3
    return names[fast] if is_fast else None, names[slow] if is_slow else None
