"""What a bot believes about the table's pace: the seconds that people wait for each unit of gap.

The belief is a likelihood for each of a range of paces. That takes in a skipped card, which says only "slower than
this", as easily as a laid one, and one wild wait cannot drag it far.
"""

from math import erfc, exp, hypot, log, sqrt

from voicemind.table.waits import CardWait

USUAL = 1.1
FASTEST, SLOWEST = 0.25, 2.0
REACTION = 0.5  # Seconds from one card's landing to the quickest answer.

_STEPS = 40
_PACES = [FASTEST * (SLOWEST / FASTEST) ** (step / _STEPS) for step in range(_STEPS + 1)]
_PRIOR = [-0.5 * (log(pace / USUAL) / 0.5) ** 2 for pace in _PACES]
_SCATTER = 0.22  # Of the logarithm of a wait: each player's own noise, and the differences between players.
_FUMBLE = 0.4  # Seconds. It swamps a short wait, which therefore teaches little.
_WILD = 0.01  # Someone sneezed, or tapped by accident.
_MEMORY = 0.95  # What is left of earlier evidence after each wait, since tables speed up as they warm up.


class Pace:
    """A belief about the pace. It never changes: `after` returns the next one."""

    def __init__(self, evidence: tuple[float, ...] = ()) -> None:
        self._evidence = evidence or (0.0,) * len(_PACES)  # Log likelihoods.
        self.seconds = _mean(evidence) if evidence else USUAL

    def after(self, wait: CardWait) -> "Pace":
        if wait.gap < 2 or wait.seconds <= 0:
            return self
        pairs = zip(self._evidence, _PACES, strict=True)
        return Pace(tuple(_MEMORY * earlier + log(_WILD + _likelihood(wait, pace)) for earlier, pace in pairs))


def _likelihood(wait: CardWait, pace: float) -> float:
    expected = REACTION + pace * wait.gap
    surprise = log(wait.seconds / expected) / hypot(_SCATTER, _FUMBLE / wait.seconds)
    return erfc(surprise / sqrt(2)) / 2 if wait.cut_short else exp(-0.5 * surprise**2)


def _mean(evidence: tuple[float, ...]) -> float:
    weights = [exp(prior + seen) for prior, seen in zip(_PRIOR, evidence, strict=True)]
    return exp(sum(weight * log(pace) for weight, pace in zip(weights, _PACES, strict=True)) / sum(weights))
