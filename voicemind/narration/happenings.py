"""Answers "what just happened?" from the events that the whole table was told of.

It gives no count of lives or shurikens, which may have changed by the time anyone asks.
"""

from collections.abc import Sequence

from voicemind import rules
from voicemind.language.wording import Wording
from voicemind.lines import Line
from voicemind.narration.commentary import Commentary
from voicemind.table.events import Corrected, Event, Notice
from voicemind.table.view import Phase, View

_PLAIN = {rules.Paused: "paused", rules.Proposed: "proposed", rules.Declined: "declined"}


class Happenings:
    def __init__(self, wording: Wording, commentary: Commentary) -> None:
        self._words = wording
        self._commentary = commentary
        self.latest = self._line("nothing")

    def note(self, events: Sequence[Event], view: View) -> None:
        # A card that came too soon is told of with its mistake, and a new deal goes without saying after a level.
        implied: tuple[type, ...] = (rules.Laid,) * any(isinstance(event, rules.Mistake) for event in events)
        implied += (rules.Dealt,) * any(isinstance(event, rules.Completed) for event in events)
        told = (self._retold(event, view) for event in events if not isinstance(event, implied))
        self.latest = " ".join(filter(None, told)) or self.latest

    def _retold(self, event: Event, view: View) -> str | None:
        match event:
            case rules.Laid(card=card):
                return self._line("laid" if card else "face_down", card=card)
            case rules.Discarded(card):
                return self._line("discarded", card=card)
            case Corrected(card, wrong):
                return self._words.line("game.corrected", card=card, wrong=wrong)
            case rules.Dealt(level):
                return self._line("dealt", level=level)
            case rules.Mistake():
                return self._mistake(event, view)
            case rules.Thrown(discards):
                return self._commentary.thrown(discards).text if discards else self._line("thrown")
            case rules.TurnedOver():
                return next(beat.text for beat in self._commentary.turned(event) if isinstance(beat, Line))
            case rules.Completed(level, reward):
                return self._line(f"completed_{reward}" if reward else "completed", level=level)
            case rules.Won() | rules.Lost():
                key = "answer.won" if isinstance(event, rules.Won) else "answer.lost"
                return self._words.line(key, level=view.level)
            case Notice(news, names) if news in self._words.language.data["happened"]:
                return self._line(news, names=self._words.listing(names or [""]))
        return self._line(plain) if (plain := _PLAIN.get(type(event))) else None

    def _mistake(self, event: rules.Mistake, view: View) -> str:
        what = self._commentary.confessed(event, view)
        if event.laid:
            what = f"{self._line('too_soon', card=event.laid.card)} {self._commentary.skipped(event.skipped, view)}"
        return what if view.lesson or view.phase is Phase.LOBBY else f"{what} {self._line('cost')}"

    def _line(self, key: str, **values: object) -> str:
        return self._words.line(f"happened.{key}", **values)
