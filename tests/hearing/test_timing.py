from types import SimpleNamespace

import numpy as np
import pytest

from voicemind.hearing.recognizer import Reading
from voicemind.hearing.timing import TimedRecognizer


def reports_after(seconds_each, model="whisper-base", speech_seconds=1):
    reports = []
    moments = [0.0]

    def recognize(_speech):
        moments.append(moments[-1] + seconds_each[len(moments) - 1])
        return Reading(text="heard")

    recognizer = SimpleNamespace(name=model.split("-")[0], recognize=recognize)
    timed = TimedRecognizer(recognizer, model, reports.append, clock=lambda: moments[-1])
    for _ in seconds_each:
        assert timed.recognize(np.zeros(16_000 * speech_seconds, np.float32)).text == "heard"
    return reports


@pytest.mark.parametrize(
    ("model", "cure"),
    [
        ("whisper-small", "For a lighter one, start with --model whisper-base or --recognizer vosk."),
        ("whisper-base", "For a lighter one, start with --model whisper-tiny or --recognizer vosk."),
        ("whisper-tiny", "For a lighter one, start with --recognizer vosk."),
        ("vosk-model-en-us-0.22", "Close other programs, or use one of Vosk's small models."),
    ],
)
def test_a_slow_machine_is_told_once_of_a_lighter_model(model, cure):
    assert reports_after([2.0] * 12, model) == [f"{model} takes 2.0 s to hear a call here. {cure}"]


def test_a_few_slow_readings_are_no_slow_machine():
    assert reports_after([9.0, 4.0, 0.3, 0.3, 0.3, 0.3, 3.0]) == []


def test_long_talk_may_take_long():
    assert reports_after([2.0] * 12, speech_seconds=4) == []
