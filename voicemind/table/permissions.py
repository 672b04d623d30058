"""Who may ask for what, and when. Refusals, the page's buttons and "help" all come from here."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from voicemind.commands import UNSPOKEN, Verb
from voicemind.rules.progress import most_players
from voicemind.table.live import Live, ask_of
from voicemind.table.view import Ask, Phase


class Role(Enum):
    VOICE = auto()
    SEATED = auto()
    BENCHED = auto()
    WATCHER = auto()


class Situation(NamedTuple):
    phase: Phase
    ask: Ask | None
    real: bool  # The game, or else the next one, is with real cards.
    face_down: bool
    turning: bool
    lesson: bool
    shurikens: bool
    undo: bool
    away: bool  # Some seat has no phone.
    missed: bool  # Such a seat has cards.
    deserted: bool  # Every person's seat is away.
    resumed: bool
    bots: bool
    room: bool  # A bot could sit down.
    levels_done: bool
    house_rules: bool

    @property
    def under_way(self) -> bool:
        return self.phase in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING)


def situation(live: Live) -> Situation:
    state, game = live.state, live.state.game
    away = [] if state.real else live.away()
    if state.under_way and not state.gathering:
        room = bool(away) or (state.team is not None and len(state.seats) < state.team.seats)
    else:
        room = len(state.seats) - len(away) < most_players(state.house_rules)
    return Situation(
        phase=live.phase,
        ask=ask_of(state),
        real=state.real if game else live.options.deck is not None,
        face_down=game is not None and game.progress.face_down,
        turning=game is not None and game.real is not None and game.real.turning,
        lesson=state.lesson is not None,
        shurikens=game is not None and game.progress.shurikens > 0,
        undo=state.undo is not None,
        away=bool(away),
        missed=bool(away) and bool(live.missed()),
        deserted=not state.real and len(away) == len(live.people()),
        resumed=live.resumed,
        bots=any(seat.bot for seat in state.seats),
        room=room,
        levels_done=game is not None and bool(game.past),
        house_rules=bool(state.house_rules),
    )


def role_of(live: Live, phone: int | None) -> Role:
    if live.state.seat_of(phone):
        return Role.SEATED
    return Role.BENCHED if live.state.benched(phone) else Role.WATCHER


class _Need(NamedTuple):
    met: Callable[[Situation], bool]
    reason: str


_GAME = (
    _Need(lambda s: s.phase is not Phase.LOBBY, "no_game"),
    _Need(lambda s: s.under_way, "game_over"),
)
_UNASKED = _Need(lambda s: s.ask is None, "answer_first")
_BETWEEN = _Need(lambda s: not s.under_way or s.lesson or s.deserted, "under_way")
_MAY_START = _Need(lambda s: _BETWEEN.met(s) or s.resumed, "under_way")
_REAL = _Need(lambda s: s.real, "not_real_cards")
_PHONES = _Need(lambda s: not s.real, "real_cards")
_NO_LESSON = _Need(lambda s: not s.lesson, "in_lesson")
_RULES_OPEN = (_NO_LESSON, _Need(lambda s: not s.under_way, "rules_fixed"))
_UNDO = _Need(lambda s: s.undo, "nothing_to_undo")
_ASKED = _Need(lambda s: s.ask is not None, "nothing_asked")

_NEEDS: dict[Verb, tuple[_Need, ...]] = {
    Verb.START: (_MAY_START,),
    Verb.BLIND: (_BETWEEN,),
    Verb.DECK: (_MAY_START,),
    Verb.NEW_GAME: (_Need(lambda s: s.ask is None or s.deserted, "answer_first"),),
    Verb.QUIT: (_GAME[0], _UNASKED),
    Verb.READY: (*_GAME, _UNASKED, _Need(lambda s: s.phase is Phase.FOCUS, "already_open")),
    Verb.REFOCUS: _GAME,
    Verb.SHURIKEN: (
        *_GAME,
        _Need(lambda s: s.ask in (None, Ask.SHURIKEN), "answer_first"),
        _Need(lambda s: s.shurikens, "no_shuriken"),
        _Need(lambda s: not s.missed, "phone_away"),
        _Need(lambda s: not s.turning, "turning"),
    ),
    Verb.YES: (_ASKED,),
    Verb.NO: (_ASKED,),
    Verb.CARD: (*_GAME, _UNASKED, _Need(lambda s: s.real or s.phase is Phase.PLAYING, "not_open")),
    Verb.UNDO: (_UNDO,),
    Verb.CORRECT: (_REAL, _UNDO),
    Verb.MISTAKE: (*_GAME, _REAL, _Need(lambda s: s.ask in (None, Ask.SKIPPED), "answer_first")),
    Verb.LEVEL_COMPLETE: (*_GAME, _REAL, _UNASKED),
    Verb.TURN_OVER: (
        *_GAME,
        _REAL,
        _UNASKED,
        _Need(lambda s: s.face_down, "face_up"),
        _Need(lambda s: not s.turning or s.phase is Phase.FOCUS, "turning"),
    ),
    Verb.REVIEW: (
        _Need(lambda s: s.phase is not Phase.PLAYING, "not_in_play"),
        _Need(lambda s: s.levels_done, "nothing_to_review"),
    ),
    Verb.TEACH: (_NO_LESSON, _BETWEEN),
    Verb.SKIP: (_Need(lambda s: s.lesson, "no_lesson"),),
    Verb.ADD_BOT: (_PHONES, _NO_LESSON, _UNASKED, _Need(lambda s: s.room, "no_room_for_bot")),
    Verb.REMOVE_BOT: (_PHONES, _NO_LESSON, _UNASKED, _Need(lambda s: s.bots, "no_bot")),
    Verb.HOUSE_RULE: _RULES_OPEN,
    Verb.STANDARD_RULES: _RULES_OPEN,
    Verb.GO_ON: (
        *_GAME,
        _UNASKED,
        _Need(lambda s: s.away, "nobody_away"),
        _Need(lambda s: not s.deserted, "everyone_away"),
    ),
    Verb.CLAIM: (*_GAME, _UNASKED, _Need(lambda s: s.away, "nobody_away")),
}
_PERSONAL = {Verb.LEAVE, Verb.EYES_FREE}
_TAKING_OVER = {Verb.START, Verb.NEW_GAME, Verb.TEACH}


def obstacle(verb: Verb, role: Role, now: Situation) -> str | None:
    """Why this cannot be done, or None if it can."""
    if not _is_entitled(verb, role, now):
        return "benched" if role is Role.BENCHED else "has_seat" if role is Role.SEATED else "no_seat"
    return next((need.reason for need in _NEEDS.get(verb, ()) if not need.met(now)), None)


def _is_entitled(verb: Verb, role: Role, now: Situation) -> bool:
    if verb is Verb.CLAIM:
        return role is Role.BENCHED
    if verb in _PERSONAL:
        return role in (Role.SEATED, Role.BENCHED)
    if role is Role.BENCHED and now.deserted and verb in _TAKING_OVER:
        return True
    return role in (Role.VOICE, Role.SEATED) or now.real


def possible(role: Role, now: Situation) -> tuple[Verb, ...]:
    """What is allowed and would also make a difference."""
    idle = {Verb.SHURIKEN} if now.ask else set()
    if role is Role.VOICE:
        idle |= UNSPOKEN
    if not now.house_rules:
        idle.add(Verb.STANDARD_RULES)
    return tuple(verb for verb in Verb if verb not in idle and obstacle(verb, role, now) is None)
