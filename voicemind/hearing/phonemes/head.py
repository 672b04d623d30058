"""Runs the trained head, which turns Whisper's encoding into the odds of each phoneme, 25 times a second."""

from pathlib import Path

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.trained import Floats, Network, softmax

_STEP = HEARING_RATE // 25
_PADDING = 4  # Steps of silence after the speech.


def window(speech: Samples) -> float:
    """Return the seconds to encode: the speech and little more, at a fraction of a full window's cost."""
    return (len(speech) // _STEP + _PADDING) * _STEP / HEARING_RATE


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
