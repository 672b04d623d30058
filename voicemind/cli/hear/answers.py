"""Hears files or lines of JSON, and prints an answer for each."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from voicemind.audio.files import read
from voicemind.cli.hear.request import HearRequest, checked, decode, read_lines
from voicemind.cli.settings.values import LONGEST_MESSAGE, shortened
from voicemind.commands import Heard, Intent
from voicemind.errors import Problem
from voicemind.hearing.choice import SHORT_PATIENCE
from voicemind.hearing.comprehension import WITHOUT_THE_ENCODER, Comprehension
from voicemind.hearing.context import Context
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.model import encoder_for, load_reader
from voicemind.table.view import Phase

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader


def comprehension(phrasebook: Phrasebook, models: Path) -> Comprehension:
    """Return one that fetches and loads the encoder at the first sentence that needs it, and tries only once."""

    @cache
    def reader() -> "Reader | None":
        encoder = encoder_for(phrasebook.language)
        try:
            return load_reader(encoder.obtain(models, warn, SHORT_PATIENCE)) if encoder else None
        except Problem as problem:
            warn(f"{problem} {WITHOUT_THE_ENCODER}")
            return None

    return Comprehension(phrasebook, lambda _may_wait: reader())


def answer_files(files: Iterable[str], recognizer: Recognizer, understood: Comprehension, *, as_json: bool) -> bool:
    """Print the commands in each file, and return whether all could be read."""
    failed = False
    for file in files:
        commands: list[Heard] = []
        error: dict[str, str] = {}
        try:
            for heard in listen_to(read(file), recognizer, understand=understood.spoken):
                if (sure := tuple(one for one in heard.intents if not one.unconfirmed)) or heard.doubtful:
                    commands.append(replace(heard, intents=sure))
        except Problem as problem:
            failed, error = True, {"error": shortened(str(problem), LONGEST_MESSAGE)}
            warn(f"Error: {error['error']}")
        if as_json:
            intents = [_fields(intent) for heard in commands for intent in heard.intents]
            click.echo(json.dumps({"file": file, "heard": intents, **error}))
        elif commands or not error:
            click.echo(f"{click.format_filename(file)}: {', '.join(map(_in_words, commands)) or 'no command'}")
    return not failed


def answer_lines(stream: BinaryIO, understood: Comprehension, open_recognizer: Callable[[], Recognizer]) -> bool:
    """Answer each line before reading the next, and return whether all were good."""
    answerer, failed = _Answerer(understood, open_recognizer), False
    for number, line in enumerate(read_lines(stream), 1):
        fields: dict[str, object] = {}
        answer: dict[str, list[dict[str, object]]] = {"heard": [], "asks": []}
        error: dict[str, str] = {}
        try:
            if (decoded := decode(line)) is None:
                continue
            fields = decoded
            answer = answerer.answer(checked(fields))
        except Problem as problem:
            failed, error = True, {"error": shortened(str(problem), LONGEST_MESSAGE)}
            warn(f"Error in line {number}: {error['error']}")
        given = {key: fields[key] for key in ("file", "text") if isinstance(fields.get(key), str | int | float)}
        click.echo(json.dumps({**given, **answer, **error}))
    return not failed


def warn(message: str) -> None:
    click.echo(message, err=True)


class _Answerer:
    """Answers requests, and opens the recogniser at the first file, so that text needs no speech model."""

    def __init__(self, understood: Comprehension, open_recognizer: Callable[[], Recognizer]) -> None:
        self._understood = understood
        self._open = open_recognizer

    def answer(self, request: HearRequest) -> dict[str, list[dict[str, object]]]:
        """Return the commands that the hub would act on or ask about. It asks nothing in open play."""
        context = request.context()
        allowed = [*filter(context.allows, self._commands(request, context))]
        return {
            "heard": [_fields(one) for one in allowed if not context.only_asks(one)],
            "asks": [_fields(one) for one in allowed if context.only_asks(one) and context.phase is not Phase.PLAYING],
        }

    def _commands(self, request: HearRequest, context: Context) -> Sequence[Intent]:
        if request.file is None:
            return self._understood.transcribed(request.text or "", context).intents
        if isinstance(self._recognizer, Problem):
            raise Problem(str(self._recognizer))
        utterances = listen_to(
            read(request.file), self._recognizer, context=context, understand=self._understood.spoken
        )
        return [intent for heard in utterances for intent in heard.intents]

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
        intent.verb.row.number or intent.topic or "": intent.number,  # As on the socket: {"lives": 4}.
        "wrong": intent.wrong,
        "topic": intent.topic,
        "on": intent.on if intent.verb.row.switch and intent.topic else None,
        "another": intent.another or None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _in_words(heard: Heard) -> str:
    def words(intent: Intent) -> str:
        parts = (intent.verb, intent.topic, intent.number, intent.wrong and f"not {intent.wrong}")
        return " ".join(str(part) for part in (*parts, None if intent.on else "off") if part is not None)

    return f"{' and '.join(map(words, heard.intents)) or 'an unclear number'} at {heard.began:.1f} s"
