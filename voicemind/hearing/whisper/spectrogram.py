"""Computes the log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicemind.audio.sound import HEARING_RATE, Samples

_FFT = 400
_HOP = 160


def spectrogram(speech: Samples, seconds: float, bands: int) -> NDArray[np.float32]:
    """Return one batch of `bands` by frames, for a window of so many seconds that starts with the speech."""
    frames = round(seconds * HEARING_RATE / _HOP)
    padded = np.pad(speech, (_FFT // 2, _FFT))
    windows = sliding_window_view(padded, _FFT)[::_HOP][:frames] * np.hanning(_FFT + 1)[:-1]
    power = np.abs(np.fft.rfft(windows)) ** 2
    # einsum, as a matrix product would wake BLAS threads that then spin against the model's own.
    loudness = np.log10(np.maximum(np.einsum("bf,tf->bt", mel_filters(bands, _FFT), power), 1e-10))
    floor = max(loudness.max() - 8, -10)
    window = np.full((1, bands, frames), floor, np.float32)
    window[0, :, : loudness.shape[1]] = np.maximum(loudness, floor)
    return ((window + 4) / 4).astype(np.float32)


@cache
def mel_filters(bands: int, size: int) -> NDArray[np.float64]:
    """Return triangles of equal area on Slaney's mel scale: linear below 1 kHz (15 mels), and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(HEARING_RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(size, 1 / HEARING_RATE)
    corners = sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, corner, [0, 2 / (corner[2] - corner[0]), 0]) for corner in corners])
