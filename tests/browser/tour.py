"""Takes a real hub through everything that its pages can show. Sockets do the playing, so it takes seconds."""

from playwright.sync_api import expect

from tests.browser.pages import TELEVISION
from tests.support.hub import open_play, play_level

LONG_NAME = "Bartholomew-Maximilianus"


def in_order(sockets):
    return sorted((card, socket) for socket in sockets for card in socket.view["hand"])


def lay_in_order(sockets, count):
    for card, socket in in_order(sockets)[:count]:
        socket.send("play", card=card)
        for each in sockets:
            each.sees(lambda view, card=card: card in view["pile"])


def blunder(sockets):
    """The highest of everyone's lowest cards goes first."""
    socket = max((each for each in sockets if each.view["hand"]), key=lambda each: each.view["hand"][0])
    before = socket.view["round"]
    socket.send("play", card=socket.view["hand"][0])
    for each in sockets:
        each.sees(lambda view: view["round"] > before)


class Tour:
    """Each scene yields its name once both `phone` (Ana's) and `table` show it."""

    def __init__(self, hub, devices):
        self.hub = hub
        for level in range(1, 9):  # The cards go round the table, so a blunder always skips one in each other hand.
            cards = [100 * place // (4 * level) for place in range(1, 4 * level + 1)]
            hub.deal(*(cards[seat::4] for seat in range(4)))
        self.phone = devices.open(hub.url().split("?")[0])
        self.table = devices.open(hub.url("/table").split("?")[0], viewport=TELEVISION)

    def scenes(self):
        for part in (self._arriving, self._lesson, self._levels, self._ending, self._blind, self._real_cards):
            for name, words in part():
                for screen in (self.phone, self.table):
                    expect(screen.page.locator("body")).to_contain_text(words, use_inner_text=True)
                yield name

    def _enter(self, code):
        for screen in (self.phone, self.table):
            screen.page.get_by_label("Table code").fill(code)
            screen.tap("Enter")

    def _arriving(self):
        self._enter("walrus")
        yield "wrong_code", "not this table’s code"
        self._enter(self.hub.code)
        self.phone.shows("Your name")
        yield "joining", "voicemind"
        self.phone.join("Ana")
        self.ana = self.hub.phone(token=self.phone.token)
        self.sockets = [self.ana, *map(self.hub.phone, ("Ben", "美咲", LONG_NAME))]
        yield "lobby", LONG_NAME
        for screen in (self.phone, self.table):
            screen.open_menu().locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
        yield "menu", "Invite a friend"
        for screen in (self.phone, self.table):
            screen.tap("Close")
        self.phone.tap("Hear my cards")
        yield "hear_my_cards", "Ana"
        self.phone.tap("Close")

    def _lesson(self):
        self.ana.send("teach")
        yield "lesson", "First comes a focus"
        self.ana.send("skip")
        self.ana.sees(phase="lobby")

    def _levels(self):
        self.ana.send("start")
        for _ in range(3):
            play_level(*self.sockets)
        yield "replay", "Level 3, card by card"
        for socket in self.sockets[:3]:
            socket.send("ready")
        self.phone.shows(f"Waiting for {LONG_NAME}")
        yield "focus", "Level 4 of"
        self.sockets[3].send("ready")
        self.ana.sees(phase="playing")
        lay_in_order(self.sockets, 3)
        yield "playing", "13 cards to go"
        blunder(self.sockets)
        yield "mistake", "Too soon"
        self.sockets[1].send("shuriken")
        yield "vote", "Use a shuriken?"
        self.ana.send("no")
        self.ana.sees(phase="focus")
        gone = self.sockets.pop()
        gone.close()
        yield "away", "away"
        self.sockets.append(self.hub.phone(token=gone.token))

    def _ending(self):
        for _level in range(4, 8):
            play_level(*self.sockets)
        open_play(*self.sockets)
        self._switch_eyes_free()
        yield "eyes_free", "32 cards to go"
        self.sockets[1].send("shuriken")
        yield "eyes_free_vote", "Use a shuriken?"
        self.ana.send("no")
        self.phone.shows("Tap once settled")
        self._switch_eyes_free()
        play_level(*self.sockets)
        yield "won", "Of one mind"

    def _switch_eyes_free(self):
        self.phone.open_menu("This device").get_by_label("Eyes-free").tap()
        self.phone.tap("Close")

    def _blind(self):
        self.ana.send("blind")
        play_level(*self.sockets)
        open_play(*self.sockets)
        cards = in_order(self.sockets)
        for size, (card, socket) in enumerate(cards, 1):
            socket.send("play", card=card)
            if size < len(cards):
                self.ana.sees(pile_size=size)
            if size == 3:
                yield "face_down", "5 cards to go"
        yield "turned", "Level 2, card by card"
        self.ana.send("new_game")
        yield "question", "Give up this game"
        self.ana.send("yes")
        for socket in self.sockets:
            socket.sees(level=1)
        for _life in range(4):
            open_play(*self.sockets)
            blunder(self.sockets)
        yield "lost", "Out of lives"

    def _real_cards(self):
        self.ana.send("deck", players=3)
        yield "real_cards", "Deal 1 card each"
        self.ana.send("ready")
        self.ana.send("play", card=40)
        yield "refereeing", "2 cards to go"
        self.hub.kill()
        yield "offline", "Connection lost"
