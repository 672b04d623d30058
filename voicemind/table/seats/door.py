"""Coming in, dropping out, coming back and leaving."""

import secrets
from dataclasses import replace

from voicemind import names, rules
from voicemind.commands import Command, Verb
from voicemind.rules import Refused, Stage
from voicemind.table.core import Core, Part
from voicemind.table.events import News, Notice
from voicemind.table.messages import Join, Welcome
from voicemind.table.questions import TAKE_A_HAND, Subject
from voicemind.table.seats import chairs, claims, games, house_rules, line_up
from voicemind.table.seats.bench import Bench
from voicemind.table.seats.shelf import Shelf
from voicemind.table.state import Seat

BENCH_SIZE = 16


class Door(Part):
    def __init__(self, core: Core, shelf: Shelf, bench: Bench) -> None:
        super().__init__(core)
        self.handlers = {Verb.LEAVE: self._leave, Verb.RENAME: self._rename, Verb.EYES_FREE: self._eyes_free}
        self._shelf, self._bench = shelf, bench

    def join(self, message: Join) -> Welcome:
        core, token = self._core, message.token
        seat = self._arrive(names.clean(message.name or "")) if token is None else self._recognise(token)
        if seat.phone not in core.present:
            self._let_in(seat, is_new=token is None)
        return Welcome(seat.phone, seat.token)

    def away(self, phone: int) -> None:
        core, question, seat = self._core, self._core.state.question, self._core.state.seat_of(phone)
        if phone not in core.present:
            return
        core.present -= {phone}
        if question and question.asker == phone and question.subject in (Subject.CLAIM, Subject.BRING_BACK):
            core.pause()
            core.tell(News.CARRY_ON)
        if seat is None or not core.state.under_way or core.who.deck:
            return
        game = core.game
        if game.stage is Stage.VOTING or (game.stage is Stage.PLAYING and game.hands[seat.id]):
            core.pause()
            core.tell(News.AWAY, seat)
        elif game.stage is Stage.FOCUS and seat.id in game.ready:
            # Else play would open the moment the phone came back, on a table that has long been chatting.
            core.move(rules.Ready(seat.id, on=False))

    def _arrive(self, name: str) -> Seat:
        """Put a new phone on the bench, in the place of one of that name that is away, or else of any that is."""
        core, state = self._core, self._core.state
        if len(core.who.waiting) >= BENCH_SIZE:
            raise Refused("table_full")
        if state.resumed and not state.under_way and not core.present:
            # A new evening does not begin with the last one's seats and result, nor with a nameless team's rules.
            chairs.clear(core)
            if state.game and not (state.group and state.group.names):
                house_rules.adopt(core, core.options.house_rules)
        waiting = [seat for seat in core.state.bench if seat.phone in core.present or not names.same(seat.name, name)]
        while len(waiting) >= BENCH_SIZE:
            waiting.remove(min(waiting, key=lambda seat: (seat.phone in core.present, seat.promised)))
        core.change(bench=tuple(waiting))
        seat = Seat(number := chairs.new_id(core), self._free_name(name), number, secrets.token_urlsafe(18))
        core.change(bench=(*waiting, seat))
        return seat

    def _recognise(self, token: str) -> Seat:
        """Return the seat with this token. A phone that only the shelf still knows gets a place on the bench."""
        core, offered = self._core, token.encode(errors="replace")
        for seat in (*core.state.seats, *core.state.bench, *(one.owner for one in core.state.seats if one.owner)):
            if seat.token and secrets.compare_digest(seat.token.encode(), offered):
                return seat
        if not token or (shelved := self._shelf.seat_with(offered.decode())) is None:
            raise Refused("unknown_token")
        chairs.to_bench(core, seat := replace(shelved, phone=chairs.new_id(core)))
        return seat

    def _let_in(self, seat: Seat, *, is_new: bool) -> None:
        core, was_missed = self._core, seat in self._core.who.missed
        core.present |= {seat.phone}
        claims.give_back(core)
        if is_new:
            claims.claim_by_name(core, seat)
        question, seated = core.state.question, core.state.seat_of(seat.phone)
        is_about_them = question and seated and question.subject in TAKE_A_HAND and seated.name in question.about
        # If whoever could answer has gone, the question would keep the newcomer out for ever.
        if is_about_them or (core.who.deserted and core.state.subject not in (None, Subject.CLAIM)):
            core.pause()
        if seated and was_missed and not core.state.resumed:
            core.tell(News.BACK, seated)
        house_rules.follow_group(core)
        self._take_a_chair(seat.phone)
        self._bench.stranger_came |= not self._shelf.remind(seat.phone) and is_new

    def _take_a_chair(self, phone: int) -> None:
        """Seat someone who has just come, if a game has yet to begin. A chair with no phone and no hand makes way."""
        core, state, who = self._core, self._core.state, self._core.who
        if (seat := state.benched(phone)) is None or who.is_claiming(seat) or not who.seating:
            return
        no_hands = not (state.team and state.under_way and who.dealt_in)
        if who.has_room(seat) or (no_hands and who.away and not any(other.promised for other in state.bench)):
            chairs.welcome(core, seat)
            games.deal_again(core)

    def _free_name(self, name: str, own: Seat | None = None) -> str:
        """Return the name, told apart from everyone else's. One who has no seat may take an absent player's."""
        core, state = self._core, self._core.state
        claimed = None if own in state.seats else claims.namesake(core, name)
        bench = (seat for seat in state.bench if seat.phone in core.present or not names.same(seat.name, name))
        return names.told_apart(name, (seat.name for seat in (*state.seats, *bench) if seat not in (own, claimed)))

    def _leave(self, command: Command) -> None:
        core, seat = self._core, self._core.state.joined(command.phone)
        assert seat is not None
        if seat.owner:  # It was only lent, so it is not theirs to give up.
            claims.end_loan(core, seat, seat.owner)
        elif seat in core.state.seats:
            line_up.give_up(core, seat)
        core.change(bench=tuple(other for other in core.state.bench if other.phone != seat.phone))
        self._shelf.disown(seat.token)
        self.away(seat.phone)

    def _rename(self, command: Command) -> None:
        """Mend a name. From the bench, the name of a player who is away asks for their seat."""
        core, state, seat = self._core, self._core.state, self._core.state.joined(command.phone)
        if seat is None or (name := self._free_name(names.clean("".join(command.intent.names)), seat)) == seat.name:
            return
        renamed = chairs.rename(core, seat, name)
        core.emit(Notice(News.RENAMED, (seat.name, name)))
        if seat in state.bench:
            claims.claim_by_name(core, renamed)

    def _eyes_free(self, command: Command) -> None:
        if seat := self._core.state.joined(command.phone):
            chairs.change_seat(self._core, seat, eyes_free=command.intent.on)
