"""Moves people between the bench and the table."""

from dataclasses import replace
from typing import Any

from voicemind import names
from voicemind.rules import FEWEST_PLAYERS, Refused, most_players
from voicemind.table.company import are_enough
from voicemind.table.core import Core
from voicemind.table.events import News
from voicemind.table.state import Seat


def new_id(core: Core) -> int:
    """Return a number that no seat and no phone has had at this table."""
    core.change(next_id=core.state.next_id + 1)
    return core.state.next_id - 1


def change_seat(core: Core, seat: Seat, **changes: Any) -> Seat:  # noqa: ANN401
    changed = replace(seat, **changes)
    core.change(
        seats=tuple(changed if other.id == seat.id else other for other in core.state.seats),
        bench=tuple(changed if other.id == seat.id else other for other in core.state.bench),
    )
    return changed


def seat_down(core: Core, seat: Seat) -> Seat:
    """Move a seat from the bench to the table. If that is full, a bot makes way, or else a seat that is away."""
    seats = list(core.state.seats)
    bench = [other for other in core.state.bench if other.id != seat.id]
    if len(seats) >= most_players(core.state.house_rules):
        bots = [] if seat.bot else [other for other in reversed(seats) if other.bot]
        yielding = min([*bots, *core.who.away], key=lambda other: other.owner is not None)
        seats.remove(yielding)
        bench += [] if yielding.bot else [yielding.plain()]
    seat = replace(seat.plain(), name=names.told_apart(seat.name, (other.name for other in seats)))
    core.change(seats=(*seats, seat), bench=tuple(bench))
    return seat


def welcome(core: Core, seat: Seat) -> None:
    core.change(last_deck=None)
    core.tell(News.SEATED, seat_down(core, seat))


def seat_waiting(core: Core) -> bool:
    """Seat those on the bench who are here, as far as there is room, and return whether anyone sat down."""
    seats = core.state.seats
    for seat in core.who.waiting:
        if not core.who.is_claiming(seat) and core.who.has_room(seat):
            welcome(core, seat)
    return core.state.seats is not seats


def to_bench(core: Core, seat: Seat) -> None:
    """Put someone who has no place on the bench. They get a new id, as the old one may be a seat's."""
    here = (other.name for other in (*core.state.seats, *core.state.bench) if core.who.is_here(other))
    seat = replace(seat.plain(), name=names.told_apart(seat.name, here), id=new_id(core))
    core.change(bench=(*core.state.bench, seat))


def gather(core: Core, fewest: int = FEWEST_PLAYERS) -> None:
    """Seat everyone who is here, as far as there is room. Those who are away wait on the bench."""
    state, here, away = core.state, core.who.for_next_game(), core.who.away
    in_turn = sorted(here, key=lambda seat: (seat.bot, seat in state.bench and not seat.promised))
    chosen = in_turn[: most_players(state.house_rules)]
    if not are_enough(chosen, fewest):
        raise Refused("too_few")
    seats: list[Seat] = []
    for seat in (seat for seat in here if seat in chosen):
        seats.append(replace(seat.plain(), name=names.told_apart(seat.name, (other.name for other in seats))))
    others = (seat.plain() for seat in (*state.seats, *state.bench) if seat not in chosen and not seat.bot)
    core.change(seats=tuple(seats), bench=tuple(others))
    if away:
        core.tell(News.LEFT_OUT, *away)


def rename(core: Core, seat: Seat, name: str) -> Seat:
    """Mend a name, also in the game's record and among those who chose the house rules."""
    team, group = core.state.team, core.state.group
    if seat in core.state.seats:
        name = names.told_apart(name, (other.name for other in core.state.seats if other != seat))
        core.change(team=team and team.renamed(seat.name, name))
    core.change(group=group and replace(group, names=tuple(name if one == seat.name else one for one in group.names)))
    return change_seat(core, seat, name=name)


def clear(core: Core) -> None:
    """Leave an empty lobby to those who are here. The others go to the bench, so that their tokens still work."""
    who = core.who
    bench = (replace(seat.plain(), promised=seat in who.promised) for seat in (*core.state.bench, *who.away))
    core.lay_out(None, seats=tuple(seat.plain() for seat in who.people if seat not in who.away), bench=tuple(bench))


def new_bot(core: Core) -> Seat:
    taken = [seat.name for seat in (*core.state.seats, *core.state.bench)]
    free = (name for name in core.options.bot_names if names.told_apart(name, taken) == name)
    number = new_id(core)
    return Seat(number, next(free, names.told_apart(core.options.bot_names[0], taken)), number, bot=True)
