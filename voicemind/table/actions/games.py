"""Between games: who sits at the next one, by which rules, and how it starts."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command
from voicemind.rules import Game, HouseRule, Refused, Stage, referee
from voicemind.rules.progress import FEWEST_PLAYERS, most_players
from voicemind.table import names
from voicemind.table.actions import lesson
from voicemind.table.events import News, RulesChanged, Started
from voicemind.table.live import Live
from voicemind.table.state import Lesson, Question, Seat, Team
from voicemind.table.view import Ask, Step


def is_seating(live: Live) -> bool:
    state = live.state
    return not state.under_way or state.gathering or state.real or state.lesson is not None


def seat_down(live: Live, seat: Seat) -> None:
    """From the bench to the table. If that is full, a seat that is away makes way, or else a bot."""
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


def _gather(live: Live, fewest: int = FEWEST_PLAYERS) -> None:
    """Seat everyone who is here, as far as there is room. Those who are away wait on the bench."""
    state = live.state
    everyone = (*state.seats, *state.bench)
    here = [seat for seat in everyone if live.is_here(seat) and not (state.lesson and seat.id == state.lesson.bot)]
    chosen = sorted(here, key=lambda seat: seat.bot)[: most_players(state.house_rules)]
    if len(chosen) < fewest or all(seat.bot for seat in chosen):
        raise Refused("too_few")
    seats: list[Seat] = []
    for seat in here:
        if seat in chosen:
            seats.append(replace(seat, name=names.told_apart(seat.name, (other.name for other in seats))))
    live.change(seats=tuple(seats), bench=tuple(seat for seat in everyone if seat not in chosen and not seat.bot))


def start(live: Live, command: Command) -> None:
    if _same_team_lost(live) and HouseRule.GENTLE in live.game.progress.house_rules & live.state.house_rules:
        live.change(game=rules.try_again(live.game, live.chance), mistake=None, undo=None)
        live.emit(rules.Dealt(live.game.progress.level))
    else:
        new_game(live, command)


def new_game(live: Live, _command: Command) -> None:
    if _is_at_stake(live):
        live.ask(Question(Ask.NEW_GAME))
    else:
        start_afresh(live)


def _is_at_stake(live: Live) -> bool:
    """A game that all its players have walked away from stands in nobody's way."""
    state = live.state
    return state.under_way and not state.lesson and (state.real or any(map(live.is_here, live.people())))


def _same_team_lost(live: Live) -> bool:
    state = live.state
    if state.game is None or state.game.stage is not Stage.LOST:
        return False
    return state.real or state.game.hands.keys() == {seat.id for seat in state.seats}


def start_afresh(live: Live, *extra: HouseRule) -> None:
    state = live.state
    players = live.options.deck
    if state.real:
        # An old game of real cards is no reason to turn away friends who have come with their phones.
        with_phones = live.resumed and sum(map(live.is_here, state.seats)) >= FEWEST_PLAYERS
        players = players if with_phones else len(live.game.hands)
    if players:
        start_real(live, players, *extra)
    else:
        _gather(live)
        _begin(live, _first_level(live, state.house_rules | set(extra)))


def blind(live: Live, _command: Command) -> None:
    game = live.state.game
    if game is None or game.stage is not Stage.WON:
        start_afresh(live, HouseRule.BLIND_START)
    elif game.real:
        _begin(live, rules.play_blind(game, live.chance), earned_blind=True)
    else:
        _gather(live)
        _begin(live, _carried(live, game.progress), earned_blind=True)


def deck(live: Live, command: Command) -> None:
    players = command.intent.number or live.options.deck
    if players is None or players < FEWEST_PLAYERS:
        raise Refused("how_many")
    if _is_at_stake(live):
        referee.begin(players, live.state.house_rules, live.chance)  # Refuse now what a yes could not start.
        live.ask(Question(Ask.NEW_GAME, players=players))
    else:
        start_real(live, players)


def start_real(live: Live, players: int, *extra: HouseRule) -> None:
    house_rules = live.state.house_rules | set(extra)
    game = referee.begin(players, house_rules, live.chance)
    live.change(seats=tuple(live.people()))
    _begin(live, game)


def deal_in(live: Live) -> None:
    """The seats have changed before play first opened, so deal for the table as it is now."""
    state = live.state
    if state.lesson:
        lesson.begin_step(live, state.lesson)
    elif state.under_way and not state.real:
        progress = live.game.progress
        if state.team and state.team.earned_blind:
            _begin(live, _carried(live, progress), earned_blind=True)
        else:
            _begin(live, _first_level(live, progress.house_rules))


def _first_level(live: Live, house_rules: frozenset[HouseRule]) -> Game:
    return rules.new_game((seat.id for seat in live.state.seats), live.chance, house_rules)


def _carried(live: Live, won: rules.Progress) -> Game:
    """Blind mode, for a table that may have gained or lost a friend since its win."""
    game = _first_level(live, live.state.house_rules)
    return replace(game, progress=replace(game.progress, lives=won.lives, shurikens=won.shurikens, face_down=True))


def _begin(live: Live, game: Game, *, earned_blind: bool = False) -> None:
    seats = () if game.real else live.state.seats
    team = Team(
        game=f"{live.chance.getrandbits(64):016x}",
        players=tuple(seat.name for seat in seats if not seat.bot),
        bots=sum(seat.bot for seat in seats),
        seats=len(game.hands),
        earned_blind=earned_blind,
    )
    live.lay_out(game, team=team)
    live.emit(Started(), rules.Dealt(1))


def teach(live: Live, _command: Command) -> None:
    _gather(live, fewest=1)
    lesson.begin_step(live, Lesson(Step.CARD, seat_bot(live).id if len(live.state.seats) == 1 else None))


def quit_game(live: Live, _command: Command) -> None:
    if live.state.under_way and not live.state.lesson:
        live.ask(Question(Ask.QUIT))
    else:
        to_lobby(live)


def to_lobby(live: Live) -> None:
    lesson.put_away(live)
    live.tell(News.QUIT)
    for seat in live.state.bench:
        if live.is_here(seat) and len(live.state.seats) < most_players(live.state.house_rules):
            seat_down(live, seat)


def house_rule(live: Live, command: Command) -> None:
    if command.intent.topic not in set(HouseRule):
        raise Refused("no_such_rule")
    rule, on, chosen = HouseRule(str(command.intent.topic)), command.intent.on, live.state.house_rules
    _choose(live, chosen | {rule} if on else chosen - {rule})
    live.emit(RulesChanged(rule, on))


def standard_rules(live: Live, _command: Command) -> None:
    _choose(live, frozenset())
    live.emit(RulesChanged(None, on=False))


def _choose(live: Live, house_rules: frozenset[HouseRule]) -> None:
    if len(live.state.seats) > most_players(house_rules):
        raise Refused("too_many_seated")
    live.change(house_rules=house_rules)
