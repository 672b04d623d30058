"""An evening with a mistyped name, a fifth friend and a latecomer, and a new group a week later."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import get_ready
from tests.support.hub import play_level

pytestmark = pytest.mark.slow


def names(view):
    return [player["name"] for player in view["players"]]


def test_nobody_loses_a_seat_or_a_game(start_hub, devices):
    hub = start_hub()
    ana = devices.open(hub.url()).join("Aan")
    others = [hub.phone(name) for name in ("Ben", "Cy", "Dee")]
    watcher = hub.phone()

    ana.open_menu("Change my name").get_by_label("New name").fill("Ana")
    ana.tap("Use this name")
    ana.shows("Aan is now Ana.")

    eli = devices.open(hub.url()).join("Eli")
    eli.shows("Ask the others for the big table")
    ana.tap("Big table")
    watcher.sees(lambda view: names(view) == ["Ana", "Ben", "Cy", "Dee", "Eli"])
    ana.tap("Start game")
    get_ready([ana, eli], others)

    flo = devices.open(hub.url()).join("Flo")
    flo.shows("You are watching, and have a seat in the next game.")
    sockets = [*others, hub.phone(token=ana.token), hub.phone(token=eli.token)]
    sockets[0].send("refocus")
    play_level(*sockets)
    eli.tap("Deal them in")
    expect(flo.button("Ready")).to_be_visible()
    hands = ana.hand, flo.hand
    assert list(map(len, hands)) == [2, 2]

    for screen in (ana, eli, flo):
        screen.page.goto("about:blank")
    hub.stop()
    hub = start_hub(port=hub.port, seed=2)
    gus = devices.open(hub.url())
    gus.shows("An unfinished game is waiting here.")
    gus.join("Gus").shows("Shall I put it aside, and start fresh?")
    hal = hub.phone("Hal")
    gus.tap("Start fresh")
    assert names(hal.sees(phase="lobby", house_rules=[])) == ["Gus", "Hal"]
    gus.tap("Start game")
    get_ready([gus], [hal])

    ana.page.goto(hub.url())
    ana.tap("Bring back our game")
    ana.shows("That needs a yes from Gus or Hal.")
    gus.shows("Put this game aside, and bring back an earlier one?")
    gus.tap("Yes")
    ana.at_level(2)
    new_phone = devices.open(hub.url())
    new_phone.tap("I am Flo")
    ana.tap("Yes")
    expect(new_phone.button("Ready")).to_be_visible()
    assert (ana.hand, new_phone.hand) == hands

    gus.open_menu("Games put aside")
    gus.tap("Gus and Hal, level 1")
    ana.tap("Yes")
    assert names(hal.sees(level=1)) == ["Gus", "Hal"]
