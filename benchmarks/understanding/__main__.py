"""Measures how well the hub understands model-written sayings: as text, aloud in a room, and how soon.

The spoken part takes its rooms and crowds from the folder that the models were trained from.

Models that had seen no phrase or training sentence wrote and labelled 1,640 sayings. One half, `--tuning`, served to
set the bars and to choose among readers. The other half is scored without the 152 that the training has word for word,
so the commonest wordings are missing. That leaves 287 for the hub, 198 of ordinary talk and 183 traps.

Piper's `cori` and Flite's `awb` and `kal16` say them in the test split's bathroom and lecture room, with a crowd 20 dB
below. No training or tuning had those voices or rooms, though one training voice is made in the same way as `kal16`.
The errors were once counted by kind, unread, and three faults were found by playing other sentences in these voices.
Nearly all the spoken traps that spend something are a number, a pause and more words: by then the card has landed.

The live part asks a real hub questions in the virtual room, and times the first sound of its answer. It and the
spoken part need the `flite` program, which `scripts/test` does not install.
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
