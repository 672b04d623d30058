"""Runs a converted Whisper model, which gives the likeliest texts for a sound."""

import math
import os
import struct
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import NewType, cast

import numpy as np

from voicemind.audio.sound import Samples
from voicemind.errors import Problem, importing
from voicemind.hearing.whisper.adapter import adapted
from voicemind.hearing.whisper.spectrogram import spectrogram
from voicemind.hearing.whisper.vocabulary import Vocabulary

_MOST_THREADS = 4
_FRAME = 0.02  # Seconds.
_PEAK = 0.3
_HISS = 0.001  # Whisper takes the dead silence of a synthetic voice or a noise gate for a gap between words.

Encoded = NewType("Encoded", object)


@dataclass(frozen=True, slots=True)
class WhisperGuess:
    text: str = field(repr=False)
    probability: float


class WhisperModel:
    def __init__(self, folder: Path, language: str, adapter: Path | None = None) -> None:
        ctranslate2 = import_ctranslate2()
        self._storage = ctranslate2.StorageView.from_array
        try:
            self._vocabulary = Vocabulary(folder)
            with adapted(folder, adapter) if adapter else nullcontext(folder) as ready:
                self._model = ctranslate2.models.Whisper(str(ready), compute_type="int8", intra_threads=_threads())
        except (OSError, ValueError, LookupError, RuntimeError, MemoryError, struct.error) as error:
            raise Problem(
                f"The Whisper model in {folder} cannot be loaded ({error}). Delete that folder, and fetch it again."
            ) from error
        special = self._vocabulary.special
        if language not in (special if self._model.is_multilingual else ["en"]):
            raise Problem(f"The Whisper model in {folder} does not know the language {language!r}. Choose another.")
        task = [language, "transcribe"] if self._model.is_multilingual else []
        self._task = [special[name] for name in ("startoftranscript", *task, "notimestamps")]

    def encode(self, sound: Samples, window: float) -> Encoded:
        """Run the encoder on a window of so many seconds that starts with the sound."""
        if round(window / _FRAME) == self._model.n_mels:  # `generate` would take that encoding for a spectrogram.
            window += 2 * _FRAME
        return Encoded(self._model.encode(self._storage(spectrogram(sound, window, self._model.n_mels))))

    def guesses(self, encoded: Encoded, beams: int, tokens: int, prompt: str = "") -> list[WhisperGuess]:
        """Return the likeliest texts of at most so many tokens, best first, as if the prompt was said just before."""
        start = [self._vocabulary.special["startofprev"], *self._vocabulary.encode(f" {prompt}")] if prompt else []
        start += self._task
        [result] = self._model.generate(
            encoded,
            [start],
            beam_size=beams,
            num_hypotheses=beams,
            max_length=max(len(start) + tokens, 2 * tokens),  # It counts the prompt, and gives the text half at most.
            length_penalty=0,
            return_scores=True,
        )
        scored = zip(result.sequences_ids, result.scores, strict=True)
        return [WhisperGuess(self._vocabulary.decode(ids).strip(), math.exp(score)) for ids, score in scored]


def levelled(speech: Samples) -> Samples:
    """Return the speech at the one level that Whisper is always given, over a faint hiss."""
    hiss = np.random.default_rng(0).standard_normal(len(speech), np.float32)
    return np.asarray(speech * (_PEAK / np.abs(speech).max()) + _HISS * hiss, np.float32)


def import_ctranslate2() -> ModuleType:
    """Import CTranslate2 on first use, because the import takes long enough to delay the page."""
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")  # Its threads spin so long that a busy machine hears half as fast.
    with importing("ctranslate2"):
        import ctranslate2

    return cast(ModuleType, ctranslate2)


def _threads() -> int:
    """Return half the cores, because the model's threads wait for each other and stall if one shares its core."""
    if "OMP_NUM_THREADS" in os.environ:
        return 0  # CTranslate2 then obeys it.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores // 2, _MOST_THREADS))
