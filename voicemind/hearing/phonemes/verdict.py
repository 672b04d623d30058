"""Weighs the evidence, together with what the whole table knows, into a probability for each command and for talk.

Two questions are asked: which command it is, if it is one, and whether the likeliest is more than talk. Each answer is
a weighted sum of terms, turned into probabilities. `training/` fits the weights on speakers whom the head never heard.
What the table knows only tilts the result: a card that is called far too soon, or a command at the wrong moment, still
wins if it is said clearly.
"""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from voicemind.commands import Risk, Verb
from voicemind.hearing.context import Context
from voicemind.hearing.phonemes.evidence import Candidate, Evidence
from voicemind.hearing.recognizer import UNREAD, Reading, cards_in
from voicemind.trained import damaged, softmax

_NOT_NOW = 0.1  # The odds of a command that the table would refuse.
_MOST_TILT = 3.5  # The most that being due gains on what sounded likeliest. With more, an early 60 would be laid as 16.
_NAME = 30.0  # The odds of a seated player's name, against any other word.
_TWO_CALLS = 3.0  # The log odds that reading two calls adds to their overlap, in which "forty" may have lost its "six".
_HARMLESS = 0.35  # What it costs to take talk for a phrase that spends nothing, against taking it for a card.
_LONG = 10  # Phonemes. No stray word comes near a longer phrase.
_ONE_WORD = 4  # Phonemes.
_NEAR = 0.1  # Of the probability of the decoder's best guess. Another with less is not read.
_DOUBTS = re.compile(r"n't|\b(?:no|not|never)\b|\?")  # Nor is one that has lost any of these.
_LEAST = 1e-15
_LEAST_GUESS = 0.003  # The decoder's guesses stop at about this probability.


class Weights(msgspec.Struct, frozen=True):
    which: tuple[float, ...]
    whether: tuple[float, ...]


class Thresholds(msgspec.Struct, frozen=True):
    version: int
    alone: Weights  # Before the decoder has been asked.
    together: Weights
    trust: tuple[float, ...]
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


def which_terms(evidence: Evidence) -> NDArray[np.float64]:
    """Return a row of terms for each command."""
    return np.array([(_log(x.head), _log(x.head, 0.01), _log(x.decoder, _LEAST_GUESS)) for x in evidence.commands])


def whether_terms(evidence: Evidence, best: Candidate) -> NDArray[np.float64]:
    """Return a row of terms for the likeliest command, and a row of zeros for talk."""
    talk = evidence.talk or Candidate((), "", 0, 0)
    behind, length = _log(best.head) - _log(evidence.free), math.log(min(max(best.sounds, 1), _LONG))
    of_command = (1, bool(cards_in(best.meaning)), length, _log(best.head), behind, behind * length)
    of_decoder = (_log(best.decoder, _LEAST_GUESS), _log(talk.decoder, _LEAST_GUESS), _log(talk.head, 1e-4))
    row = np.array([*of_command, *of_decoder, _log(evidence.unlisted + _NAME * evidence.named, 1e-4)])
    return np.array([row, np.zeros_like(row)])


def probabilities(evidence: Evidence, context: Context, thresholds: Thresholds) -> NDArray[np.float64]:
    """Return the probability of each command, and last that of talk."""
    weights = thresholds.together if evidence.talk else thresholds.alone
    shares = softmax(which_terms(evidence) @ weights.which)
    command, talk = softmax(whether_terms(evidence, evidence.commands[shares.argmax()]) @ weights.whether)
    priors = np.array([_prior(one, context) for one in evidence.commands])
    tilted = shares * np.minimum(priors, _MOST_TILT * priors[shares.argmax()])
    # That a card is due tells it from other cards, but must not make a call of a stray word.
    tilted /= max(1.0, tilted.sum())
    odds = np.append(command * tilted, talk)
    return np.asarray(odds / odds.sum())


def verdict(evidence: Evidence, context: Context, thresholds: Thresholds) -> Reading | None:
    """Return what was said, or None if the decoder has not been asked and should be."""
    *shares, talk = probabilities(evidence, context, thresholds)
    best = evidence.commands[int(np.argmax(shares))]
    if evidence.collision + _TWO_CALLS * (len(cards_in(best.meaning)) > 1 and talk < 0.5) > thresholds.collision:
        return Reading(doubtful=True, collided=True)
    said, phrase = next(iter(evidence.written), None), not cards_in(best.meaning) and best.sounds > _ONE_WORD
    spends = phrase and best.meaning[0].verb.row.risk is Risk.FINAL
    stray = thresholds.cost_of_stray * (_HARMLESS if said and phrase and not spends else 1)
    risk = thresholds.cost_of_wrong * (sum(shares) - max(shares)) + stray * talk
    # Only the decoder can tell "we lost a life" from "we lost a life?".
    if max(shares) > risk * (1 if said else math.inf if spends else thresholds.sure):
        agrees = said and said.meaning == best.meaning and (phrase or said.text.count(" ") > 1)
        return Reading(best.meaning, text=said.text if said and agrees else best.text)
    if said:
        calls = sum(share for share, one in zip(shares, evidence.commands, strict=True) if cards_in(one.meaning))
        return replace(_as_talk(evidence, thresholds), doubtful=bool(calls > 0.5))
    # A word that is no phrase may still answer a question: "sure".
    if evidence.sounds <= _ONE_WORD and 1 - talk < thresholds.hopeless and not context.awaits_reply:
        return Reading(text=UNREAD if evidence.sounds else "")
    return None


def _as_talk(evidence: Evidence, thresholds: Thresholds) -> Reading:
    """Return the decoder's words, less any short phrase: the head has ruled it out, and the reader would take it."""
    best = evidence.written[0]
    unlisted = [one for one in evidence.written if one.text and not (one.meaning and one.sounds <= _LONG)]
    trust = float(softmax(trust_terms(evidence, best) @ thresholds.trust)[0])
    if not evidence.sounds or best not in unlisted:
        return Reading(text=UNREAD if evidence.sounds else "", trust=trust)
    close = (one.text for one in unlisted[1:] if one.decoder > _NEAR * best.decoder)
    runners_up = tuple(text for text in close if len(_DOUBTS.findall(text)) >= len(_DOUBTS.findall(best.text)))
    return Reading(text=best.text, trust=trust, runners_up=runners_up)


def trust_terms(evidence: Evidence, said: Candidate) -> NDArray[np.float64]:
    """Return a row of terms for the decoder's words being right, and a row of zeros for their being wrong."""
    sounds = max(said.sounds, evidence.sounds) + 2
    decoder, behind = _log(said.decoder), _log(said.head, 1e-200) - _log(evidence.free, 1e-200)
    row = np.array(
        [1, decoder, decoder / sounds, max(behind / sounds, -5), _log(evidence.free, 1e-200) / sounds, math.log(sounds)]
    )
    return np.array([row, np.zeros_like(row)])


def _prior(candidate: Candidate, context: Context) -> float:
    cards = [one.number for one in candidate.meaning if one.verb is Verb.CARD and one.number]
    refused = sum(not context.allows(one) for one in candidate.meaning)
    return float(context.card_odds()[cards].prod()) * _NOT_NOW**refused


def _log(probability: float, least: float = _LEAST) -> float:
    return math.log(probability + least)
