"""Fits the weights and the thresholds of the verdict, on speakers, rooms and noise that the head never heard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy import optimize, special

from training import steps
from training.examples import any_piece, two_voices, utterance, whisper
from training.pieces import Sources, speech_of
from training.prompts import phrasebook
from voicemind.hearing.context import ANY_MOMENT
from voicemind.hearing.phonemes.evidence import Evidence, Witnesses
from voicemind.hearing.phonemes.verdict import Thresholds, terms, verdict
from voicemind.hearing.recognizer import Meaning, gist

_PLAIN = 0.995  # The head's probability above which the decoder is not worth its time.
_COST_OF_WRONG = 4.0  # A wrong command is as bad as this many that must be said again.
_HOPELESS = 0.03
_STEPS = np.geomspace(0.2, 20, 25).round(2).tolist()

# In percent. The trials are noisier than a party, and many of their stray words are chosen as near misses.
_MOST_STRAYS = 4.0
_MOST_ASKED = 22.0
_FALSE_COLLISIONS = 0.7


@dataclass(frozen=True)
class Trial:
    said: Meaning
    collision: bool
    alone: Evidence
    together: Evidence | None
    text: str
    speaker: str


def trials(sources: Sources, encoder: Path, ear: Path, seed: int, shard: int, count: int) -> list[Trial]:
    random, speech, made = steps.chance(seed, "trials", shard), speech_of(sources), []
    witnesses = Witnesses(whisper(encoder), ear, phrasebook())
    for _ in range(count):
        collision = random.random() < 0.04
        piece = two_voices(random, speech, calls=True) if collision else any_piece(random, speech)
        sound = utterance(random, piece, speech.acoustics)
        alone = witnesses.ask_head(sound)
        plain = collision or max(one.head for one in alone.commands) > _PLAIN
        together = None if plain else witnesses.ask_decoder(sound, alone)
        said = gist(phrasebook().parse_transcript(piece.text))
        made.append(Trial(said, collision, alone, together, piece.text, piece.speaker))
    return made


def fit(every: Sequence[Trial]) -> Thresholds:
    """Return the thresholds that take the most commands within the limits, and print what they come to."""
    single = [trial for trial in every if not trial.collision]
    commands = [trial for trial in single if trial.said]
    strays = [trial for trial in single if not trial.said and trial.text and " " not in trial.text]
    found = Thresholds(
        version=1,
        alone=weights([(trial.said, trial.alone) for trial in single]),
        together=weights([(trial.said, trial.together) for trial in single if trial.together]),
        cost_of_wrong=_COST_OF_WRONG,
        cost_of_stray=1.0,
        sure=3.0,
        hopeless=_HOPELESS,
        collision=round(
            float(np.percentile([trial.alone.collision for trial in commands], 100 - _FALSE_COLLISIONS)), 2
        ),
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
    if reading is None and trial.together:
        reading = verdict(trial.together, ANY_MOMENT, thresholds)
    return gist(reading.intents) if reading else ()


def _percent(cases: Iterable[bool]) -> float:
    return 100 * float(np.mean([*cases] or [False]))


def weights(cases: Sequence[tuple[Meaning, Evidence]]) -> tuple[float, ...]:
    """Return the weights under which what was really said is likeliest. What is on no shortlist counts as talk."""
    rows = [terms(evidence) for _, evidence in cases]
    table = np.zeros((len(rows), max(map(len, rows)), rows[0].shape[1]))
    absent = np.full(table.shape[:2], -np.inf)
    for index, row in enumerate(rows):
        table[index, : len(row)], absent[index, : len(row)] = row, 0
    truths = [[*(gist(one.meaning) for one in evidence.commands), said].index(said) for said, evidence in cases]
    right = table[np.arange(len(rows)), truths]

    def loss(tried: NDArray[np.float64]) -> float:
        return float((special.logsumexp(table @ tried + absent, axis=1) - right @ tried).sum() + tried @ tried / 20)

    return tuple(np.round(optimize.minimize(loss, np.zeros(table.shape[2]), method="L-BFGS-B").x, 3).tolist())
