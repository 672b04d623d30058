"""Who may send each command, and when. Refusals, the page's buttons, "help" and hearing all read this one table."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from voicemind.commands import Intent, Verb
from voicemind.rules import HouseRule, How
from voicemind.rules.progress import most_players
from voicemind.table.company import Company
from voicemind.table.questions import TAKE_A_HAND, Question, Subject
from voicemind.table.view import Phase


class Role(Enum):
    VOICE = auto()
    SEATED = auto()
    BENCHED = auto()
    WATCHER = auto()


class Situation(NamedTuple):
    """All that a need may depend on. It is hashable, so that what is possible in it can be cached."""

    phase: Phase
    under_way: bool
    asked: Subject | None = None
    offer: Subject | None = None
    real: bool = False
    face_down: bool = False
    turning: bool = False
    lesson: bool = False
    shurikens: bool = False
    undo: bool = False
    called: bool = False  # There is a card to correct.
    listed: bool = False  # There is an entry to strike.
    away: bool = False  # Some seat that is dealt in has no phone.
    missed: bool = False  # Such a seat has cards.
    alone: bool = False
    deserted: bool = False  # Every person's seat is away.
    abandoned: bool = False
    resumed: bool = False
    between_levels: bool = False  # A focus in which a latecomer could be given a hand.
    latecomers: bool = False  # Someone who was promised the next game is here.
    crowded: bool = False  # Someone is here whom only the big table could seat.
    bots: bool = False
    enough: bool = False  # The next game could start.
    room: bool = False  # A bot could sit down.
    reviewable: bool = False  # A level is over, or has had a mistake.
    house_rules: bool = False
    shelved: bool = False
    own_shelved: bool = False  # Whoever asks is on the bench, and has a game on the shelf.
    barred: bool = False  # Whoever asks may not say yes to the open question.


def situation(who: Company, offer: Question | None) -> Situation:
    state, game, phase = who.state, who.state.game, who.state.phase
    away, most = 0 if who.deck else len(who.away), most_players(state.house_rules)
    room = len(state.seats) - away < most
    if state.under_way and state.team and not state.gathering:
        room = bool(away) or len(state.seats) < min(state.team.seats, most)
    entries = state.open_entries().values()
    return Situation(
        phase=phase,
        under_way=state.under_way,
        asked=state.subject,
        offer=offer.subject if offer else None,
        real=bool(who.deck),
        face_down=game is not None and game.progress.face_down,
        turning=bool(game and game.real and game.real.turning),
        lesson=state.lesson is not None,
        shurikens=game is not None and game.progress.shurikens > 0,
        undo=any(not entry.struck for entry in state.ledger.entries) if state.ledger else state.undo is not None,
        called=any(entry.card for entry in entries),
        listed=any(not entry.struck for entry in entries),
        away=bool(away),
        missed=bool(who.missed),
        alone=who.alone,
        deserted=who.deserted,
        abandoned=who.abandoned,
        resumed=state.resumed,
        between_levels=phase is Phase.FOCUS and game is not None and (who.alone or not game.played),
        latecomers=bool(who.promised),
        crowded=bool(who.crowded_out()) and HouseRule.BIG_TABLE not in state.house_rules,
        bots=len(who.people) < len(state.seats),
        enough=who.can_start(),
        room=room,
        reviewable=game is not None and (bool(game.past) or any(one.how is How.MISTAKE for one in game.played)),
        house_rules=bool(state.house_rules),
        shelved=bool(state.shelf),
    )


def for_phone(who: Company, now: Situation, phone: int | None) -> tuple[Role, Situation]:
    """Return this phone's role, and the situation as it is for that phone."""
    question, seat = who.state.question, who.state.seat_of(phone)
    if who.state.benched(phone):
        return Role.BENCHED, now._replace(own_shelved=bool(who.shelved(phone)), barred=question is not None)
    if seat and question and question.asker == phone and question.subject in TAKE_A_HAND:
        # The one player who is left has nobody else to ask, but must at least sit in a seat of their own.
        now = now._replace(barred=seat.owner is not None or len(who.people) - len(who.away) > 1)
    return Role.SEATED if seat else Role.WATCHER, now


def meant(now: Situation, intent: Intent) -> Intent:
    """Return what the intent means on phones, where the hub sees a mistake for itself and cannot mishear a hand.

    Of "stop, I had thirty" only the stop matters. "No, thirteen" is a no, or takes back the card that was called.
    """
    if not now.real and intent.verb is Verb.HAD:
        return replace(intent, verb=Verb.REFOCUS, number=None)
    if not now.real and intent.verb is Verb.CORRECT and (now.asked or now.undo):
        return Intent(Verb.NO if now.asked else Verb.UNDO)
    return intent


