"""Hears files or lines of JSON, and prints an answer for each."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from functools import cached_property

import click

from voicemind.audio.files import read
from voicemind.cli.hear.request import HearRequest, checked, decode
from voicemind.commands import Heard, Intent
from voicemind.errors import Problem
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook


def answer_files(files: Iterable[str], recognizer: Recognizer, *, as_json: bool) -> bool:
    """Print the commands in each file, and return whether all could be read."""
    failed = False
    for file in files:
        commands: list[Heard] = []
        error: dict[str, str] = {}
        try:
            commands.extend(heard for heard in listen_to(read(file), recognizer) if heard.intents or heard.doubtful)
        except Problem as problem:
            failed, error = True, {"error": str(problem)}
            warn(f"Error: {problem}")
        if as_json:
            intents = [_fields(intent) for heard in commands for intent in heard.intents]
            click.echo(json.dumps({"file": file, "heard": intents, **error}))
        elif commands or not error:
            click.echo(f"{click.format_filename(file)}: {', '.join(map(_in_words, commands)) or 'no command'}")
    return not failed


def answer_lines(lines: Iterable[bytes], phrasebook: Phrasebook, open_recognizer: Callable[[], Recognizer]) -> bool:
    """Answer each line before reading the next, and return whether all were good."""
    ear, failed = _LazyEar(phrasebook, open_recognizer), False
    for number, raw in enumerate(lines, 1):
        if not (line := raw.removeprefix(BOM_UTF8).strip()):
            continue
        fields: dict[str, object] = {}
        intents: list[Intent] = []
        error: dict[str, str] = {}
        try:
            fields = decode(line)
            intents = ear.hear(checked(fields))
        except Problem as problem:
            failed, error = True, {"error": str(problem)}
            warn(f"Error in line {number}: {problem}")
        given = {key: fields[key] for key in ("file", "text") if fields.get(key) is not None}
        click.echo(json.dumps({**given, "heard": [*map(_fields, intents)], "asks": [], **error}))
    return not failed


def warn(message: str) -> None:
    click.echo(message, err=True)


class _LazyEar:
    """Hears requests, and opens the recogniser at the first file, so that text needs no speech model."""

    def __init__(self, phrasebook: Phrasebook, open_recognizer: Callable[[], Recognizer]) -> None:
        self._phrasebook = phrasebook
        self._open = open_recognizer

    def hear(self, request: HearRequest) -> list[Intent]:
        """Return the commands that the hub would act on."""
        context = request.context()
        if request.file is None:
            return [*filter(context.allows, self._phrasebook.parse_transcript(request.text or ""))]
        if isinstance(self._recognizer, Problem):
            raise Problem(str(self._recognizer))
        utterances = listen_to(read(request.file), self._recognizer, context=context)
        return [intent for heard in utterances for intent in heard.intents if context.allows(intent)]

    @cached_property
    def _recognizer(self) -> Recognizer | Problem:
        """The recogniser, or why there is none. A download that has failed is not tried again for every file."""
        try:
            return self._open()
        except Problem as problem:
            return problem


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
