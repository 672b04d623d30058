"""Notices a table that is stuck, and has it nudged once a round. Open play is never stuck."""

from voicemind.table.events import Nudged
from voicemind.table.live import Live, Sleep
from voicemind.table.view import Phase

# Seconds in which nobody has joined, tapped or given a command. A focus begins with a look at new cards.
PATIENCE = {Phase.LOBBY: 40.0, Phase.FOCUS: 30.0, Phase.ASKING: 15.0}


class Nudger:
    def __init__(self) -> None:
        self.due: float | None = None
        self._stuck: tuple[int, Nudged | None] | None = None  # The round, and what it would be told.
        self._since = 0.0

    def watch(self, live: Live, last_used: float) -> None:
        """Emit the nudge if it is due. Runs after everything that the table does."""
        nudge = (
            None
            if live.round.nudged or live.round.offer or live.reveal or live.sleep is not Sleep.AWAKE
            else _nudge(live)
        )
        if (live.state.round, nudge) != self._stuck:
            self._stuck, self._since = (live.state.round, nudge), live.now
        self.due = max(self._since, last_used) + PATIENCE[live.phase] if nudge else None
        if nudge and self.due and live.now >= self.due:
            live.round.nudged, self.due = True, None
            live.emit(nudge)


def _nudge(live: Live) -> Nudged | None:
    if live.phase is Phase.LOBBY:
        # With real cards, the hub cannot tell whether anyone is there.
        phones = len(live.dealt_in()) > 1 and not live.state.last_deck
        return Nudged(None) if phones and live.kind.has_enough_players(live) else None
    awaited = live.awaited()
    # A phone that is away has been spoken of already.
    return Nudged(awaited[0].name) if len(awaited) == 1 and not live.away() else None