def _players(role: Role, now: Situation) -> bool:
    return role in (Role.VOICE, Role.SEATED) or now.real


def _or_newcomers(role: Role, now: Situation) -> bool:
    return _players(role, now) or (role is Role.BENCHED and now.deserted)


def _joined(role: Role, _now: Situation) -> bool:
    return role in (Role.SEATED, Role.BENCHED)


Test = Callable[[Situation], bool]
Need = tuple[Test, str]  # With the reason for the refusal, if it is not met.


@dataclass(frozen=True, slots=True)
class Permission:
    needs: tuple[Need, ...] = ()  # The first that is not met gives the reason.
    who: Callable[[Role, Situation], bool] = _players
    offered: Test = lambda _now: True  # False where it is allowed, but not worth a button.
    # People say "yes", "ready" and "wait" to each other all the time. Overheard, these refusals get no answer.
    unanswered: Collection[str] = ()
    # True where it would spend or end something, though its row calls it reversible. A guess is then only asked about.
    final: Test = lambda _now: False


def _in_a_game(now: Situation) -> bool:
    return now.under_way


def _unasked(now: Situation) -> bool:
    """Return whether a game is under way that the hub may put away without asking."""
    return now.under_way and (now.lesson or now.deserted or now.resumed)


def _is_answerable(now: Situation) -> bool:
    return now.asked is not None or now.offer not in (None, Subject.SENTENCE, Subject.HOW_MANY)


_NO_GAME = ("no_game", "game_over")
_A_GAME: Need = lambda now: now.phase is not Phase.LOBBY, "no_game"
_UNDER_WAY: tuple[Need, ...] = _A_GAME, (_in_a_game, "game_over")
_NO_QUESTION: Need = lambda now: now.asked is None, "answer_first"
_GOING = *_UNDER_WAY, _NO_QUESTION
_REAL: Need = lambda now: now.real, "not_real_cards"
_REPORTING: tuple[Need, ...] = *_UNDER_WAY, _REAL, (lambda now: now.asked in (None, Subject.SKIPPED), "answer_first")
_NO_REAL_BOTS: Need = lambda now: not now.real, "real_cards"
_NO_LESSON: Need = lambda now: not now.lesson, "in_lesson"
_NOT_ALONE: Need = lambda now: not now.alone, "alone"
_SOMEONE_AWAY: Need = lambda now: now.away, "nobody_away"
_BETWEEN_GAMES: Need = lambda now: not now.under_way or now.lesson or now.deserted, "under_way"
_MAY_START: Need = lambda now: not now.under_way or _unasked(now), "under_way"
_ASKED: Need = _is_answerable, "nothing_asked"

