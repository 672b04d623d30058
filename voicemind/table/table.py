"""The table as one machine with no thread or clock: messages and moments go in, events and views come out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from voicemind.commands import Command, Heard, Source, SpeechBegan, Verb
from voicemind.rules import Refused
from voicemind.table import dispatch, offers, shelf, view_builder, voices
from voicemind.table.actions import bench, cards, claims, focus, house_rules, lesson, seating
from voicemind.table.bots.bot import Bot
from voicemind.table.events import Event, News, Notice
from voicemind.table.live import Live, Options, Sleep
from voicemind.table.messages import Answer, Awake, Away, Found, Invitation, Join, Message, Quiet, Refusal
from voicemind.table.nudges import Nudger
from voicemind.table.reveal import Revealer
from voicemind.table.standing import standing
from voicemind.table.state import State
from voicemind.table.view import Awaited, View

DOZES_AFTER = 600.0
LEFT_AFTER = 3600.0  # With no phone and no command for so long, whoever comes next may be a new group.


class Table:
    def __init__(
        self, state: State, options: Options, chance: Random, now: float, new_bot: Callable[[], Bot] = Bot
    ) -> None:
        """Take up `state`, with every phone away. A game that is under way goes on from a focus."""
        self._live = Live(state, options, chance, now)
        self._new_bot = new_bot
        self._bots: dict[int, Bot] = {}  # By phone.
        self._views: Mapping[int | None, View] = {}
        self._viewed: tuple[object, ...] = ()
        self._arbiter_due: float | None = None
        self._last_used = now
        self._nudger = Nudger()
        self._revealer = Revealer(self._live)
        self._standing = standing(state)
        self._resume()
        if state.starts_awake:
            self._live.sleep = Sleep.AWAKE
            self._live.change(starts_awake=False)

    @property
    def state(self) -> State:
        return self._live.state

    def step(self, message: Message | None, now: float) -> tuple[Answer, tuple[Event, ...]]:
        """Apply the message, and then all that has fallen due. With None, only time has passed."""
        live = self._live
        live.now = now
        live.resumed |= not live.present and now >= self._last_used + LEFT_AFTER
        offers.lapse(live)
        answer = None if message is None else self._take(message)
        self._follow_up()
        while command := self._bot_command():
            refused = dispatch.obey(live, command)
            self._follow_up()
            if refused:
                break
        self._revealer.watch()
        self._nudger.watch(live, self._last_used)
        if (dozes_at := self._dozes_at()) is not None and now >= dozes_at:
            live.sleep = Sleep.DOZING
        if (latest := standing(live.state)) != self._standing:
            self._standing = latest
            live.emit(*([latest] if latest else []))
        return answer, self._drain()

    def next_deadline(self) -> float | None:
        """Return when `step` should next be called, if no message comes first."""
        plans = (bot.plan[0] for bot in self._bots.values() if bot.plan)
        live, offer = self._live, self._live.round.offer
        dialogue = (offer.lapses if offer else None, voices.deadline(live), self._nudger.due)
        moments = (self._arbiter_due, live.round.opens_by, self._revealer.due, self._dozes_at(), *dialogue, *plans)
        return min((moment for moment in moments if moment is not None), default=None)

    def views(self) -> Mapping[int | None, View]:
        """Return the views by phone, the watcher's under None. It is the same object until they may have changed."""
        live = self._live
        held = [held.card for held in live.arbiter.held]
        sources = (
            live.state,
            live.present,
            live.sleep,
            live.resumed,
            live.round.offer,
            live.reveal,
            held,
            {*live.claims},
        )
        if sources != self._viewed:
            self._viewed, self._views = sources, view_builder.views(live)
            self._show_bots()
        return self._views

    def recover(self, state: State | None, now: float) -> tuple[Event, ...]:
        """Go back to `state` after a fault, at a focus. The phones stay present, and the hub stays awake or asleep."""
        old = self._live
        self._live = Live(state or old.state, old.options, old.chance, now)
        self._live.present, self._live.sleep = old.present, old.sleep
        self._bots.clear()
        self._revealer = Revealer(self._live)
        self._arbiter_due, self._viewed = None, ()
        self._resume()
        return self._drain()

    def _drain(self) -> tuple[Event, ...]:
        """Take the events so far. A dozing hub drops its notices, however phones and devices come and go."""
        live = self._live
        events, live.events = live.events, []
        return tuple(event for event in events if live.sleep is not Sleep.DOZING or not isinstance(event, Notice))

    def _resume(self) -> None:
        live = self._live
        state, deck = live.state, live.options.deck
        if state.lesson or (state.game and deck not in (None, live.kind.deck(live))):
            lesson.put_away(live)
            shelf.keep(live, state)
        elif state.under_way:
            live.pause()
            live.change(new_round=True)
            live.tell(News.RESUMED)
        live.resumed = True
        house_rules.follow_options(live)

    def _take(self, message: Message) -> Answer:
        live = self._live
        match message:
            case Command():
                self._last_used = live.now
                return dispatch.obey(live, message)
            case Heard():
                events = len(live.events)
                dispatch.hear(live, message)
                if len(live.events) > events:  # Talk that gets no answer must not keep an appliance awake.
                    self._last_used = live.now
            case SpeechBegan(began) if live.sleep is Sleep.AWAKE:
                live.arbiter.speech_began(began)
            case Join():
                return self._join(message)
            case Found(state):
                self._take_in(state)
            case Away(phone):
                seating.away(live, phone)
            case Awake(phone, probe) if seat := live.state.seat_of(phone):
                live.arbiter.awake(seat.id, probe, live.now)
            case Quiet(number):
                focus.quiet(live, number)
                self._revealer.quiet(number)
            case Invitation(intent, round=asked_in) if asked_in == live.state.round:
                live.offer(Awaited.LESSON if intent.verb is Verb.TEACH else Awaited.NUDGE, intent)
            case Notice():
                live.emit(message)
        return None

    def _join(self, message: Join) -> Answer:
        live = self._live
        try:
            welcome = seating.join(live, message)
        except Refused as refused:
            return Refusal(refused.reason)
        if message.token is None or (live.resumed and live.state.under_way):
            self._last_used = live.now
            live.sleep = Sleep.AWAKE if live.sleep is Sleep.DOZING else live.sleep
        return welcome

    def _take_in(self, found: State) -> None:
        """Go on from the table that was found if nobody has used this one, and else put its games on the shelf."""
        live = self._live
        state = live.state
        if state.game or state.shelf or state.next_id > 1:
            shelf.take_in(live, found)
        else:
            live.state = replace(found, round=max(found.round, state.round) + 1)
            self._resume()

    def _follow_up(self) -> None:
        """Do what follows from a change. The order matters: each step may bring about the one after it."""
        live = self._live
        self._arbiter_due = cards.settle(live)
        dispatch.obey_deferred(live)
        lesson.follow(live)
        focus.watch(live)
        claims.watch(live)
        bench.watch(live)
        voices.watch(live)

    def _dozes_at(self) -> float | None:
        live = self._live
        return self._last_used + DOZES_AFTER if live.options.appliance and live.sleep is Sleep.AWAKE else None

    def _show_bots(self) -> None:
        seats = [seat for seat in self._live.state.seats if seat.bot]
        self._bots = {seat.phone: self._bots.get(seat.phone) or self._new_bot() for seat in seats}
        for phone, bot in self._bots.items():
            bot.see(self._views[phone], self._live.now)

    def _bot_command(self) -> Command | None:
        self.views()
        due = [(bot.plan[0], phone) for phone, bot in self._bots.items() if bot.plan and bot.plan[0] <= self._live.now]
        if not due:
            return None
        bot = self._bots[phone := min(due)[1]]
        plan, bot.plan = bot.plan, None
        return plan and Command(plan[1], Source.BOT, self._live.now, phone)
