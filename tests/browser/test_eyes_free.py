"""Playing with no screen. No real screen reader runs here: these tests read what one would be given."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import get_ready
from tests.support.hub import open_play, play_level

pytestmark = pytest.mark.slow

# Notes all that is said either way, and stands in for a voice, which a headless browser lacks.
NOTE_SPEECH = """
window.said = { reader: [], voice: [] };
new MutationObserver(changes => {
  for (const { target, addedNodes } of changes)
    if (target.closest?.("[aria-live]")) for (const node of addedNodes) said.reader.push(node.textContent);
}).observe(document, { childList: true, subtree: true });
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ voiceURI: "Plain", lang: "en-US", localService: true }];
speechSynthesis.cancel = () => {};
speechSynthesis.speak = line => {
  said.voice.push(line.text);
  window.rate = line.rate;
  queueMicrotask(line.onend);
};
"""
NO_VOICE = """
delete window.speechSynthesis;
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () { played.push(this.buffer.duration); start.call(this); };
"""
FELT = """
window.felt = { notes: [], buzzes: [] };
navigator.vibrate = pattern => felt.buzzes.push(pattern.join());
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { felt.notes.push(this.frequency.value); start.call(this, at); };
"""
# Lets a test skip the wait before a press counts. Playwright's own clock would also hurry the socket's heartbeat.
CLOCK = """
window.skipped = 0;
const realNow = performance.now.bind(performance);
performance.now = () => realNow() + skipped;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => performance.now() });
"""
CHOICES = {"reader": "use my screen reader", "voice": "use this phone’s voice"}
SETTLED_MS = 1100


class Listener:
    """A player who has only a keyboard, and knows only what the page has said."""

    def __init__(self, screen, way):
        self.page, self.way, self._heard = screen.page, way, 0
        self.keys = screen.page.keyboard

    def sit_down(self, name):
        expect(self.page.get_by_label("Your name")).to_be_focused()
        self.keys.type(name)
        self.keys.press("Enter")
        expect(self.page.get_by_role("button", name="Start game")).to_be_focused()
        self.keys.press("e")
        while CHOICES[self.way] not in self.page.evaluate("document.activeElement.textContent"):
            self.keys.press("Tab")
        self.keys.press("Enter")
        self.hears("Your cards will be spoken here")

    def hears(self, pattern):
        """The next thing said that matches."""
        find = "([way, from, pattern]) => said[way].findIndex((text, n) => n >= from && RegExp(pattern).test(text)) + 1"
        self._heard = self.page.wait_for_function(find, arg=[self.way, self._heard, pattern]).json_value()
        return self.said()[self._heard - 1]

    def said(self, way=None):
        return self.page.evaluate("way => said[way]", way or self.way)

    def hears_hand(self):
        text = self.hears(r"Your cards?: |No cards left")
        return [int(card) for card in re.findall(r"\d+", text.partition(":")[2])]

    def hears_next(self):
        text = self.hears(r"^\d+$|^No cards left")
        return int(text) if text.isdigit() else None

    def space(self):
        self.page.evaluate("ms => { skipped += ms }", SETTLED_MS)
        self.keys.press("Space")


def get_ready_eyes_free(players):
    for player in players:
        player.space()
    return {player: player.hears_next() for player in players}


def lay_the_level_eyes_free(players, watcher):
    upcoming = get_ready_eyes_free(players)
    while holding := [player for player in players if upcoming[player]]:
        player = min(holding, key=upcoming.get)
        card, spoken = upcoming[player], len(player.said())
        player.space()
        upcoming[player] = player.hears_next()
        if any(upcoming.values()):
            watcher.sees(lambda view, card=card: card in view["pile"])
            assert len(player.said()) == spoken + 1, "After a play it says only the next card."


def test_levels_a_mistake_and_a_shuriken_are_played_by_keyboard_on_what_the_page_says(hub, devices):
    hub.deal([20], [60])
    hub.deal([45, 90], [15, 70])
    hub.deal([10, 40, 70], [20, 50, 80])
    players = ana, ben = [
        Listener(devices.open(hub.url(), script=NOTE_SPEECH + CLOCK), way) for way in ("reader", "voice")
    ]
    ana.sit_down("Ana")
    ben.sit_down("Ben")
    watcher = hub.phone()
    watcher.sees(lambda view: all(player["eyes_free"] for player in view["players"]))
    silent_from = len(ben.said("reader"))
    ana.space()
    for hands in ([[20], [60]], [[45, 90], [15, 70]]):
        assert [player.hears_hand() for player in players] == hands
        lay_the_level_eyes_free(players, watcher)
    assert [player.hears_hand() for player in players] == [[10, 40, 70], [20, 50, 80]]
    watcher.sees(level=3, lives=2, shurikens=2)

    ana.keys.press("s")
    ben.hears("Use a shuriken")
    ben.keys.press("y")
    assert [player.hears_hand() for player in players] == [[40, 70], [50, 80]]

    assert get_ready_eyes_free(players) == {ana: 40, ben: 50}
    ben.space()
    assert (ana.hears_hand(), ben.hears_next(), ben.hears_hand()) == ([70], 80, [80])
    ben.keys.press("h")
    assert ben.hears_hand() == [80]
    ben.keys.press("t")
    assert ben.hears("Top") == "Top card: 50. 2 cards to go. 1 life, 1 shuriken. Level 3 of 12."

    lay_the_level_eyes_free(players, watcher)
    watcher.sees(level=4, lives=2)
    assert (ana.said("voice"), ben.said("reader")[silent_from:]) == ([], []), "One way of speaking, never both."
    expect(ana.page.get_by_role("button", name="Ready")).to_be_focused()


def given_to_a_screen_reader(screen):
    tree = screen.page.context.new_cdp_session(screen.page).send("Accessibility.getFullAXTree")
    fields = (node.get(key, {}) for node in tree["nodes"] if not node["ignored"] for key in ("name", "description"))
    return "\n".join(str(field.get("value", "")) for field in fields)


def numbers(text):
    return {int(number) for number in re.findall(r"\d+", text)}


def choose(screen, words):
    screen.tap("Hear my cards")
    screen.tap(words)


def test_no_card_reaches_a_screen_reader_or_a_voice_until_headphones_are_confirmed(hub, wifi, devices):
    screen = devices.open(wifi.url, script=NOTE_SPEECH).join("Ana")
    ana, ben = hub.phone(token=screen.token), hub.phone("Ben")
    card = 42  # It cannot also be a level or a count.
    hub.deal([card], [60])
    ana.send("start")
    open_play(ana, ben)
    expect(screen.button("Play")).to_be_enabled()
    screen.page.keyboard.press("h")
    assert screen.hand == [card], "The eye sees it at once."
    assert card not in numbers(given_to_a_screen_reader(screen) + str(screen.page.evaluate("said")))
    assert "until you choose “Hear my cards”" in screen.page.evaluate("said.reader.at(-1)")

    choose(screen, CHOICES["reader"])
    assert f"Your card: {card}." in given_to_a_screen_reader(screen)
    choose(screen, CHOICES["voice"])
    assert card not in numbers(given_to_a_screen_reader(screen))
    choose(screen, "Keep my cards silent")
    with wifi.stalled():
        screen.tap("Play")
        assert card not in numbers(given_to_a_screen_reader(screen)), "A card in flight may yet come back."


def test_the_word_about_headphones_lasts_through_a_reload_but_not_into_a_new_tab(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    choose(screen, CHOICES["reader"])
    hub.phone("Ben").send("start")
    screen.page.reload()
    screen.shows("Your card: ")
    screen.another_tab().shows("not shown your cards")


def test_captions_are_read_out_between_levels_but_not_in_play(hub, devices):
    screen = devices.open(hub.url(), script=NOTE_SPEECH).join("Ana")
    ben = hub.phone("Ben")
    ben.send("start")
    screen.page.wait_for_function("() => said.reader.includes('Level 1.')")
    get_ready([screen], [ben])
    before = screen.page.evaluate("said.reader")
    hub.type("how many lives")
    screen.shows("You have 2 lives.")
    assert screen.page.evaluate("said.reader") == before


def test_the_voice_has_a_speed(hub, devices):
    screen = devices.open(hub.url(), script=NOTE_SPEECH).join("Ana")
    screen.tap("Hear my cards")
    screen.page.get_by_label("Speed").fill("2")
    screen.tap(CHOICES["voice"])
    Listener(screen, "voice").hears("Your cards will be spoken here")
    assert screen.page.evaluate("rate") == 2


@pytest.mark.parametrize(
    "script", [NO_VOICE, NO_VOICE.replace("delete window.speechSynthesis;", "")], ids=["no API", "no voices"]
)
def test_a_phone_with_no_voice_borrows_the_hubs_and_nobody_else_gets_it(hub, devices, script):
    screen = devices.open(hub.url(), script=script).join("Ana")
    ben = hub.phone("Ben")
    ben.send("start")
    screen.at_level(1)
    choose(screen, CHOICES["voice"])
    assert screen.page.wait_for_function("() => played[0]").json_value() > 0.5
    assert [message for message in ben.messages if message["type"] == "speech"] == []


def test_opening_a_card_a_mistake_and_a_vote_each_sound_feel_and_look_their_own(hub, devices):
    screen = devices.open(hub.url(), script=FELT).join("Ana")
    ana, ben = hub.phone(token=screen.token), hub.phone("Ben")
    hub.deal([10, 40, 70], [20, 50, 80])
    ana.send("start")
    for _ in range(2):
        play_level(ana, ben)
    screen.at_level(3)
    assert screen.page.evaluate("felt") == {"notes": [], "buzzes": []}, "A phone is silent unless asked."
    screen.open_menu("This device").get_by_label("Eyes-free").tap()
    screen.tap("Close")
    screen.page.evaluate("""() => new MutationObserver(changes => {
      for (const { addedNodes } of changes) for (const twin of addedNodes) window.twin = twin.textContent;
    }).observe(document.querySelector(".cues"), { childList: true })""")

    def signalled():
        felt = screen.page.wait_for_function("() => felt.notes.length && [felt, window.twin]").json_value()
        screen.page.evaluate("felt = { notes: [], buzzes: [] }; twin = null")
        return str(felt[0]["notes"]), felt[0]["buzzes"][-1], felt[1]

    open_play(ana, ben)
    signals = [signalled()]
    ana.send("play", card=10)
    signals.append(signalled())
    expect(screen.page.locator(".stack")).to_have_text("10")
    ana.send("play", card=40)
    screen.shows("came too soon")
    signals.append(signalled())
    ben.send("shuriken")
    signals.append(signalled())
    notes, buzzes, twins = zip(*signals, strict=True)
    assert (len(set(notes)), len(set(buzzes)), twins) == (4, 4, ("Go", None, "Mistake", "Vote"))


def test_single_keys_can_be_turned_off_and_space_still_works(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    ben = hub.phone("Ben")
    screen.open_menu("Keyboard").get_by_label("Single-key").tap()
    screen.tap("Close")
    ben.send("start")
    expect(screen.button("Ready")).to_be_enabled()
    screen.page.keyboard.press("s")
    screen.page.keyboard.press("Space")
    assert ben.sees(lambda view: view["players"][0]["ready"])["phase"] == "focus"
