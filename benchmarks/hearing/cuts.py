"""Measures the cutter by itself, on the clips of a corpus whose manifest says when the speech begins and ends."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.hearing.accuracy import Clip
from voicemind.audio.files import read
from voicemind.audio.sound import HEARING_RATE
from voicemind.hearing.utterances import Cutter, Ended, MayHaveEnded, Utterance

_BLOCK = HEARING_RATE // 100
_SLACK = 0.02  # Seconds, which is as exact as the manifest is.
_HELD_OPEN = 0.6  # Seconds after the speech.


class Found(NamedTuple):
    """An utterance, the stretch of the clip that its sound covers, and when the cutter ended it."""

    utterance: Utterance
    first: float
    last: float
    given: float


def figures(clips: Sequence[Clip]) -> dict[str, str]:
    judged = [_judge(clip.begins, clip.ends, _found(clip)) for clip in clips if clip.begins and clip.ends]
    faults = [fault for fault, _ in judged]
    delays = [delay for _, delay in judged if delay is not None]
    names = ("Cut well", "Missed", "Split", "Start clipped", "End clipped", "Held open")
    shares = {name: f"{100 * faults.count(name) / len(faults):.1f}%" for name in names}
    return shares | {"Ended after the speech, median": f"{np.median(delays) * 1000:.0f} ms", "Clips": str(len(faults))}


def _found(clip: Clip) -> list[Found]:
    sound, cutter = np.concatenate(list(read(clip.file))), Cutter()
    offered: dict[Utterance, float] = {}
    found = []
    for start in range(0, len(sound), _BLOCK):
        now = (start + _BLOCK) / HEARING_RATE
        for cut in cutter.feed(sound[start : start + _BLOCK], start / HEARING_RATE):
            if isinstance(cut, MayHaveEnded):
                offered[cut.utterance] = now
            elif isinstance(cut, Ended) and cut.utterance.whole:
                last = offered.get(cut.utterance, now)
                found.append(Found(cut.utterance, last - len(cut.utterance.speech) / HEARING_RATE, last, now))
    return found


def _judge(begins: float, ends: float, found: Sequence[Found]) -> tuple[str, float | None]:
    """Return the first fault of the cut, and how long after the speech it came."""
    during = [one for one in found if one.utterance.began < ends and one.utterance.ended > begins]
    if len(during) != 1:
        return "Split" if during else "Missed", None
    [one] = during
    faults = {
        "Start clipped": one.first > begins + _SLACK,
        "End clipped": one.last < ends - _SLACK,
        "Held open": one.given > ends + _HELD_OPEN,
    }
    return next((name for name, failed in faults.items() if failed), "Cut well"), one.given - ends
