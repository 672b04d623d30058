"""One evening: people who mostly play, and now and then do whatever their page lets them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from benchmarks.evenings.machine import Machine
from benchmarks.evenings.referee import Books, Referee
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.hub.saving import CHECK_EVERY
from voicemind.rules import HouseRule
from voicemind.storage.database import FILE_NAME
from voicemind.table.core import Options
from voicemind.table.events import Event, News, Notice, Probe, Started
from voicemind.table.messages import Answer, Awake, Away, Join, Message, Welcome
from voicemind.table.state import State
from voicemind.table.view import View

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "\u0410na")
WEEK = 7 * 24 * 3600.0
_REPLACING = (Verb.START, Verb.NEW_GAME, Verb.TEACH, Verb.QUIT, Verb.FRESH_TABLE, Verb.BRING_BACK, Verb.DECK, Verb.SKIP)
_SEATING = (Verb.ADD_BOT, Verb.REMOVE_BOT, Verb.GO_ON, Verb.DEAL_IN, Verb.CLAIM, Verb.HOUSE_RULE, Verb.RENAME)


@dataclass
class Phone:
    name: str
    token: str
    number: int | None  # The table's for it, while it is connected.


class Evening:
    def __init__(self, seed: int, folder: Path, tally: Counter[str]) -> None:
        self._chance = Random(seed)
        self._tally = tally
        self._machine = Machine(folder, self._chance)
        self._referee = Referee(tally, self._machine.stored)
        self._phones: list[Phone] = []
        self._guests = 0
        self._on_disk = Books()

    def run(self, steps: int) -> None:
        doings: dict[Callable[[], None], float] = {
            self._play: 30,
            self._answer: 12,
            lambda: self._tap(_REPLACING): 7,
            lambda: self._tap(_SEATING): 9,
            lambda: self._tap((Verb.LEAVE,)): 1,
            lambda: self._arrive(self._chance.choice(NAMES)): 5,
            lambda: self._sleep(self._some()): 6,
            lambda: self._sleep(self._phones): 2,
            lambda: self._wake(self._some()): 6,
            lambda: self._wake(self._phones): 3,
            lambda: self._new_phones(self._some()): 2,
            lambda: self._new_phones(list(self._phones)): 1,
            lambda: self._wait(self._chance.choice([0.3, 3, 20])): 5,
            self._new_group: 1,
            self._stranger: 1.5,
            self._returning_host: 1,
            self._restart: 2,
            self._fill_or_free_the_disk: 4,
            self._delete_the_file: 0.4,
        }
        self._machine.start(self._options())
        try:
            self._send(None)
            self._new_group()
            for doing in self._chance.choices(list(doings), list(doings.values()), k=steps):
                doing()
            self._machine.disk_full = False
            self._restart()
        finally:
            self._machine.stop(killed=False)

    @property
    def _state(self) -> State:
        return self._machine.table.state

    def _view(self, phone: Phone | None = None) -> View:
        views = self._machine.table.views()
        return views.get(phone and phone.number) or views[None]

    def _awake(self) -> list[Phone]:
        return [phone for phone in self._phones if phone.number is not None]

    def _some(self) -> list[Phone]:
        return self._chance.sample(self._phones, min(1, len(self._phones)))

    def _options(self) -> Options:
        rules = frozenset(rule for rule in HouseRule if self._chance.random() < 0.15)
        return Options(deck=3 if self._chance.random() < 0.12 else None, house_rules=rules)

    def _send(self, message: Message | None, sender: Phone | None = None, before: State | None = None) -> Answer:
        machine, before = self._machine, before or self._state
        answer, events = machine.step(message)
        self._referee.check(before, message, sender and sender.token, self._state)
        if machine.saved is self._state:
            self._on_disk = self._referee.books
        for phone in self._awake():
            self._referee.check_hand(self._state, phone.token, self._view(phone))
        self._check_promises(before, events)
        for probe in (event for event in events if isinstance(event, Probe)):
            for phone in self._awake():
                self._send(Awake(phone.number or 0, probe.id))
        return answer

    def _check_promises(self, before: State, events: tuple[Event, ...]) -> None:
        """Check that whoever was waiting with a promise, and is awake, plays in the next game or retry."""
        after = self._state
        retried = before.team and after.team and before.team.game == after.team.game and not before.under_way
        begun = Started() in events and after.team and (not before.team or before.team.game != after.team.game)
        if (
            after.under_way
            and (retried or begun)
            and after.house_rules >= before.house_rules
            and self._view().deck is None
        ):
            for phone in self._awake():
                if any(seat.promised and seat.token == phone.token for seat in before.bench):
                    assert self._view(phone).hand, "A latecomer did not get the game that was promised."
                    self._tally["Promised seats that came"] += 1
        self._tally["Saves that failed"] += any(Notice(news) in events for news in (News.DISK_FULL, News.SAVE_FAILED))

    def _command(self, intent: Intent, phone: Phone | None = None, source: Source = Source.TYPED) -> None:
        source = Source.TAP if phone else source
        self._send(Command(intent, source, self._machine.now, phone and phone.number), phone)

    def _wait(self, seconds: float) -> None:
        machine, end = self._machine, self._machine.now + seconds
        while (due := machine.table.next_deadline()) is not None and due < end:
            machine.now = max(machine.now, due)
            self._send(None)
        machine.now = end
        self._send(None)

    def _play(self) -> None:
        """Start, get ready, or lay a few cards, now and then out of order."""
        view = self._view()
        if view.phase in ("lobby", "won", "lost"):
            self._command(Intent(Verb.START))
        elif view.deck:
            self._command(Intent(self._chance.choice([Verb.READY, Verb.LEVEL_COMPLETE, Verb.MISTAKE])))
        elif view.phase == "focus":
            self._command(Intent(Verb.READY, together=True))
        for _ in range(self._chance.randint(0, 5)):
            hands = [(hand[0], phone) for phone in self._awake() if (hand := self._view(phone).hand)]
            if hands and self._view().phase == "playing":
                card, phone = (max if self._chance.random() < 0.25 else min)(hands, key=lambda pair: pair[0])
                self._command(Intent(Verb.CARD, card), phone)
                self._wait(0.5)

    def _answer(self) -> None:
        able = [phone for phone in self._awake() if "yes" in self._view(phone).can]
        verb = Verb.YES if self._chance.random() < 0.75 else Verb.NO
        self._command(Intent(verb, together=True), self._chance.choice([*able, None]))

    def _tap(self, verbs: tuple[Verb, ...]) -> None:
        chance = self._chance
        phone = chance.choice([*self._awake(), None])
        view = self._view(phone)
        if not (offered := [verb for verb in verbs if verb in (view.can if phone else view.can_say)]):
            return
        verb = chance.choice(offered)
        numbers = {
            Verb.DECK: [2, 3],
            Verb.CLAIM: [player.id for player in view.players],
            Verb.BRING_BACK: [None, len(view.shelf)],
            Verb.ADD_BOT: [None, 2],
        }
        topic = chance.choice([HouseRule.BIG_TABLE, HouseRule.GENTLE]) if verb is Verb.HOUSE_RULE else None
        names = (chance.choice(NAMES),) if verb is Verb.RENAME else ()
        self._command(Intent(verb, chance.choice(numbers.get(verb, [None])), topic, names=names), phone)

    def _arrive(self, name: str) -> None:
        answer = self._send(Join(name))
        if isinstance(answer, Welcome):
            self._phones.append(phone := Phone(name, answer.token, answer.phone))
            self._referee.check_hand(self._state, phone.token, self._view(phone))

    def _sleep(self, phones: list[Phone]) -> None:
        for phone in phones:
            number, phone.number = phone.number, None
            if number is not None:
                self._send(Away(number))

    def _wake(self, phones: list[Phone]) -> None:
        for phone in [phone for phone in phones if phone.number is None]:
            answer = self._send(Join(token=phone.token), phone)
            if isinstance(answer, Welcome):
                phone.number = answer.phone
                self._referee.check_hand(self._state, phone.token, self._view(phone))
                continue
            rights = [right for game in self._referee.books.games.values() for right in game.rights.values()]
            owed = any(phone.token in (right.holder, right.lender) for right in rights)
            assert not owed or phone.token in self._referee.books.left, "A token that holds a seat was refused."
            self._phones.remove(phone)

    def _new_phones(self, phones: list[Phone]) -> None:
        """Have these people come back by name. Some old phones are flat for good, and some will wake."""
        self._sleep(phones)
        seated = [player.name for player in self._view().players]
        for phone in phones:
            if self._chance.random() < 0.8:
                self._phones.remove(phone)
            if phone.name in seated:
                self._arrive(phone.name)

    def _new_group(self) -> None:
        self._sleep(self._phones)
        self._phones = self._chance.sample(self._phones, min(len(self._phones), self._chance.randint(0, 2)))
        self._wait(WEEK if self._chance.random() < 0.5 else 60)
        for name in self._chance.sample(NAMES, self._chance.randint(1, 5)):
            self._arrive(name)
        self._tap((Verb.FRESH_TABLE, Verb.START))

    def _stranger(self) -> None:
        """While every phone sleeps, have someone who knows the table code try for a player's hand."""
        self._sleep(self._phones)
        view, seats = self._view(), self._state.seats
        people = [player.name for player in view.players if not player.bot]
        if view.deck or len(people) < 2 or not (self._state.under_way and self._state.saved_game()):
            return
        self._arrive(self._chance.choice(people))
        stranger = self._phones[-1]
        for verb in self._chance.choices([Verb.YES, Verb.YES, Verb.GO_ON, Verb.ADD_BOT, Verb.NO], k=6):
            self._command(Intent(verb), self._chance.choice([stranger, None]), Source.RELAYED)
        if self._state.under_way:  # Or else they took the offer of a fresh table, and the game is on the shelf.
            assert self._state.seats == seats, "A stranger changed the seats."
            assert not self._view(stranger).hand, "A stranger got a hand."
            self._tally["Strangers who got nothing"] += 1

    def _returning_host(self) -> None:
        """A week on, have one player come back first, and then two friends who have never played here."""
        self._sleep(self._phones)
        self._wait(WEEK)
        seated = {seat.token for seat in self._state.seats}
        self._wake([phone for phone in self._phones if phone.token in seated][:1])
        view = self._view()
        waits = self._state.saved_game() and view.phase == "focus" and not all(one.connected for one in view.players)
        for _ in range(2):
            self._guests += 1
            self._arrive(f"Guest {self._guests}")
        if waits and not view.deck:
            assert self._view().offer == "fresh_table", "New friends were not offered a fresh table."
            self._tally["Hosts who were offered a fresh table"] += 1
            self._answer()

    def _restart(self) -> None:
        machine, killed = self._machine, self._chance.random() < 0.5
        if not killed:
            self._wait(CHECK_EVERY)  # For the last try, which a clean stop makes.
        machine.stop(killed=killed)
        for phone in self._phones:
            phone.number = None
        loaded = machine.start(self._options())
        assert _stored(loaded) == _stored(machine.saved), "The last save did not come back."
        self._referee.books = self._on_disk
        self._tally.update({"Restarts": 1, "Starts on a full disk": machine.disk_full})
        self._send(None, before=loaded)
        self._wake(self._phones if self._chance.random() < 0.6 else [])

    def _fill_or_free_the_disk(self) -> None:
        self._machine.disk_full = self._chance.random() < 0.3

    def _delete_the_file(self) -> None:
        if not self._machine.disk_full:  # Or else there is no copy left, and nothing to promise.
            (self._machine.data / FILE_NAME).unlink(missing_ok=True)
            self._tally["Databases deleted"] += 1
            self._wait(CHECK_EVERY)


def _stored(state: State | None) -> State | None:
    """Return the state without what a start sets anew, and without the shelf, which the referee checks."""
    return state and replace(state, question=None, resumed=False, shelf=())
