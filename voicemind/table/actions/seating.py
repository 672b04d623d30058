"""Sitting down, dropping out and coming back."""

import secrets

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import Refused, Stage
from voicemind.rules.progress import most_players
from voicemind.table import chairs, names, shelf
from voicemind.table.actions import bench, claims, games
from voicemind.table.actions.permissions import SOMEONE_AWAY, Role, Situation, action, need
from voicemind.table.events import News, Notice
from voicemind.table.live import Live
from voicemind.table.messages import Join, Welcome
from voicemind.table.state import Question, Seat
from voicemind.table.view import Ask

BENCH_SIZE = 16


def _joined(role: Role, _now: Situation) -> bool:
    return role in (Role.SEATED, Role.BENCHED)


def join(live: Live, message: Join) -> Welcome:
    seat = _come_back(live, message.token) if message.token is not None else _arrive(live, message)
    return Welcome(seat.phone, seat.token)


def _come_back(live: Live, token: str) -> Seat:
    offered = token.encode(errors="replace")
    known = (seat for seat in live.state.everyone() if seat.token)
    seat = next((seat for seat in known if secrets.compare_digest(seat.token.encode(), offered)), None)
    if seat is None:
        raise Refused("unknown_token")
    if seat.phone in live.present:
        return seat
    was_missed = seat in live.missed()
    live.present |= {seat.phone}
    claims.give_back(live)
    if seated := live.state.seat_of(seat.phone):
        if live.state.question and seated.id in live.state.question.seats:
            live.pause()
        if was_missed and not live.resumed:
            live.tell(News.BACK, seated)
    elif not live.state.benched(seat.phone):  # Only the shelf still knows this phone.
        chairs.to_bench(live, seat)
    _take_a_chair(live, seat.phone)
    shelf.remind(live, seat.phone)
    return seat


def _arrive(live: Live, message: Join) -> Seat:
    name = names.clean(message.name or "")
    if live.resumed and not live.state.under_way and not live.present:
        chairs.clear(live)  # A new evening does not begin with the last one's seats and result.
    state = live.state
    full = sum(map(live.is_here, live.people())) >= most_players(state.house_rules)
    if full and not state.under_way and not message.wait:
        raise Refused("table_full")
    live.change(bench=_bench_with_a_place(live, name))
    seat = Seat(state.next_id, _free_name(live, name), state.next_id, secrets.token_urlsafe(18))
    live.change(bench=(*live.state.bench, seat), next_id=state.next_id + 1)
    live.present |= {seat.phone}
    claims.claim_by_name(live, seat)
    _take_a_chair(live, seat.phone)
    if not shelf.games_of(live.state, seat.phone):
        bench.offer_fresh_table(live)
    elif not live.claims:
        shelf.remind(live, seat.phone)
    return seat


def _free_name(live: Live, name: str, own: Seat | None = None) -> str:
    """Return the name, told apart from everyone else's. Someone with no seat may take that of a player who is away."""
    state = live.state
    claimed = None if own in state.seats else claims.namesake(live, name)
    others = (*state.seats, *(seat for seat in state.bench if not _is_stale(live, seat, name)))
    return names.told_apart(name, (seat.name for seat in others if seat not in (own, claimed)))


def _is_stale(live: Live, seat: Seat, name: str) -> bool:
    return not live.is_here(seat) and names.same(seat.name, name)


def _bench_with_a_place(live: Live, name: str) -> tuple[Seat, ...]:
    waiting = [seat for seat in live.state.bench if not _is_stale(live, seat, name)]
    while len(waiting) >= BENCH_SIZE:
        gone = [seat for seat in waiting if not live.is_here(seat)]
        if not gone:
            raise Refused("table_full")
        waiting.remove(min(gone, key=lambda seat: seat.promised))
    return tuple(waiting)


def _take_a_chair(live: Live, phone: int) -> None:
    """Seat someone who has just come, if a game has yet to begin. A chair with no phone and no hand makes way."""
    if live.state.ask not in (None, Ask.CLAIM) and live.kind.is_deserted(live):
        live.pause()  # Whoever could answer has gone, and the question would keep the newcomer out for ever.
    state, seat = live.state, live.state.benched(phone)
    if seat is None or live.is_claiming(seat) or not chairs.is_seating(live):
        return
    no_hands = not (state.team and state.under_way and live.dealt_in())
    makes_way = no_hands and live.away() and not any(other.promised for other in state.bench)
    if makes_way or chairs.has_room(state, seat):
        chairs.welcome(live, seat)
        games.deal_again(live)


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
        live.move(rules.Ready(seat.id, on=False))


@action(Verb.GO_ON, *SOMEONE_AWAY, need(lambda now: not now.deserted, "everyone_away"))
def go_on(live: Live, _command: Command) -> None:
    gone = live.away()
    live.ask(Question(Ask.GO_ON, tuple(seat.name for seat in gone), tuple(seat.id for seat in gone)))


@action(Verb.LEAVE, who=_joined)
def leave(live: Live, command: Command) -> None:
    state = live.state
    seat = state.seat_of(command.phone)
    if seat and seat.owner:  # It was only lent, so it is not theirs to give up.
        claims.end_loan(live, seat, seat.owner)
    elif seat:
        give_up(live, seat)
    live.change(bench=tuple(other for other in live.state.bench if other.phone != command.phone))
    shelf.keep(live, state)  # Now, as a game that this has ended must not keep the token either.
    if command.phone is not None:
        shelf.disown(live, command.phone)
        away(live, command.phone)


def give_up(live: Live, seat: Seat, news: News = News.LEFT) -> None:
    """Remove the seat for good. Its cards are discarded at no cost."""
    state = live.state
    may_deal_again = state.gathering or state.lesson is not None
    live.tell(news, seat)
    staying = tuple(other for other in state.seats if other.id != seat.id)
    if not state.under_way or seat not in live.dealt_in():
        live.change(seats=staying)
    elif all(other.bot for other in staying) or (len(staying) == 1 and may_deal_again):
        live.change(seats=staying)
        games.to_lobby(live)
    elif may_deal_again:
        live.change(seats=staying)
        games.deal_again(live)
    else:
        live.pause()
        live.move(rules.Withdraw(seat.id))
        live.change(seats=staying)
        live.mix_team()


@action(Verb.RENAME, who=_joined)
def rename(live: Live, command: Command) -> None:
    """Mend a name, in the game's record too. From the bench, the name of a player who is away asks for their seat."""
    state = live.state
    seat = state.seat_of(command.phone) or state.benched(command.phone)
    if seat is None or (name := _free_name(live, names.clean("".join(command.intent.names)), seat)) == seat.name:
        return
    if state.team and seat in live.dealt_in():
        live.change(team=state.team.renamed(seat.name, name))
    shelf.rename(live, seat.phone, name)
    renamed = live.change_seat(seat, name=name)
    live.emit(Notice(News.RENAMED, (seat.name, name)))
    if seat in state.bench:
        claims.claim_by_name(live, renamed)


@action(Verb.EYES_FREE, who=_joined)
def set_eyes_free(live: Live, command: Command) -> None:
    seat = live.state.seat_of(command.phone) or live.state.benched(command.phone)
    if seat and seat.eyes_free != command.intent.on:
        live.change_seat(seat, eyes_free=command.intent.on)
