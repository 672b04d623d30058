"""Playing with the phone's own voice and a thumb. The voice is a stand-in that takes time over each line."""

import re
import time

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support.hub import open_play, play_level, until

pytestmark = pytest.mark.slow

# `heard` has the lines that were finished, and `cut` those that were not. While `slow` matches a line, it goes on.
VOICE = """
Object.assign(window, { heard: [], cut: [], speaking: null, slow: /$^/ });
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ voiceURI: "Plain", lang: "en-US", localService: true }];
speechSynthesis.cancel = () => { if (speaking) cut.push(speaking.text); speaking = null; };
speechSynthesis.speak = line => {
  speaking = line;
  const end = () => {
    if (speaking !== line) return;
    if (slow.test(line.text)) return setTimeout(end, 20);
    heard.push(line.text);
    speaking = null;
    line.onend();
  };
  setTimeout(end, 30 + line.text.length);
};
"""
# As shares of the screen's width and height, whichever way up it is.
MIDDLE, ABOVE, BELOW = (0.5, 0.5), (0.5, 0.35), (0.5, 0.65)
HAND, MENU, TABLE = (0.02, 0.02), (0.5, 0.02), (0.98, 0.02)
REFOCUS, WHERE, SHURIKEN = (0.02, 0.98), (0.5, 0.98), (0.98, 0.98)
SETTLE = 1.05  # Seconds, which is the longest that a press is ignored for once it has been spoken, bar a game's end.


class Thumb:
    """A player who knows only what the phone has said, and touches only fixed places."""

    def __init__(self, screen):
        self._page, self._read = screen.page, 0
        self._input = screen.page.context.new_cdp_session(screen.page)

    def hears(self, pattern):
        """The next line that matches, once it has been said to its end."""
        find = "([from, pattern]) => heard.findIndex((text, n) => n >= from && RegExp(pattern).test(text)) + 1"
        try:
            self._read = self._page.wait_for_function(find, arg=[self._read, pattern], timeout=20_000).json_value()
        except PlaywrightTimeout:
            raise AssertionError(f"{pattern!r} was not among {self.heard()[self._read - 1 :]}") from None
        return self.heard()[self._read - 1]

    def heard(self):
        return self._page.evaluate("heard")

    def hears_cards(self):
        return [int(card) for card in re.findall(r"\d+", self.hears("Your cards?: ").partition(":")[2])]

    def touch(self, kind, place=None, at=None):
        size = self._page.viewport_size
        points = [{"x": place[0] * size["width"], "y": place[1] * size["height"]}] if place else []
        self._input.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at or time.time()}
        )

    def tap(self, place, after=0.0):
        """Stamped as a quick one, however slowly a busy machine delivers it."""
        time.sleep(after)
        began = time.time()
        self.touch("touchStart", place, began)
        self.touch("touchEnd", at=began + 0.01)

    def rest(self, place, pattern=None, seconds=0.5):
        self.touch("touchStart", place)
        time.sleep(seconds)
        name = pattern and self.hears(pattern)
        self.touch("touchEnd")
        return name

    def waits_for_quiet(self):
        # A line that cuts off another is begun only after 250 ms.
        quiet = """() => {
          const count = heard.length;
          return new Promise(later => setTimeout(() => later(!speaking && heard.length === count), 300));
        }"""
        until(lambda: self._page.evaluate(quiet), "the voice to fall quiet")
        self._read = len(self.heard())

    def name_at(self, place):
        self.waits_for_quiet()
        return self.rest(place, ".")

    def finds(self, pattern):
        """Slide down the left of the menu until this is named, lift, and tap there."""
        self.touch("touchStart", (0.25, 0.01))
        self.hears("^Close$")
        for step in range(2, 12):
            self.touch("touchMove", place := (0.25, step / 12))
            self.waits_for_quiet()
            if re.search(pattern, self.heard()[-1]):
                self.touch("touchEnd")
                return self.tap(place)
        raise AssertionError(f"{pattern!r} was never named: {self.heard()[self._read :]}")

    def sits_down(self):
        self.rest((0.5, 0.15), seconds=1.05)
        self.hears("put on headphones")
        self.rest((0.5, 0.15), seconds=1.05)
        self.hears("tap the middle to join")
        self.tap(MIDDLE)
        return self


@pytest.fixture
def screen(wifi, devices):
    opened = devices.open(wifi.url, script=VOICE)
    opened.shows("To play by ear, hold a finger")
    return opened


