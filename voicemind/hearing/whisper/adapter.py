"""Merges the trained adapter, which teaches Whisper the game, into a converted model.

The merge is made in a passing copy each time the model loads. So the model on disk never goes out of date, whichever
release converted it, and its folder need not be writable.
"""

import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from voicemind.trained import Floats, read_weights

_TYPES = (np.float32, np.int8, np.int16, np.int32, np.float16)  # By CTranslate2's number for each.


@contextmanager
def adapted(folder: Path, adapter: Path) -> Iterator[Path]:
    """Yield a folder that holds the converted model with the adapter merged."""
    changes = read_weights(adapter)
    with TemporaryDirectory(prefix="voicemind-") as copy:
        for name in ("model.bin", "config.json", "vocabulary.json"):
            shutil.copyfile(folder / name, Path(copy, name))
        _merge(variables(Path(copy), "r+"), changes)
        yield Path(copy)


def variables(folder: Path, mode: Literal["r", "r+"] = "r") -> dict[str, NDArray[Any]]:
    """Map a converted model's arrays into memory, by name. CTranslate2 writes that file, but cannot read it back."""
    data, found = np.memmap(folder / "model.bin", mode=mode), {}
    with (folder / "model.bin").open("rb") as file:

        def read(layout: str) -> tuple[Any, ...]:
            return struct.unpack(f"<{layout}", file.read(struct.calcsize(f"<{layout}")))

        *_, count = read(f"{read('IH')[1]}sII")  # The format's version, the model's kind and its revision come first.
        for _ in range(count):
            name, rank = read(f"{read('H')[0] - 1}sxB")
            *shape, kind, size = read(f"{rank}IBI")
            found[name.decode()] = data[file.tell() : file.seek(size, 1)].view(_TYPES[kind]).reshape(shape)
    return found


def quantized(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Return the matrix in 8 bits, and the scale of each of its rows."""
    peaks = np.abs(matrix).max(axis=1)
    scales = (127 / np.where(peaks > 0, peaks, 127)).astype(np.float32)
    return np.rint(matrix * scales[:, None]).astype(np.int8), scales


def _merge(model: dict[str, NDArray[Any]], changes: dict[str, Floats]) -> None:
    for name in (name.removesuffix("/up") for name in changes if name.endswith("/up")):
        weight, scale = model[f"{name}/weight"], model[f"{name}/weight_scale"]
        weight[:], scale[:] = quantized(weight / scale[:, None] + changes[f"{name}/up"] @ changes[f"{name}/down"])
