"""Hears files or lines of JSON, and prints an answer for each."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import click

from voicemind.cli.hear.request import HearRequest, checked, decode
from voicemind.cli.settings.values import shortened
from voicemind.commands import Heard, Intent
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.hearing.comprehension import Comprehension
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.understanding.model import load_reader
from voicemind.table.view import Phase

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader


class Answerer:
    """Fetches and loads the recogniser and the encoder when they are first needed, and tries each only once."""

    def __init__(self, choice: Choice) -> None:
        self.failed = False
        self._choice = choice
        self._understood = Comprehension(choice.phrasebook, lambda _may_wait: self._reader)

    def answer_files(self, files: Iterable[str], *, as_json: bool) -> None:
        if isinstance(self._recognizer, Problem):
            raise self._recognizer
        for file in files:
            commands: list[Heard] = []
            with self._noting_error("Error") as error:
                for heard in self._listen(file, ANY_MOMENT):
                    if (sure := tuple(one for one in heard.intents if not one.unconfirmed)) or heard.doubtful:
                        commands.append(replace(heard, intents=sure))
            if as_json:
                intents = [_fields(intent) for heard in commands for intent in heard.intents]
                click.echo(json.dumps({"file": file, "heard": intents, **error}))
            elif commands or not error:
                click.echo(f"{click.format_filename(file)}: {', '.join(map(_in_words, commands)) or 'no command'}")

    def answer_lines(self, lines: Iterable[bytes]) -> None:
        """Answer each line before reading the next."""
        for number, line in enumerate(lines, 1):
            fields: dict[str, object] = {}
            answer: dict[str, object] = {"heard": [], "asks": []}
            with self._noting_error(f"Error in line {number}") as error:
                if (decoded := decode(line)) is None:
                    continue
                fields = decoded
                answer = self._answer(checked(fields))
            given = {key: fields[key] for key in ("file", "text") if isinstance(fields.get(key), str | int | float)}
            click.echo(json.dumps({**given, **answer, **error}))

    def _answer(self, request: HearRequest) -> dict[str, object]:
        """Return the commands that the hub would act on or ask about. It asks nothing in open play."""
        context = request.context()
        if request.file is None:
            intents = self._understood.transcribed(request.text or "", context).intents
        else:
            intents = tuple(intent for heard in self._listen(request.file, context) for intent in heard.intents)
        allowed = [*filter(context.allows, intents)]
        return {
            "heard": [_fields(one) for one in allowed if not context.only_asks(one)],
            "asks": [_fields(one) for one in allowed if context.only_asks(one) and context.phase is not Phase.PLAYING],
        }

    def _listen(self, file: str, context: Context) -> Iterator[Heard]:
        from voicemind.audio.files import read

        if isinstance(self._recognizer, Problem):
            raise Problem(str(self._recognizer))
        return listen_to(read(file), self._recognizer, context=context, understand=self._understood.spoken)

    @contextmanager
    def _noting_error(self, heading: str) -> Iterator[dict[str, str]]:
        """Yield what to add to an answer, which is nothing unless the block raises a `Problem`."""
        error: dict[str, str] = {}
        try:
            yield error
        except Problem as problem:
            self.failed, error["error"] = True, shortened(str(problem))
            click.echo(f"{heading}: {error['error']}", err=True)

    @cached_property
    def _recognizer(self) -> Recognizer | Problem:
        try:
            return self._choice.open()
        except Problem as problem:
            return problem

    @cached_property
    def _reader(self) -> "Reader | None":
        try:
            return load_reader(self._choice.phrasebook.language, self._choice.models)
        except Problem as problem:
            click.echo(problem, err=True)
            return None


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
