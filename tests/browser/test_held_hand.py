"""A finger that rests on Ready is a hand on the table."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import TELEVISION

pytestmark = pytest.mark.slow


@pytest.fixture
def ana(hub, devices):
    hub.deal([20], [60])
    return devices.open(hub.url()).join("Ana")


def is_ready(socket):
    socket.send("ping")
    socket.gets("pong")
    return socket.view["players"][0]["ready"]


def test_a_hand_counts_as_it_comes_down_shows_everywhere_and_goes_when_lifted(hub, devices, ana):
    others = [devices.open(hub.url()).join("Ben"), devices.open(hub.url("/table"), viewport=TELEVISION)]
    hub.type("start game")
    lift = ana.put_finger_on("Ready")
    for screen in (ana, *others):
        expect(screen.page.locator(".seats li:has(.is-hand) bdi")).to_have_text(["Ana"])
        expect(screen.page.locator(".ring .lit")).to_have_class("seat-0 lit")
    lift(after=1.2)
    for screen in (ana, *others):
        expect(screen.page.locator(".seats .is-hand, .ring .lit")).to_have_count(0)


def test_the_last_hand_brings_a_breath_and_the_chime_and_lifting_it_lays_no_card(hub, ana):
    ben = hub.phone("Ben")
    ben.send("start")
    ben.send("ready")
    lift = ana.put_finger_on("Ready")
    ben.sees(phase="playing")
    views = [one for one in ben.messages if one["type"] == "view"]
    assert (views[-2]["phase"], [player["ready"] for player in views[-2]["players"]]) == ("focus", [True, True])
    expect(ana.button("Play")).to_be_enabled()
    lift()
    ben.send("refocus")
    expect(ana.button("Ready")).to_be_visible()
    assert (ana.hand, ben.view["pile"], ana.page.locator(".captions .problem").text_content()) == ([20], [], "")


def test_a_short_touch_and_a_key_stay_ready(hub, ana):
    ben = hub.phone("Ben")
    ben.send("start")
    for press in (lambda: ana.put_finger_on("Ready")(after=0.9), lambda: ana.page.keyboard.press("Space", delay=1200)):
        expect(ana.button("Ready")).to_be_enabled()
        press()
        ana.shows("Waiting for Ben")
        assert is_ready(ben)
        ben.send("refocus")
        ana.shows("Rest a finger here")


def test_eyes_free_a_slow_press_is_a_tap(hub, ana):
    ana.open_menu("This device").get_by_label("Eyes-free").tap()
    ana.page.keyboard.press("Escape")
    ben = hub.phone("Ben")
    ben.send("start")
    ana.button("Ready").click(delay=1300)
    ana.shows("Waiting for Ben")
    assert is_ready(ben)


def test_a_hand_of_two_fingers_stays_until_both_go_and_a_third_can_play(hub, ana):
    ben = hub.phone("Ben")
    ben.send("start")
    ana.button("Ready").tap(trial=True)
    box, touches = ana.button("Ready").bounding_box(), ana.page.context.new_cdp_session(ana.page)
    first, second, third = ({"id": n, "x": box["x"] + 100 * n, "y": box["y"] + box["height"] - 30} for n in (1, 2, 3))

    def touch(kind, *points):
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", first)
    touch("touchStart", first, second)
    ana.page.wait_for_timeout(1100)
    touch("touchEnd", first)
    ben.send("ready")
    expect(ana.button("Play")).to_be_enabled()
    assert ana.hand == [20]
    touch("touchStart", second, third)
    touch("touchEnd", third)
    ben.sees(pile=[20])