def test_an_evening_is_played_eyes_free_from_joining_to_a_second_game(hub, wifi, screen):
    """The hub is muted, and Ben is a socket. Nothing that Guest does depends on a view."""
    hub.deal([20], [60])
    hub.deal([45, 90], [15, 70])
    guest = Thumb(screen).sits_down()
    guest.hears("At the table: Guest. Tap to start")
    guest.hears("Top left: your hand. Top right: the table. Bottom left: Refocus. Bottom right: Shuriken")
    names = [guest.name_at(place) for place in (HAND, TABLE, REFOCUS, SHURIKEN, MENU, MIDDLE)]
    assert names == [
        *("Repeat my hand", "Repeat the table", "Refocus, unavailable", "Shuriken, unavailable", "Menu", "Start game")
    ]
    guest.tap(MIDDLE)
    guest.hears("We need at least 2 players")
    ben = hub.phone("Ben")
    guest.hears("At the table: Guest and Ben")
    guest.tap(MIDDLE, after=SETTLE)  # The stand-in voice is so quick that this would be half of a double tap.

    assert guest.hears_cards() == [20]
    guest.hears("Tap when ready")
    time.sleep(SETTLE)
    guest.rest(MIDDLE, "^Ready")  # A slow press.
    guest.hears("Waiting for Ben")
    ben.send("ready")
    guest.hears("^Play$")
    guest.hears("^20$")
    time.sleep(SETTLE)
    guest.rest(MIDDLE, "^Play$")
    guest.tap(TABLE)
    guest.hears("The pile is empty. 2 cards to go")
    guest.tap(MIDDLE)
    guest.hears("No cards left")
    ben.sees(pile=[20])
    ben.send("play", card=60)

    assert guest.hears_cards() == [45, 90]
    screen.page.set_viewport_size({"width": 720, "height": 390})
    guest.tap(SHURIKEN)
    guest.hears("You have agreed")
    ben.sees(question="shuriken")
    ben.send("no")
    guest.hears("Tap when ready")
    ben.sees(phase="focus")
    ben.send("shuriken")
    guest.hears(r"Use a shuriken\? Yes above, No below")
    assert [guest.name_at(place) for place in (ABOVE, BELOW)] == ["Yes", "No"]
    guest.tap(BELOW)
    guest.hears("Tap when ready")
    ben.send("ready")
    guest.tap(MIDDLE, after=SETTLE)
    guest.hears("^45$")
    guest.tap(MIDDLE, after=SETTLE)
    guest.hears("Mistake. 1 life")
    assert guest.hears_cards() == [90]
    guest.hears("45 came too soon. Ben had 15")

    wifi.kill_connections()
    guest.hears("Connection lost")
    guest.hears("Connected again")
    assert guest.hears_cards() == [90]
    guest.hears("Tap when ready")
    guest.tap(MIDDLE)
    guest.hears("Waiting for Ben")
    ben.send("ready")
    guest.hears("^90$")
    guest.tap(REFOCUS)
    guest.hears("Tap when ready")
    guest.tap(HAND)
    assert guest.hears_cards() == [90]
    ben.send("ready")
    guest.tap(MIDDLE, after=SETTLE)
    guest.hears("^90$")
    guest.tap(MIDDLE, after=SETTLE)
    guest.hears("Game over. You reached level 2 of 12")
    guest.hears("Tap to start a game")

    guest.tap(MIDDLE, after=2 * SETTLE)
    assert guest.hears("Your card") == "Level 1. Your card: 20."
    guest.hears("Tap when ready")
    guest.tap(MENU)
    guest.hears("^Menu$")
    guest.finds("New game")
    guest.hears(r"\? Yes above, No below")
    guest.tap(BELOW, after=SETTLE)
    guest.hears("Tap when ready")
    assert sum("Top left" in line for line in guest.heard()) == 1
    guest.tap(WHERE)
    guest.hears("Top left: your hand")
    assert [line for line in screen.page.evaluate("cut") if re.search(r"Your card|^\d+$", line)] == []
    ben.sees(level=1, lives=2, shurikens=1, phase="focus")


def seated(hub, screen):
    """Guest eyes-free, with a second connection to that seat and Ben's, in the focus of level 1."""
    hub.deal([20], [60])
    guest = Thumb(screen).sits_down()
    guest.hears("Top left")
    sockets = hub.phone(token=screen.token), hub.phone("Ben")
    sockets[1].send("start")
    guest.hears("Tap when ready")
    return guest, *sockets


def answered(hub, socket):
    """The socket's view, once the hub has dealt with every tap that the page had sent."""
    hub.type("how many lives")
    hub.says("You have")
    time.sleep(0.2)
    return socket.view


