"""`voicemind demo` plays a short game for one person to watch and hear. It needs no phone, and no sound card."""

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
@options.speed
@options.loudspeaker
@options.mute
@options.data
@options.models
def command(
    language: str,
    recognizer: str,
    model: str | None,
    voice: str | None,
    speed: float,
    loudspeaker: str | None,
    mute: bool,
    data: Path,
    models: Path,
) -> None:
    """Watch and hear three scripted players play two levels.

    Their speech is synthesised and goes through the real recogniser and the real table. Nothing is saved.
    """
    from voicemind.cli.demo.game import Demo
    from voicemind.cli.demo.show import Show
    from voicemind.hearing.choice import open_recognizer
    from voicemind.language.phrases import Phrasebook
    from voicemind.speaking.speaker import Speaker
    from voicemind.speaking.voices.choice import open_voice

    if recognizer == "none":
        raise Problem("The demo shows the hub hearing, so it needs a recogniser. Add --recognizer auto.")
    spoken = languages.load(language)
    ears = open_recognizer(recognizer, Phrasebook(spoken), models=models, data=data, model=model, report=logs.report)
    click.echo(f"Three scripted players speak in a synthesised voice, and {ears.name.title()} hears them.")
    with Show() as show:
        mouth = show.enter_context(closing(open_voice(voice, spoken, models, logs.report)))
        if not mute:
            speaker = Speaker(open_voice(voice, spoken, models, logs.report), spoken, speed, logs.report)
            if trouble := show.sound_through(show.enter_context(closing(speaker)), loudspeaker):
                logs.report(f"{trouble}, so the demo is only printed. `voicemind devices` lists the loudspeakers.")
        click.echo()
        demo = Demo(spoken, mouth, ears, show)
        demo.play()
    click.echo(f"\nThe hub understood {demo.understood} of {demo.spoken} utterances. To play, run: voicemind")
