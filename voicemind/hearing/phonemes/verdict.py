"""Weighs the evidence, together with what the whole table knows, into a probability for each command and for talk.

Each gets a score that is a weighted sum of its terms, and the scores are turned into probabilities. `training/` fits
the weights on speakers whom the head never heard. What the table knows only tilts the result: a card that is called
far too soon, or a command at the wrong moment, still wins if it is said clearly.
"""

import math
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from voicemind.commands import Verb
from voicemind.hearing.context import Context
from voicemind.hearing.phonemes.evidence import Candidate, Evidence
from voicemind.hearing.recognizer import Reading, cards_in
from voicemind.hearing.trained import damaged

_NOT_NOW = 0.1  # The odds of a command that the table would refuse.
_NAME = 30.0  # The odds of a seated player's name, against any other word.
_LONG = 10  # Phonemes. No stray word comes near a longer phrase.
_ONE_WORD = 4  # Phonemes.
_LEAST = 1e-15
_LEAST_GUESS = 0.003  # The decoder's guesses stop at about this probability.


class Thresholds(msgspec.Struct, frozen=True):
    version: int
    alone: tuple[float, ...]  # The weights of the terms before the decoder has been asked.
    together: tuple[float, ...]
    # A command is taken if its probability outweighs those of the other commands and of talk, at these costs.
    cost_of_wrong: float
    cost_of_stray: float
    sure: float  # How many times it must outweigh them for the head to be believed without the decoder.
    hopeless: float  # The probability of any command below which a single word is talk without the decoder.
    collision: float

    @classmethod
    def read(cls, folder: Path) -> Self:
        file = folder / "thresholds.json"
        try:
            return msgspec.json.decode(file.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError) as error:
            raise damaged(file, error) from error


def terms(evidence: Evidence) -> NDArray[np.float64]:
    """Return a row of terms for each command, and a last row for talk."""
    talk = evidence.talk or Candidate((), "", 0, 0)
    commands = np.array([_terms(one, evidence) for one in evidence.commands])
    unlisted = evidence.unlisted + _NAME * evidence.named
    of_talk = (_log(unlisted, 1e-4), _log(talk.decoder, _LEAST_GUESS), _log(talk.head, 1e-4))
    return np.vstack([np.pad(commands, ((0, 0), (0, len(of_talk)))), np.pad(of_talk, (commands.shape[1], 0))])


def _terms(command: Candidate, evidence: Evidence) -> tuple[float, ...]:
    length = math.log(min(max(command.sounds, 1), _LONG))
    behind = _log(command.head) - _log(evidence.free)
    is_call = bool(cards_in(command.meaning))
    return 1, is_call, length, _log(command.head), behind, behind * length, _log(command.decoder, _LEAST_GUESS)


def probabilities(evidence: Evidence, context: Context, thresholds: Thresholds) -> NDArray[np.float64]:
    """Return the probability of each command, and last that of talk."""
    scores = terms(evidence) @ (thresholds.together if evidence.talk else thresholds.alone)
    odds = np.exp(scores - scores.max())
    tilted = odds[:-1] * [_prior(one, context) for one in evidence.commands]
    # That a card is due tells it from other cards, but must not make a call of a stray word.
    tilted *= min(1.0, odds[:-1].sum() / (tilted.sum() + 1e-300))
    return np.asarray(np.append(tilted, odds[-1]) / (tilted.sum() + odds[-1]))


def verdict(evidence: Evidence, context: Context, thresholds: Thresholds) -> Reading | None:
    """Return what was said, or None if the decoder has not been asked and should be."""
    if evidence.collision > thresholds.collision:
        return Reading(doubtful=True, collided=True)
    *shares, talk = probabilities(evidence, context, thresholds)
    best = evidence.commands[int(np.argmax(shares))]
    risk = thresholds.cost_of_wrong * (sum(shares) - max(shares)) + thresholds.cost_of_stray * talk
    if max(shares) > risk * (1 if evidence.talk else thresholds.sure):
        return Reading(best.meaning, text=best.text)
    if evidence.talk:
        calls = sum(share for share, one in zip(shares, evidence.commands, strict=True) if cards_in(one.meaning))
        return Reading(doubtful=bool(calls > 0.5), text=evidence.talk.text if evidence.sounds else "")
    if evidence.sounds <= _ONE_WORD and 1 - talk < thresholds.hopeless:
        return Reading(text="…" if evidence.sounds else "")
    return None


def _prior(candidate: Candidate, context: Context) -> float:
    cards = [one.number for one in candidate.meaning if one.verb is Verb.CARD and one.number]
    refused = sum(not context.allows(one) for one in candidate.meaning)
    return float(context.card_odds()[cards].prod()) * _NOT_NOW**refused


def _log(probability: float, least: float = _LEAST) -> float:
    return math.log(probability + least)
