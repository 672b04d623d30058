"""Runs the checks of `voicemind doctor` that need sound: the hub speaks, and then the user does."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

import click

from voicemind.audio.sound import Samples
from voicemind.cli.doctor import findings
from voicemind.cli.doctor.findings import Finding, Mark
from voicemind.cli.doctor.recorder import RoomRecorder
from voicemind.errors import Problem
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook
from voicemind.language.wording import Wording
from voicemind.lines import Cue
from voicemind.speaking.cues import compose
from voicemind.speaking.voices.choice import Voice, recite


@dataclass(frozen=True)
class HearingSetup:
    phrasebook: Phrasebook
    open: Callable[[str], Recognizer]
    remember: Callable[[str], None] | None  # A named model leaves nothing to choose, and then this is None.


def check_sound(recorder: RoomRecorder, voice: Voice, setup: HearingSetup, wanted: str) -> Iterator[Finding]:
    recognizer = None
    try:
        recognizer = None if wanted == "none" else setup.open(wanted)
        yield Finding(Mark.GOOD, "Model", f"Hearing with {recognizer.name}." if recognizer else "None was asked for.")
    except Problem as problem:
        yield Finding(Mark.BAD, "Model", str(problem))

    language = setup.phrasebook.language
    wording = Wording(language)
    if recognizer:
        wording.can_hear = recognizer.can_hear
    phrases = [wording.suggestion("start"), wording.suggestion("shuriken"), language.spell(42)]
    try:
        speech = recite(voice, language, ". ".join(phrases))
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
        yield from check_phrases(answers, recognizer, setup)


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


def check_phrases(answers: Mapping[str, Samples], recognizer: Recognizer, setup: HearingSetup) -> Iterator[Finding]:
    """Report which phrases were understood. After a miss, try the other recogniser, and keep it if it does better."""
    missed = _missed(answers, recognizer, setup.phrasebook)
    if missed and setup.remember:
        other = "whisper" if recognizer.name == "vosk" else "vosk"
        click.echo(f"Trying {other} on the same sound.")
        try:
            missed_by_other = _missed(answers, setup.open(other), setup.phrasebook)
            if len(missed_by_other) < len(missed):
                setup.remember(other)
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
