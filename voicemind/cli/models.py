"""`voicemind models` lists, downloads and removes models and voices."""

from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import click

from voicemind import downloads
from voicemind import language as languages
from voicemind.cli import options
from voicemind.errors import Problem
from voicemind.hearing.choice import RECOGNIZERS, open_recognizer
from voicemind.hearing.models import WHISPERS, default_recognizer, usual
from voicemind.hearing.models_on_disk import installed
from voicemind.hub import logs
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.model import ENCODER, encoder_for, load_reader
from voicemind.speaking.voices import piper
from voicemind.speaking.voices.choice import audition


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
    if action in ("list", "prepare") and names:
        raise click.UsageError(f"{action} takes no names.")
    if action in ("download", "remove") and not names:
        raise click.UsageError(f"Name what to {action}, as in `voicemind models {action} vosk`.")
    if action == "list":
        _list(tongue, models)
    elif action == "prepare":
        _prepare(tongue, models, model, voice)
    else:
        offers = [_offer(name, tongue, models) for name in names]
        done = [_attempt(_download if action == "download" else _remove, offer, models) for offer in offers]
        if not all(done):  # Only now, so that one failure does not stop the others.
            raise SystemExit(1)


def _catalogue() -> dict[str, downloads.Download]:
    vosks = [usual("vosk", languages.load(code)) for code in languages.codes()]
    return {**{model.name: model for model in vosks}, **WHISPERS, ENCODER.name: ENCODER, **piper.VOICES}


def _offer(name: str, language: Language, models: Path) -> downloads.Download:
    if name in RECOGNIZERS:
        return usual(name, language)
    catalogue = _catalogue()
    if name in catalogue:
        return catalogue[name]
    for own in installed(models):
        if own.name == name:
            raise Problem(f"{name} is your own, and could not be downloaded again. Its folder is {own.folder}.")
    nearest = get_close_matches(name, [*catalogue, *RECOGNIZERS], n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else "`voicemind models` lists them."
    raise Problem(f"There is no model {name!r}. {hint}")


def _list(language: Language, models: Path) -> None:
    default = usual(default_recognizer(language), language)
    catalogue = _catalogue()
    rows = [("NAME", "STATE", "NOTE")]
    for offer in catalogue.values():
        note = f"a voice: {offer.note}" if isinstance(offer, piper.PiperVoice) else offer.note
        here = (models / offer.name).is_dir()
        state = _size_on_disk(models / offer.name) if here else f"{downloads.megabytes(offer.size)} to download"
        rows.append((offer.name, state, f"{note}; the default" if offer.name == default.name else note))
    rows += [
        (own.name, _size_on_disk(own.folder), f"your own, for {own.recognizer}")
        for own in installed(models)
        if own.name not in catalogue
    ]
    name_width, state_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, state, note in rows:
        click.echo(f"{name:{name_width}}  {state:{state_width}}  {note}")
    click.echo(f"\nThey are kept in {models}. Fetch one with `voicemind models download NAME`.")
    click.echo("Play with `voicemind --model NAME` or `--voice NAME`.")


def _size_on_disk(folder: Path) -> str:
    return f"here, {downloads.megabytes(sum(file.stat().st_size for file in folder.rglob('*') if file.is_file()))}"


def _download(offer: downloads.Download, models: Path) -> str:
    offer.obtain(models, logs.report)
    return f"{offer.name} is here."


def _remove(offer: downloads.Download, models: Path) -> str:
    removed = downloads.uninstall(models / offer.name, logs.report)
    return f"Removed {offer.name}." if removed else f"{offer.name} was not here."


def _prepare(language: Language, models: Path, model: str | None, voice: str | None) -> None:
    """Fetch and try the voice, the encoder and both recognisers, as a slow machine needs Vosk. One of those will do."""
    phrasebook = Phrasebook(language)
    kinds = ["auto"] if model else RECOGNIZERS
    hears = [_attempt(_try_hearing, kind, phrasebook, models, model) for kind in kinds]
    speaks = _attempt(_try_speaking, voice, language, models)
    understands = not encoder_for(language) or _attempt(_try_understanding, models)
    skills = {"hear": any(hears), "understand": understands, "speak": speaks}
    if lacks := " or ".join(skill for skill, works in skills.items() if not works):
        raise Problem(f"Not ready: the hub would not {lacks} as you asked. Mend the above, and prepare again.")
    click.echo(
        "Ready to play with no internet. The phones still need a Wi-Fi network or hotspot to share with the hub."
    )


def _try_hearing(kind: str, phrasebook: Phrasebook, models: Path, model: str | None) -> str:
    recognizer = open_recognizer(kind, phrasebook, models=models, data=None, model=model, report=logs.report)
    return f"{recognizer.name.capitalize()} is here, and loads."


def _try_understanding(models: Path) -> str:
    load_reader(ENCODER.obtain(models, logs.report))
    return "The sentence encoder is here, and loads."


def _try_speaking(name: str | None, language: Language, models: Path) -> str:
    audition(name, language, models, logs.report, language.spell(42))
    return "The voice is here, and speaks."


def _attempt(job: Callable[..., str], *arguments: object) -> bool:
    """Print the job's result or its `Problem`, and return whether it worked."""
    try:
        click.echo(job(*arguments))
    except Problem as problem:
        logs.report(str(problem))
        return False
    return True
