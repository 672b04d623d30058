"""At 360 by 540, with five long names, all that a player needs is in view, and no cue's word hides the table."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import SMALL
from tests.browser.tour import blunder, in_order, lay_in_order
from tests.support.hub import open_play, play_level

pytestmark = pytest.mark.slow

NAMES = [f"{name}-Maximilianus" for name in ("Bartholomew", "Wilhelmina", "Christopher", "Anastasia", "Montgomery")]
OUT_OF_VIEW = """() => {
  scrollTo(0, 0);
  const parts = [...document.querySelectorAll(".big, .face .card, .rest .card, .tools button, .seats li")];
  const outside = parts.filter(one => one.checkVisibility() && one.getBoundingClientRect().bottom > innerHeight);
  const scrolls = document.documentElement.scrollHeight - innerHeight;
  return [...outside.map(one => one.textContent), ...(scrolls ? [`the page scrolls by ${scrolls}`] : [])];
}"""
# Looks as each word appears, since it fades by itself.
WATCH_CUES = """
  window.cueWords = [];
  new MutationObserver(() => {
    for (const word of document.querySelectorAll(".cues p")) {
      const a = word.getBoundingClientRect();
      const under = [...document.querySelectorAll(".seats li, .card")].filter(one => {
        const b = one.getBoundingClientRect();
        return a.width && b.width && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      });
      cueWords.push([word.textContent, under.map(one => one.textContent)]);
    }
  }).observe(document, { childList: true, subtree: true });
"""


def moments(hub, screen):
    """Yield the name of each moment of an evening once the page shows it."""
    for level in range(1, 9):
        cards = [100 * place // (5 * level) for place in range(1, 5 * level + 1)]
        hub.deal(*(cards[seat::5] for seat in range(5)))
    sockets = [hub.phone(token=screen.token), *map(hub.phone, NAMES[1:])]
    first = sockets[0]
    screen.shows(f"Welcome, {NAMES[-1]}")
    yield "lobby"
    first.send("teach")
    screen.shows("First comes a focus")
    yield "lesson"
    open_play(*sockets)
    screen.shows("The lower your card")
    yield "lesson in play"
    blunder(sockets)
    screen.shows("try that again")
    yield "lesson after a mistake"
    first.send("start")
    screen.at_level(1)
    yield "first focus"
    for _level in range(1, 7):
        play_level(*sockets)
    hub.phone("Latecomer-Maximilianus")
    screen.shows("Deal them in")
    yield "replay, with a latecomer"
    first.send("ready")
    screen.shows("Waiting for")
    yield "hands"
    play_level(*sockets)
    open_play(*sockets)
    lay_in_order(sockets, 5)
    first.send("help")
    screen.shows("You can say")
    yield "eight cards each"
    hub.type(f"I play {in_order(sockets)[3][0]}")
    screen.shows("Undo")
    yield "mistake"
    sockets[1].send("shuriken")
    screen.shows("Use a shuriken?")
    yield "vote"
    first.send("no")
    play_level(*sockets)
    screen.shows("Of one mind")
    yield "won"
    hub.phones[-1].close()
    first.sees(waiting=[])
    first.send("blind")
    open_play(*sockets)
    screen.shows("Blind mode")
    yield "face down"
    for _, socket in reversed(in_order(sockets)[:2]):
        socket.send("play", card=socket.view["hand"][0])
        socket.sees(hand=[])
    for size, (card, socket) in enumerate(in_order(sockets), 2):
        first.sees(pile_size=size)
        socket.send("play", card=card)
    screen.shows("Too soon: 40")
    yield "reveal"
    screen.shows("Level 1, card by card")
    yield "turned"


def test_the_hand_and_every_button_fit_and_no_cue_covers_a_seat_or_a_card(start_hub, devices):
    hub = start_hub("--house-rule", "big_table", "--close-call", 0)
    screen = devices.open(hub.url(), viewport=SMALL, script=WATCH_CUES).join(NAMES[0])
    hidden = {}
    for moment in moments(hub, screen):
        for name in ("Start game",) if moment in ("lobby", "won") else ("Refocus", "Shuriken"):
            expect(screen.button(name)).to_be_visible()
        hidden[moment] = screen.page.evaluate(OUT_OF_VIEW)
    assert {moment: parts for moment, parts in hidden.items() if parts} == {}
    words = screen.page.evaluate("cueWords")
    assert {word for word, _ in words} >= {"Go", "Mistake", "Level complete", "Vote", "Too soon", "You won"}
    assert [(word, under) for word, under in words if under] == []
