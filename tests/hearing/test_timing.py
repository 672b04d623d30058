from types import SimpleNamespace

import numpy as np
import pytest

from tests.hearing.machine import MEASURED, OTHER_BASE
from voicemind import language
from voicemind.hearing.models import lighter_whisper
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.timing import TimedRecognizer


def taking(seconds_each, model=MEASURED, code="en", report=pytest.fail):
    moments = [0.0]

    def recognize(_speech, _context):
        moments.append(moments[-1] + seconds_each[len(moments) - 1])
        return Reading(text="heard")

    recognizer = SimpleNamespace(name=model.split("-")[0], recognize=recognize)
    return TimedRecognizer(recognizer, model, lighter_whisper(model, language.load(code)), report, lambda: moments[-1])


def reports_after(seconds_each, model=MEASURED, code="en", speech_seconds=1):
    reports = []
    timed = taking(seconds_each, model, code, reports.append)
    for _ in seconds_each:
        assert timed.recognize(np.zeros(16_000 * speech_seconds, np.float32)).text == "heard"
    assert timed.proved_slow.is_set() == bool(reports)
    return reports


@pytest.mark.parametrize(
    ("model", "code", "cure"),
    [
        ("whisper-small", "en", f"For a lighter one, start with --model {MEASURED} or --recognizer vosk."),
        (OTHER_BASE, "en", f"For a lighter one, start with --model {MEASURED} or --recognizer vosk."),
        (MEASURED, "en", "For a lighter one, start with --recognizer vosk."),
        ("whisper-small", "ko", "For a lighter one, start with --model whisper-base or --recognizer vosk."),
        ("whisper-base", "ko", "For a lighter one, start with --model whisper-tiny or --recognizer vosk."),
        ("whisper-tiny", "ko", "For a lighter one, start with --recognizer vosk."),
        ("vosk-model-en-us-0.22", "en", "Close other programs, or use one of Vosk's small models."),
    ],
)
def test_a_slow_machine_is_told_once_of_a_lighter_model(model, code, cure):
    assert reports_after([2.0] * 12, model, code) == [f"{model} takes 2.0 s to hear a call here. {cure}"]


@pytest.mark.parametrize(("seconds_each", "keeps_up"), [([0.4], True), ([9.0, 0.4], True), ([4.0, 4.0], False)])
def test_a_trial_forgives_one_busy_moment(seconds_each, keeps_up):
    assert taking(seconds_each).keeps_up() is keeps_up


def test_a_few_slow_readings_are_no_slow_machine():
    assert reports_after([9.0, 4.0, 0.3, 0.3, 0.3, 0.3, 3.0]) == []


def test_long_talk_may_take_long():
    assert reports_after([2.0] * 12, speech_seconds=4) == []
