"""The one arbiter of races between taps and calls. It has no clock: every moment is passed in.

A card that would skip a lower one is *held*. A life is charged only when all of these have run out: the close-call
window, the speech that had begun by then, and a round trip to every phone that holds a skipped card.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from voicemind.commands import Heard
from voicemind.table.events import News, Notice, Probe
from voicemind.table.state import Seat

EYES_FREE_WINDOW = 1.0  # Hearing a number takes longer than seeing it.
SPEECH_WAIT = 2.0
PROBE_WAIT = 2.0
CALL_LENGTH = 1.5  # Speech no longer than this may have been a call.
DOUBT = 1.5  # For so long after a "say again", a tap may be following the call that the hub missed.
SLOW_OPENING = 0.6  # A phone that took longer to see play open is that far behind the others.
LONGEST_STALL = 4.0


@dataclass(slots=True)
class Held:
    card: int = field(repr=False)
    seat: Seat
    began: float
    arrived: float
    called: bool
    excused: bool = False  # The hub may have missed a call below it, so it cannot cost a life.


class Land(NamedTuple):
    """These cards land as one move: a right one alone, or else all that are held."""

    cards: tuple[Held, ...]


class Wait(NamedTuple):
    until: float


Verdict = Land | Notice | Probe | Wait  # A notice sends the held cards back, and says why.


@dataclass(slots=True)
class _FaceDownCard:
    card: int = field(repr=False)
    seat: Seat
    at: float
    probe: int | None = None


class Arbiter:
    def __init__(self, window: float) -> None:
        """Take the close-call window in seconds. A window of 0 is strict order of arrival."""
        self._window = window
        self.held: list[Held] = []
        self._face_down: list[_FaceDownCard] = []
        self._speaking: set[float] = set()
        self._doubt_until = float("-inf")
        self._ids = count(1)
        self._opening: tuple[int, float] | None = None  # Each probe is kept as its id and when it was sent.
        self._proof: tuple[int, float] | None = None
        self._answered: dict[int, int] = {}  # The latest probe, by seat.
        self._behind: dict[int, float] = {}

    def open(self, now: float) -> Probe | None:
        """Note that play has opened, and return a probe that measures how late each phone learns of it."""
        self.clear()
        if not self._window:
            return None
        self._opening = (next(self._ids), now)
        self._answered.clear()
        return Probe(self._opening[0])

    def clear(self) -> None:
        """Forget the held cards, which go back to their hands, because play has stopped."""
        self.held.clear()
        self._face_down.clear()
        self._behind.clear()
        self._opening = self._proof = None
        self._doubt_until = float("-inf")

    def hold(self, card: int, seat: Seat, began: float, now: float, *, called: bool) -> None:
        self.held.append(Held(card, seat, began, now, called, excused=not called and now < self._doubt_until))

    def awake(self, seat: int, probe: int, now: float) -> None:
        before = self._answered.get(seat, 0)
        if self._opening and before < self._opening[0] <= probe and now - self._opening[1] > SLOW_OPENING:
            self._behind[seat] = min(now - self._opening[1], LONGEST_STALL)
        self._answered[seat] = max(before, probe)

    def speech_began(self, began: float) -> None:
        # Each utterance is answered by `heard`, but one that a broken recogniser drops must not pile up.
        self._speaking = {other for other in self._speaking if began - other < 60} | {began}

    def heard(self, heard: Heard, now: float, *, missed: bool) -> None:
        """Note that an utterance is over. It was `missed` if it got "say again"."""
        self._speaking.discard(heard.began)
        if missed:
            self._doubt_until = now + DOUBT
        if missed or (not heard.intents and heard.ended - heard.began <= CALL_LENGTH):
            for held in self.held:
                held.excused |= heard.began < held.began

    def settle(self, hands: Mapping[int, Sequence[int]], seats: Sequence[Seat], now: float) -> Verdict | None:
        """Return what to do next about the held cards, which are still in `hands`, or None if none is held."""
        if not self.held:
            return None
        self.held.sort(key=lambda held: held.card)
        if self.held[0].card == min(hand[0] for hand in hands.values() if hand):
            return Land((self.held.pop(0),))
        if not self._window:
            return self._land_all()
        due = [self._due(held, self._holders(held.card, hands, seats)) for held in self.held]
        if now < min(due):
            return Wait(min(due))
        if any(held.excused for held in self.held):
            return Notice(News.UNCLEAR_CALL)
        phones = [seat for seat in self._holders(self.held[-1].card, hands, seats) if not seat.bot]
        return self._prove_awake(phones, min(due), now)

    def _prove_awake(self, phones: Sequence[Seat], due: float, now: float) -> Verdict:
        if not phones:
            return self._land_all()
        # A round trip that began before the deadline says nothing about taps made up to the deadline.
        if self._proof is None or self._proof[1] < due:
            self._proof = (next(self._ids), now)
            return Probe(self._proof[0])
        probe, sent = self._proof
        silent = tuple(seat.name for seat in phones if self._answered.get(seat.id, 0) < probe)
        if not silent:
            return self._land_all()
        return Wait(sent + PROBE_WAIT) if now < sent + PROBE_WAIT else Notice(News.SLOW_PHONE, silent)

    def _land_all(self) -> Land:
        cards, self.held = tuple(self.held), []
        return Land(cards)

    def _holders(self, below: int, hands: Mapping[int, Sequence[int]], seats: Sequence[Seat]) -> list[Seat]:
        gone = {held.card for held in self.held}
        return [seat for seat in seats if any(card < below and card not in gone for card in hands.get(seat.id, ()))]

    def _due(self, held: Held, holders: Sequence[Seat]) -> float:
        due = held.arrived + max(self._allowance(held.seat, holder) for holder in holders or [held.seat])
        if any(began <= held.began + self._window for began in self._speaking):
            return max(due, held.arrived + SPEECH_WAIT)
        return due

    def _allowance(self, early: Seat, late: Seat) -> float:
        window = max(self._window, EYES_FREE_WINDOW) if early.eyes_free or late.eyes_free else self._window
        return window + self._behind.get(late.id, 0.0)

    # Face down nothing is held. A card shows as laid at once, and a lower one that comes in time sinks below it.

    def lay_face_down(self, card: int, seat: Seat, now: float) -> frozenset[int]:
        """Note a card laid face down, and return the cards that it may sink below."""
        if not self._window:
            return frozenset()
        under = frozenset(
            laid.card
            for laid in self._face_down
            if now <= laid.at + self._allowance(laid.seat, seat) or self._was_stalled(seat, laid, now)
        )
        self._face_down.append(_FaceDownCard(card, seat, now))
        return under

    def watch_face_down(self, now: float) -> Probe | Wait | None:
        """Follow each face-down card's window with a round trip. A tap that overtakes its answer was made in time."""
        laid = next((laid for laid in self._face_down if laid.probe is None), None)
        if laid is None:
            return None
        if now < laid.at + self._window:
            return Wait(laid.at + self._window)
        laid.probe = next(self._ids)
        return Probe(laid.probe)

    def _was_stalled(self, seat: Seat, laid: _FaceDownCard, now: float) -> bool:
        answered = laid.probe is not None and self._answered.get(seat.id, 0) >= laid.probe
        return not seat.bot and not answered and now <= laid.at + LONGEST_STALL
