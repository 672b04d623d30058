"""Measures how soon a called card reaches a phone, and what listening costs, with the real hub in a virtual room.

The hub is muted. After the calls it hears 20 s of hiss, for its CPU time. The recogniser then hears an hour with a call
each minute, over which its memory should not grow. A call's delay includes the 180 ms of silence that ends it.
"""

import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks.hearing.accuracy import Clip
from tests.support.hub import Hub, Phone, until
from tests.support.room import VirtualRoom
from voicemind import language
from voicemind.audio.files import read
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.choice import Choice
from voicemind.hearing.listener import listen_to
from voicemind.language.phrases import Phrasebook

_QUIET = 0.001  # The hiss of a quiet room, 60 dB below full scale.
_PATIENCE = 4.0


def live(recognizer: str, models: Path, calls: Sequence[Clip], idle: float) -> dict[str, str]:
    options = ("--recognizer", recognizer, "--models", models, "--deck", 4, "--mute")
    with (
        VirtualRoom() as room,
        tempfile.TemporaryDirectory() as data,
        Hub(*options, data=data, quiet=False, env=room.env) as hub,
    ):
        until(hub.listening, "the hub to listen", 120)
        phone = hub.phone()
        hub.type("start game")
        phone.sees(phase="focus")
        delays = [delay for call in calls if (delay := _delay(room, hub, phone, call)) is not None]
        process = psutil.Process(hub.process.pid)
        process.cpu_percent()
        room.play(_hiss(idle))
        cpu, memory = process.cpu_percent(), process.memory_info().rss
    if not delays:
        raise SystemExit("No called card landed. Try `voicemind hear` on the corpus's numbers.")
    return {
        "Called cards that landed": f"{len(delays)} of {len(calls)}",
        "End of a call to the card on a phone, median": f"{np.median(delays) * 1000:.0f} ms",
        "The same, 90th percentile": f"{np.percentile(delays, 90) * 1000:.0f} ms",
        "CPU of the hub in a quiet room": f"{cpu:.1f}% of a core",
        "Memory of the hub": f"{memory / 1e6:.0f} MB",
    }


def hour(recognizer: str, models: Path, calls: Sequence[Clip]) -> dict[str, str]:
    """Measure memory over an hour of a quiet room with a call each minute, fed as fast as it can be heard."""
    phrasebook = Phrasebook(language.load("en"))
    ear = Choice(phrasebook, models, recognizer).open()
    sounds = [_sound(call) for call in calls[:10]]
    second = _hiss(1)
    blocks = (block for minute in range(60) for block in (sounds[minute % len(sounds)], *[second] * 58))
    memory = [psutil.Process().memory_info().rss / 1e6 for _ in listen_to(blocks, ear)]
    return {"Memory for hearing after 20 and 60 minutes": f"{memory[len(memory) // 3]:.0f} and {memory[-1]:.0f} MB"}


def _delay(room: VirtualRoom, hub: Hub, phone: Phone, call: Clip) -> float | None:
    """Return the seconds from the end of the call to its card on the phone, or None if it did not land."""
    if phone.view["phase"] != "playing":
        hub.type("we're ready")
        phone.sees(phase="playing")
    card = int(call.expect.removeprefix("card:"))
    sound = _sound(call)
    with room.recording() as recording, ThreadPoolExecutor(1) as player:
        player.submit(room.play, sound)
        # Samples arrive late and never early, so the earliest arrival says when the recording began.
        origin, landed = np.inf, None
        deadline = time.monotonic() + len(sound) / HEARING_RATE + _PATIENCE
        while landed is None and time.monotonic() < deadline:
            time.sleep(0.005)
            recorded = len(recording.samples)
            origin = min(origin, time.monotonic() - recorded / HEARING_RATE)
            landed = time.monotonic() if phone.view["pile"] else None
        ended = origin + _end_of_speech(recording.samples)
    if landed is None:
        return None
    right = phone.view["pile"] == [card]
    hub.type("undo")
    phone.sees(phase="focus")
    return float(landed - ended) if right else None


def _end_of_speech(sound: Samples) -> float:
    """Return the seconds to the last 10 ms within 30 dB of the loudest."""
    power = np.mean(sound[: len(sound) // 160 * 160].reshape(-1, 160) ** 2, axis=1)
    return float(np.flatnonzero(power > power.max() / 1000)[-1] + 1) / 100


def _sound(clip: Clip) -> Samples:
    return np.concatenate(list(read(clip.file)))


def _hiss(seconds: float) -> Samples:
    return _QUIET * np.random.default_rng(0).standard_normal(round(seconds * HEARING_RATE), np.float32)
