"""Takes a real hub through everything that its pages can show. Sockets do the playing, so it takes seconds."""

import re
from functools import reduce
from operator import getitem

from playwright.sync_api import expect

from tests.browser.pages import TELEVISION
from tests.support.hub import open_play, play_level
from voicemind import language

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

    def __init__(self, hub, devices, code="en"):
        self.hub, self._words = hub, language.load(code).data
        for level in range(1, 9):  # The cards go round the table, so a blunder always skips one in each other hand.
            cards = [100 * place // (4 * level) for place in range(1, 4 * level + 1)]
            hub.deal(*(cards[seat::4] for seat in range(4)))
        self.phone = devices.open(hub.url().split("?")[0])
        self.table = devices.open(hub.url("/table").split("?")[0], viewport=TELEVISION)

    def t(self, key, **values):
        """The page's words, as far as the first value that is not given."""
        entry = reduce(getitem, key.split("."), self._words["page"])
        entry = entry if isinstance(entry, str) else entry["one" if values.get("count") == 1 else "other"]
        return re.sub(r"\{(\w+)}", lambda slot: str(values.get(slot[1], "{")), entry).partition("{")[0]

    def _tap(self, screen, key):
        screen.page.get_by_role("button", name=self.t(key), exact=True).tap()

    def _open_menu(self, screen):
        self._tap(screen, "menu.heading")
        screen.page.locator("details").evaluate_all("all => all.forEach(one => one.open ||= !!one.closest('dialog'))")

    def scenes(self):
        for part in (self._arriving, self._lesson, self._levels, self._ending, self._blind, self._real_cards):
            for name, words in part():
                for screen in (self.phone, self.table):
                    expect(screen.page.locator("body")).to_contain_text(words, use_inner_text=True)
                yield name

    def _enter(self, code):
        for screen in (self.phone, self.table):
            screen.page.get_by_label(self.t("door.code")).fill(code)
            self._tap(screen, "door.submit")

    def _arriving(self):
        self._enter("walrus")
        yield "wrong_code", self.t("door.wrong")
        self._enter(self.hub.code)
        self.phone.shows(self.t("join.name"))
        yield "joining", "voicemind"
        self.phone.page.locator("#name").fill("Ana")
        self._tap(self.phone, "join.submit")
        expect(self.phone.page.locator("#name")).to_be_hidden()
        self.ana = self.hub.phone(token=self.phone.token)
        self.sockets = [self.ana, *map(self.hub.phone, ("Ben", "美咲", LONG_NAME))]
        yield "lobby", LONG_NAME
        for screen in (self.phone, self.table):
            self._open_menu(screen)
        yield "menu", self.t("menu.invite")
        for screen in (self.phone, self.table):
            self._tap(screen, "close")
        self._tap(self.phone, "eyes_free.heading")
        yield "hear_my_cards", "Ana"
        self._tap(self.phone, "close")

    def _lesson(self):
        self.ana.send("teach")
        yield "lesson", self._words["lesson"]["card"][-1][:12]
        self.ana.send("skip")
        self.ana.sees(phase="lobby")

    def _levels(self):
        self.ana.send("start")
        for _ in range(3):
            play_level(*self.sockets)
        yield "replay", self.t("replay.heading", level=3)
        for socket in self.sockets[:3]:
            socket.send("ready")
        self.phone.shows(self.t("hand.waiting_for", names=LONG_NAME))
        yield "focus", self.t("heading.level", level=4)
        self.sockets[3].send("ready")
        self.ana.sees(phase="playing")
        lay_in_order(self.sockets, 3)
        yield "playing", self.t("pile.left", count=13)
        blunder(self.sockets)
        yield "mistake", self.t("mistake.heading")
        self.sockets[1].send("shuriken")
        yield "vote", self.t("question.shuriken")
        self.ana.send("no")
        self.ana.sees(phase="focus")
        gone = self.sockets.pop()
        gone.close()
        yield "away", self.t("seats.away")
        self.sockets.append(self.hub.phone(token=gone.token))

    def _ending(self):
        for _level in range(4, 8):
            play_level(*self.sockets)
        open_play(*self.sockets)
        self._switch_eyes_free()
        yield "eyes_free", self.t("pile.left", count=32)
        self.sockets[1].send("shuriken")
        yield "eyes_free_vote", self.t("question.shuriken")
        self.ana.send("no")
        self.phone.shows(self.t("hand.get_ready"))
        yield "eyes_free_focus", self.t("heading.level", level=8)
        play_level(*self.sockets)
        yield "eyes_free_won", self.t("ending.won")
        self._open_menu(self.phone)
        yield "eyes_free_menu", self.t("ending.won")
        self._tap(self.phone, "close")
        self._switch_eyes_free()
        yield "won", self.t("ending.won")

    def _switch_eyes_free(self):
        self._open_menu(self.phone)
        self.phone.page.get_by_label(self.t("setting.eyes_free")).tap()
        self._tap(self.phone, "close")

    def _choose_spoken_by(self, way):
        self._tap(self.phone, "eyes_free.heading")
        self.phone.button(self.t(f"eyes_free.{way}")).tap()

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
                yield "face_down", self.t("pile.left", count=5)
        self.ana.sees(lambda view: view["reveal"] and len(view["reveal"]["pile"]) > 1)
        yield "turning", self.t("mistake.turning")
        self.ana.send("status")
        yield "turned", self.t("replay.heading", level=2)
        self.ana.send("new_game")
        yield "question", self.t("question.new_game")
        self.ana.send("yes")
        for socket in self.sockets:
            socket.sees(level=1)
        for _life in range(4):
            open_play(*self.sockets)
            blunder(self.sockets)
        yield "lost", self.t("ending.lost")

    def _real_cards(self):
        self.ana.send("deck", players=3)
        for screen in (self.phone, self.table):  # The referee's controls are fetched only now.
            expect(screen.page.locator(".reports .mistake")).to_be_visible()
        yield "real_cards", self.t("referee.deal", count=1)
        self.ana.send("ready")
        self.ana.send("play", card=40)
        yield "refereeing", self.t("pile.left", count=2)
        self.ana.send("play", card=13)
        yield "refereeing_question", self.t("question.skipped", about=13)
        self.ana.send("yes")
        yield "refereeing_mistake", self.t("mistake.heading")
        for screen in (self.phone, self.table):
            self._tap(screen, "ledger.heading")
            for row in (screen.page.locator(".ledger summary").nth(place) for place in (0, 1)):
                row.tap()
        yield "corrections", self.t("ledger.strike")
        for screen in (self.phone, self.table):
            self._tap(screen, "close")
        self._choose_spoken_by("voice")
        yield "eyes_free_refereeing", self.t("mistake.heading")
        self._choose_spoken_by("off")
        self.hub.kill()
        yield "offline", self.t("offline")
