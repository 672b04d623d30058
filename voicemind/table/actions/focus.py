"""Getting ready, opening play, and stopping it."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Source
from voicemind.rules import Refused
from voicemind.rules.levels import Outcome
from voicemind.table.events import AllReady, News
from voicemind.table.live import Live
from voicemind.table.view import Phase

LONGEST_LINE = 3.0  # The chime waits no longer than this for the hub to finish speaking.


def speaks_for_all(live: Live, command: Command) -> bool:
    """The hub cannot tell who spoke, and friends ask each other "ready?". So several phones need the plural."""
    return live.state.real or command.intent.together or len(live.people()) <= 1


def ready(live: Live, command: Command) -> None:
    if live.state.real:
        seats = list(live.game.hands)
    elif not command.spoken:
        seats = [seat.id for seat in live.state.seats if seat.phone == command.phone]
    elif speaks_for_all(live, command):
        seats = [seat.id for seat in live.people() if live.is_here(seat) and not seat.eyes_free]
        live.round.told_waiting = ()
        if untapped := [seat for seat in live.people() if seat.eyes_free and seat.id not in live.game.ready]:
            live.tell(News.WAITING_FOR_TAP, *untapped)
    else:
        raise Refused("ready_together")
    for seat in seats:
        live.move(rules.Ready(seat))
    if command.source is not Source.BOT:
        live.resumed = False
        live.change(undo=None)


def refocus(live: Live, _command: Command) -> None:
    if live.state.question:
        live.change(question=None)
    live.move(rules.Refocus())


def watch(live: Live) -> None:
    """Open play when it is due. Runs after everything that the table does."""
    if live.phase is not Phase.FOCUS:
        return
    waited_for = live.game.hands.keys() - live.game.ready
    if not live.state.real:
        waited_for -= {seat.id for seat in live.away()}
    if waited_for or not (live.state.real or any(map(live.is_here, live.people()))):
        live.round.opens_by = None
    elif missed := live.missed():
        live.round.opens_by = None
        if live.round.told_waiting != (names := tuple(seat.name for seat in missed)):
            live.round.told_waiting = names
            live.tell(News.WAITING_FOR_PHONE, *missed)
    elif not live.options.voiced or (live.round.opens_by is not None and live.now >= live.round.opens_by):
        open_play(live)
    elif live.round.opens_by is None:
        live.round.opens_by = live.now + LONGEST_LINE
        live.openings += 1
        live.emit(AllReady(live.openings))


def quiet(live: Live, opening: int) -> None:
    if live.round.opens_by is not None and opening == live.openings:
        live.round.opens_by = live.now


def opened(live: Live) -> Outcome:
    """A seat that is away with no cards counts as ready."""
    return rules.apply(replace(live.game, ready=frozenset(live.game.hands)), rules.Open(), live.chance)


def open_play(live: Live) -> None:
    live.commit(opened(live))
    if not live.state.real and (probe := live.arbiter.open(live.now)):
        live.emit(probe)
