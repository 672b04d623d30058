"""A teammate that sees only its own seat's view, and the clock. It draws no lots, so bots keep each other's order."""

from voicemind.commands import Intent, Verb
from voicemind.rules import CARDS
from voicemind.table.play.bots import shuriken
from voicemind.table.play.bots.learning import Learner
from voicemind.table.play.bots.pace import REACTION, USUAL, Pace
from voicemind.table.questions import Subject
from voicemind.table.view import Phase, View

FAIR_MOMENT = 1.0  # Seconds for people to take in one card before a bot lays the next.
EYES_FREE_MOMENT = 2.0  # They have to hear the number first.
HURRIED = 0.08  # The pace among bots, once no person holds a card.
MOST_NOES = 2  # After so many votes have failed in a game, it proposes no more.

Plan = tuple[float, Intent]


class Bot:
    def __init__(self, prior: Pace | None = None) -> None:
        self.plan: Plan | None = None  # What it will do, and when, unless it sees something new.
        self._learner = Learner(prior or Pace())
        self._view: View | None = None
        self._opened = 0.0
        self._since = 0.0  # When the last card landed, or play opened.
        self._counted = 0.0  # Seconds of this level's play until `_since`. A pause drops the time since the last card.
        self._hurrying_since = 0.0  # When the people ran out of cards, or play opened.
        self._voted_on: int | None = None  # The level of the latest vote.
        self._noes = 0

    @property
    def pace(self) -> float:
        return self._learner.pace.seconds

    def see(self, view: View, now: float) -> None:
        before, self._view = self._view, view
        self._learner.see(before, view, now - self._since)
        self._keep_time(before, view, now)
        self._follow_votes(before, view)
        self.plan = self._choose(view, now)

    def _keep_time(self, before: View | None, view: View, now: float) -> None:
        if before is None or view.round != before.round:
            self._opened = self._since = self._hurrying_since = now
        elif view.pile_size != before.pile_size:
            self._counted += now - self._since
            self._since = now
            if _people_hold_cards(before):
                self._hurrying_since = now
        if before is None or not view.pile_size:
            # One that sits down within a level has missed the count so far, and goes by the share of cards laid.
            self._counted = self.pace * len(CARDS) * view.pile_size / (view.pile_size + view.cards_left + 1)

    def _follow_votes(self, before: View | None, view: View) -> None:
        if before is None or before.phase in (Phase.LOBBY, Phase.WON, Phase.LOST) or view.level < before.level:
            self._voted_on, self._noes = None, 0
        elif before.question is Subject.SHURIKEN and view.question is not Subject.SHURIKEN and not before.lesson:
            self._voted_on = before.level
            self._noes += view.level == before.level and view.shurikens == before.shurikens

    def _choose(self, view: View, now: float) -> Plan | None:
        me = next(player for player in view.players if player.id == view.you)
        if view.phase is Phase.FOCUS and not me.ready:
            return now, Intent(Verb.READY)
        if view.question is Subject.SHURIKEN and not view.agreed:
            return now, Intent(Verb.YES)
        # With fewer cards in hand than the table counts, one is held, and a second would only skip more.
        if view.phase is not Phase.PLAYING or not view.hand or len(view.hand) < me.cards:
            return None
        wait = self._wait(view)
        welcome = self._voted_on != view.level and self._noes < MOST_NOES
        if welcome and _people_hold_cards(view) and shuriken.is_wise(view):
            return self._since + wait * shuriken.MOMENT, Intent(Verb.SHURIKEN)
        return self._since + wait, Intent(Verb.CARD, view.hand[0])

    def _wait(self, view: View) -> float:
        """Return the seconds from `_since` until its lowest card is due."""
        gap = view.hand[0] - max(view.pile, default=0)  # A face-down pile shows nothing, so this is the card itself.
        if gap == 1 or view.cards_left == len(view.hand):
            return FAIR_MOMENT
        if not _people_hold_cards(view):
            start = self._hurrying_since if view.face_down else self._since
            return start - self._since + FAIR_MOMENT + HURRIED * gap
        wait = REACTION + gap * (USUAL if view.lesson else self.pace)
        if view.face_down:
            return max(wait - self._counted, self._opened + FAIR_MOMENT - self._since)
        listening = any(player.eyes_free and player.cards for player in view.players)
        return max(wait, (EYES_FREE_MOMENT if listening else FAIR_MOMENT) + 0.2 * gap)


def _people_hold_cards(view: View) -> bool:
    return any(player.cards and not player.bot for player in view.players)
