"""Measures how well, soon and cheaply the hub hears, beside plain whisper-base (30 s window, exact matching).

CORPUS is a folder of recordings with a manifest.tsv, as docs/benchmarks.md describes.
"""

import random
from collections.abc import Mapping
from pathlib import Path

import click

from benchmarks.hearing import accuracy, live
from voicemind.cli import options

_PARTS = ("accuracy", "baseline", "live")


def _table(columns: Mapping[str, Mapping[str, str]]) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |", flush=True)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Run only these parts.")
@click.option("--recognizer", type=click.Choice(["whisper", "vosk"]), default="whisper", show_default=True)
@click.option("--sample", default=120, show_default=True, help="Files for the baseline, which is slow.")
@click.option("--calls", default=24, show_default=True, help="Numbers to call in the virtual room.")
@options.models
def main(corpus: Path, only: tuple[str, ...], recognizer: str, sample: int, calls: int, models: Path) -> None:
    parts = only or _PARTS
    clips = accuracy.clips(corpus)
    random.Random(0).shuffle(clips)
    if "accuracy" in parts:
        outcomes, _ = accuracy.run(recognizer, models, clips)
        halves = {
            name: [one for one in outcomes if one.clip.path.stem[-1] in digits]
            for name, digits in (("Even files", "02468"), ("Odd files", "13579"))
        }
        _table({name: accuracy.figures(some) for name, some in {"All files": outcomes, **halves}.items() if some})
    if "baseline" in parts:
        runs = {name: accuracy.run(name, models, clips[:sample]) for name in (recognizer, accuracy.BASELINE)}
        _table({name: accuracy.figures(run) | {"Peak memory": f"{peak:.0f} MB"} for name, (run, peak) in runs.items()})
    if "live" in parts:
        called = [clip for clip in clips if clip.expect.startswith("card:") and clip.condition == "clean"][:calls]
        figures = live.live(recognizer, models, called, idle=20)
        _table({recognizer: figures | live.hour(recognizer, models, called)})


if __name__ == "__main__":
    main()
