"""Scores a way of hearing on a corpus, in a process of its own so that its CPU and memory are its own too."""

import csv
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from voicemind import language
from voicemind.audio.files import read
from voicemind.commands import Heard, Intent, Verb
from voicemind.hearing.choice import open_recognizer
from voicemind.hearing.listener import listen_to
from voicemind.hearing.models import WHISPERS
from voicemind.hearing.whisper.model import WhisperModel
from voicemind.language.phrases import Phrasebook

BASELINE = "baseline"


@dataclass(frozen=True)
class Clip:
    path: Path
    set: str
    condition: str
    expect: str  # Such as "refocus" or "card:42", or "-" for no command.
    seconds: float


@dataclass(frozen=True)
class Outcome:
    clip: Clip
    heard: list[str]
    doubts: int
    seconds: float
    cpu: float


def clips(corpus: Path) -> list[Clip]:
    with (corpus / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = csv.DictReader(manifest, delimiter="\t")
        return [Clip(corpus / r["file"], r["set"], r["condition"], r["expect"], float(r["seconds"])) for r in rows]


def run(recognizer: str, models: Path, chosen: Sequence[Clip]) -> tuple[list[Outcome], float]:
    """Return the outcomes, and the peak memory in MB."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, recognizer, models, chosen).result()


def figures(outcomes: Sequence[Outcome]) -> dict[str, str]:
    spoken = [one for one in outcomes if one.clip.expect != "-"]
    chatter = [one for one in outcomes if one.clip.set == "chatter"]
    strays = [one for one in outcomes if one.clip.set == "strays"]
    minutes = sum(one.clip.seconds for one in chatter) / 60
    return {
        "Right command, clean": _share([_right(one) for one in spoken if one.clip.condition == "clean"]),
        "Right command, noisy room": _share([_right(one) for one in spoken if one.clip.condition == "room"]),
        "A wrong command": _share([bool(one.heard) and not _right(one) for one in spoken]),
        "Stray words taken": _share([bool(one.heard) for one in strays]),
        "Commands from chatter": f"{sum(len(one.heard) for one in chatter)} in {minutes:.1f} min",
        "“Say again” to chatter": str(sum(one.doubts for one in chatter)),
        "Reading a command, median": f"{np.median([one.seconds for one in spoken]) * 1000:.0f} ms",
        "CPU a command, mean": f"{np.mean([one.cpu for one in spoken]) * 1000:.0f} ms",
    }


def _right(outcome: Outcome) -> bool:
    return outcome.heard == [outcome.clip.expect]


def _share(cases: Sequence[bool]) -> str:
    return f"{100 * np.mean(cases):.1f}% of {len(cases)}" if cases else "none tried"


def _label(intent: Intent) -> str:
    return f"card:{intent.number}" if intent.verb is Verb.CARD else intent.verb.value


def _run(recognizer: str, models: Path, chosen: Sequence[Clip]) -> tuple[list[Outcome], float]:
    hear = _hearing(recognizer, models)
    outcomes = []
    for clip in chosen:
        began, cpu = time.perf_counter(), time.process_time()
        heard = hear(clip.path)
        labels = [_label(intent) for one in heard for intent in one.intents]
        doubts = sum(one.doubtful for one in heard)
        outcomes.append(Outcome(clip, labels, doubts, time.perf_counter() - began, time.process_time() - cpu))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return outcomes, peak / (1e6 if sys.platform == "darwin" else 1e3)


def _hearing(recognizer: str, models: Path) -> Callable[[Path], list[Heard]]:
    phrasebook = Phrasebook(language.load("en"))
    if recognizer != BASELINE:
        ear = open_recognizer(recognizer, phrasebook, models=models, data=None, model=None, report=print)
        return lambda path: list(listen_to(read(path), ear))
    model = WhisperModel(WHISPERS["whisper-base"].obtain(models, print), "en")

    def plain(path: Path) -> list[Heard]:
        [guess] = model.guesses(
            model.encode(np.concatenate(list(read(path))), window=30), prompt="", beams=1, tokens=48
        )
        return [Heard(0, 0, phrasebook.parse(guess.text))]

    return plain
