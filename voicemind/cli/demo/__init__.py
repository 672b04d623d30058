"""`voicemind demo` plays a short game for one person to watch, with no phone and no sound card."""

from contextlib import closing
from pathlib import Path

import click

from voicemind import language as languages
from voicemind.cli import options
from voicemind.errors import Problem
from voicemind.hub import logs


@click.command()
@options.language
@options.recognizer
@options.model
@options.voice
@options.data
@options.models
def command(language: str, recognizer: str, model: str | None, voice: str | None, data: Path, models: Path) -> None:
    """Watch three scripted players play two levels.

    Their speech is synthesised and goes through the real recogniser and the real table. Nothing is played or saved.
    """
    from voicemind.cli.demo.game import Demo
    from voicemind.hearing.choice import open_recognizer
    from voicemind.language.phrases import Phrasebook
    from voicemind.speaking.voices.choice import open_voice

    if recognizer == "none":
        raise Problem("The demo shows the hub hearing, so it needs a recogniser. Add --recognizer auto.")
    spoken = languages.load(language)
    ears = open_recognizer(recognizer, Phrasebook(spoken), models=models, data=data, model=model, report=logs.report)
    click.echo(f"Three scripted players speak in a synthesised voice, and {ears.name.title()} hears them.\n")
    with closing(open_voice(voice, spoken, models, logs.report)) as mouth:
        demo = Demo(spoken, mouth, ears)
        demo.play()
    click.echo(f"\nThe hub understood {demo.understood} of {demo.spoken} utterances. To play, run: voicemind")
