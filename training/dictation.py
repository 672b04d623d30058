"""Makes the adapter's examples: an utterance, its encoding, and the tokens that the decoder should write for it."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from training import steps
from training.corpus import Split
from training.examples import any_piece, utterance, whisper
from training.pieces import Sources, Speech, speech_of
from training.prompts import Saying, phrasebook
from training.steps import Random, pick
from training.texts import FRAMES, Texts, is_question, marked
from training.voices import Piece
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.phonemes.head import encode
from voicemind.hearing.whisper.vocabulary import Vocabulary
from voicemind.rules.progress import CARDS

_RISE = HEARING_RATE * 3 // 10  # The end of a question, over which the voice goes up.


@dataclass(frozen=True)
class Dictation:
    encoding: NDArray[np.float16]
    tokens: list[int]


def sentences(split: Split, random: Random, count: int) -> list[tuple[Saying, str]]:
    """Return sentences for a synthetic voice to say."""
    texts = Texts(split)
    drawn = (texts.draw(random).words for _ in range(count))
    return [(Saying.SENTENCE, re.sub("{name}", lambda _: pick(random, FRAMES["names"]), words)) for words in drawn]


def dictations(sources: Sources, encoder: Path, seed: int, shard: int, count: int) -> list[Dictation]:
    random, speech, made = steps.chance(seed, "dictations", shard), speech_of(sources), []
    vocabulary = Vocabulary(encoder)
    for _ in range(count):
        piece = any_speech(random, speech)
        _, encoding = encode(whisper(encoder), utterance(random, piece, speech.acoustics))
        made.append(Dictation(encoding.astype(np.float16), vocabulary.encode(written(piece.text))))
    return made


def any_speech(random: Random, speech: Speech) -> Piece:
    kind = random.random()
    if kind < 0.5:
        return _younger(random, _intoned(random, speech.synthetic(random, Saying.SENTENCE)))
    if kind < 0.6:
        piece = speech.sentence(random, 4.5 * HEARING_RATE)
        return replace(piece, text=marked(piece.text))
    # The voices say the head's commands with any tune, so those would teach that a tune makes no question.
    while (piece := any_piece(random, speech)).speaker in speech.voices and _is_command(piece.text):
        pass
    return _younger(random, piece) if piece.speaker in speech.voices else piece


def written(text: str) -> str:
    """Return the text as the decoder is to write it. In digits a card is one token, so no short one is favoured."""
    pattern, cards = _cards_in_words()
    return pattern.sub(lambda found: cards[found[0]], f" {text.replace(',', '')}").rstrip()


@cache
def _cards_in_words() -> tuple[re.Pattern[str], dict[str, str]]:
    cards = {phrasebook().spellings(card)[0]: str(card) for card in CARDS if 10 <= card < 100}
    return re.compile(rf"\b(?:{'|'.join(sorted(cards, key=len, reverse=True))})\b"), cards


def _is_command(text: str) -> bool:
    return any(not intent.verb.takes_card for intent in phrasebook().parse(text))


def _younger(random: Random, piece: Piece) -> Piece:
    """Return the piece as it is, or as a smaller throat would say it. The synthetic voices are all adults."""
    if random.random() < 0.7:
        return piece
    return replace(piece, samples=soxr.resample(piece.samples, HEARING_RATE, HEARING_RATE * random.uniform(0.78, 0.92)))


def _intoned(random: Random, piece: Piece) -> Piece:
    """Return a question with a rise at its end, if only that can make it one. The synthetic voices hardly rise."""
    rises = piece.text.endswith("?") and random.random() < (0.25 if is_question(piece.text) else 0.75)
    return replace(piece, samples=_rising(piece.samples, random.uniform(1.2, 1.5))) if rises else piece


def _rising(samples: Samples, ratio: float) -> Samples:
    before = np.ones(max(0, len(samples) - _RISE * 4 // 3))
    places = np.cumsum(np.concatenate([before, np.linspace(1, ratio, _RISE), np.full(_RISE, ratio)]))
    return np.asarray(np.interp(places[places < len(samples)], np.arange(len(samples)), samples), np.float32)
