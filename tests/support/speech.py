"""Players' speech for tests. The same text always gives the same sound.

`speak` says anything, in espeak-ng's rough voices. A test that must be understood by Whisper uses `clearly`.
"""

import io
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voicemind import language
from voicemind.audio.sound import HEARING_RATE
from voicemind.hearing.models import usual
from voicemind.speaking.voices.choice import PIPER_VOICES, default_voice

MODELS = Path(os.environ.get("VOICEMIND_MODELS") or Path(__file__).parents[2] / "models")

# Each phrase has a Piper voice in which Whisper is sure of it. Check a new one with `benchmarks.hearing.margins`.
CLEAR = {
    "start game": "piper-john",
    "we're ready": "piper-john",
    "let's refocus": "piper-john",
    "use shuriken": "piper-ljspeech",
    "we agree": "piper-john",
    "yes": "piper-john",
    "seventeen": "piper-john",
    "forty-two": "piper-john",
    "forty-eight": "piper-john",
    "level complete": "piper-john",
    "mistake": "piper-john",
    "stop I had a twelve": "piper-john",
    "what level is it": "piper-john",
    "we have brought our own real cards": "piper-john",
    "three of us": "piper-ljspeech",
    "how are we doing for lives": "piper-john",
    "is it time for a star": "piper-john",
    "go on then": "piper-john",
}


def measured_model():
    """Return the folder of the Whisper model that English is heard with, which is downloaded if need be."""
    return usual("whisper", language.load("en")).obtain(MODELS)


@cache
def speak(text, voice="en-us", rate=HEARING_RATE, words_a_minute=150):
    """Return the text in an espeak-ng voice, as mono samples from its first sound to its last."""
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(words_a_minute), "--stdin"]
    wav = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    return _trimmed(*soundfile.read(io.BytesIO(wav), dtype="float32"), rate)


@cache
def clearly(text, rate=HEARING_RATE):
    """Return a phrase of `CLEAR` in its Piper voice, which is downloaded if need be."""
    from piper_tts import SynthesisConfig

    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.1)
    [sentence] = _piper_voice(CLEAR[text]).synthesize(f"{text.capitalize()}.", steady)
    return _trimmed(sentence.audio_float_array, sentence.sample_rate, rate)


@cache
def _piper_voice(name):
    from piper_tts import PiperVoice

    return PiperVoice.load(next(PIPER_VOICES[name].obtain(MODELS).glob("*.onnx")))


def _trimmed(samples, own_rate, rate):
    sounding = np.flatnonzero(np.abs(samples) > 0.002)
    speech = soxr.resample(samples[sounding[0] : sounding[-1] + 1], own_rate, rate)
    speech *= 0.5 / np.abs(speech).max()
    speech.flags.writeable = False
    return speech


def silence(seconds, rate=HEARING_RATE):
    return np.zeros(round(seconds * rate), np.float32)


def scene(*parts, voice="en-us", rate=HEARING_RATE):
    """Texts, samples and pauses in seconds, one after another: `scene(0.5, "forty", 0.4, "two", 1.0)`."""

    def sound(part):
        if isinstance(part, str):
            return speak(part, voice, rate)
        return part if isinstance(part, np.ndarray) else silence(part, rate)

    return np.concatenate([sound(part) for part in parts])


def write(path, text, voice="en-us", rate=HEARING_RATE):
    """Save the text as a sound file, with a little silence at each end, and return its path."""
    soundfile.write(path, scene(0.3, text, 0.3, voice=voice, rate=rate), rate)
    return path


def default_models():
    """Fetch what a hub hears and speaks with when it is given no options."""
    measured_model()
    PIPER_VOICES[default_voice(language.load("en"))].obtain(MODELS)
