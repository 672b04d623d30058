"""Says the sayings in synthetic voices and measured rooms that the hub's ear was not trained on."""

import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import soundfile
import soxr

from benchmarks.understanding.sayings import Saying
from tests.support.hub import Hub, until
from tests.support.room import VirtualRoom
from training import corpus
from training.acoustics import below, level, ring
from training.corpus import Split
from training.pieces import Sources, Speech
from training.steps import pick
from training.voices import VOICES_OF, synthetic_voice
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Risk, Verb

_VOICES = {Split.TEST: ("piper-cori", "flite-awb", "flite-kal16"), Split.TUNING: VOICES_OF[Split.TUNING]}

_CROWD = 20.0  # dB below the voice.
_PATIENCE = 3.0

_voice = cache(synthetic_voice)


def voiced(sayings: Sequence[Saying], models: Path, split: Split = Split.TEST) -> Iterator[Samples]:
    """Yield each saying, from its first sound to its last. The voices take turns."""
    random = np.random.default_rng(0)
    for saying, voice in zip(sayings, cycle(_VOICES[split])):
        samples, rate = _voice(voice, models, 0)(random, re.sub("[Ss]huriken", "shoorikken", saying.text))
        sounding = np.flatnonzero(np.abs(samples) > 0.01 * np.abs(samples).max())
        speech = soxr.resample(samples[sounding[0] : sounding[-1] + 1], rate, HEARING_RATE)
        yield speech * 0.4 / np.abs(speech).max()


def record(sayings: Sequence[Saying], models: Path, data: Path, split: Split, folder: Path) -> list[Path]:
    """Put each saying in one of the split's measured rooms, with a crowd of its speakers, and return the files."""
    files = [folder / f"{index}.flac" for index in range(len(sayings))]
    if all(file.exists() for file in files):
        return files
    acoustics = Speech(Sources(data, split, tuple(corpus.aligned(data, folder, split)))).acoustics
    random = np.random.default_rng(0)
    for file, speech in zip(files, voiced(sayings, models, split), strict=True):
        sound = ring(np.pad(speech, HEARING_RATE), pick(random, acoustics.measured_rooms))
        sound = sound / level(sound) + below(acoustics.crowd(random, len(sound)), _CROWD)
        soundfile.write(file, 0.05 * sound, HEARING_RATE)
    return files


def answers(sayings: Sequence[Saying], models: Path, count: int) -> dict[str, str]:
    """Ask a real hub questions aloud, and time its answers."""
    asking = {str(verb) for verb in Verb if verb.row.risk is Risk.NONE} - {Verb.REPEAT}
    questions = [one for one in sayings if one.kind == "saying" and one.meaning.partition(":")[0] in asking]
    chosen = [questions[index] for index in np.random.default_rng(0).permutation(len(questions))[:count]]
    sounds = list(voiced(chosen, models))
    options = ("--recognizer", "whisper", "--models", models, "--deck", 3)
    with (
        VirtualRoom() as room,
        tempfile.TemporaryDirectory() as data,
        Hub(*options, data=data, quiet=False, env=room.env) as hub,
    ):
        until(hub.listening, "the hub to listen", 120)
        hub.type("start game")
        with room.recording() as recording:
            recording.wait_for_quiet(2)
        delays = [delay for speech in sounds if (delay := _delay(room, hub, speech)) is not None]
        memory = psutil.Process(hub.process.pid).memory_info().rss
    return {
        "Questions answered aloud": f"{len(delays)} of {len(chosen)}",
        "End of the sentence to the answer's first sound, median": f"{np.median(delays) * 1000:.0f} ms",
        "The same, 90th percentile": f"{np.percentile(delays, 90) * 1000:.0f} ms",
        "The hub's memory": f"{memory / 1e6:.0f} MB",
    }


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
