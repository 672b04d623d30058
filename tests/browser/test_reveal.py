"""The blind reveal, and the other things that the page shows of a level's end."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.pages import TELEVISION
from tests.support.hub import open_play, play_level

pytestmark = pytest.mark.slow

# Notes each new state of all that could give the result away.
WATCH = """
  window.seen = [];
  const text = selector => [...document.querySelectorAll(selector)]
    .filter(one => one.checkVisibility()).map(one => one.textContent).join(" ");
  new MutationObserver(() => {
    const state = JSON.stringify([
      text(".turned li .card"), text(".turned li:has(.line) .card"), text(".stock p:first-child .tally"),
      text(".level").slice(0, 7), text(".face, .rest").trim() !== "", text(".ending h2"),
    ]);
    if (state !== seen.at(-1)) seen.push(state);
  }).observe(document, { childList: true, subtree: true, attributes: true });
"""
OWN_VOICE = """
  sessionStorage["voicemind.1.ear"] = '"voice"';
  sessionStorage["voicemind.1.explained"] = "true";
  window.said = [];
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
  speechSynthesis.getVoices = () => [{ name: "Own", lang: "en-US", localService: true, voiceURI: "own" }];
  speechSynthesis.speak = line => { said.push(line.text); setTimeout(() => line.onend(), 10) };
"""


def lay_blind(hub, screen, order):
    """Three players lay 10, 50 and 90 face down, in this order."""
    hub.deal([10], [50], [90])
    hub.deal([5, 6], [7, 8], [11, 12])
    sockets = {10: hub.phone(token=screen.token), 50: hub.phone("Ben"), 90: hub.phone("Cy")}
    sockets[50].send("blind")
    open_play(*sockets.values())
    for size, card in enumerate(order):
        sockets[card].sees(pile_size=size)
        sockets[card].send("play", card=card)
    return list(sockets.values())


def story(screen):
    states = [tuple(json.loads(state)) for state in screen.page.evaluate("seen")]
    return states[next(place for place, state in enumerate(states) if state[0]) :]


@pytest.fixture
def hub(start_hub):
    return start_hub("--close-call", 0)


@pytest.mark.parametrize("moving", [True, False], ids=["animated", "reduced motion"])
def test_a_phone_and_the_table_tell_the_same_story_and_take_the_life_last(hub, devices, moving):
    phone = devices.open(hub.url(), script=WATCH, moving=moving).join("Ana")
    table = devices.open(hub.url("/table"), script=WATCH, viewport=TELEVISION, moving=moving)
    lay_blind(hub, phone, [50, 10, 90])
    for screen in (phone, table):
        screen.at_level(2)
        assert story(screen) == [
            ("50", "", "3", "Level 1", False, ""),
            ("50 10", "", "3", "Level 1", False, ""),
            ("50 10", "50", "3", "Level 1", False, ""),
            ("50 10 90", "50", "3", "Level 1", False, ""),
            ("50 10 90", "50", "2", "Level 1", False, ""),
            ("50 10 90", "50", "2", "Level 2", screen is phone, ""),
        ]


def test_getting_ready_skips_to_the_result_on_that_phone_and_it_stays_until_play_opens(hub, devices):
    phone, table = devices.open(hub.url()).join("Ana"), devices.open(hub.url("/table"), viewport=TELEVISION)
    _, *others = lay_blind(hub, phone, [90, 50, 10])
    phone.shows("Skips the turning")
    phone.tap("Ready")
    phone.at_level(2)
    assert (phone.hand, others[0].view["reveal"] is not None) == ([5, 6], True)
    table.at_level(1)
    phone.shows("Too soon: 90")
    for socket in others:
        socket.send("ready")
    expect(phone.button("Play")).to_be_visible()
    table.at_level(2)


def test_a_lost_game_is_not_given_away_by_the_button_or_the_ending(hub, devices):
    phone = devices.open(hub.url()).join("Ana")
    hub.deal([10], [50])
    hub.deal([10, 30], [20, 40])
    ana, ben = hub.phone(token=phone.token), hub.phone("Ben")
    ana.send("blind")
    for order in ([(ben, 50), (ana, 10)], [(ben, 20), (ana, 10), (ana, 30), (ben, 40)]):
        open_play(ana, ben)
        for size, (socket, card) in enumerate(order):
            socket.sees(pile_size=size)
            socket.send("play", card=card)
    ana.sees(phase="lost")
    phone.shows("Turning the pile")
    assert (phone.page.locator(".ending").count(), phone.button("Start game").count()) == (0, 0)
    phone.tap("Ready")
    phone.shows("Out of lives")
    phone.shows("Too soon: 20")


def test_eyes_free_the_story_is_told_in_order_and_the_new_hand_only_after_it(hub, devices):
    phone = devices.open(hub.url(), script=OWN_VOICE).join("Ana")
    lay_blind(hub, phone, [50, 10, 90])
    phone.page.wait_for_function("() => said.some(text => text.includes('Your cards: 5, 6'))")
    said = phone.page.evaluate("said")
    told = ["50", "10", "Oh! 10 is below 50.", "90", "50 came too soon.", "Too soon: 50. 2 lives."]
    after = said[said.index("The pile turns over. Tap to skip.") :]
    assert [text for text in after if text in told or "Your card" in text] == [*told, "Level 2. Your cards: 5, 6."]


def test_real_cards_are_shown_as_they_are_called(start_hub, devices):
    hub = start_hub("--deck", 3)
    table = devices.open(hub.url("/table"), viewport=TELEVISION)
    for sentence in ("blind mode", "turn over", "50", "10"):
        hub.type(sentence)
    expect(table.page.locator(".turning li .card")).to_have_text(["50", "10"])
    expect(table.page.locator(".turning li:has(.line) .card")).to_have_text(["50"])
    table.shows("3 lives")
    hub.type("90")
    table.at_level(2)
    expect(table.page.locator(".story .turned .card")).to_have_text(["50", "10", "90"])
    expect(table.page.locator(".replay")).to_have_count(0)


def test_the_cross_is_on_the_card_that_came_too_soon(hub, devices):
    phone = devices.open(hub.url()).join("Ana")
    hub.deal([10], [50], [90])
    sockets = [hub.phone(token=phone.token), hub.phone("Ben"), hub.phone("Cy")]
    sockets[0].send("start")
    open_play(*sockets)
    sockets[2].send("play", card=90)
    expect(phone.page.locator(".slip .card")).to_have_text(["10", "50", "90"])
    expect(phone.page.locator(".slip span:has(> .line) .card")).to_have_text(["90"])


def test_a_reward_is_shown_only_if_it_was_given(start_hub, devices):
    hub = start_hub("--house-rule", "level_five")
    phone = devices.open(hub.url()).join("Ana")
    sockets = [hub.phone(token=phone.token), *map(hub.phone, ("Ben", "Cy", "Dee"))]
    sockets[0].send("start")
    for level, reward in ((5, ["+1 shuriken"]), (6, [])):
        play_level(*sockets)
        phone.shows(f"Level {level}, card by card")
        assert (phone.page.locator(".reward").all_inner_texts(), sockets[0].view["lives"]) == (reward, 5)
