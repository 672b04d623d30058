import socket

import numpy as np
import pytest

from tests.support.speech import scene
from voicemind.cli.doctor import findings
from voicemind.commands import Heard, Intent, Verb


@pytest.mark.parametrize(
    ("gain", "noise", "mark", "advice"),
    [
        (0.5, 0.001, "ok", "the room at -60 dB"),
        (0, 0, "FAIL", "Check its mute switch"),
        (0.005, 0.00001, "FAIL", "too faint"),
        (0.5, 0.05, "FAIL", "hardly stands out"),
        (20, 0.001, "FAIL", "overloaded"),
    ],
)
def test_each_fault_of_a_microphone_has_its_own_cure(gain, noise, mark, advice):
    speech = scene(1.0, "start game", 1.0)
    finding = findings.microphone(
        [(gain * speech + np.random.default_rng(0).normal(0, noise, len(speech))).clip(-1, 1)]
    )
    assert finding.mark == mark
    assert advice in finding.text


@pytest.mark.parametrize(
    ("delay", "heard", "mark"),
    [(0.05, None, "ok"), (0.9, None, "note"), (None, None, "note"), (None, True, "ok"), (None, False, "FAIL")],
)
def test_a_loudspeaker_fails_only_if_neither_the_microphone_nor_the_user_hears_it(delay, heard, mark):
    assert findings.loudspeaker(delay, heard).mark == mark


@pytest.mark.parametrize(
    ("level", "utterances", "mark"),
    [(0.5, [], "ok"), (1, [], "FAIL"), (0.5, [Heard(0, 1)], "note"), (0.5, [Heard(0, 1, (Intent(Verb.YES),))], "FAIL")],
)
def test_an_echo_fails_if_it_is_obeyed_or_overloads_the_microphone(level, utterances, mark):
    assert findings.echo(np.full(16_000, level), utterances).mark == mark


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finding = findings.network("127.0.0.1", taken.getsockname()[1], None)
    assert finding.mark == "FAIL"
    assert "is in use" in finding.text
