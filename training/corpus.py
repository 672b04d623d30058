"""Reads the real speech, finds each word in it, and splits its speakers into training, tuning and test."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pocketsphinx
import soundfile
import soxr

from training import steps
from training.lexicon import pronunciations
from voicemind.audio.sound import HEARING_RATE, Samples

_ALIGNER_FRAME = HEARING_RATE // 100
_SHARDS = 8


class Split(StrEnum):
    TRAINING = "training"
    TUNING = "tuning"
    TEST = "test"


# The few who say numbers by themselves are too few to leave to a rule.
_PLACED = {
    "robotutor-b": Split.TRAINING,
    "asterisk-AU": Split.TUNING,
    "asterisk-GB": Split.TEST,
    "robotutor-a": Split.TEST,
}
_TURNS = [Split.TRAINING] * 5 + [Split.TUNING, Split.TEST]


class SpokenWord(NamedTuple):
    text: str
    start: int  # In samples.
    end: int


@dataclass(frozen=True)
class Recording:
    speaker: str
    samples: Samples
    words: tuple[SpokenWord, ...]


def read(file: Path) -> Samples:
    samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    return np.asarray(soxr.resample(samples[:, 0], rate, HEARING_RATE))


def splits(speakers: set[str]) -> dict[str, Split]:
    """Deal out each source's speakers in a fixed order. No seed changes it, so a test speaker is always one."""
    by_source = defaultdict(list)
    for speaker in sorted(speakers - set(_PLACED), key=lambda name: sha256(name.encode()).digest()):
        by_source[speaker.partition("-")[0]].append(speaker)
    return _PLACED | {name: _TURNS[turn % len(_TURNS)] for some in by_source.values() for turn, name in enumerate(some)}


def manifest(data: Path, split: Split) -> list[dict[str, str]]:
    with (data / "manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    placed = splits({row["speaker"] for row in rows})
    return [row for row in rows if placed[row["speaker"]] is split]


def aligned(data: Path, work: Path, split: Split) -> list[Path]:
    """Align the split's recordings, and return the files that hold them."""
    rows = manifest(data, split)
    jobs = {work / "real" / f"{split}-{n}.pickle": partial(_align, data, rows[n::_SHARDS]) for n in range(_SHARDS)}
    return steps.make(f"Aligning {split} speech", jobs)


def _align(data: Path, rows: list[dict[str, str]]) -> list[Recording]:
    """Return the recordings with their words' times, leaving out those that the aligner cannot follow."""
    aligner = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
    recordings = []
    for row in rows:
        words = row["text"].split()
        if not all(word in pronunciations() and aligner.lookup_word(word) for word in words):
            continue
        samples = read(data / row["file"])
        aligner.set_align_text(row["text"])
        aligner.start_utt()
        aligner.process_raw((samples * 20_000 / np.abs(samples).max()).astype(np.int16).tobytes(), full_utt=True)
        aligner.end_utt()
        found = [
            SpokenWord(
                part.word.partition("(")[0], part.start_frame * _ALIGNER_FRAME, (part.end_frame + 1) * _ALIGNER_FRAME
            )
            for part in aligner.seg() or ()
            if part.word[0] not in "<[("
        ]
        if [word.text for word in found] == words:
            recordings.append(Recording(row["speaker"], samples, tuple(found)))
    return recordings
