"""Measures whether the hub hears itself, and whether it hears a player who speaks over it, in simulated rooms.

Each room is run through the hub's echo filter, the real utterance cutter and Whisper. The filter was tuned in these
rooms, so real ones may be harder. The players are espeak-ng voices, or real ones if a corpus is given.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import soxr
from pywebrtc_audio import EchoCanceller

from benchmarks.echo.room import PLAYER, Acoustics, filtered, loudness, microphone
from benchmarks.hearing.accuracy import clips
from tests.support.speech import scene, speak
from voicemind import language as languages
from voicemind.audio.files import read
from voicemind.audio.sound import HEARING_RATE as RATE
from voicemind.audio.sound import SPEAKING_RATE, Samples
from voicemind.cli import options
from voicemind.commands import Intent, Verb
from voicemind.hearing.choice import Choice
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook
from voicemind.speaking.voices.choice import Voice

ROOMS = {
    "Living room": Acoustics(),
    "Loud, distorting, in a bare kitchen": Acoustics(echo=15, reverberation=0.6, distortion=1),
    "Drifting clocks, and 50 ms slips": Acoustics(drift=100, slip=0.05),
    "Delay jumping between 0.3 and 1.3 s": Acoustics(delay=0.3, slip=1),
    "Moved every 8 s": Acoustics(moved=True),
}
FILTERS: dict[str, Callable[[Samples, Samples], Samples]] = {
    "WebRTC": lambda near, far: EchoCanceller(RATE).process(near, far),
    "voicemind": filtered,
}
COMMANDS = ("42", "Ready?", "Start game.", "7", "Yes.", "Use shuriken.", "Refocus.", "90", "Stop.", "We agree.")
TALK = ("Level 3 complete! You earn a life.", "You can say: status, or undo.", "Oh! 61 came too soon.")
_TURN = 4  # Seconds for each line.

Call = tuple[Samples, Intent]


def calls(corpus: Path | None, count: int) -> list[Call]:
    random = np.random.default_rng(1)
    if corpus is None:
        voices = ("en-us+m3", "en-gb", "en-us+f3")
        cards = map(int, random.integers(1, 101, count))
        return [(speak(str(card), voices[card % 3]), Intent(Verb.CARD, card)) for card in cards]
    rows = [one for one in clips(corpus) if one.condition == "clean" and one.set in ("digits", "numbers", "answers")]
    chosen = []
    for index in random.permutation(len(rows))[:count]:
        sound = np.concatenate(list(read(rows[index].file)))
        loud = np.flatnonzero(np.abs(sound) > 0.03 * np.abs(sound).max())
        verb, _, card = rows[index].expect.partition(":")
        chosen.append((sound[max(loud[0] - 800, 0) : loud[-1] + 800], Intent(Verb(verb), int(card) if card else None)))
    return chosen


def in_turns(sounds: Sequence[Samples], after: float) -> Samples:
    track = scene(float(_TURN * len(sounds) + 2))
    for turn, sound in enumerate(sounds):
        start = round((turn * _TURN + after) * RATE)
        track[start : start + len(sound)] += sound
    return track


def score(sound: Samples, wanted: Sequence[Intent], recognizer: Recognizer) -> str:
    """Count the calls heard rightly and wrongly. The first turn is the hub's alone."""
    turns: list[list[Intent]] = [[] for _ in range(len(wanted) + 2)]
    for heard in listen_to([sound], recognizer):
        turns[int(heard.began // _TURN)] += heard.intents
    right = sum(got == [intent] for got, intent in zip(turns[1:], wanted, strict=False))
    return f"{right} | {sum(map(bool, turns)) - right}"


@click.command(help=__doc__)
@click.option("--corpus", type=click.Path(exists=True, file_okay=False, path_type=Path), help="As for hearing.")
@click.option("--calls", "count", default=30, show_default=True)
@click.option("--starts", default=2, show_default=True, help="Runs of ten lines, each with a new filter.")
@click.option("--webrtc", is_flag=True, help="Run WebRTC's canceller too.")
@options.voice
@options.models
def main(corpus: Path | None, count: int, starts: int, webrtc: bool, voice: str | None, models: Path) -> None:
    english = languages.load()
    recognizer = Choice(Phrasebook(english), models, "whisper").open()
    with closing(Voice(voice, english, models, print)) as speaking:
        commands, talk = (
            [soxr.resample(speaking.recite(text), SPEAKING_RATE, RATE) for text in texts] for texts in (COMMANDS, TALK)
        )
    sounds, wanted = zip(*calls(corpus, count), strict=True)
    hub = in_turns([talk[turn % len(talk)] for turn in range(count + 1)], 0.2)
    print(f"| Room | Filter | Of {starts * 10} own commands: taken for speech | Obeyed ", end="")
    print(f"| Of {count} calls over the hub: right | Wrong | % of a core |\n|---|---|---|---|---|---|---|")
    for name, room in ROOMS.items():
        players = in_turns([scene(0.1), *(call * (PLAYER / loudness(call)) for call in sounds)], 0.5 + room.delay)
        if room is ROOMS["Living room"]:
            alone = microphone(hub, players, replace(room, echo=None))
            print(f"| {name}, hub silent | | | | {score(alone, wanted, recognizer)} | |", flush=True)
        for label in FILTERS if webrtc else ["voicemind"]:
            own = []
            for seed in range(starts):
                far = scene(0.5, *(part for line in commands[seed:] + commands[:seed] for part in (line, 1.2)), 2.0)
                own += listen_to([FILTERS[label](microphone(far, far * 0, room, seed), far)], recognizer)
            near, began = microphone(hub, players, room), time.thread_time()
            passed = FILTERS[label](near, hub)
            share = 100 * (time.thread_time() - began) * RATE / len(hub)
            obeyed = sum(bool(heard.intents) for heard in own)
            print(f"| {name} | {label} | {len(own)} | {obeyed} | {score(passed, wanted, recognizer)} | {share:.0f} |")


if __name__ == "__main__":
    main()
