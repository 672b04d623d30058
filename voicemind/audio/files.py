"""Reads a sound file in any format that FFmpeg knows as the hub hears sound, a little at a time."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from voicemind.audio.downmix import Downmix
from voicemind.audio.sound import HEARING_RATE, Frames, Samples
from voicemind.errors import Problem

_LEAST_RATE = 1000  # Resampling from 1 Hz would never end.
_LEAST_PEAK = 0.25
_MOST_GAIN = 300.0  # 50 dB. More would only raise the rounding noise of a 16-bit file.


def read(path: str | Path) -> Iterator[Samples]:
    """Yield the file as mono blocks at `HEARING_RATE`. A quiet recording is turned up."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115  FFmpeg raises OSError too, for what is in the file.
    except OSError as error:
        raise Problem(f"{path} cannot be opened: {error.strerror}. Check its name.") from error
    downmixes: dict[int, Downmix] = {}

    def mono() -> Iterator[Samples]:
        sound.seek(0)
        for frames in decode(sound, HEARING_RATE):
            yield downmixes.setdefault(frames.shape[1], Downmix(HEARING_RATE, frames.shape[1])).mix(frames)

    try:
        with file, file if file.seekable() else io.BytesIO(file.read()) as sound:
            if not sum(map(len, mono())):  # The downmix settles, so that no word is spent on finding a channel.
                raise Problem(f"{path} holds no sound. Record it again.")
            peak = max(_LEAST_PEAK / _MOST_GAIN, *(float(np.abs(block).max()) for block in mono()))
            gain = np.float32(np.clip(peak, _LEAST_PEAK, 1) / peak)
            yield from (block * gain for block in mono())
    except (av.FFmpegError, OSError) as error:
        raise Problem(f"{path} is empty or damaged, or is no sound file. Record or convert it again.") from error


def decode(file: BinaryIO, rate: int) -> Iterator[Frames]:
    """Yield the file's sound at that rate. Files that were joined may change their format on the way."""
    for _, frames in groupby(_frames(file), lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("fltp", rate=rate, frame_size=rate)
        for frame in chain(frames, [None]):
            yield from (block.to_ndarray().T.astype(np.float32) for block in resampler.resample(frame))


def _frames(file: BinaryIO) -> Iterator[av.AudioFrame]:
    # A playlist must not make FFmpeg open other files, or the network.
    with av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
        for stream in container.streams.audio[:1]:
            for packet in container.demux(stream):
                with suppress(av.InvalidDataError):  # Such as the tag between two MP3 files that were joined.
                    yield from (frame for frame in packet.decode() if frame.sample_rate >= _LEAST_RATE)
