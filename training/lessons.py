"""Makes the reader's examples: the encoder's states for a sentence, what it wishes for, and the moment's odds."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from training import steps
from training.corpus import Split, manifest
from training.lexicon import common_words, pronunciations
from training.prompts import phrasebook
from training.steps import Random, pick
from training.texts import FRAMES, TALK, Text, Texts
from voicemind.hearing.context import Context
from voicemind.language.meanings import MEANINGS
from voicemind.language.understanding.encoder import Encoder
from voicemind.language.understanding.reader import Lexicon
from voicemind.language.understanding.sentence import Sentences
from voicemind.language.understanding.wishes import UNEXPECTED

_EVERYDAY = 5  # Times that a piece must come in the written sentences.


@dataclass(frozen=True)
class Lesson:
    encoding: NDArray[np.float16]
    rows: NDArray[np.int64]  # Of its pieces' own vectors.
    wishes: tuple[int, int]  # 0 for none.
    prior: NDArray[np.float32]  # The log odds that the moment gives talk and each meaning.


def lexicon(encoder: Path) -> Lexicon:
    written, pieces, sentences = Texts(Split.TRAINING).written, Encoder(encoder).pieces, Sentences(phrasebook())
    said = (sentences.read(re.sub("{.*?}", "", words)) for some in written.values() for words in some)
    counts = Counter(piece for one in said for piece in pieces(sentences.for_the_reader(one)))
    everyday = {piece for piece, count in counts.items() if count >= _EVERYDAY} - set(FRAMES["names"])
    return Lexicon(1, sorted(written.keys() - {TALK}), sorted({*everyday, "@", "sam"}))


def lessons(data: Path, split: Split, encoder: Path, known: Lexicon, seed: int, shard: int, count: int) -> list[Lesson]:
    random, model, sentences = steps.chance(seed, "lessons", split, shard), Encoder(encoder), Sentences(phrasebook())
    real_talk = (row["text"] for row in manifest(data, split) if row["text"].count(" ") > 2)
    texts, rows, made = Texts(split, real_talk), {piece: row for row, piece in enumerate(known.pieces, 1)}, []
    for _ in range(count):
        text = texts.draw(random)
        words, wishes = _as_it_may_come(random, text)
        sentence = sentences.of(sentences.written(words), marked="?" in words)
        pieces = model.pieces(sentences.for_the_reader(sentence))
        first, second, *_ = *(known.meanings.index(name) + 1 for name in wishes), 0, 0
        own = np.array([rows.get(piece, 0) for piece in pieces])
        prior = _prior(text.moment, tuple(known.meanings))
        made.append(Lesson(model.states(pieces).astype(np.float16), own, (first, second), prior))
    return made


def _as_it_may_come(random: Random, text: Text) -> tuple[str, tuple[str, ...]]:
    """Return the words with a recogniser's slips, and their wishes. "Bob is ready" is talk if Bob has no seat."""
    words, wishes = text.words, text.wishes
    if "{name}" in words and random.random() < 0.2:
        words = words.replace("{name}", pick(random, FRAMES["names"]))
        wishes = () if words.partition(" ")[0] in FRAMES["names"] and "ready" in wishes else wishes
    if not text.needs_its_mark and random.random() < 0.45:
        words = words.removesuffix("?")
    for _ in range(random.poisson(0.25) if words.count(" ") > 2 else 0):
        word = pick(random, re.findall(r"(?<!\S)[a-z]+(?![\w'])", words) or ["a"])
        if word not in ("no", "not", "voice", "mind"):
            words = re.sub(rf"(?<!\S){word}(?![\w'])", pick(random, _sound_alikes(word)), words, count=1)
    return words, wishes


@cache
def _sound_alikes(word: str) -> list[str]:
    found = process.extract(pronunciations().get(word, "").split(), _common_sounds(), scorer=Levenshtein.distance)
    return [other for _, _, other in found if other not in ("no", "not")]


@cache
def _common_sounds() -> dict[str, list[str]]:
    return {word: pronunciations()[word].split() for word in common_words()[:4000]}


@cache
def _prior(moment: Context, meanings: tuple[str, ...]) -> NDArray[np.float32]:
    expected = moment.occasion().expected
    return np.log(np.array([1, *(1 if MEANINGS[one].verb in expected else UNEXPECTED for one in meanings)], np.float32))
