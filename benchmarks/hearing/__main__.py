"""Measures how well, how soon and how cheaply the hub hears.

CORPUS is a folder of recordings with a manifest.tsv, as docs/benchmarks.md describes. `benchmarks.hearing.party` makes
one.
"""

import random
from pathlib import Path

import click

from benchmarks.hearing import accuracy, cuts, live
from benchmarks.report import print_table
from voicemind.cli import options
from voicemind.hearing.models import WHISPERS

_PARTS = ("accuracy", "cutter", "live")


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Run only these parts.")
@click.option("--recognizer", type=click.Choice(["whisper", "vosk"]), default="whisper", show_default=True)
@click.option("--against", metavar="REVISION", help="Score this git revision too, in the same run.")
@click.option("--calls", default=40, show_default=True, help="Cards to call in the virtual room.")
@options.models
def main(corpus: Path, only: tuple[str, ...], recognizer: str, against: str | None, calls: int, models: Path) -> None:
    parts = only or _PARTS
    clips = accuracy.clips(corpus)
    if "accuracy" in parts:
        if against:  # Release 0.1 hears with this, and would otherwise take whichever Whisper is here.
            WHISPERS["whisper-base"].obtain(models)
        chosen = ("--recognizer", recognizer, "--models", str(models.absolute()))
        runs = {"Now": accuracy.run(chosen, clips)} | (
            {against: accuracy.run_at(against, chosen, clips)} if against else {}
        )
        print_table({name: accuracy.figures(outcomes) for name, outcomes in runs.items()})
    if "cutter" in parts and (timed := [clip for clip in clips if clip.is_command and clip.ends]):
        conditions = sorted({clip.condition for clip in timed})
        print_table({name: cuts.figures([clip for clip in timed if clip.condition == name]) for name in conditions})
    if "live" in parts:
        # One clip for each card, as in a game. A corpus has far more than their share of digits.
        cards = {
            clip.expect: clip for clip in clips if clip.is_command and ":" in clip.expect and clip.condition == "clean"
        }
        called = random.Random(0).sample(list(cards.values()), min(calls, len(cards)))
        print_table(
            {recognizer: live.live(recognizer, models, called, idle=20) | live.hour(recognizer, models, called)}
        )


if __name__ == "__main__":
    main()
