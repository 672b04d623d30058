"""A real table on a virtual clock, with hands written out."""

from dataclasses import replace
from random import Random

from voicemind import rules
from voicemind.commands import Command, Heard, Intent, Source, SpeechBegan, Verb
from voicemind.table.core import Options
from voicemind.table.events import Notice, Probe
from voicemind.table.messages import Awake, Away, Join, Refusal
from voicemind.table.state import State
from voicemind.table.table import Table

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo")


class Party:
    """Phones answer every probe at once, unless their name is in `stalled`."""

    def __init__(self, *names, state=None, seed=1, **options):
        self.now = 100.0
        self.table = Table(state or State("code"), Options(**options), Random(seed), self.now)
        self.events, self.updates, self.welcomes, self.stalled = [], [], {}, set()
        self.send(None)
        for name in names:
            self.join(name)

    @classmethod
    def dealt(cls, *hands, level=None, lives=None, shurikens=1, face_down=False, **options):
        """In the focus before a level, with Ana, Ben and so on holding these hands."""
        party = cls(*NAMES[: len(hands)], **options)
        party.tap("Ana", Verb.START)
        game = party.game
        progress = replace(
            game.progress,
            level=level or max(map(len, hands)),
            lives=lives or game.progress.lives,
            shurikens=shurikens,
            face_down=face_down,
        )
        hands = dict(zip(game.hands, map(tuple, hands), strict=True))
        party.stack(replace(game, progress=progress, hands=hands))
        party.forget()
        return party

    @classmethod
    def playing(cls, *hands, **options):
        party = cls.dealt(*hands, **options)
        party.all_ready()
        party.wait(5)
        party.forget()
        return party

    @property
    def game(self) -> rules.Game:
        return self.table.state.game

    def stack(self, game):
        self.table._core.change(game=game)

    def view(self, name=None):
        return self.table.views()[name and self.phone(name)]

    def phone(self, name):
        return self.welcomes[name].phone

    def send(self, message):
        """The reason for a refusal, or else the table's answer."""
        answer, events = self.table.step(message, self.now)
        self.events.extend(events)
        self.updates.append((events, self.table.views()))
        for probe in [event for event in events if isinstance(event, Probe)]:
            for name in self.welcomes.keys() - self.stalled:
                self.send(Awake(self.phone(name), probe.id))
        return answer.reason if isinstance(answer, Refusal) else answer

    def wait(self, seconds):
        end = self.now + seconds
        while (deadline := self.table.next_deadline()) is not None and deadline <= end:
            self.now = max(self.now, deadline)
            self.send(None)
        self.now = end

    def restarted(self, **options):
        """The same table after a restart, with every phone away. It deals other cards, as a real hub would."""
        again = Party(state=self.table.state, seed=self.table.state.round + 1000, **options)
        again.welcomes = dict(self.welcomes)
        return again

    def seated(self):
        return [player.name for player in self.view().players]

    def join(self, name, called=None):
        answer = self.send(Join(name=name))
        if not isinstance(answer, str):
            self.welcomes[called or name] = answer
        return answer

    def drop(self, name):
        self.send(Away(self.phone(name)))

    def come_back(self, name):
        answer = self.send(Join(token=self.welcomes[name].token))
        if not isinstance(answer, str):
            self.welcomes[name] = answer
        return answer

    def tap(self, name, verb, number=None, *, round=None, **intent):
        phone = name and self.phone(name)
        return self.send(Command(Intent(verb, number, **intent), Source.TAP, self.now, phone, round))

    def play(self, name, card):
        return self.tap(name, Verb.CARD, card)

    def all_ready(self):
        for name in self.welcomes:
            self.tap(name, Verb.READY)

    def type(self, verb, number=None, **intent):
        return self.send(Command(Intent(verb, number, **intent), Source.TYPED, self.now))

    def relay(self, verb, number=None, **intent):
        """As `/say` sends it."""
        return self.send(Command(Intent(verb, number, **intent), Source.RELAYED, self.now))

    def begin_speaking(self):
        self.send(SpeechBegan(self.now))
        return self.now

    def hear(self, began, *intents, doubtful=False, collided=False):
        self.send(Heard(began, self.now, intents, doubtful, collided))

    def say(self, verb, number=None, **intent):
        began = self.begin_speaking()
        self.wait(0.6)
        self.hear(began, Intent(verb, number, **intent))

    def play_level(self):
        """Ready, and then every card in order."""
        self.all_ready()
        phones = {self.phone(name): name for name in self.welcomes}
        names = {seat.id: phones.get(seat.phone) for seat in self.table.state.seats}
        for card, seat in sorted((card, seat) for seat, hand in self.game.hands.items() for card in hand):
            self.play(names[seat], card)

    def forget(self):
        self.events, self.updates = [], []

    def news(self):
        return [event.news for event in self.events if isinstance(event, Notice)]

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
