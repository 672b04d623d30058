"""Runs the trained head, which turns Whisper's encoding into the odds of each phoneme, 25 times a second."""

from pathlib import Path

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.whisper.model import Encoded, WhisperModel, levelled
from voicemind.trained import Floats, Network, softmax

_STEP = HEARING_RATE // 25
_PADDING = 4  # Steps of silence after the speech.


def encode(model: WhisperModel, speech: Samples) -> tuple[Encoded, Floats]:
    """Encode the speech and little more, at a fraction of a full window's cost, for the decoder and for the head."""
    encoded = model.encode(levelled(speech), (len(speech) // _STEP + _PADDING) * _STEP / HEARING_RATE)
    return encoded, np.array(encoded, np.float32)[0]


class Head:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / "head.safetensors")

    def __call__(self, encoding: Floats) -> tuple[Floats, float]:
        """Return the phonemes' probabilities for each two frames, and the log odds that two calls overlap."""
        network = self._network
        scores = network.linear(
            "leave", network.mixed(network.linear("enter", encoding.reshape(len(encoding) // 2, -1)))
        )
        return softmax(scores[:, :-1]), float(scores[:, -1].mean())
