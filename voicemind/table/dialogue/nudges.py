"""Notices a table that is stuck, and has it nudged once a round. Open play is never stuck."""

from voicemind.table.company import Company
from voicemind.table.core import Core, Part
from voicemind.table.dialogue.sleep import Sleep
from voicemind.table.events import Nudged
from voicemind.table.view import Phase

# Seconds in which nobody has joined, tapped or given a command. A focus begins with a look at new cards.
PATIENCE = {Phase.LOBBY: 40.0, Phase.FOCUS: 30.0, Phase.ASKING: 15.0}


class Nudger(Part):
    def __init__(self, core: Core, sleep: Sleep) -> None:
        super().__init__(core)
        self._sleep = sleep
        self._stuck: tuple[int, Nudged | None] = (-1, None)  # The round, and what it would be told.
        self._since, self._nudged_in = 0.0, -1

    def tick(self) -> None:
        core, now = self._core, self._core.state.round
        busy = self._nudged_in == now or core.offer or core.reveal or not self._sleep.is_awake
        if (now, nudge := None if busy else _nudge(core.who)) != self._stuck:
            self._stuck, self._since = (now, nudge), core.now
        if nudge and core.now >= (self.due() or 0):
            self._stuck, self._nudged_in = (now, None), now
            core.emit(nudge)

    def due(self) -> float | None:
        patience = self._stuck[1] and PATIENCE.get(self._core.state.phase)
        return max(self._since, self._sleep.last_used) + patience if patience else None


def _nudge(who: Company) -> Nudged | None:
    if who.state.game is None:  # With real cards, the hub cannot tell whether anyone is there.
        return Nudged(None) if len(who.dealt_in) > 1 and not who.state.last_deck and who.can_start() else None
    awaited = who.awaited()
    # A phone that is away has been spoken of already, and so has a player who is alone.
    return Nudged(awaited[0].name) if len(awaited) == 1 and not (who.away or who.alone) else None
