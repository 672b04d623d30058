"""Trims, fades, levels and encodes the sound that the hub plays."""

import io
import wave

import numpy as np

from voicemind.audio.sound import SPEAKING_RATE, Samples

LOUDNESS = 0.14  # Root mean square. It leaves room for "louder".
_MARGIN = SPEAKING_RATE // 100
_KNEE = 0.7


def samples(seconds: float) -> int:
    return round(seconds * SPEAKING_RATE)


def polish(sound: Samples) -> Samples:
    """Return any engine's sound so that it starts at once, ends without a click, and is as loud as any other."""
    peak = float(np.abs(sound).max(initial=0))
    if peak < 1e-3:
        return np.zeros(0, np.float32)
    # The floor is low, so as to keep the breath of an "f" or a "th".
    audible = np.flatnonzero(np.abs(sound) > peak / 200)
    sound = sound[max(0, audible[0] - _MARGIN) : audible[-1] + _MARGIN]
    gain = min(LOUDNESS / float(np.sqrt(np.mean(sound**2))), 0.9 / peak)
    return fade_out(fade_out(sound * np.float32(gain), _MARGIN // 2)[::-1], _MARGIN // 2)[::-1].copy()


def fade_out(sound: Samples, length: int) -> Samples:
    """Return a copy whose last `length` samples sink to nothing."""
    faded = sound.copy()
    if length := min(length, len(sound)):
        faded[-length:] *= np.cos(np.linspace(0, np.pi / 2, length, dtype=np.float32)) ** 2
    return faded


def limit(sound: Samples) -> Samples:
    """Round off the peaks that would clip, and leave the rest as it is."""
    size = np.abs(sound)
    if size.max(initial=0) <= _KNEE:
        return sound
    rounded = np.sign(sound) * (_KNEE + (1 - _KNEE) * np.tanh((size - _KNEE) / (1 - _KNEE)))
    return np.where(size > _KNEE, rounded, sound).astype(np.float32)


def wav(sound: Samples) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, SPEAKING_RATE, len(sound), "NONE", ""))
        writer.writeframes((sound * 32767).astype(np.int16).tobytes())
    return file.getvalue()
