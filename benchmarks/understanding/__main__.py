"""Measures how well the hub understands model-written sayings: as text, aloud in a room, and how soon.

The spoken part takes its rooms and crowds from the folder that the models were trained from.
"""

import tempfile
from pathlib import Path

import click

from benchmarks.report import print_table
from benchmarks.understanding import sayings
from voicemind.cli import options

_PARTS = ("text", "spoken", "live")


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Run only these parts.")
@click.option("--tuning", is_flag=True, help="Use the half that is for tuning, and list what went wrong.")
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The training's folder.")
@click.option("--recordings", type=click.Path(file_okay=False, path_type=Path), help="Keep them here, to use again.")
@click.option("--questions", default=40, show_default=True, help="To ask the live hub.")
@options.models
def main(
    only: tuple[str, ...], tuning: bool, data: Path | None, recordings: Path | None, questions: int, models: Path
) -> None:
    parts = only or _PARTS
    if "spoken" in parts and not data:
        raise click.UsageError("The spoken part needs --data. Leave it out with --only text --only live.")
    half = sayings.TUNING if tuning else sayings.HELD_OUT
    said, chosen = sayings.read(half), ("--recognizer", "whisper", "--models", str(models))
    runs = {"As text": sayings.hear(said, chosen)} if "text" in parts else {}
    if "spoken" in parts:
        from benchmarks.understanding.spoken import record
        from training.corpus import Split

        with tempfile.TemporaryDirectory() as scratch:
            split, folder = Split.TUNING if tuning else Split.TEST, (recordings or Path(scratch)) / half.stem
            runs["Spoken"] = sayings.hear(said, chosen, record(said, models, data, split, folder))
    for name, outcomes in runs.items() if tuning else ():
        for one in (one for one in outcomes if not one.understood):
            print(name, one.saying.moment, one.saying.meaning, one.saying.text, one.heard, one.asks, sep=" | ")
    if runs:
        print_table({name: sayings.figures(outcomes) for name, outcomes in runs.items()})
    if "live" in parts:
        from benchmarks.understanding.spoken import answers

        print_table({"Live": answers(said, models, questions)})


if __name__ == "__main__":
    main()
