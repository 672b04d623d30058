"""Fits the weights and the thresholds of the verdict, on speakers, rooms and noise that the head never heard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy import optimize, special

from training import steps
from training.examples import any_speech, two_voices, utterance
from training.pieces import Sources, speech_of
from training.prompts import phrasebook
from voicemind.hearing.context import ANY_MOMENT
from voicemind.hearing.phonemes.evidence import Evidence, Witnesses
from voicemind.hearing.phonemes.verdict import Thresholds, Weights, trust_terms, verdict, whether_terms, which_terms
from voicemind.hearing.recognizer import Meaning, cards_in, gist
from voicemind.hearing.whisper.model import WhisperModel

_NEARLY_RIGHT = 0.25  # The share of its letters in which a transcript may be wrong, and still mean what was said.
_COST_OF_WRONG = 2.5  # A wrong command is as bad as this many that must be said again.
_HOPELESS = 0.1
_STEPS = np.geomspace(0.2, 20, 61).round(2).tolist()

# In percent. The trials are noisier than a party, and many of their stray words are chosen as near misses.
_MOST_STRAYS = 6.0
_MOST_ASKED = 24.0
_FALSE_COLLISIONS = 0.5


@dataclass(frozen=True)
class Trial:
    said: Meaning
    collision: bool
    alone: Evidence
    together: Evidence
    text: str
    speaker: str


def trials(sources: Sources, encoder: Path, ear: Path, seed: int, shard: int, count: int) -> list[Trial]:
    random, speech, made = steps.chance(seed, "trials", shard), speech_of(sources), []
    witnesses = Witnesses(WhisperModel(encoder, "en", ear / "adapter.safetensors"), ear, phrasebook())
    for _ in range(count):
        collision = random.random() < 0.04
        piece = two_voices(random, speech, calls=True) if collision else any_speech(random, speech, sentences=0.2)
        alone, together = witnesses.evidence(utterance(random, piece, speech.acoustics))
        said = gist(phrasebook().parse_transcript(piece.text))
        made.append(Trial(said, collision, alone, together, piece.text, piece.speaker))
    return made


def fit(every: Sequence[Trial]) -> Thresholds:
    """Return the thresholds that take the most commands within the limits, and print what they come to."""
    single = [trial for trial in every if not trial.collision]
    commands = [trial for trial in single if trial.said]
    strays = [trial for trial in single if not trial.said and trial.text and " " not in trial.text]
    overlaps = [trial.alone.collision for trial in commands if cards_in(trial.said)] or [0]
    found = Thresholds(
        version=1,
        alone=weights([(trial.said, trial.alone) for trial in single]),
        together=weights([(trial.said, trial.together) for trial in single]),
        trust=_trust(single),
        cost_of_wrong=_COST_OF_WRONG,
        cost_of_stray=1.0,
        sure=3.0,
        hopeless=_HOPELESS,
        collision=round(float(np.percentile(overlaps, 100 - _FALSE_COLLISIONS)), 2),
    )
    for cost in _STEPS:
        found = replace(found, cost_of_stray=cost)
        if _percent(bool(_heard(trial, found)) for trial in strays) <= _MOST_STRAYS:
            break
    for sure in (step for step in reversed(_STEPS) if step >= 1):
        found = replace(found, sure=sure)
        if (asked := _percent(verdict(trial.alone, ANY_MOMENT, found) is None for trial in commands)) <= _MOST_ASKED:
            break
    heard = [(_heard(trial, found), trial.said) for trial in commands]
    first = _percent(gist(max(one.alone.commands, key=lambda its: its.head).meaning) == one.said for one in commands)
    print(
        f"Of {len(commands)} tuning commands, the head puts the right one first in {first:.1f}%, and the decoder is "
        f"asked in {asked:.1f}%. Right: {_percent(got == said for got, said in heard):.1f}%. "
        f"Wrong: {_percent(got not in ((), said) for got, said in heard):.1f}%."
    )
    return found


def _heard(trial: Trial, thresholds: Thresholds) -> Meaning:
    reading = verdict(trial.alone, ANY_MOMENT, thresholds)
    if reading is None:
        reading = verdict(trial.together, ANY_MOMENT, thresholds)
    return gist(reading.intents) if reading else ()


def _percent(cases: Iterable[bool]) -> float:
    return 100 * float(np.mean([*cases] or [False]))


def weights(cases: Sequence[tuple[Meaning, Evidence]]) -> Weights:
    """Return the weights under which what was really said is likeliest. What is on no shortlist counts as talk."""
    listed, is_talk = [], []
    for said, evidence in cases:
        meanings = [gist(one.meaning) for one in evidence.commands]
        is_talk.append(int(said not in meanings))
        if said in meanings:
            listed.append((which_terms(evidence), meanings.index(said)))
    which = _likeliest(listed, which_terms(cases[0][1]).shape[1])
    rows = [whether_terms(one, one.commands[(which_terms(one) @ which).argmax()]) for _, one in cases]
    return Weights(which, _likeliest(list(zip(rows, is_talk, strict=True)), rows[0].shape[1]))


def _trust(every: Sequence[Trial]) -> tuple[float, ...]:
    """Return the weights that best tell whether the decoder wrote what was said, among words that are no phrase."""
    cases = []
    for trial in every:
        if (said := trial.together.written[0]).text and not trial.said:
            letters = ("".join(phrasebook().words(text)) for text in (said.text, trial.text))
            cases.append(
                (trust_terms(trial.together, said), int(Levenshtein.normalized_distance(*letters) > _NEARLY_RIGHT))
            )
    return _likeliest(cases, cases[0][0].shape[1])


def _likeliest(choices: Sequence[tuple[NDArray[np.float64], int]], terms: int) -> tuple[float, ...]:
    """Fit a logistic regression to choices, each of which is some rows of terms and the index of the right row."""
    table = np.zeros((len(choices), max((len(rows) for rows, _ in choices), default=1), terms))
    absent = np.full(table.shape[:2], -np.inf)
    for index, (rows, _) in enumerate(choices):
        table[index, : len(rows)], absent[index, : len(rows)] = rows, 0
    right = table[np.arange(len(choices)), [truth for _, truth in choices]]

    def loss(tried: NDArray[np.float64]) -> float:
        return float((special.logsumexp(table @ tried + absent, axis=1) - right @ tried).sum() + tried @ tried / 20)

    return tuple(np.round(optimize.minimize(loss, np.zeros(terms), method="L-BFGS-B").x, 3).tolist())
