"""`voicemind voices` lists the voices, and plays or saves a sample of each."""

import re
import time
from contextlib import closing
from pathlib import Path

import click

from voicemind import language as languages
from voicemind.audio.sound import SPEAKING_RATE, Samples
from voicemind.cli import options
from voicemind.cli.playing import playing
from voicemind.errors import Problem
from voicemind.hub import logs
from voicemind.language import Language
from voicemind.speaking.queue import SpeechQueue
from voicemind.speaking.voices import system
from voicemind.speaking.voices.choice import STANDS_IN, SYSTEM, Voice, default_voice, piper_voices
from voicemind.speaking.voices.process import EngineFailure, EngineProcess
from voicemind.speaking.waveform import wav


@click.command("voices")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--try", "try_all", is_flag=True, help="Play a sample of every voice that needs no download.")
@click.option("--text", metavar="TEXT", help="What the samples say.")
@click.option("--save", type=options.FOLDER, metavar="DIR", help="Write the samples there, and play nothing.")
@options.language
@options.models
@options.speed
@options.loudspeaker
def command(
    names: tuple[str, ...],
    try_all: bool,
    text: str | None,
    save: Path | None,
    language: str,
    models: Path,
    speed: float,
    loudspeaker: str | None,
) -> None:
    """List the voices, or hear them.

    Name a voice to hear it, and to download it if need be. The hub takes the same name: `--voice NAME`.
    """
    tongue = languages.load(language)
    if not (names or try_all or text or save):
        _list(tongue, models)
        return
    here = [name for name in piper_voices(tongue) if (models / name).is_dir()]
    for name in names or [*here, *_system_voices(tongue)]:
        sound = audition(name, tongue, models, text or tongue.data["voice"]["sample"], speed)
        if save:
            file = save / (re.sub(r"[^\w-]+", "_", name.removesuffix(".onnx")).strip("_") + ".wav")
            save.mkdir(parents=True, exist_ok=True)
            file.write_bytes(wav(sound))
            click.echo(file)
        else:
            click.echo(name)
            with playing((queue := SpeechQueue()).pull, loudspeaker):
                queue.ring(sound, 0, tick=False)
                time.sleep(len(sound) / SPEAKING_RATE)


def audition(name: str | None, language: Language, models: Path, text: str, speed: float = 1.0) -> Samples:
    """Return the text in the named voice, downloaded if need be. Unlike the hub, let no other voice stand in."""
    troubles: list[str] = []
    with closing(Voice(name, language, models, troubles.append)) as voice:
        sound = voice.recite(text, speed)
    if troubles or not len(sound):
        raise Problem(troubles[0].removesuffix(STANDS_IN) if troubles else "That text has no words. Give --text some.")
    return sound


def _list(language: Language, models: Path) -> None:
    notes = {
        name: f"Piper: {voice.note}" + ("" if (models / name).is_dir() else f"; {voice.size / 1e6:.0f} MB to download")
        for name, voice in piper_voices(language).items()
    }
    notes |= {SYSTEM: "the first of the system's voices"} | _system_voices(language)
    notes[default_voice(language)] += "; the default"
    for name, note in notes.items():
        click.echo(f"{name:{max(map(len, notes))}}  {note}")
    click.echo("\nHear one with `voicemind voices NAME`, or all with `--try`. Play with `voicemind --voice NAME`.")


def _system_voices(language: Language) -> dict[str, str]:
    with closing(EngineProcess()) as child:
        try:
            voices = system.suited(system.installed(child), language)
        except EngineFailure as failure:
            logs.report(f"The system's voices cannot be listed ({failure}). {failure.cure or system.CURE}")
            return {}
    return {system.short_name(voice, voices): f"system: {voice.name}" for voice in voices}
