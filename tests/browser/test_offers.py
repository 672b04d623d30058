"""Yes and No for the hub's offers, which come unasked."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import SMALL
from tests.support.hub import open_play

pytestmark = pytest.mark.slow


def test_a_player_who_is_left_alone_is_offered_a_bot_far_from_where_play_was(hub, devices):
    screen, ben = devices.open(hub.url(), viewport=SMALL).join("Ana"), hub.phone("Ben")
    ana = hub.phone(token=screen.token)
    ben.send("start")
    open_play(ana, ben)
    expect(screen.button("Play")).to_be_visible()
    play = screen.button("Play").bounding_box()
    ben.send("leave")
    offer = screen.page.get_by_role("group", name="Add a bot?")
    expect(offer.get_by_role("button")).to_have_text(["Yes", "No"])
    box = offer.bounding_box()
    assert box["y"] + box["height"] + 44 < min(play["y"], screen.button("Ready").bounding_box()["y"])
    expect(screen.button("Ready")).to_have_accessible_description("A game takes two. Add a bot, or wait for a friend.")
    expect(screen.button("Add a bot")).to_be_visible()
    screen.open_menu("This device").get_by_label("Eyes-free").tap()
    screen.tap("Close")
    expect(offer).to_be_hidden()  # The big button now fills the screen.
    screen.open_menu()
    screen.tap("Yes")
    ana.sees(lambda view: [player["bot"] for player in view["players"]] == [False, True])


def test_a_figure_that_was_said_in_open_play_is_confirmed_by_a_tap_and_moves_no_button(start_hub, devices):
    hub = start_hub("--deck", 3)
    screen, watcher = devices.open(hub.url(), viewport=SMALL), hub.phone()
    watcher.send("start")
    watcher.send("play", card=10)
    expect(screen.button("Correct last card")).to_be_enabled()
    ready = screen.button("Ready").bounding_box()
    for answer, said, lives in (("No", 5, 3), ("Yes", 4, 4)):
        hub.type(f"we have {said} lives")
        watcher.sees(offer="set", phase="playing")
        screen.shows(f"Shall I make it {said} lives?")
        expect(screen.button(answer)).to_be_in_viewport(ratio=1)
        assert screen.button("Ready").bounding_box() == ready
        screen.tap(answer)
        watcher.sees(offer=None, lives=lives)
        expect(screen.button(answer)).to_be_hidden()
