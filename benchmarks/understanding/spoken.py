"""Says the sayings in synthetic voices that the hub's ear was not trained on, in the virtual room."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import soundfile
import soxr

from benchmarks.echo.room import loudness, reverberate
from benchmarks.understanding.sayings import Saying
from tests.support.hub import Hub, free_port, until
from tests.support.room import VirtualRoom
from training.voices import synthetic_voice
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Risk, Verb
from voicemind.language.understanding.model import ENCODER

VOICES = ("piper-cori", "flite-awb", "flite-kal16")

_REVERBERATION = 0.3  # Seconds.
_NOISE = 25.0  # dB below the voice.
_ROOMS = 6  # Each takes as long as its sound lasts.
_PATIENCE = 3.0

_voice = cache(synthetic_voice)


def voiced(sayings: Sequence[Saying], models: Path) -> Iterator[Samples]:
    """Yield each saying, from its first sound to its last. The voices take turns."""
    random = np.random.default_rng(0)
    for index, saying in enumerate(sayings):
        text = saying.text.replace("voicemind", "voice mind").replace("shuriken", "shoorikken")
        samples, rate = _voice(VOICES[index % len(VOICES)], models, 0)(random, f"{text}.")
        sounding = np.flatnonzero(np.abs(samples) > 0.01 * np.abs(samples).max())
        speech = soxr.resample(samples[sounding[0] : sounding[-1] + 1], rate, HEARING_RATE)
        yield speech * 0.4 / np.abs(speech).max()


def record(sayings: Sequence[Saying], models: Path, folder: Path) -> list[Path]:
    """Play each saying into a virtual room, with reverberation and noise, and return what the microphone heard."""
    files = [folder / f"{index}.wav" for index in range(len(sayings))]
    if all(file.exists() for file in files):
        return files
    jobs = list(zip(files, voiced(sayings, models), strict=True))

    def play(number: int) -> None:
        random = np.random.default_rng(number)
        with VirtualRoom() as room:
            for file, speech in jobs[number::_ROOMS]:
                sound = reverberate(np.pad(speech, HEARING_RATE // 2), _REVERBERATION, random)
                sound += random.normal(size=len(sound)) * loudness(speech) * 10 ** (-_NOISE / 20)
                with room.recording() as recording:
                    room.play(sound)
                    soundfile.write(file, recording.samples, HEARING_RATE)

    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(_ROOMS) as rooms:
        list(rooms.map(play, range(_ROOMS)))
    return files


def answers(sayings: Sequence[Saying], models: Path, count: int) -> dict[str, str]:
    """Ask a real hub questions aloud, and time its answers. Then compare its memory with a hub that has no encoder."""
    asking = {str(verb) for verb in Verb if verb.row.risk is Risk.NONE} - {Verb.REPEAT}
    questions = [one for one in sayings if one.meaning.partition(":")[0] in asking]
    chosen = [questions[index] for index in np.random.default_rng(0).permutation(len(questions))[:count]]
    sounds = list(voiced(chosen, models))
    delays, memory = _run(models, sounds, {})
    with tempfile.TemporaryDirectory() as bare:
        for model in models.absolute().iterdir():
            if model.name not in (ENCODER.name, ".partial"):
                Path(bare, model.name).symlink_to(model)
        _, without = _run(Path(bare), sounds, {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"})
    return {
        "Questions answered aloud": f"{len(delays)} of {len(chosen)}",
        "End of the sentence to the answer's first sound, median": f"{np.median(delays) * 1000:.0f} ms",
        "The same, 90th percentile": f"{np.percentile(delays, 90) * 1000:.0f} ms",
        "The hub's memory, and without the encoder": f"{memory / 1e6:.0f} and {without / 1e6:.0f} MB",
    }


def _run(models: Path, questions: Sequence[Samples], env: dict[str, str]) -> tuple[list[float], int]:
    options = ("--recognizer", "whisper", "--models", models, "--deck", 3)
    with (
        VirtualRoom() as room,
        tempfile.TemporaryDirectory() as data,
        Hub(*options, data=data, quiet=False, env=room.env | env) as hub,
    ):
        until(hub.listening, "the hub to listen", 120)
        hub.type("start game")
        with room.recording() as recording:
            recording.wait_for_quiet(2)
        delays = [delay for speech in questions if (delay := _delay(room, hub, speech)) is not None]
        return delays, psutil.Process(hub.process.pid).memory_info().rss


def _delay(room: VirtualRoom, hub: Hub, speech: Samples) -> float | None:
    """Return the seconds of silence between the question and the answer, or None if none came."""
    with room.recording() as recording:
        room.play(speech)
        time.sleep(_PATIENCE)
        sounding = np.flatnonzero(np.abs(recording.samples) > 0.003)
        hub.type("stop talking")
        recording.wait_for_quiet(1.5)
    end = sounding[0] + len(speech)
    later = sounding[sounding > end + HEARING_RATE // 20]
    return float(later[0] - end) / HEARING_RATE if len(later) else None
