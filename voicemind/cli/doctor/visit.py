"""The steps of `voicemind doctor` that need sound: the hub speaks, and then the user does."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

import click

from voicemind.audio.sound import Samples
from voicemind.cli.doctor import findings
from voicemind.cli.doctor.bench import Bench
from voicemind.cli.doctor.findings import Finding, Mark
from voicemind.errors import Problem
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook
from voicemind.language.wording import Wording
from voicemind.lines import Cue
from voicemind.speaking.cues import compose
from voicemind.speaking.voices.choice import Voice, recite


@dataclass(frozen=True)
class Ears:
    phrasebook: Phrasebook
    open: Callable[[str], Recognizer]
    remember: Callable[[str], None] | None  # None if the user has named a model, which leaves nothing to choose.


def visit(bench: Bench, voice: Voice, ears: Ears, wanted: str) -> Iterator[Finding]:
    recognizer = None
    try:
        recognizer = None if wanted == "none" else ears.open(wanted)
        yield Finding(Mark.GOOD, "Model", f"Hearing with {recognizer.name}." if recognizer else "None was asked for.")
    except Problem as problem:
        yield Finding(Mark.BAD, "Model", str(problem))

    language = ears.phrasebook.language
    wording = Wording(language)
    if recognizer:
        wording.can_hear = recognizer.can_hear
    phrases = [wording.suggestion("start"), wording.suggestion("shuriken"), language.spell(42)]
    try:
        speech = recite(voice, language, ". ".join(phrases))
    except Problem as problem:
        yield Finding(Mark.BAD, "Voice", str(problem))
        speech = compose(Cue.WON)

    with closing(bench):
        bench.open()
        yield from _hub_speaks(bench, speech, recognizer)
        answers = {phrase: _ask(bench, phrase) for phrase in phrases if bench.hearing}
        yield from _faults(bench)
    if answers:
        yield findings.microphone(list(answers.values()))
    if recognizer and len(answers) == len(phrases) and any(answer.any() for answer in answers.values()):
        yield from understand(answers, recognizer, ears)


def _hub_speaks(bench: Bench, speech: Samples, recognizer: Recognizer | None) -> Iterator[Finding]:
    yield from _faults(bench)
    if not bench.speaking:
        return
    click.echo("Keep quiet for a moment, while the hub speaks.")
    take = bench.play(speech)
    delay = bench.echo.delay
    asked = delay is None and sys.stdin.isatty()
    yield findings.loudspeaker(delay, click.confirm("Did you hear it?", default=None) if asked else None)
    if recognizer and take.heard.any():
        yield findings.echo(take.heard, list(listen_to([take.filtered], recognizer)))


def _faults(bench: Bench) -> Iterator[Finding]:
    while bench.faults:
        yield Finding(Mark.BAD, "Devices", bench.faults.pop(0))


def _ask(bench: Bench, phrase: str) -> Samples:
    click.echo(f'From your seat at the table, say: "{phrase}"')
    return bench.ask(compose(Cue.CARD)).filtered


def understand(answers: Mapping[str, Samples], recognizer: Recognizer, ears: Ears) -> Iterator[Finding]:
    """If a phrase is missed, the other recogniser gets the same recordings, and is kept if it does better."""
    missed = _missed(answers, recognizer, ears.phrasebook)
    if missed and ears.remember:
        other = "whisper" if recognizer.name == "vosk" else "vosk"
        click.echo(f"Trying {other} on the same sound.")
        try:
            missed_by_other = _missed(answers, ears.open(other), ears.phrasebook)
            if len(missed_by_other) < len(missed):
                ears.remember(other)
                text = f"You are heard better by {other}. The hub will use it, unless --recognizer names another."
                yield Finding(Mark.NOTE, "Model", text)
                yield findings.phrases(other, missed_by_other)
                return
            yield Finding(Mark.NOTE, "Model", f"You are heard no better by {other}, so nothing has changed.")
        except Problem as problem:
            yield Finding(Mark.NOTE, "Model", str(problem))
    yield findings.phrases(recognizer.name, missed)


def _missed(answers: Mapping[str, Samples], recognizer: Recognizer, phrasebook: Phrasebook) -> list[str]:
    return [
        phrase
        for phrase, sound in answers.items()
        if [heard.intents for heard in listen_to([sound], recognizer) if heard.intents] != [phrasebook.parse(phrase)]
    ]
