"""The hooks by which the kinds of game differ."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING

from voicemind import rules
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Game, HouseRule, Refused
from voicemind.table.events import Event, News
from voicemind.table.state import Seat, State
from voicemind.table.view import Phase, Reveal

if TYPE_CHECKING:
    from voicemind.table.actions.permissions import Situation
    from voicemind.table.live import Live


class Kind(ABC):
    """Says how one kind of game differs from the others. It keeps no state, and its defaults are for a face-up game."""

    anyone_may_act = False  # A page with no seat may send commands.
    is_reported = False  # The hub knows only what players tell it, and several may tell it the same thing.
    keeps_mistake = False  # The last mistake stays in the views while more cards leave the hands.
    turns_pile = False  # The pile is turned over at the end of a level.
    unused_rules = frozenset({HouseRule.ONE_LIFE})  # House rules that change nothing here, and so set no record apart.

    @abstractmethod
    def first_level(self, live: Live, house_rules: frozenset[HouseRule]) -> Game:
        """Seat the players of the game that follows this one, and return its first level."""

    @abstractmethod
    def blind_level(self, live: Live) -> Game:
        """Return the first face-down level after a win."""

    @abstractmethod
    def dealt_in(self, state: State) -> tuple[Seat, ...]:
        """Return the seats that the hub deals to."""

    @abstractmethod
    def lay(self, live: Live, command: Command) -> None:
        """Lay the card that was tapped or called."""

    @abstractmethod
    def take_back(self, live: Live, before: Game) -> tuple[Game, News]:
        """Return the game that an undo leads to, given the game before the call, and the news of it."""

    def obstacle(self, verb: Verb, phase: Phase) -> str | None:
        """Return why this kind refuses the command, for the actions that need `OF_THIS_KIND`."""
        return None

    def deck(self, live: Live) -> int | None:
        """Return how many play with real cards."""
        return None

    def has_enough_players(self, live: Live) -> bool:
        """Return whether the next game could start."""
        return True

    def is_deserted(self, live: Live) -> bool:
        """Return whether the hub knows that all the players have gone."""
        return False

    def can_teach(self, live: Live) -> bool:
        """Return whether there are phones to take the lesson on."""
        return True

    def has_same_team(self, live: Live) -> bool:
        """Return whether those who played the last game are all still at the table, and have not left it to others."""
        return True

    def meant(self, now: Situation, intent: Intent) -> Intent:
        """Return what the intent means in this kind of game."""
        return intent

    def has_several_voices(self, live: Live) -> bool:
        """Return whether one voice is too little to speak for the table."""
        return False

    def readied_by(self, live: Live, command: Command) -> Iterable[int]:
        """Return the hands that this "ready" speaks for."""
        return live.game.hands

    def agreed_by(self, live: Live, command: Command) -> Iterable[int]:
        """Return the hands that this yes to a shuriken speaks for."""
        return live.game.hands.keys() - live.game.agreed

    def takes_calls(self, live: Live) -> bool:
        """Return whether a number that is said now may be a card."""
        return live.phase is Phase.PLAYING

    def is_turning(self, game: Game | None) -> bool:
        """Return whether the players are calling out a face-down pile."""
        return False

    def lay_late(self, live: Live, command: Command) -> None:
        """Lay a card whose round ended while it was being called, or refuse it."""
        raise Refused("stale")

    def put_down(self, live: Live, seat: Seat, card: int, command: Command) -> None:
        """Take a seat's lowest card towards the pile. Face up, the arbiter decides when it lands."""
        live.arbiter.hold(card, seat, command.began, live.now, called=command.spoken)

    def published(self, events: Iterable[rules.Event], before: Game) -> Iterable[Event]:
        """Return what the table is told of the rules' events, which came from a move on the game `before`."""
        return events

    def called_so_far(self, game: Game) -> Reveal | None:
        """Return the face-down pile as far as the players have called it out, while they do."""
        return None
