"""The blind reveal: the hub turns a face-down pile one card at a time, and only then tells the result.

It is presentation alone. The rules have judged the pile and dealt again before the first card is turned, and that is
saved and in every view. Only the *telling* of it waits: those events are kept back until their moment in the story.
The story is cut short, and its result told at once, as soon as the table moves on or asks for something.

With real cards the players set the pace, by calling the pile out. See `kinds/real_cards.py`.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from voicemind import rules
from voicemind.commands import Adjustment
from voicemind.rules import How, Progress
from voicemind.rules.levels import walk
from voicemind.table import shown
from voicemind.table.events import Event, Guessed, Hint, Notice, Requested, Turning
from voicemind.table.live import Live
from voicemind.table.view import Phase, Reveal

# The least number of seconds for which a frame stays. A hub that speaks also finishes what it is saying.
CARD = 0.8
PAUSE = 1.6  # Before a card that is out of order, and before the last one, so that a pause proves nothing.
SHOCK = 2.0
LONGEST_LINE = 5.0  # Seconds that a frame waits beyond that for the hub's voice.


@dataclass(frozen=True, slots=True)
class RevealFrame:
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


class Revealer:
    def __init__(self, live: Live) -> None:
        self._live = live
        self._before = live.state.game  # As the last step left it.
        self._frames: deque[RevealFrame] = deque()
        self._aftermath: list[Event] = []  # What is told after the last frame: the level's end, and what follows.
        self._began = live.state
        self._until = 0.0
        self._quiet: int | None = None

    @property
    def due(self) -> float | None:
        return self._until + (LONGEST_LINE if self._quiet else 0) if self._live.reveal else None

    def quiet(self, number: int) -> None:
        if number == self._quiet:
            self._quiet = None

    def watch(self) -> None:
        """Begin the story, cut it short or show its next frame. Runs after everything else that the table does."""
        live = self._live
        if live.reveal and self._is_overtaken():
            self._finish()
        elif (due := self.due) is not None and live.now >= due:
            self._advance()
        elif not live.reveal and live.dealt_in():
            self._begin()
        self._before = live.state.game

    def _begin(self) -> None:
        live = self._live
        turned = next((event for event in live.events if isinstance(event, rules.TurnedOver)), None)
        if turned is None or self._before is None:
            return
        place = live.events.index(turned)
        later = live.events[place + 1 :]
        self._aftermath = [event for event in later if isinstance(event, rules.Event | Notice)]
        live.events[place:] = [event for event in later if event not in self._aftermath]
        # A shuriken may be what emptied the hands.
        shurikens = self._before.progress.shurikens - any(isinstance(event, rules.Thrown) for event in live.events)
        self._frames = deque(frames(turned, replace(self._before.progress, shurikens=shurikens)))
        self._began = live.state
        self._advance()

    def _advance(self) -> None:
        live = self._live
        if not self._frames:
            self._finish()
            return
        frame = self._frames.popleft()
        live.reveal = frame.view
        live.emit(frame.event)
        self._until, self._quiet = live.now + frame.seconds, live.await_quiet()

    def _is_overtaken(self) -> bool:
        live = self._live
        all_ready = live.phase is Phase.FOCUS and not live.awaited()
        return all_ready or live.state.round != self._began.round or _wants_an_answer(live.events)

    def _finish(self) -> None:
        """Tell what is untold of the result, before whatever else has just happened."""
        live = self._live
        verdict = [frame.event for frame in self._frames if isinstance(frame.event, rules.TurnedOver)]
        game, then = live.state.game, self._began.game
        same_game = game is not None and then is not None and (game.past, game.over) == (then.past, then.over)
        live.events[:0] = [*verdict, *(self._aftermath if same_game else ())]
        live.reveal = None


def _wants_an_answer(events: Sequence[Event]) -> bool:
    """Return whether the hub is about to say something that may give the result away."""
    asked = (event for event in events if isinstance(event, Requested | Hint | Guessed))
    return any(not isinstance(event, Requested) or event.intent.topic not in set(Adjustment) for event in asked)
