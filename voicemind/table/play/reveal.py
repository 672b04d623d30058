"""The blind reveal: the hub turns a face-down pile one card at a time, and only then tells the result.

It is presentation alone. The rules have judged the pile and dealt again before the first card is turned, and that is
saved and in every view. Only the *telling* of it waits: those events are kept back until their moment in the story.
The story is cut short, and its result told at once, as soon as the table moves on or asks for something.

With real cards the players set the pace, by calling the pile out.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from voicemind import rules
from voicemind.commands import Adjustment
from voicemind.rules import How, Progress, walk
from voicemind.table.core import Core, Part, Signal
from voicemind.table.events import CutShort, Event, Guessed, Hint, Notice, Requested, RulesChanged, Turning
from voicemind.table.messages import Quiet
from voicemind.table.view import Phase, Reveal
from voicemind.table.views import shown

# The least number of seconds for which a frame stays. A hub that speaks also finishes what it is saying.
CARD = 0.8
PAUSE = 1.6  # Before a card that is out of order, and before the last one, so that a pause proves nothing.
SHOCK = 2.0
LONGEST_LINE = 5.0  # Seconds that a frame waits beyond that for the hub's voice.


class RevealFrame(NamedTuple):
    view: Reveal
    event: Event
    seconds: float


def frames(turned: rules.TurnedOver, before: Progress) -> Iterator[RevealFrame]:
    """Yield the story of a pile: each card, each mistake as it comes to light, and then what it cost."""
    pile = turned.level.pile
    marks = walk(pile)

    def view(up: int, judged: int, lives: int = before.lives) -> Reveal:
        return shown.reveal(pile[:up], judged, len(pile) - up, replace(before, lives=lives))

    yield RevealFrame(view(0, 0), Turning(None), PAUSE)
    for up, card in enumerate(pile, 1):
        tense = up >= len(pile) - 1 or marks[pile[up]] is How.SKIPPED
        if mistake := shown.out_of_order(pile[:up]):
            yield RevealFrame(view(up, up - 1), Turning(card), CARD)
            yield RevealFrame(view(up, up), mistake, SHOCK)
        else:
            yield RevealFrame(view(up, up), Turning(card), PAUSE if tense else CARD)
    yield RevealFrame(view(len(pile), len(pile), turned.lives), turned, SHOCK if turned.cost else PAUSE)


class Revealer(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._before = core.state.game  # As the last step left it.
        self._frames: deque[RevealFrame] = deque()
        self._aftermath: list[Event] = []  # What is told after the last frame: the level's end, and what follows.
        self._round, self._until = 0, 0.0
        self._quiet: int | None = None

    def due(self) -> float | None:
        return self._until + (LONGEST_LINE if self._quiet else 0) if self._core.reveal else None

    def on(self, signal: Signal) -> None:
        if isinstance(signal, Quiet) and signal.id == self._quiet:
            self._quiet = None

    def advance(self) -> None:
        """Begin the story, cut it short or show its next frame. Call it once, at the end of each step."""
        core = self._core
        if not core.reveal:
            self._begin()
        elif self._is_overtaken():
            self._cut_short()
        else:
            self._keep_back(0)
            if (due := self.due()) is not None and core.now >= due:
                self._next_frame()
        self._before = core.state.game

    def _begin(self) -> None:
        core = self._core
        turned = next((event for event in core.events if isinstance(event, rules.TurnedOver)), None)
        if turned is None or self._before is None or not core.who.dealt_in:
            return
        # A shuriken may be what emptied the hands.
        shurikens = self._before.progress.shurikens - any(isinstance(event, rules.Thrown) for event in core.events)
        self._frames = deque(frames(turned, replace(self._before.progress, shurikens=shurikens)))
        self._round, self._aftermath = core.state.round, []
        place = core.events.index(turned)
        del core.events[place]
        self._keep_back(place)
        self._next_frame()

    def _keep_back(self, since: int) -> None:
        """Put off this step's news, as even a welcome would tell whether the game goes on. A refocus needs none."""
        events = self._core.events
        later, events[since:] = events[since:], []
        for event in later:
            if not isinstance(event, rules.Paused):
                (self._aftermath if isinstance(event, rules.Event | Notice) else events).append(event)

    def _next_frame(self) -> None:
        core = self._core
        if not self._frames:
            core.reveal = None
            core.events += self._aftermath  # The parts saw these when they happened.
            return
        frame = self._frames.popleft()
        core.reveal = frame.view
        core.events.append(frame.event)
        self._until, self._quiet = core.now + frame.seconds, core.await_quiet()

    def _is_overtaken(self) -> bool:
        core = self._core
        all_ready = core.state.phase is Phase.FOCUS and not core.who.awaited()
        return all_ready or core.state.round != self._round or any(map(_cannot_wait, core.events))

    def _cut_short(self) -> None:
        """Tell what is untold of the result, before whatever else has just happened."""
        core = self._core
        verdict = [frame.event for frame in self._frames if isinstance(frame.event, rules.TurnedOver)]
        replaced = core.state.game is None or not core.state.game.past
        aftermath = [event for event in self._aftermath if not (replaced and isinstance(event, rules.Dealt | Notice))]
        core.events.insert(0, CutShort((*verdict, *aftermath)))
        core.reveal = None


def _cannot_wait(event: Event) -> bool:
    """Return whether the hub must answer this now, with words that may give the result away."""
    if isinstance(event, Requested):
        return event.intent.topic not in set(Adjustment)
    return isinstance(event, Hint | Guessed | RulesChanged | rules.Withdrew)
