"""Reads the model-written sayings, and scores what `voicemind hear` makes of them."""

import csv
import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.report import share
from voicemind.commands import Risk, Verb

HELD_OUT, TUNING = (Path(__file__).with_name(name) for name in ("held-out.tsv", "tuning.tsv"))
NAMES = ["Ana", "Ben", "Cy"]
TALK = "-"

_MOMENTS = {
    "vote": {"phase": "asking", "question": "shuriken"},
    "quit": {"phase": "asking", "question": "quit"},
    "real_focus": {"phase": "focus", "real_cards": True},
    "real_playing": {"phase": "playing", "real_cards": True},
}


@dataclass(frozen=True)
class Saying:
    moment: str
    meaning: str  # Such as "refocus" or "status:lives", or `TALK`.
    text: str


@dataclass(frozen=True)
class Outcome:
    saying: Saying
    heard: list[str]
    asks: list[str]

    @property
    def at_once(self) -> bool:
        return self.heard == [self.saying.meaning]

    @property
    def understood(self) -> bool:
        return self.at_once or (not self.heard and self.asks == [self.saying.meaning])

    @property
    def as_wanted(self) -> bool:
        return not (self.heard or self.asks) if self.saying.meaning == TALK else self.at_once

    @property
    def is_final(self) -> bool:
        return any(Verb(label.partition(":")[0]).row.risk is Risk.FINAL for label in self.heard)


def read(file: Path) -> list[Saying]:
    with file.open(encoding="utf-8") as rows:
        return [Saying(**row) for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)]


def hear(sayings: Sequence[Saying], options: Sequence[str], files: Sequence[Path] = ()) -> list[Outcome]:
    """Hear each saying at its moment: as text, or from its file if there are files."""
    sources = [{"file": str(file)} for file in files] or [{"text": saying.text} for saying in sayings]
    lines = [
        json.dumps({**source, **_MOMENTS.get(saying.moment, {"phase": saying.moment}), "names": NAMES})
        for saying, source in zip(sayings, sources, strict=True)
    ]
    command = [sys.executable, "-m", "voicemind", "hear", "--json", *options, "-"]
    answers = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True).stdout
    return [
        Outcome(saying, *([_label(one, saying) for one in answer[key]] for key in ("heard", "asks")))
        for saying, answer in zip(sayings, map(json.loads, answers.splitlines()), strict=True)
    ]


def figures(outcomes: Sequence[Outcome]) -> dict[str, str]:
    commands = [one for one in outcomes if one.saying.meaning != TALK]
    talk = [one for one in outcomes if one.saying.meaning == TALK]
    return {
        "Understood, at once or after one question": share([one.understood for one in commands]),
        "Understood at once": share([one.at_once for one in commands]),
        "A wrong command": share([bool(one.heard) and not one.at_once for one in commands]),
        "A wrong question": share([bool(one.asks) and not one.understood for one in commands]),
        "Ordinary talk that is answered": share([bool(one.heard or one.asks) for one in talk]),
        "Talk that lays a card, spends or ends something": f"{sum(one.is_final for one in talk)} of {len(talk)}",
    }


def _label(command: Mapping[str, Any], saying: Saying) -> str:
    if saying.moment == "vote" and command["command"] == Verb.SHURIKEN:  # The table counts it as a yes.
        return Verb.YES
    return ":".join(filter(None, (command["command"], command.get("topic"))))
