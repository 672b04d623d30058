"""Before a life is charged, a round trip proves that the phone with the skipped card is awake."""

import pytest

from voicemind.table.play import arbiter
from voicemind.web import limits

either_kind = pytest.mark.parametrize("probes", [False, True], ids=["ping", "page"])


@pytest.fixture(autouse=True)
def _only_probes_ping(monkeypatch):
    monkeypatch.setattr(limits, "PING_EVERY", 600)
    monkeypatch.setattr(arbiter, "PROBE_WAIT", 600)


def lay(phone):
    phone.send("play", card=phone.view["hand"][0])


@either_kind
def test_a_mistake_costs_a_life_once_the_skipped_phone_answers(served, probes):
    low, high = served.play(probes=probes)
    lay(high)
    low.read()
    assert served.settled().lives == 2
    low.next("view", lives=1)


@either_kind
def test_a_tap_that_was_stalled_behind_the_probe_is_in_time(served, probes):
    low, high = served.play(probes=probes)
    low.queue("play", card=low.view["hand"][0])
    lay(high)
    low.read()  # The probe. Its answer queues behind the tap, and they leave together.
    assert low.next("view", level=2)["lives"] == 2


@either_kind
def test_a_phone_that_does_not_answer_costs_a_focus_and_no_life(served, monkeypatch, probes):
    monkeypatch.setattr(arbiter, "PROBE_WAIT", 0.2)
    _, high = served.play(probes=probes)
    hand = high.view["hand"]
    lay(high)
    high.next("view", phase="focus", level=1, lives=2, hand=hand)


def test_an_idle_second_connection_cannot_vouch_for_the_one_in_use(served, monkeypatch):
    monkeypatch.setattr(arbiter, "PROBE_WAIT", 0.5)
    low, high = served.play()
    idle = served.join(token=low.token)
    low.send("status")
    low.sync()
    lay(high)
    idle.next("view", phase="focus", level=1, lives=2)


def test_the_page_in_view_answers_for_a_hidden_one(served):
    low, high = served.play(probes=True)
    served.join(token=low.token, probes=True)
    lay(high)
    low.next("view", lives=1)
