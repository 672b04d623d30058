"""The guard against stray presses, run in the browser at literal moments (in milliseconds)."""

from contextlib import closing

import pytest

from tests.browser.pages import Devices
from tests.support.hub import Hub

pytestmark = pytest.mark.slow

RUN = """async steps => {
  const guard = new (await import("/static/js/guard.js")).Guard();
  return steps.flatMap(([method, ...values]) => {
    const answer = guard[method](...values);
    return method === "press" ? [answer] : [];
  });
}"""


@pytest.fixture(scope="module")
def counted(browser, tmp_path_factory):
    """Whether each press among the steps counts."""
    with Hub(data=tmp_path_factory.mktemp("data")) as hub, closing(Devices(browser)) as devices:
        page = devices.open(hub.url()).page
        yield lambda *steps: page.evaluate(RUN, steps)


def becomes(meaning, at, eyes_free=False):
    return ["mean", meaning, at, eyes_free]


def press(at):
    return ["press", at, False]


def test_play_counts_from_400_ms_after_it_appears(counted):
    assert counted(becomes("play", 0), press(399), press(400)) == [False, True]


def test_a_tap_meant_for_play_does_not_get_ready(counted):
    assert counted(becomes("play", 0), becomes("ready", 5000), press(5500), press(6000)) == [False, True]


def test_a_player_who_goes_eyes_free_has_a_second_to_notice_that_play_has_stopped(counted):
    assert counted(becomes("ready", 0, eyes_free=True), press(900), press(1000)) == [False, True]


def test_drumming_on_ready_never_plays_until_it_stops(counted):
    drumming = [press(at) for at in (1200, 1400, 1600, 1800)]
    assert counted(becomes("ready", 0), press(1000), becomes("play", 1100), *drumming, press(2200)) == [
        *(True, False, False, False, False, True)
    ]


def test_a_finger_that_has_rested_through_a_pause_lays_no_card_when_it_lifts(counted):
    pause = [becomes("ready", 2000), becomes("play", 9000)]
    assert counted(becomes("play", 0), ["touch"], *pause, ["press", 10_000, True], press(11_000)) == [False, True]


def test_a_late_play_does_not_start_the_next_game(counted):
    assert counted(becomes("play", 0), becomes("start", 5000), press(6900), press(7000)) == [False, True]


@pytest.mark.parametrize(
    ("following", "gap", "lays"), [(37, 149, False), (37, 150, True), (38, 399, False), (38, 400, True)]
)
def test_after_36_the_wait_is_short_only_for_37(counted, following, gap, lays):
    assert counted(becomes("play", 0), press(1000), ["played", 36, following, 1000], press(1000 + gap)) == [True, lays]
