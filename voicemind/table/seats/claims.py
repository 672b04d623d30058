"""Passing a seat and its hand to another phone, and giving a lent one back.

A seat passes for good only while a player is here whose own seat is beyond doubt. Otherwise, as when every phone is
new, it is lent: the old token takes it back until play has opened again.
"""

from dataclasses import replace

from voicemind import names
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Refused
from voicemind.table.core import Core, Part
from voicemind.table.events import News
from voicemind.table.questions import Question, Subject
from voicemind.table.seats import chairs
from voicemind.table.state import Seat
from voicemind.table.view import Phase


class Claims(Part):
    def tick(self) -> None:
        """Ask about the claims one at a time, and make a loan last once the table plays on."""
        core, state = self._core, self._core.state
        for seat in state.seats:
            if seat.owner and not seat.bot and (state.phase is Phase.PLAYING or not state.under_way):
                chairs.change_seat(core, seat, owner=None)
        if not any(seat.claiming for seat in state.bench):
            return
        claiming = [seat for seat in reversed(core.who.waiting) if core.who.is_claiming(seat)]
        wanted = {vacant: newcomer for newcomer in claiming if (vacant := namesake(core, newcomer.name))}
        for seat in state.bench:
            if seat.claiming and seat not in wanted.values():
                chairs.change_seat(core, seat, claiming=False)
        at_stake = state.under_way and not core.who.deck
        if wanted and (not at_stake or all(seat in wanted for seat in core.who.people)):  # Nobody is left to ask.
            if at_stake:
                core.pause()
            for seat, newcomer in reversed(wanted.items()):
                _pass(core, seat, newcomer, lent=at_stake)
        elif wanted and state.asked is None:
            _ask(core, *wanted.popitem())


def claim(core: Core, command: Command) -> None:
    newcomer, who = core.state.benched(command.phone), core.who
    seat = next((seat for seat in core.state.seats if seat.id == command.intent.number), None)
    if seat is None or newcomer is None or not (command.confirmed or seat in who.away):
        raise Refused("seat_taken")
    if command.confirmed:
        _pass(core, seat, newcomer, lent=not any(who.is_here(other) and not other.owner for other in who.people))
    else:
        _ask(core, seat, newcomer)


def namesake(core: Core, name: str) -> Seat | None:
    """Return the seat of that name whose player is not here, even if a bot is standing in."""
    vacant = (seat for seat in core.state.seats if seat.player and not core.who.is_here(seat.player))
    return next((seat for seat in vacant if seat.player and names.same(seat.player.name, name)), None)


def claim_by_name(core: Core, newcomer: Seat) -> None:
    """Have someone on the bench ask for the seat of their name, if there is one."""
    if core.who.is_here(newcomer) and namesake(core, newcomer.name):
        chairs.change_seat(core, newcomer, claiming=True)


def give_back(core: Core) -> None:
    """Return each lent seat whose owner is here."""
    for seat in core.state.seats:
        if seat.owner and core.who.is_here(seat.owner):
            core.tell(News.SEAT_GIVEN_BACK, end_loan(core, seat, seat.owner))


def end_loan(core: Core, seat: Seat, owner: Seat) -> Seat:
    """Put the owner back in the seat, at a focus. Whoever had it goes to the bench, and a bot just goes."""
    if core.state.under_way:
        core.pause()
    owner = core.state.benched(owner.phone) or owner
    returned = _hand_over(core, seat, owner, owner.name, None)
    if not seat.bot:
        core.change(team=core.state.team and core.state.team.renamed(seat.name, owner.name))
        chairs.to_bench(core, seat)
    return returned


def _ask(core: Core, seat: Seat, newcomer: Seat) -> None:
    chairs.change_seat(core, newcomer, claiming=False)  # The question now stands for the claim, and ends with it.
    core.ask(Question(Subject.CLAIM, Intent(Verb.CLAIM, seat.id), ((seat.player or seat).name,), newcomer.phone))


def _pass(core: Core, seat: Seat, newcomer: Seat, *, lent: bool) -> None:
    seat = _hand_over(core, seat, newcomer, (seat.player or seat).name, (seat.owner or seat) if lent else None)
    core.tell(News.SEAT_PASSED if core.state.under_way else News.SEATED, seat)


def _hand_over(core: Core, seat: Seat, to: Seat, name: str, owner: Seat | None) -> Seat:
    """Give the seat and its hand to that phone. The token that held it opens it no more, unless it is the `owner`'s."""
    state = core.state
    name = names.told_apart(name, (other.name for other in state.seats if other.id != seat.id))
    changed = replace(to.plain(), id=seat.id, name=name, owner=owner)
    seats = tuple(changed if other.id == seat.id else other for other in state.seats)
    core.change(seats=seats, bench=tuple(other for other in state.bench if other.phone != to.phone))
    return changed
