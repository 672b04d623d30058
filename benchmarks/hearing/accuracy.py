"""Scores `voicemind hear` on a corpus, and measures its CPU time."""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import psutil

from benchmarks.report import share

_ROOT = Path(__file__).parents[2]
_MOMENT = ("phase", "top", "cards_left", "real_cards")


class Clip(msgspec.Struct, frozen=True):
    """One row of a corpus's manifest."""

    file: str
    set: str
    condition: str
    expect: str  # Such as "refocus" or "card:42", or "-" for no command.
    seconds: float
    phase: str | None = None
    top: int | None = None
    cards_left: int | None = None
    real_cards: bool | None = None

    @property
    def is_command(self) -> bool:
        return self.expect != "-" and " " not in self.expect


@dataclass(frozen=True)
class Outcome:
    clip: Clip
    heard: list[str]
    cpu: float

    @property
    def right(self) -> bool:
        return self.heard == self.clip.expect.split()

    @property
    def wrong(self) -> bool:
        """Whether it gave a command that nobody said, or a higher card without the lower."""
        return self.heard != self.clip.expect.split()[: len(self.heard)]


def clips(corpus: Path) -> list[Clip]:
    with (corpus / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = [{key: value for key, value in row.items() if value} for row in csv.DictReader(manifest, delimiter="\t")]
    return [msgspec.convert(row | {"file": str(corpus.absolute() / row["file"])}, Clip, strict=False) for row in rows]


def label(command: str, card: int | None) -> str:
    return f"card:{card}" if command == "card" else str(command)


def run(options: Sequence[str], chosen: Sequence[Clip]) -> list[Outcome]:
    """Hear each clip at its moment of the game."""
    lines = [json.dumps({key: getattr(clip, key) for key in ("file", *_MOMENT)}) for clip in (chosen[0], *chosen)]
    with tempfile.TemporaryFile("w+") as requests:
        requests.write("\n".join(lines))
        requests.seek(0)
        command = [sys.executable, "-m", "voicemind", "hear", "--json", *options, "-"]
        return _outcomes(psutil.Popen(command, cwd=_ROOT, stdin=requests, stdout=subprocess.PIPE), chosen)


def figures(outcomes: Sequence[Outcome]) -> dict[str, str]:
    def among(name: str) -> list[Outcome]:
        return [one for one in outcomes if one.clip.set == name]

    table = {}
    spoken = [one for one in outcomes if one.clip.is_command]
    for condition in sorted({one.clip.condition for one in spoken}):
        here = [one for one in spoken if one.clip.condition == condition]
        table[f"Right, {condition}"] = share([one.right for one in here])
        for name in sorted({one.clip.set for one in here}):
            table[f"Right, {condition}: {name}"] = share([one.right for one in here if one.clip.set == name])
        table[f"Wrong, {condition}"] = share([one.wrong for one in here])
    minutes = sum(one.clip.seconds for one in among("chatter")) / 60
    cpu = np.mean([one.cpu for one in spoken if one.clip.condition != "television"])  # Which is mostly talk to read.
    return table | {
        "Wrong, all": share([one.wrong for one in spoken]),
        "Stray words taken": share([one.wrong for one in among("strays")]),
        "Two voices at once: a wrong card": share([one.wrong for one in among("two voices")]),
        "Commands from chatter": f"{sum(len(one.heard) for one in among('chatter'))} in {minutes:.1f} min",
        "CPU a command, mean": f"{cpu * 1000:.0f} ms",
    }


def _outcomes(process: psutil.Popen, chosen: Sequence[Clip]) -> list[Outcome]:
    """Read the answers. The first is to a clip that is only there so that loading is not counted."""
    with process:
        answers = [(json.loads(line)["heard"], sum(process.cpu_times()[:2])) for line in process.stdout]
    if process.returncode:
        raise SystemExit("`voicemind hear` failed.")
    return [
        Outcome(clip, [label(one["command"], one.get("card")) for one in heard], cpu - before)
        for clip, (_, before), (heard, cpu) in zip(chosen, answers[:-1], answers[1:], strict=True)
    ]
