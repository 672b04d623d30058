"""Runs the checks of `voicemind doctor` that need sound: the hub speaks, and then the user does."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import closing

import click

from voicemind.audio.sound import Samples
from voicemind.cli.doctor import findings
from voicemind.cli.doctor.findings import Finding, Mark
from voicemind.cli.doctor.recorder import RoomRecorder
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook
from voicemind.language.wording import Wording
from voicemind.lines import Cue
from voicemind.speaking.cues import compose
from voicemind.speaking.voices.choice import Voice


def check_sound(recorder: RoomRecorder, voice: Voice, choice: Choice) -> Iterator[Finding]:
    recognizer = None
    try:
        recognizer = None if choice.recognizer == "none" else choice.open()
        yield Finding(Mark.GOOD, "Model", f"Hearing with {recognizer.name}." if recognizer else "None was asked for.")
    except Problem as problem:
        yield Finding(Mark.BAD, "Model", str(problem))

    language = choice.phrasebook.language
    wording = Wording(language)
    if recognizer:
        wording.can_hear = recognizer.can_hear
    phrases = [wording.suggestion("start"), wording.suggestion("shuriken"), language.spell(42)]
    try:
        speech = voice.recite(". ".join(phrases))
    except Problem as problem:
        yield Finding(Mark.BAD, "Voice", str(problem))
        speech = compose(Cue.WON)

    with closing(recorder.room):
        recorder.open()
        yield from _check_loudspeaker(recorder, speech, recognizer)
        answers = {phrase: _ask(recorder, phrase) for phrase in phrases if recorder.room.hearing}
        yield from _faults(recorder)
    if answers:
        yield findings.microphone(list(answers.values()))
    if recognizer and len(answers) == len(phrases) and any(answer.any() for answer in answers.values()):
        yield findings.phrases(recognizer.name, _missed(answers, recognizer, choice.phrasebook))


def _check_loudspeaker(recorder: RoomRecorder, speech: Samples, recognizer: Recognizer | None) -> Iterator[Finding]:
    yield from _faults(recorder)
    if not recorder.room.speaking:
        return
    click.echo("Keep quiet for a moment, while the hub speaks.")
    recording = recorder.play(speech)
    delay = recorder.echo.delay
    asked = delay is None and sys.stdin.isatty()
    yield findings.loudspeaker(delay, click.confirm("Did you hear it?", default=None) if asked else None)
    if recognizer and recording.heard.any():
        yield findings.echo(recording.heard, list(listen_to([recording.filtered], recognizer)))


def _faults(recorder: RoomRecorder) -> Iterator[Finding]:
    while recorder.faults:
        yield Finding(Mark.BAD, "Devices", recorder.faults.pop(0))


def _ask(recorder: RoomRecorder, phrase: str) -> Samples:
    click.echo(f'From your seat at the table, say: "{phrase}"')
    return recorder.ask(compose(Cue.CARD)).filtered


def _missed(answers: Mapping[str, Samples], recognizer: Recognizer, phrasebook: Phrasebook) -> list[str]:
    return [
        phrase
        for phrase, sound in answers.items()
        if [heard.intents for heard in listen_to([sound], recognizer) if heard.intents] != [phrasebook.parse(phrase)]
    ]
