"""Measures how soon a card's tick and its number are heard: python -m benchmarks.speaking [VOICE]...

The sound goes through the hub's own output into the virtual room, and the hub's own microphone hears it there.
Beside that stands what rendering on demand would add.
"""

import argparse
import os
import random
import time
from contextlib import closing

import numpy as np
import psutil

from tests.support.hub import until
from tests.support.room import VirtualRoom
from tests.support.speech import MODELS
from voicemind import language
from voicemind.audio.local import LocalRoom
from voicemind.audio.sound import HEARING_RATE, SPEAKING_RATE, Block, Samples
from voicemind.lines import Cue, Line, Manner
from voicemind.speaking.cues import compose
from voicemind.speaking.speaker import Speaker
from voicemind.speaking.voices.choice import Voice

ENGLISH = language.load("en")
AUDIBLE = 0.02


class Tap:
    """Keeps what leaves the speaker and what the microphone hears, with the time of each."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self.pulled: list[tuple[float, Samples]] = []
        self.heard: list[tuple[float, Samples]] = []

    def pull(self, count: int) -> Samples:
        block = self._speaker.pull(count)
        self.pulled.append((time.monotonic(), block))
        return block

    def hear(self, block: Block) -> None:
        self.heard.append((block.at, block.near))


def onset(blocks: list[tuple[float, Samples]], rate: int) -> float:
    at, block = next((at, block) for at, block in blocks if np.abs(block).max() > AUDIBLE)
    return at + int(np.argmax(np.abs(block) > AUDIBLE)) / rate


def number_after_tick(blocks: list[tuple[float, Samples]]) -> float:
    """Return the seconds from the tick to the number, which is what is left when the tick is subtracted."""
    sound = np.concatenate([block for _, block in blocks])
    tick = compose(Cue.CARD)
    sound = sound[np.argmax(np.abs(sound) > AUDIBLE) - np.argmax(np.abs(tick) > AUDIBLE) :]
    sound[: len(tick)] -= tick
    return int(np.flatnonzero(np.abs(sound) > AUDIBLE)[0]) / SPEAKING_RATE


def lay(speaker: Speaker, tap: Tap, card: int) -> tuple[float, float, float]:
    """Return the seconds until the tick leaves the speaker, until it is in the room, and until the number is."""
    speaker.hush()
    time.sleep(0.3 + random.random() / 50)
    tap.pulled.clear()
    tap.heard.clear()
    laid = time.monotonic()
    speaker.cue(Cue.CARD)
    speaker.say(Line(str(card), Manner.NUMBER))
    time.sleep(0.4)
    in_room = onset(tap.heard, HEARING_RATE) - laid
    return onset(tap.pulled, SPEAKING_RATE) - laid, in_room, in_room + number_after_tick(tap.pulled)


def measure(name: str, cards: list[int]) -> None:
    voice = Voice(name, ENGLISH, MODELS, print)
    began = time.monotonic()
    with closing(Speaker(voice, ENGLISH, 1.0, print)) as speaker:
        speaker.wait_prepared()
        ready = time.monotonic() - began
        engines = [child for child in psutil.Process().children() if "engines.py" in " ".join(child.cmdline())]
        memory = sum(engine.memory_info().rss for engine in engines)
        tap = Tap(speaker)
        with closing(LocalRoom(None, None, lambda _trouble: None, lambda _hearing: None)) as room:
            room.open(tap.pull, tap.hear)
            until(lambda: room.hearing, "the microphone")
            time.sleep(2)
            delays = np.array([lay(speaker, tap, card) for card in cards])
        on_demand = []
        for card in cards:
            began = time.monotonic()
            voice.recite(str(card))
            on_demand.append(time.monotonic() - began)
    cells = [f"{np.median(column) * 1000:.0f} ({max(column) * 1000:.0f})" for column in (*delays.T, on_demand)]
    print(f"| {name} | {' | '.join(cells)} | {ready:.1f} s | {memory / 1e6:.0f} MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", nargs="*", default=["system", "piper-john"])
    parser.add_argument("--cards", type=int, default=50)
    arguments = parser.parse_args()
    print("Milliseconds from the card, median (worst). Targets: the tick within 50, the number within 150.\n")
    print("| Voice | Tick sent | Tick heard | Number heard | Render on demand | Stock ready | Engine |")
    print("|---|---|---|---|---|---|---|")
    with VirtualRoom() as room:
        os.environ.update(room.env)
        for name in arguments.voices:
            measure(name, random.Random(0).sample(range(1, 101), arguments.cards))


if __name__ == "__main__":
    main()
