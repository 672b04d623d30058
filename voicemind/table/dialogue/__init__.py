"""The table's side of the conversation: whether a sentence counts, the hub's questions, its nudges and its sleep."""

from collections.abc import Callable

from voicemind.commands import Command, Verb
from voicemind.rules import HouseRule
from voicemind.table.core import Core, Part
from voicemind.table.dialogue.asking import Asking
from voicemind.table.dialogue.gate import Gate, RepeatFilter
from voicemind.table.dialogue.nudges import Nudger
from voicemind.table.dialogue.sleep import Sleep
from voicemind.table.events import Requested
from voicemind.table.views.shown import level_view

_REQUESTS = (Verb.STATUS, Verb.REPEAT, Verb.HELP, Verb.RULES, Verb.HOW_TO_JOIN, Verb.VOICE, Verb.REVIEW)


class Dialogue(Part):
    def __init__(self, core: Core, carry_out: Callable[[Command], None], repeat: RepeatFilter) -> None:
        self.sleep, self._asking = Sleep(core), Asking(core, carry_out)
        self.gate = Gate(core, self.sleep, self._asking, carry_out, repeat)
        super().__init__(core, self.gate, self._asking, Nudger(core, self.sleep), self.sleep)
        self.handlers |= dict.fromkeys(_REQUESTS, self._request)

    def catch_up(self) -> None:
        """End what has run out since the last step, before the next message is read."""
        self.sleep.note_absence()
        self._asking.lapse()

    def _request(self, command: Command) -> None:
        """Leave the answer to the narrator, with the levels that are over, and this one unless its pile is hidden."""
        game = self._core.state.game
        levels = () if game is None else game.past if game.over or game.progress.face_down else (*game.past, game.level)
        gentle = game is not None and HouseRule.GENTLE in game.progress.house_rules
        awaited = tuple(seat.name for seat in self._core.who.awaited())
        self._core.emit(Requested(command.intent, awaited, tuple(level_view(level, gentle) for level in levels)))
