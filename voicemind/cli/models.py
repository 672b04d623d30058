"""`voicemind models` lists, downloads and removes models and voices."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from voicemind import language as languages
from voicemind.cli import options
from voicemind.cli.settings.values import nearest
from voicemind.cli.voices import audition
from voicemind.downloads import Download, uninstall
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.hearing.models import RECOGNIZERS, WHISPERS, default_recognizer, installed, usual
from voicemind.hub import logs
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.model import ENCODER, load_reader
from voicemind.speaking.voices.choice import PIPER_VOICES, default_voice


@click.command("models")
@click.argument("action", type=click.Choice(["list", "download", "remove", "prepare"]), default="list")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.models
@options.language
@options.model
@options.voice
def command(
    action: str, names: tuple[str, ...], models: Path, language: str, model: str | None, voice: str | None
) -> None:
    """List, download and remove speech models and voices.

    \b
    list              what is here and what can be had (the default)
    download NAME...  fetch these; `vosk` and `whisper` mean the usual one
    remove NAME...    delete these, and any unfinished download of them
    prepare           fetch and try all that a game with no internet needs,
                      with the --model and --voice that you will play with
    """
    tongue = languages.load(language)
    vosks = [usual("vosk", languages.load(code)) for code in languages.codes()]
    offers = {offer.name: offer for offer in (*vosks, *WHISPERS.values(), ENCODER, *PIPER_VOICES.values())}
    if bool(names) != (action in ("download", "remove")):
        raise click.UsageError(f"{action} takes no names." if names else f"Name what to {action}, such as vosk.")
    if action == "list":
        _list(offers, tongue, models)
    elif action == "prepare":
        _prepare(Choice(Phrasebook(tongue), models, model=model), voice)
    else:
        offers |= {kind: usual(kind, tongue) for kind in RECOGNIZERS}
        if unknown := [name for name in names if name not in offers]:
            raise Problem(f"{unknown[0]!r} is no model that voicemind downloads. {nearest(unknown[0], offers)}")
        chosen = [offers[name] for name in names]
        if action == "download":  # One failure does not stop the others.
            done = [_attempt(partial(one.obtain, models), f"{one.name} is here.") for one in chosen]
        else:
            done = [_attempt(partial(uninstall, models / one.name), f"Removed {one.name}.") for one in chosen]
        if not all(done):
            raise SystemExit(1)


def _list(offers: Mapping[str, Download], language: Language, models: Path) -> None:
    defaults = usual(default_recognizer(language), language).name, default_voice(language)
    notes = {name: ("a voice: " if one.kind == "voice" else "") + one.note for name, one in offers.items()}
    notes |= {name: f"your own, for {kind}" for name, kind in installed(models).items() if name not in offers}
    for name, note in notes.items():
        size = sum(file.stat().st_size for file in (models / name).rglob("*") if file.is_file())
        state = (
            f"here, {size / 1e6:,.0f} MB"
            if (models / name).is_dir()
            else f"{offers[name].size / 1e6:,.0f} MB to download"
        )
        click.echo(f"{name:{max(map(len, notes))}}  {state:18}  {note}{'; the default' * (name in defaults)}")
    click.echo(f"\nThey are kept in {models}. Fetch one with `voicemind models download NAME`.")
    click.echo("Play with `voicemind --model NAME` or `--voice NAME`.")


def _prepare(choice: Choice, voice: str | None) -> None:
    """Fetch and try the voice, the encoder and both recognisers, as a slow machine needs Vosk. One of those will do."""
    language, models = choice.phrasebook.language, choice.models
    ways = (
        {"The model": choice} if choice.model else {one.title(): replace(choice, recognizer=one) for one in RECOGNIZERS}
    )
    hears = [_attempt(way.open, f"{name} is here, and loads.") for name, way in ways.items()]
    skills = {
        "hear": any(hears),
        "understand": _attempt(lambda: load_reader(language, models), "All that it needs to understand is here."),
        "speak": _attempt(lambda: audition(voice, language, models, "42"), "The voice is here, and speaks."),
    }
    if lacks := " or ".join(skill for skill, works in skills.items() if not works):
        raise Problem(f"Not ready: the hub would not {lacks} as you asked. Mend the above, and prepare again.")
    click.echo("Ready to play with no internet. The phones still need a Wi-Fi or hotspot to share with the hub.")


def _attempt(job: Callable[[], object], done: str) -> bool:
    """Do the job, print that it is done or else its `Problem`, and return whether it worked."""
    try:
        job()
    except Problem as problem:
        logs.report(str(problem))
        return False
    click.echo(done)
    return True
