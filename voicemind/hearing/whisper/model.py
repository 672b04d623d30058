"""Runs a converted Whisper model, which gives the likeliest texts for a sound."""

import json
import math
import os
import struct
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NewType

import ctranslate2
import numpy as np
from tokenizers import Tokenizer, decoders, models, normalizers

from voicemind.audio.sound import Samples
from voicemind.errors import Problem
from voicemind.hearing.whisper.adapter import adapted
from voicemind.hearing.whisper.spectrogram import spectrogram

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
        try:
            tokens = json.loads((folder / "vocabulary.json").read_bytes())
            self._end = tokens.index("<|endoftext|>")
            with adapted(folder, adapter) if adapter else nullcontext(folder) as ready:
                self._model = ctranslate2.models.Whisper(str(ready), compute_type="int8", intra_threads=_threads())
        except (OSError, ValueError, LookupError, RuntimeError, MemoryError, struct.error) as error:
            cure = "Unless a disk is full, delete that folder, and fetch it again."
            raise Problem(f"The Whisper model in {folder} cannot be loaded ({error}). {cure}") from error
        self._special = special = {token[2:-2]: index for index, token in enumerate(tokens[self._end :], self._end)}
        # A converted model has no merges, so a prompt is cut into the longest tokens. Common words come out alike.
        ids = {token: index for index, token in enumerate(tokens[: self._end])}
        pieces = models.WordPiece(ids, unk_token="?", continuing_subword_prefix="", max_input_chars_per_word=1000)
        tokenizer = Tokenizer(pieces)
        tokenizer.normalizer, tokenizer.decoder = normalizers.ByteLevel(), decoders.ByteLevel()
        self._tokenizer = tokenizer.compile()
        if language not in (special if self._model.is_multilingual else ["en"]):
            raise Problem(f"The Whisper model in {folder} does not know the language {language!r}. Choose another.")
        task = [language, "transcribe"] if self._model.is_multilingual else []
        self._task = [special[name] for name in ("startoftranscript", *task, "notimestamps")]

    def encode(self, sound: Samples, window: float) -> Encoded:
        """Run the encoder on a window of so many seconds that starts with the sound."""
        if round(window / _FRAME) == self._model.n_mels:  # `generate` would take that encoding for a spectrogram.
            window += 2 * _FRAME
        bands = spectrogram(sound, window, self._model.n_mels)
        return Encoded(self._model.encode(ctranslate2.StorageView.from_array(bands)))

    def guesses(self, encoded: Encoded, beams: int, tokens: int, prompt: str = "") -> list[WhisperGuess]:
        """Return the likeliest texts of at most so many tokens, best first, as if the prompt was said just before."""
        start = [self._special["startofprev"], *self._tokenizer.encode(f" {prompt}").ids] if prompt else []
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
        texts = (self._tokenizer.decode([one for one in ids if one < self._end]) for ids in result.sequences_ids)
        return [WhisperGuess(text.strip(), math.exp(score)) for text, score in zip(texts, result.scores, strict=True)]


def levelled(speech: Samples) -> Samples:
    """Return the speech at the one level that Whisper is always given, over a faint hiss. Taking noise out harms it."""
    hiss = np.random.default_rng(0).standard_normal(len(speech), np.float32)
    return np.asarray(speech * (_PEAK / np.abs(speech).max()) + _HISS * hiss, np.float32)


def _threads() -> int:
    """Return half the cores, because the model's threads wait for each other and stall if one shares its core."""
    if "OMP_NUM_THREADS" in os.environ:
        return 0  # CTranslate2 then obeys it.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores // 2, _MOST_THREADS))
