"""The table as one machine with no thread or clock: messages and moments go in, events and views come out."""

from collections.abc import Mapping
from random import Random

from voicemind.commands import Command, Heard, Source, SpeechBegan
from voicemind.rules import Refused
from voicemind.table.core import Core, Options, Part
from voicemind.table.dialogue.gate import Dialogue
from voicemind.table.events import Event, Notice
from voicemind.table.messages import Answer, Awake, Away, Join, Message, Quiet, Refusal
from voicemind.table.play import Play
from voicemind.table.play.bots import NewBot
from voicemind.table.play.bots.bot import Bot
from voicemind.table.questions import Question
from voicemind.table.referee import Referee
from voicemind.table.seats import Seats
from voicemind.table.standing import standing
from voicemind.table.state import State
from voicemind.table.view import View
from voicemind.table.views.builder import Views


class Table:
    def __init__(self, state: State, options: Options, chance: Random, now: float, new_bot: NewBot = Bot) -> None:
        """Take up `state`, with every phone away. A game that is under way goes on from a focus."""
        self._new_bot = new_bot
        self._standing = standing(saved) if (saved := state.saved_game()) else None
        self._assemble(Core(state, options, chance, now))

    def _assemble(self, core: Core) -> None:
        self._core, self._views = core, Views(core)
        self._play, self._referee = Play(core, self._new_bot), Referee(core)
        self._seats, self._dialogue = Seats(core), Dialogue(core, self._carry_out, self._referee.repeat)
        self._parts = Part(core, self._referee, self._play, self._seats, self._dialogue)
        core.on = self._parts.on
        self._seats.resume()

    @property
    def state(self) -> State:
        return self._core.state

    def step(self, message: Message | None, now: float) -> tuple[Answer, tuple[Event, ...]]:
        """Apply the message, and then all that has fallen due. With None, only time has passed."""
        core, before = self._core, self._core.state
        core.now = now
        self._dialogue.catch_up()
        answer = self._take(message)
        self._settle()
        while command := self._play.bots.next_command(self.views()):
            refused = self._dialogue.obey(command)
            self._settle()
            if refused:
                break
        was_revealing = core.reveal
        self._play.revealer.advance()
        if was_revealing:
            self._dialogue.tick()  # The end of a reveal starts the wait for a nudge.
        # Most steps only lay a card within a round, which changes no standing.
        moved = core.state.round != before.round or core.state.team is not before.team or core.state.ledger
        if moved and (saved := core.state.saved_game()) and (latest := standing(saved)) != self._standing:
            self._standing = latest
            core.emit(latest)
        return answer, self._drain()

    def next_deadline(self) -> float | None:
        """Return when `step` should next be called, if no message comes first."""
        return self._parts.due()

    def views(self) -> Mapping[int | None, View]:
        """Return the views by phone, the watcher's under None. It is the same object until they may have changed."""
        return self._views.latest(asleep=self._dialogue.attention.sleep is not None)

    def recover(self, state: State | None, now: float) -> tuple[Event, ...]:
        """Go back to `state` after a fault, at a focus. The phones stay present, and the hub stays awake or asleep."""
        old, sleep = self._core, self._dialogue.attention.sleep
        self._assemble(Core(state or old.state, old.options, old.chance, now))
        self._core.present, self._dialogue.attention.sleep = old.present, sleep
        return self._drain()

    def _take(self, message: Message | None) -> Answer:
        core, attention = self._core, self._dialogue.attention
        match message:
            case Command():
                attention.last_used = core.now
                return self._dialogue.obey(message)
            case Heard():
                self._hear(message)
            case SpeechBegan(began) if not attention.sleep:
                self._play.arbiter.speech_began(began)
            case Join():
                return self._join(message)
            case Away(phone):
                self._seats.door.away(phone)
            case Awake(phone, probe) if seat := core.state.seat_of(phone):
                self._play.arbiter.awake(seat.id, probe, core.now)
            case Quiet():
                core.on(message)
            case Question() if message.round == core.state.round:
                core.ask(message)
            case Notice():
                core.emit(message)
        return None

    def _hear(self, heard: Heard) -> None:
        dialogue, told, refusals = self._dialogue, len(self._core.events), []
        for intent in heard.intents:
            refusals.append(dialogue.obey(Command(intent, Source.MICROPHONE, heard.began)))
            self._settle()
        missed = Refusal("say_again") in (refusals or [dialogue.puzzle_over(heard)])
        self._play.arbiter.heard(heard, self._core.now, missed=missed)
        if len(self._core.events) > told:  # Talk that gets no answer must not keep an appliance awake.
            dialogue.attention.last_used = self._core.now

    def _join(self, message: Join) -> Answer:
        try:
            welcome = self._seats.door.join(message)
        except Refused as refused:
            return Refusal(refused.reason)
        if message.token is None or (self.state.resumed and self.state.under_way):
            self._dialogue.attention.rouse()
        return welcome

    def _carry_out(self, command: Command) -> None:
        """Hand a command that counts to its part. With real cards the referee comes first, as it has the cards."""
        verb = command.intent.verb
        part = self._referee if self._core.who.deck and verb in self._referee.handlers else self._parts
        part.handlers[verb](command)

    def _settle(self) -> None:
        before = None
        while before is not self._core.state:
            before = self._core.state
            self._parts.tick()

    def _drain(self) -> tuple[Event, ...]:
        """Take the events so far. A dozing hub drops its notices, however phones and devices come and go."""
        events, self._core.events = self._core.events, []
        return tuple(one for one in events if self._dialogue.attention.sleep != "dozing" or not isinstance(one, Notice))
