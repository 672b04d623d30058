"""Between games: how the next one starts, and how one is given up."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import FEWEST_PLAYERS, Game, HouseRule, Refused, Step, dealt_to, fitting, ledger, turned_down
from voicemind.table.company import are_enough
from voicemind.table.core import Core
from voicemind.table.events import Hushed, News, Requested, Started, Taught
from voicemind.table.questions import Question, Subject
from voicemind.table.seats import chairs, house_rules
from voicemind.table.state import Lesson, Team
from voicemind.table.view import Phase


def start(core: Core, command: Command) -> None:
    """Begin a game. After a gentle one that was lost, deal that level again, also to those who were promised a seat."""
    if core.state.phase is not Phase.LOST or not _is_retry(core):
        new_game(core, command)
        return
    chairs.seat_waiting(core)
    game, seats = core.game, [seat.id for seat in core.who.dealt_in]
    if seats and set(seats) != game.hands.keys():
        game = dealt_to(game, seats, core.chance)
        core.mix_team()
    game = rules.try_again(game, core.chance)
    core.change(mistake=None, ledger=game.real and ledger.Ledger(game))
    core.commit(game, [rules.Dealt(game.progress.level)])


def _is_retry(core: Core) -> bool:
    """Return whether the same team wants the same gentle game again, and has not chosen one of another length."""
    played, chosen = core.game.progress.house_rules, core.state.house_rules
    same_levels = not (played ^ chosen) & {HouseRule.SHORT_GAME, HouseRule.LEVEL_FIVE}
    team = [seat for seat in core.state.seats if seat.id in core.game.hands]
    stayed = len(team) == len(core.game.hands) and (not core.present or any(s.phone in core.present for s in team))
    return HouseRule.GENTLE in played & chosen and same_levels and bool(core.who.deck or stayed)


def new_game(core: Core, command: Command) -> None:
    keeps_bots = command.confirmed or (len(core.present) == 1 and core.who.can_start())  # Someone alone needs them.
    if _is_at_stake(core) and not command.confirmed:
        core.ask(Question(Subject.NEW_GAME, Intent(Verb.NEW_GAME)))
    elif command.confirmed and not core.who.can_start():
        to_lobby(core)  # Too few are here for the next game, yet they have asked to be rid of this one.
    elif not keeps_bots and _make_way(core) and not core.who.can_start():
        core.tell(News.FRESH_TABLE)
    else:
        _begin_first_level(core)


def fresh_table(core: Core, _command: Command) -> None:
    chairs.clear(core)
    house_rules.adopt(core, core.options.house_rules)
    core.tell(News.FRESH_TABLE)


def blind(core: Core, _command: Command) -> None:
    if core.state.phase is not Phase.WON:
        _begin_first_level(core, HouseRule.BLIND_START)
    elif core.who.deck:
        _begin(core, rules.play_blind(core.game, core.chance), earned=True)
    else:
        chairs.gather(core)
        _begin(core, turned_down(_dealt(core, core.state.house_rules), core.game.progress), earned=True)


def deck(core: Core, command: Command) -> None:
    count = command.intent.number or core.options.deck
    if count is None or count < FEWEST_PLAYERS:
        raise Refused("how_many")
    game = ledger.begin(count, core.state.house_rules)  # This refuses now what a yes could not start.
    if _is_at_stake(core) and not command.confirmed:
        core.ask(Question(Subject.NEW_GAME, Intent(Verb.DECK, count)))
    else:
        _begin(core, game)


def quit_game(core: Core, command: Command) -> None:
    if core.state.under_way and not (core.state.lesson or command.confirmed):
        core.ask(Question(Subject.QUIT, Intent(Verb.QUIT)))
    else:
        to_lobby(core)


def to_lobby(core: Core) -> None:
    core.lay_out(None, last_deck=core.who.deck)
    core.tell(News.QUIT)


def teach(core: Core, _command: Command) -> None:
    if core.who.deck and (core.options.deck or not core.present):
        core.emit(Requested(Intent(Verb.RULES)))  # The lesson is hands-on, so with no phones there are only the rules.
    else:
        _make_way(core)
        _begin_lesson(core, Step.CARD)


def teach_again(core: Core, _command: Command) -> None:
    """Deal the step that was played last again, or the one that is being played."""
    core.emit(Hushed())
    if lesson := core.state.lesson:
        unplayed = core.state.phase is Phase.FOCUS and not core.game.played
        step = lesson.tried if lesson.tried and unplayed else lesson.step
        core.change(lesson=replace(lesson, step=step, tried=step), mistake=None, gathering=True)
    else:
        _begin_lesson(core, Step.SHURIKEN, tried=Step.SHURIKEN)


def skip_lesson(core: Core, _command: Command) -> None:
    core.lay_out(None)
    core.emit(Taught("skipped"))


def deal_again(core: Core) -> None:
    """Deal again for the table as it is now, since its seats have changed before play first opened."""
    state = core.state
    if state.lesson:
        core.change(gathering=True)
    elif state.team and state.under_way and core.who.dealt_in:
        game, earned = _dealt(core, fitting(core.game.progress.house_rules, len(state.seats))), state.team.earned_blind
        _begin(core, turned_down(game, core.game.progress) if earned else game, earned=earned, name=state.team.game)


def _is_at_stake(core: Core) -> bool:
    """Return whether a new game would end one that somebody is still playing."""
    state, who = core.state, core.who
    # Those who have only just typed the players' names may well have come for a game of their own.
    borrowed = state.resumed and not who.deck and all(seat.owner for seat in who.people)
    return state.under_way and not (state.lesson or borrowed or who.deserted)


def _make_way(core: Core) -> bool:
    """Clear an abandoned game for the newcomers, if there are any, and return whether there were."""
    if newcomers := core.who.abandoned and bool(core.present):
        chairs.clear(core)
        house_rules.adopt(core, core.options.house_rules)
    return newcomers


def _begin_lesson(core: Core, step: Step, tried: Step | None = None) -> None:
    chairs.gather(core, fewest=1)
    bot = chairs.seat_down(core, chairs.new_bot(core)).id if len(core.state.seats) == 1 else None
    core.lay_out(_dealt(core, core.state.house_rules), lesson=Lesson(step, bot, tried), gathering=True)


def _begin_first_level(core: Core, *extra: HouseRule) -> None:
    """Begin a game of the same kind as the last. Real cards give way to friends who have come with their phones."""
    state, who, chosen = core.state, core.who, core.state.house_rules | set(extra)
    with_phones = state.resumed and len(state.seats) - len(who.away) >= FEWEST_PLAYERS
    players = core.options.deck if who.deck and with_phones else who.deck
    if not (players := players or (None if are_enough(who.for_next_game()) else state.last_deck)):
        chairs.gather(core)
    _begin(core, _dealt(core, chosen, players))


def _dealt(core: Core, chosen: frozenset[HouseRule], with_real_cards: int | None = None) -> Game:
    if with_real_cards:
        return ledger.begin(with_real_cards, chosen)
    return rules.new_game((seat.id for seat in core.state.seats), core.chance, chosen)


def _begin(core: Core, game: Game, *, earned: bool = False, name: str | None = None) -> None:
    seats = tuple(core.who.people) if game.real else core.state.seats  # Bots cannot hold real cards.
    people = () if game.real else tuple(seat.name for seat in seats if not seat.bot)
    name = name or f"{core.chance.getrandbits(64):016x}"
    team = Team(name, people, sum(seat.bot for seat in seats), len(game.hands), earned_blind=earned)
    core.lay_out(game, seats=seats, team=team, ledger=game.real and ledger.Ledger(game), gathering=True, last_deck=None)
    house_rules.adopt(core, core.state.house_rules)
    core.emit(Started(), rules.Dealt(game.progress.level))
