"""Sitting down, dropping out and coming back."""

import secrets
from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import Refused, Stage
from voicemind.rules.progress import most_players
from voicemind.table import names
from voicemind.table.actions import games
from voicemind.table.actions.permissions import (
    NO_LESSON,
    OF_THIS_KIND,
    UNASKED,
    UNDER_WAY,
    Role,
    Situation,
    action,
    in_a_game,
    need,
    situation,
)
from voicemind.table.events import Hint, News
from voicemind.table.live import Live
from voicemind.table.messages import Join, Welcome
from voicemind.table.state import Question, Seat
from voicemind.table.view import Ask

BENCH_SIZE = 16
_SOMEONE_AWAY = (*UNDER_WAY, UNASKED, need(lambda now: now.away, "nobody_away"))
_BOTS_MAY_MOVE = (OF_THIS_KIND, NO_LESSON, UNASKED)


def _joined(role: Role, _now: Situation) -> bool:
    return role in (Role.SEATED, Role.BENCHED)


def join(live: Live, message: Join) -> Welcome:
    seat = _come_back(live, message.token) if message.token is not None else _arrive(live, message.name or "")
    return Welcome(seat.phone, seat.token)


def _come_back(live: Live, token: str) -> Seat:
    offered = token.encode(errors="replace")
    known = (seat for seat in (*live.state.seats, *live.state.bench) if not seat.bot)
    seat = next((seat for seat in known if secrets.compare_digest(seat.token.encode(), offered)), None)
    if seat is None:
        raise Refused("unknown_token")
    if seat.phone in live.present:
        return seat
    was_missed = seat in live.missed()
    live.present |= {seat.phone}
    question = live.state.question
    if question and seat.id in question.seats:
        live.pause()
    if was_missed and not live.resumed:
        live.tell(News.BACK, seat)
    if seat in live.state.bench and games.is_seating(live) and _has_room(live):
        _sit(live, seat)
    return seat


def _arrive(live: Live, typed: str) -> Seat:
    name = names.clean(typed)
    if live.resumed and not live.state.under_way and not live.present:
        _clear_away(live)
    state = live.state
    namesake = next((seat for seat in live.away() if names.same(seat.name, name)), None)
    seating = games.is_seating(live)
    if seating and not state.under_way and not _has_room(live):
        raise Refused("table_full")
    bench = _bench_with_a_place(live, name)
    others = (seat.name for seat in (*state.seats, *bench) if seat != namesake)
    seat = Seat(state.next_id, names.told_apart(name, others), state.next_id, secrets.token_urlsafe(18))
    live.change(bench=(*bench, seat), next_id=state.next_id + 1)
    live.present |= {seat.phone}
    if namesake and (not state.under_way or sum(not other.bot for other in live.dealt_in()) <= 1):  # Nobody to ask.
        pass_seat(live, namesake, seat)
    elif namesake and state.ask is None:
        live.ask(Question(Ask.CLAIM, (namesake.name,), (namesake.id,), seat.phone))
    elif not namesake and seating and _has_room(live):
        _sit(live, seat)
    else:
        live.tell(News.BENCHED, seat)
    return seat


def _clear_away(live: Live) -> None:
    """Clear the last evening's seats and result for a new one. Its players go to the bench, and can come back."""
    live.change(seats=(), bench=(*live.state.bench, *live.people()))
    live.lay_out(None)


def _bench_with_a_place(live: Live, name: str) -> tuple[Seat, ...]:
    bench = [seat for seat in live.state.bench if live.is_here(seat) or not names.same(seat.name, name)]
    while len(bench) >= BENCH_SIZE:
        gone = next((seat for seat in bench if not live.is_here(seat)), None)
        if gone is None:
            raise Refused("table_full")
        bench.remove(gone)
    return tuple(bench)


def _has_room(live: Live) -> bool:
    """Return whether one more person can sit down. A bot, or a seat that is away, would make way."""
    return sum(map(live.is_here, live.people())) < most_players(live.state.house_rules)


def _sit(live: Live, seat: Seat) -> None:
    live.change(last_deck=None)
    games.seat_down(live, seat)
    live.tell(News.SEATED, live.state.seat(seat.id))
    games.deal_in(live)


def away(live: Live, phone: int) -> None:
    if phone not in live.present:
        return
    live.present -= {phone}
    state, seat = live.state, live.state.seat_of(phone)
    if state.question and state.question.phone == phone:
        live.pause()
        live.tell(News.CARRY_ON)
    if seat is None or not state.under_way or seat not in live.dealt_in():
        return
    game = live.game
    if game.stage is Stage.VOTING or (game.stage is Stage.PLAYING and game.hands[seat.id]):
        live.pause()
        live.tell(News.AWAY, seat)
    elif game.stage is Stage.FOCUS and seat.id in game.ready:
        # Else play would open the moment the phone came back, on a table that has long been chatting.
        live.change(game=replace(game, ready=game.ready - {seat.id}))


