"""Measures how well, how soon and how cheaply the hub hears.

CORPUS is a folder of recordings, such as `benchmarks.hearing.party` makes. Its manifest.tsv has the columns `file` (a
path within the folder), `set` (`strays`, `chatter`, `two voices`, or any other name for commands), `condition`
(`clean`, `room` or `television`), `expect` (such as `refocus`, `card:42`, or `-` for none) and `seconds`. It may add
the moment of the game: `phase`, `top`, `cards_left` and `real_cards`.

The manual's second corpus, which gives the live part its calls, is not distributed. Its digits, "yes", "no", "stop" and
stray words are from Speech Commands (Pete Warden and its contributors, CC BY 4.0). Its numbers to 100 are joined from
Asterisk's core sounds (Allison Smith, CC BY-SA 3.0). Its chatter is the coffee orders of Picovoice's speech-to-intent
benchmark (Apache-2.0). Piper and Flite say its 15 command phrases, so no person in it says "refocus" or "shuriken".

That corpus's room is simulated, with 0.4 s of reverberation, a speaker 1.1 m away, and kitchen noise (Freesound,
through Picovoice's benchmark) 15 dB below the speech. Nothing was fitted to it, but its errors were three times sorted
by cause, which guided the training's noise and the weighing. Its lone digits are missed most, since almost nobody in
the training data says one. A lower bar would take more stray words, which are single words too.
"""

import random
from pathlib import Path

import click

from benchmarks.hearing import accuracy, live
from benchmarks.report import print_table
from voicemind.cli import options

_PARTS = ("accuracy", "live")


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Run only these parts.")
@click.option("--recognizer", type=click.Choice(["whisper", "vosk"]), default="whisper", show_default=True)
@click.option("--calls", default=40, show_default=True, help="Cards to call in the virtual room.")
@options.models
def main(corpus: Path, only: tuple[str, ...], recognizer: str, calls: int, models: Path) -> None:
    parts = only or _PARTS
    clips = accuracy.clips(corpus)
    if "accuracy" in parts:
        outcomes = accuracy.run(("--recognizer", recognizer, "--models", str(models.absolute())), clips)
        print_table({recognizer: accuracy.figures(outcomes)})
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
