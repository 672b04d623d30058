"""`voicemind hear`: what the hub would make of some recordings."""

import json
from pathlib import Path

import click

from voicemind import language as languages
from voicemind.cli import options, settings
from voicemind.commands import Heard, Intent
from voicemind.errors import Problem


@click.command("hear")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a file.")
@options.recognizer
@options.model
@options.models
@options.language
@options.data
def command(
    files: tuple[str, ...], as_json: bool, recognizer: str, model: str | None, models: Path, language: str, data: Path
) -> None:
    """Print the commands in sound files.

    WAV, FLAC, Ogg and MP3 take the same path as the microphone, with every command allowed.
    """
    from voicemind.audio.files import read
    from voicemind.hearing.choice import open_recognizer
    from voicemind.hearing.listener import listen_to
    from voicemind.language.phrases import Phrasebook

    if recognizer == "none":
        raise Problem("There is nothing to hear with. Choose --recognizer auto, vosk or whisper.")
    phrasebook = Phrasebook(languages.load(language), settings.current().phrases)
    ear = open_recognizer(recognizer, phrasebook, models=models, data=data, model=model, report=_warn)
    failed = False
    for file in files:
        commands: list[Heard] = []
        error: dict[str, str] = {}
        try:
            commands.extend(heard for heard in listen_to(read(file), ear) if heard.intents or heard.doubtful)
        except Problem as problem:
            failed, error = True, {"error": str(problem)}
            _warn(f"Error: {problem}")
        if as_json:
            intents = [_fields(intent) for heard in commands for intent in heard.intents]
            click.echo(json.dumps({"file": file, "heard": intents, **error}))
        elif commands or not error:
            click.echo(f"{click.format_filename(file)}: {', '.join(map(_in_words, commands)) or 'no command'}")
    if failed:
        raise SystemExit(1)


def _warn(message: str) -> None:
    click.echo(message, err=True)


def _fields(intent: Intent) -> dict[str, object]:
    fields = {
        "command": str(intent.verb),
        intent.verb.row.number or "": intent.number,
        "topic": intent.topic,
        "on": intent.on if intent.verb.row.switch else None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _in_words(heard: Heard) -> str:
    def words(intent: Intent) -> str:
        parts = (intent.verb, intent.number, intent.topic, None if intent.on else "off")
        return " ".join(str(part) for part in parts if part)

    return f"{' and '.join(map(words, heard.intents)) or 'an unclear number'} at {heard.began:.1f} s"
