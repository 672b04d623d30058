"""Gives the probability of each of many phrases, from the head's probabilities of each phoneme at each moment.

This is CTC's forward sum, over a tree in which phrases share their beginnings. Over all that could be said, the
probabilities add up to 1, so whatever the phrases leave belongs to talk.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicemind.hearing.phonemes.dictionary import Sounds
from voicemind.trained import Floats

_SILENT = 0.9995


class PhraseTree:
    def __init__(self, phrases: Sequence[Sounds]) -> None:
        nodes: dict[tuple[int, int], int] = {(0, 0): 0}  # By parent and phoneme. The root is its own parent.
        ends = [0] * len(phrases)
        self._sizes = [1]  # How many nodes there are down to each depth.
        for depth in range(max(map(len, phrases))):
            for index, phrase in enumerate(phrases):
                if depth < len(phrase):
                    ends[index] = nodes.setdefault((ends[index], phrase[depth]), len(nodes))
            self._sizes.append(len(nodes))
        self._ends = np.array(ends)
        self._parents, self._sounds = np.array(list(nodes)).T.copy()
        self._differs = self._sounds != self._sounds[self._parents]  # A phoneme that repeats needs a blank between.

    def probabilities(self, moments: Floats, longest: int | None = None) -> NDArray[np.float64]:
        """Return each phrase's probability. To save time, one of more than `longest` phonemes gets 0."""
        size = self._sizes[: None if longest is None else longest + 1][-1]
        parents, sounds, differs = self._parents[:size], self._sounds[:size], self._differs[:size]
        sounding, resting = np.zeros((2, size))  # At each node's phoneme, or in the blanks after it.
        resting[0] = 1
        silent = moments[:, 0] > _SILENT
        for moment in moments[~(silent & np.append(False, silent[:-1]))].astype(np.float64):  # One stands for a run.
            arriving = resting[parents] + sounding[parents] * differs
            resting, sounding = (resting + sounding) * moment[0], (sounding + arriving) * moment[sounds]
            sounding[0] = 0
        return np.append(sounding + resting, 0).take(self._ends, mode="clip")


def likeliest_sounds(moments: Floats) -> Sounds:
    best = moments.argmax(axis=1)
    return tuple(best[(best != 0) & (best != np.append(0, best[:-1]))].tolist())
