"""Finds, reads and runs the small networks that ship with voicemind.

`training/networks.py` has the same networks in PyTorch, and a test holds the two together.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicemind.errors import Problem, importing

_PACKAGE = Path(__file__).parent
EAR = _PACKAGE / "ear" if (_PACKAGE / "ear").is_dir() else _PACKAGE.parent / "models" / "ear"
FORMAT = "1"

Floats = NDArray[np.float32]


def read_weights(file: Path) -> dict[str, Floats]:
    with importing("safetensors"):
        from safetensors import SafetensorError, safe_open
    _use_one_thread()
    try:
        with safe_open(file, framework="numpy") as tensors:
            if (tensors.metadata() or {}).get("format") != FORMAT:
                raise SafetensorError("it is from another version")
            return {name: tensors.get_tensor(name).astype(np.float32) for name in tensors.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise damaged(file, error) from error


@cache
def _use_one_thread() -> None:
    """Keep BLAS to one thread. These matrices are small, and threads that they woke would spin against Whisper's."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")


def damaged(file: Path, error: Exception) -> Problem:
    return Problem(f"{file} is a part of voicemind, and cannot be read ({error}). Install voicemind again.")


class Network:
    """Runs the layers of a weights file on a sequence, which has one row for each step."""

    def __init__(self, file: Path) -> None:
        self.weights = read_weights(file)
        self._blocks = [
            name.removesuffix(".across.bias") for name in sorted(self.weights) if name.endswith(".across.bias")
        ]

    def linear(self, name: str, x: Floats) -> Floats:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def mixed(self, x: Floats) -> Floats:
        """Return the sequence after the blocks, in each of which a step learns of its neighbours."""
        for block in self._blocks:
            taps = self.weights[f"{block}.across.weight"][:, 0]
            reach = taps.shape[1] // 2
            windows = sliding_window_view(np.pad(x, ((reach, reach), (0, 0))), taps.shape[1], axis=0)
            near = _normalised(np.einsum("tck,ck->tc", windows, taps) + self.weights[f"{block}.across.bias"])
            x = x + self.linear(f"{block}.narrow", np.maximum(self.linear(f"{block}.widen", near), 0))
        return _normalised(x)


def softmax(scores: NDArray[np.floating]) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _normalised(x: Floats) -> Floats:
    return np.asarray((x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5), np.float32)
