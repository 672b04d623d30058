"""Between games: who sits at the next one, by which rules, and how it starts."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Game, HouseRule, Refused, referee
from voicemind.rules.progress import FEWEST_PLAYERS, most_players
from voicemind.table import names
from voicemind.table.actions import lesson, requests
from voicemind.table.actions.permissions import (
    A_GAME,
    BETWEEN_GAMES,
    NO_LESSON,
    UNASKED,
    Role,
    Situation,
    action,
    need,
    players,
    unasked_in_a_game,
)
from voicemind.table.events import News, RulesChanged, Started
from voicemind.table.kinds import phones
from voicemind.table.live import Live
from voicemind.table.state import Lesson, Question, Seat, Team
from voicemind.table.view import Ask, Phase, Step

_MAY_START = need(lambda now: not now.under_way or now.lesson or now.deserted or now.resumed, "under_way")
_RULES_OPEN = (NO_LESSON, need(lambda now: not now.under_way, "rules_fixed"))


def _may_take_over(role: Role, now: Situation) -> bool:
    """Return whether this role may begin a game: a player, or a latecomer once all the players have gone."""
    return players(role, now) or (role is Role.BENCHED and now.deserted)


def is_seating(live: Live) -> bool:
    """Return whether a newcomer may sit down now, as against waiting for the next game."""
    state = live.state
    return not state.under_way or state.gathering or state.lesson is not None or not live.dealt_in()


def seat_down(live: Live, seat: Seat) -> None:
    """Move a seat from the bench to the table. If that is full, a seat that is away makes way, or else a bot."""
    seats = list(live.state.seats)
    bench = [other for other in live.state.bench if other.id != seat.id]
    if len(seats) >= most_players(live.state.house_rules):
        yielding = next(iter(live.away()), None) or next(other for other in reversed(seats) if other.bot)
        seats.remove(yielding)
        bench += [] if yielding.bot else [yielding]
    seat = replace(seat, name=names.told_apart(seat.name, (other.name for other in seats)))
    live.change(seats=(*seats, seat), bench=tuple(bench))


def new_bot(live: Live) -> Seat:
    state = live.state
    taken = [seat.name for seat in (*state.seats, *state.bench)]
    free = (name for name in live.options.bot_names if names.told_apart(name, taken) == name)
    name = next(free, names.told_apart(live.options.bot_names[0], taken))
    live.change(next_id=state.next_id + 1)
    return Seat(state.next_id, name, state.next_id, bot=True)


def seat_bot(live: Live) -> Seat:
    bot = new_bot(live)
    seat_down(live, bot)
    return bot


@action(Verb.START, _MAY_START, who=_may_take_over, final=unasked_in_a_game)
def start(live: Live, command: Command) -> None:
    game = live.state.game
    gentle = game and HouseRule.GENTLE in game.progress.house_rules & live.state.house_rules
    if gentle and live.phase is Phase.LOST and live.kind.has_same_team(live):
        live.change(mistake=None)
        live.commit((rules.try_again(live.game, live.chance), (rules.Dealt(live.game.progress.level),)))
    else:
        new_game(live, command)


@action(
    Verb.NEW_GAME,
    need(lambda now: now.ask is None or now.deserted, "answer_first"),
    who=_may_take_over,
    final=unasked_in_a_game,
)
def new_game(live: Live, _command: Command) -> None:
    if _is_at_stake(live):
        live.ask(Question(Ask.NEW_GAME))
    else:
        start_afresh(live)


def _is_at_stake(live: Live) -> bool:
    """Return whether a new game would end one that somebody is still playing."""
    return live.state.under_way and not live.state.lesson and not live.kind.is_deserted(live)


def start_afresh(live: Live, *extra: HouseRule) -> None:
    _begin(live, live.kind.first_level(live, live.state.house_rules | set(extra)))


@action(Verb.BLIND, BETWEEN_GAMES, final=unasked_in_a_game)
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


def deal_in(live: Live) -> None:
    """Deal again for the table as it is now, since its seats have changed before play first opened."""
    state = live.state
    if state.lesson:
        lesson.begin_step(live, state.lesson)
    elif state.under_way and live.dealt_in():
        if state.team and state.team.earned_blind:
            _begin(live, phones.deal_face_down(live), earned_blind=True)
        else:
            _begin(live, phones.deal_to_seats(live, live.game.progress.house_rules))


def _begin(live: Live, game: Game, *, earned_blind: bool = False) -> None:
    live.lay_out(game)
    seats = live.dealt_in()
    team = Team(
        game=f"{live.chance.getrandbits(64):016x}",
        players=tuple(seat.name for seat in seats if not seat.bot),
        bots=sum(seat.bot for seat in seats),
        seats=len(game.hands),
        earned_blind=earned_blind,
    )
    live.change(team=team, gathering=True, last_deck=None)
    live.emit(Started(), rules.Dealt(1))


@action(Verb.TEACH, NO_LESSON, BETWEEN_GAMES, who=_may_take_over, final=unasked_in_a_game)
def teach(live: Live, command: Command) -> None:
    if not live.kind.can_teach(live):  # The lesson is hands-on, so with no phones there are only the rules to tell.
        requests.request(live, replace(command, intent=Intent(Verb.RULES)))
        return
    phones.gather(live, fewest=1)
    lesson.begin_step(live, Lesson(Step.CARD, seat_bot(live).id if len(live.state.seats) == 1 else None))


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
    for seat in live.state.bench:
        if live.is_here(seat) and len(live.state.seats) < most_players(live.state.house_rules):
            seat_down(live, seat)


@action(Verb.HOUSE_RULE, *_RULES_OPEN)
def house_rule(live: Live, command: Command) -> None:
    if command.intent.topic not in set(HouseRule):
        raise Refused("no_such_rule")
    rule, on, chosen = HouseRule(str(command.intent.topic)), command.intent.on, live.state.house_rules
    _choose(live, chosen | {rule} if on else chosen - {rule})
    live.emit(RulesChanged(rule, on))


@action(Verb.STANDARD_RULES, *_RULES_OPEN, offered=lambda now: now.house_rules)
def standard_rules(live: Live, _command: Command) -> None:
    _choose(live, frozenset())
    live.emit(RulesChanged(None, on=False))


def _choose(live: Live, house_rules: frozenset[HouseRule]) -> None:
    if len(live.state.seats) > most_players(house_rules):
        raise Refused("too_many_seated")
    live.change(house_rules=house_rules)
