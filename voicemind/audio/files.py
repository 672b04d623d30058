"""Reads a sound file of any length, rate and channel count as the hub hears sound, a little at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.errors import Problem

_BLOCK = 32_768
_LEAST_PEAK = 0.25
_MOST_GAIN = 300.0  # 50 dB. More would only raise the rounding noise of a 16-bit file.


def read(path: str | Path) -> Iterator[Samples]:
    """Yield the file as mono blocks at `HEARING_RATE`. A quiet recording is turned up."""
    try:
        mix = _mix(path)
        with Path(path).open("rb") as stream, soundfile.SoundFile(stream) as file:
            resampler = soxr.ResampleStream(file.samplerate, HEARING_RATE, 1, dtype="float32")
            for block in _blocks(file):
                yield resampler.resample_chunk((block * mix).sum(axis=1))
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except OSError as error:
        raise Problem(f"{path} cannot be opened: {error.strerror or error}. Check its name.") from error
    except soundfile.SoundFileError as error:
        cause = "is empty" if Path(path).stat().st_size == 0 else "is damaged, or is not WAV, FLAC, Ogg or MP3"
        raise Problem(f"{path} {cause}. Record or convert it again.") from error


def _mix(path: str | Path) -> Samples:
    """Return the gain of each channel. Channels that cancel out, or that are silent, give way to the loudest."""
    with Path(path).open("rb") as stream, soundfile.SoundFile(stream) as file:
        channels = file.channels
        energy, peaks, frames = np.zeros(channels + 1), np.zeros(channels + 1), 0
        for block in _blocks(file):
            with_mean = np.column_stack([block, block.mean(axis=1)])
            energy += np.square(with_mean, dtype=np.float64).sum(axis=0)
            peaks = np.maximum(peaks, np.abs(with_mean).max(axis=0))
            frames += len(block)
    if not frames:
        raise Problem(f"{path} holds no sound. Record it again.")
    chosen = channels if energy[-1] > energy.max() / 3 else int(energy.argmax())
    weights = np.vstack([np.eye(channels), np.full(channels, 1 / channels)])[chosen]
    peak = max(float(peaks[chosen]), _LEAST_PEAK / _MOST_GAIN)
    mix: Samples = (weights * np.clip(peak, _LEAST_PEAK, 1) / peak).astype(np.float32)
    return mix


def _blocks(file: soundfile.SoundFile) -> Iterator[Samples]:
    # Not `file.blocks`, which trusts the length in the header, and pads a file that was cut short with stale sound.
    while len(block := file.read(_BLOCK, dtype="float32", always_2d=True)):
        yield np.nan_to_num(block, posinf=0, neginf=0)
