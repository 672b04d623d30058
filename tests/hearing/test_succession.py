"""Which recognisers a running hub hears with, one after another."""

import threading
from contextlib import suppress

import numpy as np
import pytest

from tests.hearing.machine import ENGLISH, KOREAN, MEASURED, OTHER_BASE, fresh_machine
from voicemind.audio.sound import HEARING_RATE
from voicemind.hearing import choice
from voicemind.hearing.succession import recognizers

SLOW = 2.0  # Seconds. This passes the trial on noise, and lags in play.
VERY_SLOW = 5.0


@pytest.fixture
def machine(tmp_path, monkeypatch):
    with fresh_machine(tmp_path, monkeypatch) as machine:
        yield machine


class EveningOver(Exception):
    pass


class NobodyWaits(threading.Event):
    """Ends the evening where the hub would wait for the rest of it."""

    def wait(self):
        if not self.is_set():
            raise EveningOver


def evening(machine, name="auto", model=None):
    """Each model that the hub hears with, if five cards are called to every one."""
    heard_with = []
    with suppress(EveningOver):
        for recognizer in machine.call(recognizers, name, model):
            heard_with.append(recognizer.model)
            recognizer.proved_slow = NobodyWaits()
            for _ in range(5):
                recognizer.recognize(np.zeros(HEARING_RATE, np.float32))
    return heard_with


@pytest.mark.parametrize(
    ("name", "here", "expected"),
    [
        ("auto", [], [ENGLISH, MEASURED]),
        ("auto", [ENGLISH], [ENGLISH, MEASURED]),
        ("auto", [OTHER_BASE], [OTHER_BASE, MEASURED]),
        ("auto", [ENGLISH, OTHER_BASE], [OTHER_BASE, MEASURED]),
        ("auto", [ENGLISH, OTHER_BASE, MEASURED], [MEASURED]),
        ("whisper", [ENGLISH], [MEASURED]),
        ("whisper", [OTHER_BASE], [OTHER_BASE, MEASURED]),
        ("vosk", [OTHER_BASE], [ENGLISH]),
    ],
)
def test_english_ends_on_the_measured_model_unless_vosk_is_asked_for(machine, name, here, expected):
    machine.has_models(*here)
    assert evening(machine, name) == expected


@pytest.mark.parametrize(("name", "here"), [("auto", ENGLISH), ("auto", OTHER_BASE), ("whisper", OTHER_BASE)])
def test_offline_the_hub_hears_before_it_tries_the_network_and_then_fails_in_one_line(machine, name, here):
    machine.has_models(here)
    machine.goes_offline()
    first = next(machine.call(recognizers, name))
    assert (first.model, machine.used_the_network) == (here, False)
    machine.reports.clear()
    assert evening(machine, name) == [here]
    assert machine.reports == [
        f"Hearing with {first} while fetching {MEASURED} (290 MB), which hears better.",
        f"No network. The hub goes on with {first}, and tries again when it next starts.",
    ]


def test_a_fresh_machine_that_cannot_reach_vosks_site_starts_on_the_measured_model(machine):
    machine.mirror.files.clear()
    assert evening(machine) == [MEASURED]
    assert machine.hugging_face == [f"openai/{MEASURED}"]


def test_a_damaged_measured_model_is_named_once(machine):
    machine.has(f"{MEASURED}/model.bin", content="damaged")
    assert evening(machine) == [ENGLISH]
    assert sum("damaged" in line for line in machine.reports) == 1


def test_korean_stays_on_vosk(machine):
    machine.speaks("ko")
    assert (evening(machine), machine.hugging_face) == ([KOREAN], [])


@pytest.mark.parametrize("model", [OTHER_BASE, ENGLISH])
def test_a_named_model_never_changes(machine, model):
    machine.has_models(OTHER_BASE, ENGLISH)
    machine.seconds[OTHER_BASE] = VERY_SLOW
    assert (evening(machine, model=model), machine.used_the_network) == ([model], False)


@pytest.mark.parametrize(("chosen", "expected"), [("vosk", [ENGLISH]), ("whisper", [ENGLISH, MEASURED])])
def test_the_doctors_choice_holds_even_on_a_slow_machine(machine, chosen, expected):
    choice.remember(machine.data, "en", chosen)
    machine.seconds[MEASURED] = VERY_SLOW
    assert evening(machine) == expected


@pytest.mark.parametrize(
    ("seconds", "here", "expected"),
    [
        (VERY_SLOW, [], [ENGLISH]),
        (VERY_SLOW, [ENGLISH, MEASURED], [ENGLISH]),
        (VERY_SLOW, [MEASURED], [MEASURED, ENGLISH]),
        (SLOW, [], [ENGLISH, MEASURED, ENGLISH]),
        (SLOW, [ENGLISH, MEASURED], [MEASURED, ENGLISH]),
    ],
)
def test_a_slow_machine_stays_on_vosk_or_goes_back_to_it(machine, seconds, here, expected):
    machine.has_models(*here)
    machine.seconds[MEASURED] = seconds
    assert evening(machine) == expected


def test_a_machine_too_slow_for_another_whisper_waits_on_vosk_for_the_measured_one(machine):
    machine.has_models(ENGLISH, OTHER_BASE)
    machine.seconds[OTHER_BASE] = VERY_SLOW
    assert evening(machine) == [ENGLISH, MEASURED]


def test_a_slow_machine_keeps_whisper_if_vosk_cannot_be_had(machine):
    machine.has_models(MEASURED)
    machine.seconds[MEASURED] = VERY_SLOW
    machine.goes_offline()
    assert evening(machine) == [MEASURED]
    assert machine.reports[-1].endswith(f"The hub goes on with Whisper ({MEASURED}).")


def test_whisper_by_name_stays_on_a_slow_machine(machine):
    machine.has_models(ENGLISH, MEASURED)
    machine.seconds[MEASURED] = VERY_SLOW
    assert evening(machine, "whisper") == [MEASURED]
