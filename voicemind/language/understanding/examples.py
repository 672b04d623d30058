"""Scores a sentence for each meaning, and for talk, by its likeness to the examples in the language file.

Likeness is partly in meaning, by the encoder, and partly in words and pairs of words, since the encoder hardly tells
"use the star" from "we used the star". Each example has a weight for each meaning, fitted so that the examples
themselves score about 1 for their own and 0 for the others (kernel ridge regression). Encoding and fitting take some
seconds, so the result is cached beside the encoder. A change to the fitting must raise `model.CACHE_VERSION`.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

import numpy as np
import safetensors.numpy

from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.encoder import Encoder, Vectors
from voicemind.language.understanding.model import cache_file
from voicemind.language.understanding.sentence import NAME, Sentences

_BY_WORDS = 0.35  # Their share of the likeness.
_PAIR = 0.7  # Against a single word.
_FALLOFF = 2.0
_SMOOTHING = 0.15
_STEPS = 60
_TINY = 1e-20  # A column that is solved would divide by zero.


class Examples:
    def __init__(self, folder: Path, phrasebook: Phrasebook) -> None:
        data, sentences = phrasebook.language.data, Sentences(phrasebook)
        self._encoder = Encoder(folder)
        self._any_name: str = data["understanding"]["any_name"]
        self._meanings: list[str] = list(data["examples"])
        self._before, self._after = (
            {"".join(phrasebook.words(one)) for one in some} for some in (phrasebook.before, phrasebook.after)
        )
        examples = [
            (name, self._bare(sentences.written(text))) for name, texts in data["examples"].items() for text in texts
        ]
        self._count = len(examples)
        holders = defaultdict(list)
        for row, (_, words) in enumerate(examples):
            for term in _terms(words):
                holders[term].append(row)
        self._holders = dict(holders)
        self._lengths = np.array([math.hypot(*self._rarities(words).values()) for _, words in examples], np.float32)

        cache = cache_file(folder, phrasebook.language)
        try:
            fitted = safetensors.numpy.load_file(cache)
            self._vectors, self._weights = fitted["vectors"], fitted["weights"]
        except (OSError, safetensors.SafetensorError):
            self._fit(examples)
            self._keep(cache)

    def scores(self, words: Sequence[str]) -> dict[str, float]:
        """Return the score of each key under [examples]: near 1 for a close match, and near 0 for none."""
        words = self._bare(words)
        return dict(
            zip(self._meanings, (self._likeness(self._encode(words), words) @ self._weights).tolist(), strict=True)
        )

    def _bare(self, words: Sequence[str]) -> Sequence[str]:
        """Return the words without an "okay" or a "please" at either end, which would make unlike sentences alike."""
        while len(words) > 1 and words[0] in self._before:
            words = words[1:]
        while len(words) > 1 and words[-1] in self._after:
            words = words[:-1]
        return words

    def _encode(self, words: Sequence[str]) -> Vectors:
        return self._encoder.encode([self._any_name if word == NAME else word for word in words])

    def _likeness(self, vector: Vectors, words: Sequence[str]) -> Vectors:
        """Return how like each example the sentence is, from 0 to 1."""
        rarities = self._rarities(words)
        shared = np.zeros(self._count, np.float32)
        for term, rarity in rarities.items():
            shared[self._holders.get(term, [])] += rarity**2
        by_words = shared / self._lengths / math.hypot(*rarities.values())
        return np.asarray(_BY_WORDS * by_words + (1 - _BY_WORDS) * np.exp(_FALLOFF * (self._vectors @ vector - 1)))

    def _rarities(self, words: Sequence[str]) -> dict[str, float]:
        return {
            term: math.log(self._count / (len(self._holders.get(term, ())) + 1)) * (_PAIR if " " in term else 1)
            for term in _terms(words)
        }

    def _fit(self, examples: Sequence[tuple[str, Sequence[str]]]) -> None:
        self._vectors = np.array([self._encode(words) for _, words in examples])
        likeness = np.empty((self._count, self._count), np.float32)
        for row, (_, words) in enumerate(examples):
            likeness[row] = self._likeness(self._vectors[row], words)
            likeness[row, row] += _SMOOTHING
        wanted = np.array([[name == meaning for meaning in self._meanings] for name, _ in examples], np.float32)
        self._weights = _solve(likeness, wanted)

    def _keep(self, cache: Path) -> None:
        """Replace any older cache. In a folder that cannot be written, each start fits the examples again."""
        draft = cache.with_name(f"examples-{uuid4().hex}")
        with suppress(OSError):
            for old in cache.parent.glob("examples-*"):
                old.unlink()
            draft.write_bytes(safetensors.numpy.save({"vectors": self._vectors, "weights": self._weights}))
            draft.replace(cache)


def _terms(words: Sequence[str]) -> list[str]:
    """Return the distinct words and pairs of words. The start and the end of the sentence each make a pair."""
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(["", *words, ""]))]))


def _solve(matrix: Vectors, wanted: Vectors) -> Vectors:
    """Solve for every column by conjugate gradients. NumPy's solver would take five times the matrix's memory."""
    solution, rest, direction = np.zeros_like(wanted), wanted.copy(), wanted.copy()
    error = (rest**2).sum(axis=0)
    for _ in range(_STEPS):
        change = matrix @ direction
        step = error / ((direction * change).sum(axis=0) + _TINY)
        solution += step * direction
        rest -= step * change
        before, error = error, (rest**2).sum(axis=0)
        direction = rest + error / (before + _TINY) * direction
    return solution