# A command that is not listed is for the players, at any time.
PERMISSIONS = dict.fromkeys(Verb, Permission()) | {
    Verb.READY: Permission(
        (*_GOING, (lambda now: now.phase is Phase.FOCUS, "already_open"), _NOT_ALONE), unanswered=["already_open"]
    ),
    Verb.CARD: Permission(
        (*_GOING, (lambda now: now.real or now.phase is Phase.PLAYING, "not_open")), unanswered=_NO_GAME
    ),
    Verb.REFOCUS: Permission(_UNDER_WAY, unanswered=_NO_GAME),
    Verb.SHURIKEN: Permission(
        (
            *_UNDER_WAY,
            (lambda now: now.asked in (None, Subject.SHURIKEN), "answer_first"),
            (lambda now: now.shurikens, "no_shuriken"),
            (lambda now: not now.missed, "phone_away"),
            (lambda now: not now.turning, "turning"),
            _NOT_ALONE,
        ),
        offered=lambda now: now.asked is None,
        final=lambda now: now.asked is not None,  # In a vote it is a yes.
    ),
    Verb.YES: Permission(
        (_ASKED, (lambda now: not now.barred, "own_question")), _or_newcomers, unanswered=["nothing_asked"]
    ),
    Verb.NO: Permission(
        (_ASKED,), _or_newcomers, unanswered=["nothing_asked"], final=lambda now: now.asked is Subject.SKIPPED
    ),
    Verb.UNDO: Permission(((lambda now: now.undo, "nothing_to_undo"),)),
    Verb.REVIEW: Permission(
        ((lambda now: now.phase is not Phase.PLAYING, "not_in_play"), (lambda now: now.reviewable, "nothing_to_review"))
    ),
    # Which game is on the table.
    Verb.START: Permission((_MAY_START,), _or_newcomers, final=_unasked),
    Verb.NEW_GAME: Permission(
        ((lambda now: now.asked is None or now.deserted, "answer_first"),), _or_newcomers, final=_unasked
    ),
    Verb.FRESH_TABLE: Permission(
        (*_UNDER_WAY, (lambda now: now.abandoned, "under_way")), _or_newcomers, final=_in_a_game
    ),
    Verb.BLIND: Permission((_BETWEEN_GAMES,), final=_unasked),
    Verb.DECK: Permission((_MAY_START,), final=_unasked),
    Verb.QUIT: Permission((_A_GAME, _NO_QUESTION), final=lambda now: now.lesson or not now.under_way),
    Verb.BRING_BACK: Permission(
        ((lambda now: now.shelved, "shelf_empty"),),
        lambda role, now: _or_newcomers(role, now) or now.own_shelved,
        final=_in_a_game,
    ),
    Verb.TEACH: Permission((_NO_LESSON, _BETWEEN_GAMES), _or_newcomers, final=_unasked),
    Verb.TRY_AGAIN: Permission(
        ((lambda now: now.lesson or now.offer is Subject.REAL_GAME, "no_lesson"), _NO_QUESTION, _NOT_ALONE)
    ),
    Verb.SKIP: Permission(((lambda now: now.lesson, "no_lesson"),), final=_in_a_game),
    Verb.HOUSE_RULE: Permission((_NO_LESSON, (lambda now: not now.under_way or now.crowded, "rules_fixed"))),
    Verb.STANDARD_RULES: Permission(
        (_NO_LESSON, (lambda now: not now.under_way, "rules_fixed")), offered=lambda now: now.house_rules
    ),
    # Who sits at it.
    Verb.LEAVE: Permission(who=_joined),
    Verb.RENAME: Permission(who=_joined),
    Verb.EYES_FREE: Permission(who=_joined),
    Verb.CLAIM: Permission((*_GOING, _SOMEONE_AWAY), lambda role, _now: role is Role.BENCHED),
    Verb.GO_ON: Permission((*_GOING, _SOMEONE_AWAY, (lambda now: not now.deserted, "everyone_away"))),
    Verb.DEAL_IN: Permission(
        (
            *_GOING,
            _NO_LESSON,
            (lambda now: not now.real, "deal_real"),
            (lambda now: now.latecomers or not now.crowded, "table_full"),
            (lambda now: now.latecomers, "nobody_waiting"),
            (lambda now: now.between_levels, "mid_level"),
        ),
        final=_in_a_game,
    ),
    Verb.ADD_BOT: Permission(
        (
            _NO_REAL_BOTS,
            (lambda now: not now.lesson or now.alone, "in_lesson"),
            _NO_QUESTION,
            (lambda now: now.room, "no_room_for_bot"),
        ),
        final=_in_a_game,
    ),
    Verb.REMOVE_BOT: Permission(
        (_NO_REAL_BOTS, _NO_LESSON, _NO_QUESTION, (lambda now: now.bots, "no_bot")), final=_in_a_game
    ),
    # Real cards.
    Verb.MISTAKE: Permission(_REPORTING, unanswered=[*_NO_GAME, "not_real_cards"]),
    Verb.HAD: Permission(_REPORTING, unanswered=[*_NO_GAME, "answer_first", "already_called", "nothing_skipped"]),
    Verb.LEVEL_COMPLETE: Permission((*_UNDER_WAY, _REAL, _NO_QUESTION), unanswered=["not_real_cards"]),
    Verb.TURN_OVER: Permission(
        (
            *_UNDER_WAY,
            _REAL,
            _NO_QUESTION,
            (lambda now: now.face_down, "face_up"),
            (lambda now: not now.turning or now.phase is Phase.FOCUS, "turning"),
        )
    ),
    Verb.CORRECT: Permission(
        (_REAL, (lambda now: now.called, "nothing_to_undo")), unanswered=["not_real_cards", "already_called"]
    ),
    Verb.STRIKE: Permission((_REAL, (lambda now: now.listed, "no_such_entry"))),
    Verb.SET: Permission((_A_GAME, _REAL, _NO_QUESTION), unanswered=["no_game", "not_real_cards", "answer_first"]),
}


def obstacle(verb: Verb, role: Role, now: Situation) -> str | None:
    """Return the reason why this cannot be done, or None if it can."""
    if not PERMISSIONS[verb].who(role, now):
        return "benched" if role is Role.BENCHED else "has_seat" if role is Role.SEATED else "no_seat"
    return next((reason for is_met, reason in PERMISSIONS[verb].needs if not is_met(now)), None)


def possible(role: Role, now: Situation) -> tuple[Verb, ...]:
    """Return the commands that are allowed and would also make a difference."""
    return tuple(verb for verb in Verb if PERMISSIONS[verb].offered(now) and obstacle(verb, role, now) is None)
