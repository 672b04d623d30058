"""Runs the trained head, which turns Whisper's encoding into the odds of each phoneme, 25 times a second.

`training/networks.py` has the same network in PyTorch, and a test holds the two together.
"""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.trained import Floats, read_weights
from voicemind.hearing.whisper.model import Encoded, WhisperModel, levelled

_STEP = HEARING_RATE // 25
_PADDING = 4  # Steps of silence after the speech.


def encode(model: WhisperModel, speech: Samples) -> Floats:
    """Return the encoder's frames for the speech and little more, which is a fraction of the cost of a full window."""
    return frames(model.encode(levelled(speech), _steps(len(speech)) * _STEP / HEARING_RATE), 0, len(speech))


def frames(encoded: Encoded, lead: float, samples: int) -> Floats:
    """Return the frames that the head reads, for so many samples of speech that begin `lead` seconds in."""
    first = round(2 * lead * HEARING_RATE / _STEP)
    return np.array(encoded, np.float32)[0, first : first + 2 * _steps(samples)]


def _steps(samples: int) -> int:
    return samples // _STEP + _PADDING


class Head:
    def __init__(self, folder: Path) -> None:
        self._weights = read_weights(folder / "head.safetensors")
        self._blocks = [
            name.removesuffix(".across.bias") for name in sorted(self._weights) if name.endswith(".across.bias")
        ]

    def __call__(self, encoding: Floats) -> tuple[Floats, float]:
        """Return the phonemes' probabilities for each two frames, and the log odds that two calls overlap."""
        x = self._linear("enter", encoding.reshape(len(encoding) // 2, -1))
        for block in self._blocks:
            taps = self._weights[f"{block}.across.weight"][:, 0]
            reach = taps.shape[1] // 2
            windows = sliding_window_view(np.pad(x, ((reach, reach), (0, 0))), taps.shape[1], axis=0)
            mixed = _normalised(np.einsum("tck,ck->tc", windows, taps) + self._weights[f"{block}.across.bias"])
            x = x + self._linear(f"{block}.narrow", np.maximum(self._linear(f"{block}.widen", mixed), 0))
        scores = self._linear("leave", _normalised(x))
        odds = np.exp(scores[:, :-1] - scores[:, :-1].max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True), float(scores[:, -1].mean())

    def _linear(self, name: str, x: Floats) -> Floats:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


def _normalised(x: Floats) -> Floats:
    return np.asarray((x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5), np.float32)
