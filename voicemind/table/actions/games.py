"""Between games: how the next one starts, and how one is given up."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Game, HouseRule, Refused, referee
from voicemind.rules.levels import dealt_to
from voicemind.rules.progress import FEWEST_PLAYERS, fitting
from voicemind.table import chairs
from voicemind.table.actions import lesson, requests
from voicemind.table.actions.permissions import (
    A_GAME,
    BETWEEN_GAMES,
    NO_LESSON,
    UNASKED,
    UNDER_WAY,
    Situation,
    action,
    in_a_game,
    may_take_over,
    need,
    unasked_in_a_game,
)
from voicemind.table.events import News, Started
from voicemind.table.kinds import phones
from voicemind.table.live import Live
from voicemind.table.state import Question, Team
from voicemind.table.view import Ask, Phase, Step

_MAY_START = need(lambda now: not now.under_way or now.lesson or now.deserted or now.resumed, "under_way")


def _worth_asking(now: Situation, intent: Intent) -> str | None:
    """Refuse a guess at a start that has too few players, instead of first asking whether it was meant."""
    return "too_few" if intent.guessed and not now.enough and BETWEEN_GAMES(now, intent.verb) is None else None


@action(Verb.START, _MAY_START, who=may_take_over, intent_need=_worth_asking, final=unasked_in_a_game)
def start(live: Live, command: Command) -> None:
    if live.phase is Phase.LOST and _is_retry(live):
        _try_again(live)
    else:
        new_game(live, command)


def _is_retry(live: Live) -> bool:
    """Return whether the same team wants the same gentle game again, and has not chosen one of another length."""
    played, chosen = live.game.progress.house_rules, live.state.house_rules
    same_levels = not (played ^ chosen) & {HouseRule.SHORT_GAME, HouseRule.LEVEL_FIVE}
    return HouseRule.GENTLE in played & chosen and same_levels and live.kind.has_same_team(live)


def _try_again(live: Live) -> None:
    """Deal the lost level again, also to those who were promised the next game."""
    chairs.seat_waiting(live)
    live.awaited_at_retry = {seat.phone for seat in live.state.bench if seat.promised}
    game, seats = live.game, [seat.id for seat in live.dealt_in()]
    if seats and set(seats) != game.hands.keys():
        game = dealt_to(game, seats, live.chance)
        live.mix_team()
    live.change(mistake=None)
    live.commit((rules.try_again(game, live.chance), (rules.Dealt(game.progress.level),)))


@action(
    Verb.NEW_GAME,
    need(lambda now: now.ask is None or now.deserted, "answer_first"),
    who=may_take_over,
    intent_need=_worth_asking,
    final=unasked_in_a_game,
)
def new_game(live: Live, _command: Command) -> None:
    if _is_at_stake(live):
        live.ask(Question(Ask.NEW_GAME))
    elif len(live.present) == 1 and live.kind.has_enough_players(live):
        start_afresh(live)  # Someone alone needs the last group's bots.
    elif _make_way(live) and not live.kind.has_enough_players(live):
        live.tell(News.FRESH_TABLE)
    else:
        start_afresh(live)


@action(Verb.FRESH_TABLE, *UNDER_WAY, need(lambda now: now.abandoned, "under_way"), who=may_take_over, final=in_a_game)
def fresh_table(live: Live, _command: Command) -> None:
    _clear_for_new_group(live)
    live.tell(News.FRESH_TABLE)


def _make_way(live: Live) -> bool:
    """Clear an abandoned game for the newcomers, if there are any, and return whether there were."""
    if newcomers := chairs.is_abandoned(live) and bool(live.present):
        _clear_for_new_group(live)
    return newcomers


def _clear_for_new_group(live: Live) -> None:
    """Clear the table, with the last group's bots and house rules."""
    chairs.clear(live)
    live.change(house_rules=fitting(live.options.house_rules, len(live.state.seats)), last_deck=None)


def _is_at_stake(live: Live) -> bool:
    """Return whether a new game would end one that somebody is still playing."""
    # Those who have only just typed the players' names may well have come for a game of their own.
    borrowed = live.resumed and bool(live.dealt_in()) and all(seat.owner for seat in live.people())
    return live.state.under_way and not (live.state.lesson or borrowed or live.kind.is_deserted(live))


def start_afresh(live: Live, *extra: HouseRule) -> None:
    _begin(live, live.kind.first_level(live, live.state.house_rules | set(extra)))


@action(Verb.BLIND, BETWEEN_GAMES, intent_need=_worth_asking, final=unasked_in_a_game)
def blind(live: Live, _command: Command) -> None:
    if live.phase is Phase.WON:
        _begin(live, live.kind.blind_level(live), earned_blind=True)
    else:
        start_afresh(live, HouseRule.BLIND_START)


@action(Verb.DECK, _MAY_START, final=unasked_in_a_game)
def deck(live: Live, command: Command) -> None:
    count = command.intent.number or live.options.deck
    if count is None or count < FEWEST_PLAYERS:
        raise Refused("how_many")
    if _is_at_stake(live):
        referee.begin(count, live.state.house_rules, live.chance)  # Refuse now what a yes could not start.
        live.ask(Question(Ask.NEW_GAME, players=count))
    else:
        start_real(live, count)


def start_real(live: Live, count: int) -> None:
    _begin(live, phones.begin_real(live, count, live.state.house_rules))


def deal_again(live: Live) -> None:
    """Deal again for the table as it is now, since its seats have changed before play first opened."""
    state = live.state
    if state.lesson:
        lesson.begin_step(live, state.lesson)
    elif state.team and state.under_way and live.dealt_in():
        blind, house_rules = state.team.earned_blind, fitting(live.game.progress.house_rules, len(state.seats))
        game = phones.deal_face_down(live) if blind else phones.deal_to_seats(live, house_rules)
        _begin(live, game, earned_blind=blind, name=state.team.game)


def _begin(live: Live, game: Game, *, earned_blind: bool = False, name: str | None = None) -> None:
    live.lay_out(game)
    seats = live.dealt_in()
    team = Team(
        game=name or f"{live.chance.getrandbits(64):016x}",
        players=tuple(seat.name for seat in seats if not seat.bot),
        bots=sum(seat.bot for seat in seats),
        seats=len(game.hands),
        earned_blind=earned_blind,
    )
    live.change(team=team, gathering=True, last_deck=None)
    live.emit(Started(), rules.Dealt(game.progress.level))


@action(Verb.TEACH, NO_LESSON, BETWEEN_GAMES, who=may_take_over, final=unasked_in_a_game)
def teach(live: Live, command: Command) -> None:
    if not live.kind.can_teach(live):  # The lesson is hands-on, so with no phones there are only the rules to tell.
        requests.request(live, replace(command, intent=Intent(Verb.RULES)))
        return
    _make_way(live)
    lesson.begin(live, Step.CARD)


@action(Verb.QUIT, A_GAME, UNASKED, final=lambda now: now.lesson or not now.under_way)
def quit_game(live: Live, _command: Command) -> None:
    if live.state.under_way and not live.state.lesson:
        live.ask(Question(Ask.QUIT))
    else:
        to_lobby(live)


def to_lobby(live: Live) -> None:
    live.change(last_deck=live.kind.deck(live))
    lesson.put_away(live)
    live.tell(News.QUIT)
