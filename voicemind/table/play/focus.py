"""Getting ready, opening play, and stopping it."""

from collections.abc import Iterable
from dataclasses import dataclass

from voicemind import rules
from voicemind.commands import Command, Fact, Intent, Source, Verb
from voicemind.table.core import Core, Part, RoundEnded, Signal
from voicemind.table.events import Hushed, News, Requested
from voicemind.table.messages import Quiet
from voicemind.table.state import Seat
from voicemind.table.view import Phase

LONGEST_LINE = 3.0  # The chime waits no longer than this for the hub to finish speaking.
BREATH = 1.5  # Seconds of stillness between the last hand and the chime.


@dataclass(slots=True)
class _Lull:
    opens_by: float | None = None  # Set once everyone is ready.
    quiet: int | None = None  # The `Quiet` that brings that moment forward.
    by_hand: bool = False  # Someone has laid a hand on the table, so a breath comes before the chime.
    breathing: bool = False
    told_missed: tuple[Seat, ...] = ()


class Focus(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.handlers = {Verb.READY: self._ready, Verb.REFOCUS: self._refocus}
        self._lull = _Lull()

    def on(self, signal: Signal) -> None:
        if isinstance(signal, RoundEnded):
            self._lull = _Lull()
        elif isinstance(signal, Quiet) and signal.id == self._lull.quiet and self._lull.opens_by is not None:
            self._lull.opens_by = self._core.now

    def tick(self) -> None:
        """Open play when it is due. A seat that is away with no cards counts as ready."""
        core, lull = self._core, self._lull
        if core.state.phase is not Phase.FOCUS:
            return
        who = core.who
        unready = not core.game.ready if who.deck else who.deserted or any(map(who.is_here, who.awaited()))
        if unready or who.missed:
            lull.opens_by = None
            if not unready and lull.told_missed != tuple(who.missed):
                lull.told_missed = tuple(who.missed)
                core.tell(News.WAITING_FOR_PHONE, *who.missed)
            return
        if lull.opens_by is None:  # First let the hub finish its line.
            lull.quiet, lull.breathing = core.await_quiet(), False
            lull.opens_by = core.now + (LONGEST_LINE if lull.quiet else 0)
        if core.now >= lull.opens_by and lull.by_hand and not lull.breathing:
            lull.opens_by, lull.quiet, lull.breathing = core.now + BREATH, None, True
            core.emit(Hushed())
        elif core.now >= lull.opens_by:
            core.open_play()

    def due(self) -> float | None:
        return self._lull.opens_by

    def _ready(self, command: Command) -> None:
        core, intent = self._core, command.intent
        for seat in self._spoken_for(command):
            core.move(rules.Ready(seat, intent.on))
        if not intent.on:
            return
        self._lull.by_hand |= intent.by_hand
        if intent.names and (awaited := core.who.awaited()):
            core.emit(Requested(Intent(Verb.STATUS, topic=Fact.NOT_READY), tuple(seat.name for seat in awaited)))
        if command.source is not Source.BOT:
            core.change(undo=None, resumed=core.state.resumed and bool(core.who.missed))

    def _spoken_for(self, command: Command) -> Iterable[int]:
        """Return the hands that this "ready" is for. Eyes-free players must tap, as they first have to hear theirs."""
        core, who, named = self._core, self._core.who, command.intent.names
        if who.deck:
            return core.game.hands
        if not (command.spoken or command.intent.together or named):
            return [seat.id for seat in who.dealt_in if seat.phone == command.phone]
        self._lull.told_missed = ()
        meant = [seat for seat in who.people if not named or seat.name in named or seat.phone == command.phone]
        listening = [seat for seat in meant if seat.eyes_free and seat.phone != command.phone]
        if untapped := [seat for seat in listening if seat.id not in core.game.ready]:
            core.tell(News.WAITING_FOR_TAP, *untapped)
        return [seat.id for seat in meant if who.is_here(seat) and seat not in listening]

    def _refocus(self, _command: Command) -> None:
        self._core.change(question=None)
        self._core.move(rules.Refocus())
