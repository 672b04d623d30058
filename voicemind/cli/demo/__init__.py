"""`voicemind demo` plays a short game for one person to watch and hear. It needs no phone, and no sound card."""

from contextlib import ExitStack, closing

import click

from voicemind.cli import options
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.hub import logs


@click.command()
@options.hearing
@options.voice
@options.speed
@options.loudspeaker
@options.mute
def command(choice: Choice, voice: str | None, speed: float, loudspeaker: str | None, mute: bool) -> None:
    """Watch and hear three scripted players play two levels.

    Their speech is synthesised and goes through the real recogniser and the real table. Nothing is saved.
    """
    from voicemind.cli.demo.game import Demo
    from voicemind.cli.demo.show import Show
    from voicemind.cli.playing import playing
    from voicemind.speaking.speaker import Speaker
    from voicemind.speaking.voices.choice import Voice

    language, ears, show = choice.phrasebook.language, choice.open(), Show()
    with ExitStack() as parts:
        mouth = parts.enter_context(closing(Voice(voice, language, choice.models, logs.report)))
        try:
            if not mute:
                speaker = parts.enter_context(closing(Speaker(mouth, language, speed, logs.report)))
                parts.enter_context(playing(speaker.pull, loudspeaker))
                show = Show(speaker)
        except Problem as problem:
            logs.report(f"{str(problem).partition('. ')[0].rstrip('.')}, so the demo is only printed.")
        click.echo(f"Three scripted players speak in a synthesised voice, and {ears.name.title()} hears them.\n")
        demo = Demo(language, mouth, ears, show)
        demo.play()
    click.echo(f"\nThe hub understood {demo.understood} of {demo.spoken} utterances. To play, run: voicemind")
