"""Tells, frame by frame, how likely it is that someone at the table is speaking.

A general voice detector fires for a crowd too. This small network was trained to follow only the near voice, down to
its last faint consonant. `training/networks.py` has the same network in PyTorch, and a test holds the two together.
"""

import math
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.whisper.spectrogram import mel_filters
from voicemind.trained import EAR, Floats, read_weights

FRAME = HEARING_RATE // 50
_BANDS = 64
FEATURES = _BANDS + 1

_WINDOW = np.hanning(512).astype(np.float32)
_FILTERS = mel_filters(_BANDS, len(_WINDOW)).astype(np.float32)
_DEAD_SILENCE = 1e-8
_RECALL = 150  # Frames over which the usual level is averaged.

Detector = Callable[[Samples], float]


class Spectra:
    """Gives each frame's spectrum against the usual level of late, so that a quiet microphone looks like a loud one."""

    def __init__(self) -> None:
        self._sound = np.zeros(len(_WINDOW), np.float32)
        self._usual = 0.0
        self._frames = 0

    def __call__(self, frame: Samples) -> Floats:
        self._sound = np.concatenate([self._sound[FRAME:], frame])
        bands = np.log10(_FILTERS @ np.square(np.abs(np.fft.rfft(self._sound * _WINDOW))) + _DEAD_SILENCE)
        self._frames = min(self._frames + 1, _RECALL)
        self._usual += (float(bands.sum()) / _BANDS - self._usual) / self._frames
        features = np.empty(FEATURES, np.float32)
        features[:_BANDS], features[_BANDS] = (bands - self._usual) / 2, self._usual / 2 + 2
        return features


class VoiceDetector:
    def __init__(self, folder: Path = EAR) -> None:
        weights = read_weights(folder / "detector.safetensors")
        names = ["enter", *sorted({name.rpartition(".")[0] for name in weights} - {"enter", "leave"}), "leave"]
        self._enter, *self._layers, self._leave = (
            (weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in names
        )
        nothing = np.zeros_like(self._enter[1])
        self._pasts = [deque([nothing] * 2**depth) for depth in range(len(self._layers))]
        self._spectra = Spectra()

    def __call__(self, frame: Samples) -> float:
        x = np.maximum(self._enter[0] @ self._spectra(frame) + self._enter[1], 0)
        for (weight, bias), past in zip(self._layers, self._pasts, strict=True):
            past.append(x)
            x = x + np.maximum(weight @ np.concatenate([x, past.popleft()]) + bias, 0)
        return (1 + math.tanh(float((self._leave[0] @ x + self._leave[1])[0]) / 2)) / 2
