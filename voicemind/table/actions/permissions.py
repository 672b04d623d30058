"""Registers each action with who may ask for it, and when. Refusals, the page's buttons and "help" come from here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from voicemind.commands import Command, Intent, Verb
from voicemind.rules import HouseRule, How
from voicemind.rules.progress import most_players
from voicemind.table import chairs, shelf
from voicemind.table.kinds.kind import Kind
from voicemind.table.kinds.real_cards import calls_so_far
from voicemind.table.live import Live
from voicemind.table.view import Ask, Awaited, Phase


class Role(Enum):
    VOICE = auto()
    SEATED = auto()
    BENCHED = auto()
    WATCHER = auto()


class Situation(NamedTuple):
    """All that a precondition may depend on. It is hashable, so that what is possible in it can be cached."""

    phase: Phase
    under_way: bool
    ask: Ask | None
    kind: Kind
    turning: bool
    lesson: bool
    lesson_just_over: bool
    shurikens: bool
    undo: bool
    called: bool  # There is a call to correct.
    away: bool  # Some seat that is dealt in has no phone.
    missed: bool  # Such a seat has cards.
    deserted: bool  # Every person's seat is away.
    abandoned: bool  # A game is under way, with no sign of its players.
    resumed: bool
    between_levels: bool  # A focus in which the level has yet to lose a card.
    latecomers: bool  # Someone who was promised the next game is here.
    crowded: bool  # Someone is here whom only the big table could seat.
    bots: bool
    enough: bool  # The next game could start.
    room: bool  # A bot could sit down.
    reviewable: bool  # A level is over, or has had a mistake.
    house_rules: bool
    shelved: bool
    own_shelved: bool = False  # Whoever asks is on the bench, and has a game on the shelf.


def situation(live: Live, phone: int | None = None) -> Situation:
    state, game, kind, phase = live.state, live.state.game, live.kind, live.phase
    away = [seat for seat in kind.dealt_in(state) if not live.is_here(seat)]
    most = most_players(state.house_rules)
    if state.under_way and not state.gathering:
        room = bool(away) or (state.team is not None and len(state.seats) < min(state.team.seats, most))
    else:
        room = len(state.seats) - len(away) < most
    return Situation(
        phase=phase,
        under_way=state.under_way,
        ask=state.ask,
        kind=kind,
        turning=kind.is_turning(game),
        lesson=state.lesson is not None,
        lesson_just_over=live.round.offer is not None and live.round.offer.awaited is Awaited.REAL_GAME,
        shurikens=game is not None and game.progress.shurikens > 0,
        undo=state.undo is not None,
        called=kind.is_reported and bool(calls_so_far(live)),
        away=bool(away),
        missed=bool(away) and bool(live.missed()),
        deserted=kind.is_deserted(live),
        abandoned=chairs.is_abandoned(live),
        resumed=live.resumed,
        between_levels=phase is Phase.FOCUS and game is not None and not game.played,
        latecomers=bool(state.bench and chairs.promised(live)),
        crowded=bool(chairs.crowded_out(live)) and HouseRule.BIG_TABLE not in state.house_rules,
        bots=any(seat.bot for seat in state.seats),
        enough=kind.has_enough_players(live),
        room=room,
        reviewable=game is not None and (bool(game.past) or any(one.how is How.MISTAKE for one in game.played)),
        house_rules=bool(state.house_rules),
        shelved=bool(state.shelf),
        own_shelved=bool(state.bench and state.benched(phone) and shelf.games_of(state, phone)),
    )


def role_of(live: Live, phone: int | None) -> Role:
    if live.state.seat_of(phone):
        return Role.SEATED
    return Role.BENCHED if live.state.benched(phone) else Role.WATCHER


def players(role: Role, now: Situation) -> bool:
    """Return whether this role is one of the players, who may send most commands."""
    return role in (Role.VOICE, Role.SEATED) or now.kind.anyone_may_act


def may_take_over(role: Role, now: Situation) -> bool:
    """Return whether this role may change the game: a player, or a latecomer once all the players have gone."""
    return players(role, now) or (role is Role.BENCHED and now.deserted)


Need = Callable[[Situation, Verb], str | None]  # It returns the reason for a refusal, or None if it is met.


def need(met: Callable[[Situation], bool], reason: str) -> Need:
    return lambda now, _verb: None if met(now) else reason


OF_THIS_KIND: Need = lambda now, verb: now.kind.obstacle(verb, now.phase)  # noqa: E731
A_GAME = need(lambda now: now.phase is not Phase.LOBBY, "no_game")
UNDER_WAY = (A_GAME, need(lambda now: now.under_way, "game_over"))
BETWEEN_GAMES = need(lambda now: not now.under_way or now.lesson or now.deserted, "under_way")
UNASKED = need(lambda now: now.ask is None, "answer_first")
SOMEONE_AWAY = (*UNDER_WAY, UNASKED, need(lambda now: now.away, "nobody_away"))
NO_LESSON = need(lambda now: not now.lesson, "in_lesson")
A_CALL = need(lambda now: now.undo, "nothing_to_undo")

Handler = Callable[[Live, Command], None]

NO_GAME = ("no_game", "game_over")


def in_a_game(now: Situation) -> bool:
    return now.under_way


def unasked_in_a_game(now: Situation) -> bool:
    """Return whether a game is under way that the hub may put away without asking."""
    return now.under_way and (now.lesson or now.deserted or now.resumed)


@dataclass(frozen=True, slots=True)
class Action:
    handle: Handler
    needs: tuple[Need, ...]  # The first that is not met gives the reason for the refusal.
    who: Callable[[Role, Situation], bool] = players
    offered: Callable[[Situation], bool] = lambda _now: True  # False where it is allowed, but not worth a button.
    # A last need, which may depend on the topic or the certainty, and so has no say in which buttons are shown.
    intent_need: Callable[[Situation, Intent], str | None] = lambda _now, _intent: None
    # People say "yes", "ready" and "wait" to each other all the time. Overheard, these refusals get no answer.
    unanswered: Collection[str] = ()
    waits_for_held_cards: bool = False
    # True where it would spend or end something, though its row calls it reversible. A guess is then only asked about.
    final: Callable[[Situation], bool] = lambda _now: False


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