@action(Verb.CLAIM, *_SOMEONE_AWAY, who=lambda role, _now: role is Role.BENCHED)
def claim(live: Live, command: Command) -> None:
    seat = next((seat for seat in live.away() if seat.id == command.intent.number), None)
    if seat is None:
        raise Refused("seat_taken")
    live.ask(Question(Ask.CLAIM, (seat.name,), (seat.id,), command.phone))


def pass_seat(live: Live, seat: Seat, newcomer: Seat) -> None:
    """Give the seat and its hand to the newcomer's phone. The old token opens nothing from now on."""
    live.change(bench=tuple(other for other in live.state.bench if other.id != newcomer.id))
    live.change_seat(seat, phone=newcomer.phone, token=newcomer.token, eyes_free=newcomer.eyes_free)
    live.tell(News.SEAT_PASSED if live.state.under_way else News.SEATED, seat)


@action(Verb.GO_ON, *_SOMEONE_AWAY, need(lambda now: not now.deserted, "everyone_away"))
def go_on(live: Live, _command: Command) -> None:
    gone = live.away()
    live.ask(Question(Ask.GO_ON, tuple(seat.name for seat in gone), tuple(seat.id for seat in gone)))


@action(Verb.LEAVE, who=_joined)
def leave(live: Live, command: Command) -> None:
    state = live.state
    if seat := state.seat_of(command.phone):
        give_up(live, seat)
    else:
        live.change(bench=tuple(other for other in state.bench if other.phone != command.phone))
    if command.phone is not None:
        away(live, command.phone)


def give_up(live: Live, seat: Seat, news: News = News.LEFT) -> None:
    """Remove the seat for good. Its cards are discarded at no cost."""
    state = live.state
    live.tell(news, seat)
    staying = tuple(other for other in state.seats if other.id != seat.id)
    if not state.under_way or seat not in live.dealt_in():
        live.change(seats=staying)
    elif all(other.bot for other in staying) or (len(staying) == 1 and games.is_seating(live)):
        live.change(seats=staying)
        games.to_lobby(live)
    elif games.is_seating(live):
        live.change(seats=staying)
        games.deal_in(live)
    else:
        live.pause()
        live.move(rules.Withdraw(seat.id))
        live.change(seats=staying, team=state.team and replace(state.team, mixed=True))


@action(Verb.EYES_FREE, who=_joined)
def set_eyes_free(live: Live, command: Command) -> None:
    seat = live.state.seat_of(command.phone) or live.state.benched(command.phone)
    if seat and seat.eyes_free != command.intent.on:
        live.change_seat(seat, eyes_free=command.intent.on)


@action(Verb.ADD_BOT, *_BOTS_MAY_MOVE, need(lambda now: now.room, "no_room_for_bot"), final=in_a_game)
def add_bots(live: Live, command: Command) -> None:
    """Seat as many of the bots as there is room for."""
    for _ in range(command.intent.number or 1):
        if not situation(live).room:
            live.emit(Hint("no_room_for_bot"))
            return
        _add_bot(live)


def _add_bot(live: Live) -> None:
    state = live.state
    if games.is_seating(live):
        live.tell(News.BOT_ADDED, games.seat_bot(live))
        games.deal_in(live)
        return
    live.pause()
    live.change(team=state.team and replace(state.team, mixed=True))
    if gone := next(iter(live.missed() or live.away()), None):
        # Its owner keeps their token, and a place on the bench for the next game.
        bot = games.new_bot(live)
        live.change_seat(gone, name=bot.name, phone=bot.phone, token="", bot=True, eyes_free=False)
        live.change(bench=(*live.state.bench, replace(gone, id=bot.id)))
        live.tell(News.BOT_TOOK_OVER, bot, gone)
    else:
        bot = games.seat_bot(live)
        live.change(game=replace(live.game, hands={**live.game.hands, bot.id: ()}))
        live.tell(News.BOT_ADDED, bot)


@action(Verb.REMOVE_BOT, *_BOTS_MAY_MOVE, need(lambda now: now.bots, "no_bot"), final=in_a_game)
def remove_bots(live: Live, command: Command) -> None:
    for bot in [seat for seat in reversed(live.state.seats) if seat.bot][: command.intent.number or 1]:
        give_up(live, bot, News.BOT_REMOVED)
