"""Has synthetic voices say the prompts, because few people in the data say a card and nobody says "shuriken".

Piper's `cori` and Flite's `awb` and `kal16` are left out on purpose. They serve as voices that were never heard.
"""

import io
import json
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
import soxr
from msgspec import structs

from training import steps
from training.corpus import Split
from training.prompts import Saying
from training.steps import Random, pick
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.speaking.voices.choice import PIPER_VOICES

VOICES_OF = {
    Split.TRAINING: (
        "espeak",
        "flite-slt",
        "flite-rms",
        "festival-ked",
        "piper-john",
        "piper-ljspeech",
        "piper-kristin",
        "piper-norman",
    ),
    Split.TUNING: ("piper-bryce",),
}

# Voices that the hub does not offer, with the sha256 of each one's model and settings.
_OTHERS = {
    "bryce": (
        "dc9caa6c313199ffb5ac698b6e542fa6cba388aeaf2731e25262e33b9810aef1",
        "7ceb1bc4af6d4e41b6d1edbb86c67e91e01eaa71f66db4cd0ae92ac704d415be",
    ),
    "kristin": (
        "5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4",
        "5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c",
    ),
    "norman": (
        "b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71",
        "6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d",
    ),
}
_PIPER = PIPER_VOICES | {
    f"piper-{name}": structs.replace(
        PIPER_VOICES["piper-john"],
        name=f"piper-{name}",
        source=PIPER_VOICES["piper-john"].source.replace("john", name),
        files={f"en_US-{name}-medium.onnx": model, f"en_US-{name}-medium.onnx.json": settings},
    )
    for name, (model, settings) in _OTHERS.items()
}
_ACCENTS = ("en-us", "en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-us-nyc", "en-gb-x-gbclan")
# Given another accent's phonemes, a Piper voice takes on much of that accent. The first is its own.
_BORROWED_ACCENTS = ("en", "en", "en", "en-us", "en-us", "en-us", "en-gb-x-rp", "en-029", "en-gb-scotland", "en-us-nyc")
_VARIANTS = ("", "", "+m1", "+m2", "+m3", "+m4", "+m7", "+f1", "+f2", "+f3", "+f4", "+klatt", "+klatt2")
_SHURIKEN = ("shuriken", "shuriken", "shoorikken", "shurriken", "shooreeken", "shurikun")

Voice = Callable[[Random, str], tuple[Samples, int]]
Script = Callable[[Random, int], Iterable[tuple[Saying, str]]]


@dataclass(frozen=True)
class Piece:
    """A stretch of one voice, real or synthetic, and its words."""

    speaker: str
    text: str
    samples: Samples


def spoken(folder: Path, models: Path, seed: int, voices: Iterable[str], count: int, script: Script) -> list[Path]:
    """Have each voice say so many texts of the script, and return the files that hold them."""
    jobs = {folder / f"{name}.pickle": partial(_speak, name, models, seed, count, script) for name in voices}
    return steps.make(f"Synthesising {folder.name}", jobs)


def synthetic_voice(name: str, models: Path, seed: int) -> Voice:
    if name in _PIPER:
        return _piper(name, models, seed)
    return {"espeak": _espeak, "festival-ked": _festival}.get(name, partial(_flite, name))


def _speak(name: str, models: Path, seed: int, count: int, script: Script) -> list[tuple[Saying, Piece]]:
    random = steps.chance(seed, name)
    voice = synthetic_voice(name, models, seed)
    pieces = []
    for saying, text in script(random, count):
        written = text.replace("shuriken", pick(random, _SHURIKEN)).capitalize()
        if not text.endswith("?"):
            written += pick(random, (".", ".", "!", "?", ",") if saying is Saying.CALL else (".", ".", ".", "!"))
        samples, rate = voice(random, written)
        sounding = np.flatnonzero(np.abs(samples) > 0.01 * np.abs(samples).max())
        samples = samples[max(0, sounding[0] - rate // 100) : sounding[-1] + rate // 50]
        pieces.append((saying, Piece(name, text, soxr.resample(samples, rate, HEARING_RATE))))
    return pieces


def _espeak(random: Random, text: str) -> tuple[Samples, int]:
    voice = pick(random, _ACCENTS) + pick(random, _VARIANTS)
    return _run(
        "espeak-ng", "--stdout", "-v", voice, "-s", random.integers(115, 190), "-p", random.integers(25, 75), text
    )


def _flite(name: str, random: Random, text: str) -> tuple[Samples, int]:
    stretch = f"duration_stretch={random.uniform(0.85, 1.4):.2f}"
    return _run("flite", "-voice", name.removeprefix("flite-"), "--setf", stretch, "-t", text, "-o", "/dev/stdout")


def _festival(random: Random, text: str) -> tuple[Samples, int]:
    stretch = f"(Parameter.set 'Duration_Stretch {random.uniform(0.85, 1.4):.2f})"
    say = f'(utt.save.wave (SynthText "{text}") "-" \'riff)'
    return _run("festival", "--heap", 1_000_000, "--batch", "(voice_ked_diphone)", stretch, say)


def _run(*command: object) -> tuple[Samples, int]:
    wav = subprocess.run([str(part) for part in command], capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
    return samples, rate


def _piper(name: str, models: Path, seed: int) -> Voice:
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice, SynthesisConfig

    [file] = _PIPER[name].obtain(models).glob("*.onnx")
    onnxruntime.set_seed(seed)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
    engine = PiperVoice(onnxruntime.InferenceSession(file, options), config)

    def voice(random: Random, text: str) -> tuple[Samples, int]:
        pace, noise, rhythm = random.uniform((0.9, 0.3, 0.3), (1.4, 0.8, 0.9))
        if name in VOICES_OF[Split.TRAINING]:
            config.espeak_voice = pick(random, _BORROWED_ACCENTS)
        parts = engine.synthesize(text, SynthesisConfig(None, pace, noise, rhythm))
        return np.concatenate([part.audio_float_array for part in parts]), config.sample_rate

    return voice
