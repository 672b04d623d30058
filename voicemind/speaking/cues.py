"""Synthesises the cues, as a few struck notes each.

All are in D major's pentatonic scale, so two that overlap still agree; only a mistake leaves it. Good news rises and
bad news falls. None has a beat or a loop, and the tick never changes, since either would help the table count.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from voicemind.audio.sound import SPEAKING_RATE, Samples
from voicemind.lines import Cue
from voicemind.speaking.waveform import fade_out, samples

# Each overtone is (times the pitch, strength). The higher ones die sooner, as they do in a struck bar.
_Timbre = tuple[tuple[float, float], ...]
WOOD: _Timbre = ((1, 1), (2.6, 0.3), (3.9, 0.12))
MALLET: _Timbre = ((1, 1), (2, 0.12), (4, 0.16))
BELL: _Timbre = ((1, 1), (1.003, 0.3), (2, 0.28), (3, 0.1), (4.2, 0.04))
FELT: _Timbre = ((1, 1), (2, 0.55), (3, 0.25), (4, 0.08))  # Rich, so that a small loudspeaker can carry a low note.

D4, E4, F4, FS4, GS4, A4, B4, D5, E5, FS5, A5, B5, D6, E6, FS6, A6 = (
    440 * 2 ** (step / 12) for step in (-7, -5, -4, -3, -1, 0, 2, 5, 7, 9, 12, 14, 17, 19, 21, 24)
)


@dataclass(frozen=True, slots=True)
class Score:
    timbre: _Timbre
    notes: tuple[tuple[float, float], ...]  # When each is struck, in seconds, and its pitch.
    rings: float  # Seconds for which the last note rings.
    peak: float
    # Seconds before speech may follow. With None it waits its turn like a line, so as not to drown a card's number.
    clear: float | None = None


def _run(gap: float, *pitches: float) -> tuple[tuple[float, float], ...]:
    return tuple((index * gap, pitch) for index, pitch in enumerate(pitches))


_LAST_CHORD = ((0.66, D5), (0.66, FS5), (0.68, A5), (0.7, D6))
SCORES = {
    Cue.CARD: Score(WOOD, _run(0, B5), rings=0.07, peak=0.35, clear=0.04),
    Cue.OPEN: Score(BELL, _run(0, D5, A5), rings=1.1, peak=0.42, clear=0.4),
    Cue.JOIN: Score(MALLET, _run(0.09, A4, D5), rings=0.35, peak=0.3, clear=0.3),
    Cue.PAUSE: Score(MALLET, _run(0.14, FS5, D5), rings=0.4, peak=0.32, clear=0.35),
    Cue.VOTE: Score(BELL, _run(0.13, E5, E5, B5), rings=0.45, peak=0.3, clear=0.5),
    Cue.SHURIKEN: Score(WOOD, _run(0.035, A6, FS6, E6, D6, B5, A5, FS5), rings=0.35, peak=0.3, clear=0.4),
    Cue.MISTAKE: Score(FELT, ((0, GS4), (0, D4), (0.17, F4), (0.17, B4 / 2)), rings=0.6, peak=0.45, clear=0.5),
    Cue.TOO_SOON: Score(FELT, ((0, GS4 * 2), (0.05, D5)), rings=0.4, peak=0.33, clear=0.3),
    Cue.LEVEL: Score(MALLET, _run(0.085, D5, FS5, A5, D6), rings=0.5, peak=0.36),
    Cue.WON: Score(BELL, (*_run(0.11, A4, D5, FS5, A5, B5), *_LAST_CHORD), rings=1.3, peak=0.5),
    Cue.LOST: Score(FELT, _run(0.26, B4, FS4, E4, D4), rings=0.9, peak=0.36),
}


@cache
def compose(cue: Cue) -> Samples:
    score = SCORES[cue]
    length = samples(score.rings)
    sound = np.zeros(max(samples(start) for start, _ in score.notes) + length, np.float32)
    for start, pitch in score.notes:
        sound[samples(start) : samples(start) + length] += _strike(score.timbre, pitch, length)
    return sound * np.float32(score.peak / np.abs(sound).max())


def _strike(timbre: _Timbre, pitch: float, length: int) -> Samples:
    time = np.arange(length, dtype=np.float32) / SPEAKING_RATE
    dying = np.linspace(0, -4.5, length, dtype=np.float32)
    note = np.zeros(length, np.float32)
    for times, strength in timbre:
        note += strength * np.sin(2 * np.pi * pitch * times * time) * np.exp(dying * times**0.7)
    note *= 1 - np.exp(-time / 0.0015)  # A soft head on the mallet: no click.
    return fade_out(note, length // 4)
