"""Holds each command's action. Refusals, the page's buttons and "help" all come from here, so they cannot disagree."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from voicemind.commands import Command, Verb
from voicemind.table.live import Live
from voicemind.table.permissions import Need, Role, Situation, players

Handler = Callable[[Live, Command], None]

NO_GAME = ("no_game", "game_over")


@dataclass(frozen=True, slots=True)
class Action:
    handle: Handler
    needs: tuple[Need, ...]  # The first that is not met gives the reason for the refusal.
    who: Callable[[Role, Situation], bool] = players
    offered: Callable[[Situation], bool] = lambda _now: True  # False where it is allowed, but not worth a button.
    # People say "yes", "ready" and "wait" to each other all the time. Overheard, these refusals get no answer.
    unanswered: Collection[str] = ()
    waits_for_held_cards: bool = False


ACTIONS: dict[Verb, Action] = {}


def action(verb: Verb, *needs: Need, **details: Any) -> Callable[[Handler], Handler]:  # noqa: ANN401
    """Make the decorated function the verb's handler. `details` are the other fields of `Action`."""

    def register(handle: Handler) -> Handler:
        ACTIONS[verb] = Action(handle, needs, **details)
        return handle

    return register


def obstacle(verb: Verb, role: Role, now: Situation) -> str | None:
    """Return the reason why this cannot be done, or None if it can."""
    if not ACTIONS[verb].who(role, now):
        return "benched" if role is Role.BENCHED else "has_seat" if role is Role.SEATED else "no_seat"
    return next((reason for need in ACTIONS[verb].needs if (reason := need(now, verb))), None)


def possible(role: Role, now: Situation) -> tuple[Verb, ...]:
    """Return the commands that are allowed and would also make a difference."""
    return tuple(verb for verb in Verb if ACTIONS[verb].offered(now) and obstacle(verb, role, now) is None)