def test_no_press_counts_before_its_meaning_has_been_said_and_no_hand_is_cut_off(hub, screen):
    guest, own, ben = seated(hub, screen)
    screen.page.evaluate("slow = /Your card|shuriken/")
    guest.tap(HAND)
    screen.page.wait_for_function("() => speaking?.text === 'Your card: 20.'")
    open_play(own, ben)
    guest.tap(MIDDLE, after=SETTLE)
    assert answered(hub, own)["hand"] == [20], "Play has not been said."
    screen.page.evaluate("slow = /shuriken/")
    assert [guest.hears(pattern) for pattern in ("Your card", ".", ".")] == ["Your card: 20.", "Play", "20"]

    ben.send("shuriken")
    screen.page.wait_for_function("() => speaking?.text.includes('shuriken')")
    guest.tap(ABOVE, after=SETTLE)
    guest.tap(BELOW, after=0.4)
    assert answered(hub, own)["question"] == "shuriken"
    screen.page.evaluate("slow = /$^/")
    guest.hears("Yes above")
    guest.tap(MIDDLE, after=0.4)
    assert answered(hub, own)["question"] == "shuriken", "The very middle is no answer."
    guest.tap(ABOVE, after=0.4)
    ben.sees(shurikens=0)


def test_the_bench_a_refusal_and_a_win_are_heard_from_a_muted_hub(hub, screen):
    players = hub.phone("Ana"), hub.phone("Ben"), hub.phone("Cy"), hub.phone("Dee")
    players[0].send("start")
    players[0].sees(level=1)
    play_level(*players)
    guest = Thumb(screen).sits_down()
    guest.hears("you are watching")
    guest.tap(MIDDLE, after=SETTLE)
    guest.hears("you are watching")
    guest.tap(REFOCUS)
    guest.hears("Refocus, unavailable")
    screen.page.keyboard.press("r")
    guest.hears("You are only watching this game")
    for _ in range(7):
        play_level(*players)
    guest.hears("You won! All 8 levels")


def test_in_a_new_tab_a_hold_brings_the_voice_back_and_presses_nothing(hub, screen):
    _, _, ben = seated(hub, screen)
    again = screen.another_tab()
    again.at_level(1)
    screen.page.close()
    guest = Thumb(again)
    guest.rest(MIDDLE, seconds=1.05)
    assert "20" not in guest.hears("put on headphones")
    guest.rest(MIDDLE, seconds=1.05)
    assert guest.hears_cards() == [20]
    assert not answered(hub, ben)["players"][0]["ready"]


def test_two_slow_presses_on_join_are_no_word_about_headphones(hub, screen):
    box, guest = screen.button("Join").bounding_box(), Thumb(screen)
    for _ in range(2):
        guest.rest((0.5, (box["y"] + 20) / 720), seconds=1.05)
    assert (guest.heard(), screen.page.locator("body").get_attribute("data-spoken-by")) == ([], "off")


def test_real_cards_are_refereed_eyes_free(start_hub, devices):
    hub = start_hub("--deck", 3)
    screen, watcher = devices.open(hub.url(), script=VOICE), hub.phone()
    screen.shows("Real cards, for 3 people")
    guest = Thumb(screen)
    for pattern in ("put on headphones", "Tap to start"):
        guest.rest((0.5, 0.15), seconds=1.05)
        guest.hears(pattern)
    guest.tap(MIDDLE, after=SETTLE)
    guest.hears("Deal 1 card each. Ready is in the very middle. Mistake above, Level complete below")
    guest.tap((0.5, 0.35), after=SETTLE)
    guest.hears("^Mistake above")
    guest.tap((0.5, 0.2))
    guest.hears("Mistake. 2 lives")
    guest.tap((0.5, 0.8), after=0.5)
    watcher.sees(level=2, lives=2)


@pytest.mark.parametrize(("choice", "shortest", "longest"), [(None, 2000, 2100), ("use my screen reader", 600, 600)])
def test_eyes_free_answers_wait_for_the_hub_to_ask_and_a_screen_readers_do_not(hub, screen, choice, shortest, longest):
    screen.join("Ana")
    if choice:
        screen.tap("Hear my cards")
        screen.tap(choice)
    else:
        screen.open_menu("This device").get_by_label("Eyes-free").tap()
        screen.tap("Close")
    ben = hub.phone("Ben")
    ben.send("start")
    screen.at_level(1)
    screen.page.evaluate("""() => {
      const later = setTimeout;
      window.waits = [];
      window.setTimeout = (act, ms) => (String(act).includes("counts") && waits.push(ms), later(act, ms));
      const now = performance.now();
      performance.now = () => now;
    }""")
    ben.send("shuriken")
    expect(screen.button("Yes")).to_be_disabled()
    assert shortest <= round(screen.page.evaluate("waits.at(-1)")) <= longest
