"""Holds all that hearing may know of the game, which is only what the whole table can see."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Self

import numpy as np
from numpy.typing import NDArray

from voicemind.commands import Intent, Verb
from voicemind.hearing.outlook import always_final, might_be_allowed, usually_allowed
from voicemind.language.understanding.wishes import Occasion
from voicemind.rules.progress import CARDS
from voicemind.table.questions import AMID_GREETINGS, Subject
from voicemind.table.view import Phase, View

_HIGHEST = max(CARDS)
_TOO_SOON = 0.5  # The share of calls that may be any card above the pile. A card called far too soon is a real move.
_PASSED = 0.25  # A passed card's chance, against one called too soon. People repeat calls, and real cards get skipped.
_YES_OR_NO = frozenset({Verb.YES, Verb.NO})
# Commands that a table seldom allows. They are expected only when the view says that they would work.
_RARE = frozenset({Verb.SKIP, Verb.TRY_AGAIN, Verb.BRING_BACK, Verb.FRESH_TABLE, Verb.DEAL_IN, Verb.HOUSE_RULE})
_ANSWERS = {
    None: frozenset[Verb](),
    Subject.SENTENCE: frozenset[Verb](),
    Subject.HOW_MANY: frozenset({Verb.CARD, Verb.DECK, Verb.NO}),
}


@dataclass(frozen=True, slots=True)
class Context:
    phase: Phase | None = None  # None allows every command.
    question: Subject | None = None
    top: int | None = None  # The top of the pile, 0 if it is empty, and None if that is unknown or says nothing.
    cards_left: int | None = None
    real_cards: bool = False
    names: tuple[str, ...] = ()
    offer: Subject | None = None
    rare: frozenset[Verb] = frozenset()
    reading_out: bool = False  # A face-down pile is being called, so the order of the calls is what matters.

    @classmethod
    def of(cls, view: View) -> Self:
        """Return what a view tells hearing. It reads no hand, so every client's view gives the same."""
        # Numbers in a focus are discards, in any order. A face-down pile is hidden, or is read out as it was laid.
        telling = view.phase is Phase.PLAYING and not view.face_down
        return cls(
            phase=view.phase,
            question=view.question,
            top=max(view.pile, default=0) if telling else None,
            # The lesson's deals are stacked, so their size says nothing about the lowest card.
            cards_left=view.cards_left if telling and view.lesson is None else None,
            real_cards=bool(view.deck),
            names=(*(player.name for player in view.players), *view.waiting),
            offer=view.offer,
            rare=_RARE.intersection(view.can_say) - ({Verb.BRING_BACK} if view.phase is Phase.PLAYING else set()),
            reading_out=view.reveal is not None,
        )

    def in_order(self, intents: tuple[Intent, ...]) -> tuple[Intent, ...]:
        """Return the commands of one breath in the order in which they count."""
        if not self.reading_out:
            return intents
        return tuple(sorted(intents, key=lambda intent: (intent.verb is not Verb.CARD, intent.place)))

    def allows(self, intent: Intent) -> bool:
        """Return whether the table could act on this command now. Whatever is unknown is taken to allow it."""
        if self.phase is None:
            return True
        usual = might_be_allowed(self.phase, self.question, real_cards=self.real_cards)
        return intent.verb in usual | self._answers | self.rare

    def only_asks(self, intent: Intent) -> bool:
        """Return whether the table is certain not to act on this guess until it is confirmed."""
        return intent.unconfirmed or (intent.guessed and intent.verb in self._final)

    @property
    def _final(self) -> frozenset[Verb]:
        return always_final(self.phase, self.question, real_cards=self.real_cards) if self.phase else frozenset()

    @property
    def awaits_reply(self) -> bool:
        return self.phase is Phase.ASKING or bool(self._answers)

    @property
    def _answers(self) -> frozenset[Verb]:
        return _ANSWERS.get(self.offer, _YES_OR_NO)

    def occasion(self) -> Occasion:
        """Return what the reader of sentences should know."""
        if self.phase is None:
            return Occasion(set(Verb) - {Verb.HAD}, (Phase.FOCUS,), names=self.names)
        expected = self._answers | usually_allowed(self.phase, self.question, real_cards=self.real_cards)
        expected = (expected | self.rare) - (set() if self.real_cards else {Verb.HAD})  # On phones that is a remark.
        any_way = Verb.YES in expected and self.offer not in AMID_GREETINGS
        moments = (self.offer, self.question, "yes_or_no" if any_way else None, self.phase)
        refereeing = ("real_cards",) if Verb.HAD in expected else ()
        learning = ("learning",) if Verb.TRY_AGAIN in expected else ()
        same = {verb: Verb.YES for verb in Verb if verb.value == self.question}  # To ask for it again is to say yes.
        same |= {Verb.NEW_GAME: Verb.START} if Verb.START in expected else {}
        replies, addressed = (*filter(None, moments), *refereeing, *learning), self.offer is Subject.SENTENCE
        return Occasion(
            expected, replies, same, self.names, addressed, self._final, self.top, self.phase is Phase.PLAYING
        )

    def card_odds(self) -> NDArray[np.float64]:
        """Return, by card, how much likelier it is to be called than if nothing were known.

        The odds of the hundred cards are all above 0, and average 1. The array is shared, so it is read-only.
        """
        if self.phase is not Phase.PLAYING or self.top is None:
            return _card_odds(0, 0)
        return _card_odds(self.top, self.cards_left or 0)


ANY_MOMENT = Context()


@lru_cache(maxsize=256)
def _card_odds(top: int, held: int) -> NDArray[np.float64]:
    odds = np.ones(_HIGHEST + 1)
    if above := [card for card in CARDS if card > top]:
        odds[CARDS.start : above[0]] = _PASSED
        # A count that cannot be true says nothing. With real cards, it is only as good as the players' calls.
        if 0 < held <= len(above):
            lowest = np.array([comb(_HIGHEST - card, held - 1) / comb(len(above), held) for card in above])
            odds[above] += (1 - _TOO_SOON) / _TOO_SOON * len(above) * lowest
        odds[CARDS.start :] /= odds[CARDS.start :].mean()
    odds.flags.writeable = False
    return odds
