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

_TAUGHT = Path(__file__).parents[2] / "training" / "sentences"
_MOMENTS = {
    "vote": {"phase": "asking", "question": "shuriken"},
    "quit": {"phase": "asking", "question": "quit"},
    "real_focus": {"phase": "focus", "real_cards": True},
    "real_playing": {"phase": "playing", "real_cards": True, "top": 34},
}


@dataclass(frozen=True)
class Saying:
    moment: str
    kind: str  # A saying for the hub, talk, or a trap: a denial, a mention, a slip and the like.
    meaning: str  # Such as "refocus", "status:lives" or "add_bot:2 start", or "-" for none.
    text: str

    @property
    def wanted(self) -> list[str]:
        return [] if self.meaning == "-" else self.meaning.split()


@dataclass(frozen=True)
class Outcome:
    saying: Saying
    heard: list[str]
    asks: list[str]

    @property
    def at_once(self) -> bool:
        return self.heard == self.saying.wanted and not self.asks

    @property
    def understood(self) -> bool:
        return sorted(self.heard + self.asks) == sorted(self.saying.wanted)

    @property
    def wrong(self) -> list[Risk]:
        """The risk of each command that nobody wished for. A trap may be given any answer."""
        risks = [Verb(one.partition(":")[0]).row.risk for one in self.heard if one not in self.saying.wanted]
        return [risk for risk in risks if risk is not Risk.NONE or self.saying.kind != "trap"]


def read(file: Path) -> list[Saying]:
    """Return the sayings, but for those that the training's sentences happen to have word for word."""
    taught = {_letters(line) for its in _TAUGHT.glob("*.txt") for line in its.read_text("utf-8").splitlines()}
    with file.open(encoding="utf-8") as rows:
        sayings = [Saying(**row) for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)]
    return [saying for saying in sayings if _letters(saying.text) not in taught]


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
        Outcome(saying, *([_label(one, saying) for one in _net(answer[key])] for key in ("heard", "asks")))
        for saying, answer in zip(sayings, map(json.loads, answers.splitlines()), strict=True)
    ]


def figures(outcomes: Sequence[Outcome]) -> dict[str, str]:
    commands, talk, traps = (
        [one for one in outcomes if one.saying.kind == kind] for kind in ("saying", "talk", "trap")
    )
    return {
        "Understood, at once or after one question": share([one.understood for one in commands]),
        "Understood at once": share([one.at_once for one in commands]),
        "A wrong command": share([bool(one.wrong) for one in commands]),
        "A wrong question": share([bool(one.asks) and not one.understood for one in commands]),
        "Ordinary talk that is answered": share([bool(one.heard or one.asks) for one in talk]),
        "Traps that set off a wrong command": share([bool(one.wrong) for one in traps]),
        "Traps with a wish in them that is met": share([one.understood for one in traps if one.saying.wanted]),
        "Talk and traps that lay a card, spend or end something": str(
            sum(Risk.FINAL in one.wrong for one in talk + traps)
        ),
    }


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _net(commands: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
    """Return a card and its correction as the one card that is left, and leave out the hub's name said alone."""
    commands = [one for one in commands if one["command"] != Verb.WAKE]
    corrected = [one["command"] for one in commands] == [Verb.CARD, Verb.CORRECT]
    return [{**commands[1], "command": Verb.CARD}] if corrected else commands


def _label(command: Mapping[str, Any], saying: Saying) -> str:
    if saying.moment == "vote" and command["command"] == Verb.SHURIKEN:  # The table counts it as a yes.
        return Verb.YES
    number = command.get("card") or command.get("players") or (command.get("count", 1) > 1 and command["count"])
    parts = (command["command"], command.get("topic"), command.get("on") is False and "off", number)
    return ":".join(str(part) for part in parts if part)
