"""How games and levels begin and end."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from voicemind.rules.events import Completed, Dealt, Event, Lost, TurnedOver, Won
from voicemind.rules.game import Game, How, Played, RealCards, Refused, Stage
from voicemind.rules.progress import (
    CARDS,
    FEWEST_PLAYERS,
    REWARDS,
    HouseRule,
    Progress,
    first_level,
    fitting,
    most_players,
    setup,
)

Outcome = tuple[Game, tuple[Event, ...]]


def new_game(seats: Iterable[int], chance: Random, house_rules: Iterable[HouseRule] = ()) -> Game:
    """The first level, dealt and in its focus."""
    hands = dict.fromkeys(seats, ())
    chosen = frozenset(map(HouseRule, house_rules))
    if len(hands) < FEWEST_PLAYERS:
        raise Refused("too_few")
    if len(hands) > most_players(chosen):
        raise Refused("too_many")
    progress = Progress(first_level(chosen), *setup(len(hands), chosen), HouseRule.BLIND_START in chosen, chosen)
    return deal(Game(progress, hands), chance)


def play_blind(won: Game, chance: Random) -> Game:
    """After a win: the first level again, face down, with the lives and shurikens that are left."""
    if won.stage is not Stage.WON:
        raise Refused("not_won")
    progress = replace(won.progress, level=won.progress.first_level, face_down=True)
    return deal(replace(won, progress=progress, past=()), chance)


def turned_down(fresh: Game, won: Progress) -> Game:
    """Blind mode for a team that may have gained or lost a player since its win: a fresh game with what it had left."""
    return replace(fresh, progress=replace(fresh.progress, lives=won.lives, shurikens=won.shurikens, face_down=True))


def try_again(lost: Game, chance: Random) -> Game:
    """In a gentle game: the level that was lost, with the lives that a game begins with."""
    if lost.stage is not Stage.LOST or HouseRule.GENTLE not in lost.progress.house_rules:
        raise Refused("no_second_try")
    lives = setup(max(len(lost.hands), FEWEST_PLAYERS), lost.progress.house_rules).lives
    return deal(replace(lost, progress=replace(lost.progress, lives=lives), past=lost.past[:-1]), chance)


def deal(game: Game, chance: Random) -> Game:
    """The game's level from the top, out of all the cards."""
    each = 0 if game.real else game.progress.level
    cards = chance.sample(CARDS, each * len(game.hands))
    hands = {seat: tuple(sorted(cards[i * each : (i + 1) * each])) for i, seat in enumerate(game.hands)}
    return Game(game.progress, hands, past=game.past, real=RealCards() if game.real else None)


def dealt_to(game: Game, seats: Iterable[int], chance: Random) -> Game:
    """The game with these seats, before its level has begun. Those that had a hand keep it, and the others get one."""
    hands = {seat: game.hands.get(seat, ()) for seat in seats}
    for seat in hands.keys() - game.hands.keys():
        free = sorted(set(CARDS).difference(*hands.values()))
        hands[seat] = tuple(sorted(chance.sample(free, game.progress.level)))
    house_rules = fitting(game.progress.house_rules, len(hands))
    return replace(game, hands=hands, progress=replace(game.progress, house_rules=house_rules))


def in_focus(game: Game) -> Game:
    return replace(game, stage=Stage.FOCUS, ready=frozenset(), agreed=frozenset())


def go_on(game: Game, chance: Random, *events: Event) -> Outcome:
    """What follows once cards have left the hands or a life has gone: the loss, the level's end, or nothing."""
    if game.progress.lives and game.cards_left:
        return game, events
    return end_level(game, chance, *events)


def end_level(game: Game, chance: Random, *events: Event) -> Outcome:
    if game.progress.face_down and game.progress.lives and game.level.pile:
        game, turned = _turn_over(game)
        events = (*events, turned)
    progress = game.progress.rewarded() if game.progress.lives else game.progress
    earned = REWARDS[progress.level] if progress != game.progress else None
    game = replace(in_focus(game), past=(*game.past, replace(game.level, earned=earned)))
    if not progress.lives:
        return replace(game, stage=Stage.LOST), (*events, Lost())
    completed = Completed(progress.level, earned)
    if progress.level == progress.levels:
        return replace(game, progress=progress, stage=Stage.WON), (*events, completed, Won())
    progress = replace(progress, level=progress.level + 1)
    return deal(replace(game, progress=progress), chance), (*events, completed, Dealt(progress.level))


def pile_cost(game: Game) -> int:
    """Return the lives that the pile costs as it lies, if it is judged as a face-down one."""
    cost = sum(how is How.MISTAKE for how in walk(game.level.pile).values())
    return min(cost, 1) if HouseRule.ONE_LIFE in game.progress.house_rules else cost


def _turn_over(game: Game) -> tuple[Game, TurnedOver]:
    marks, cost = walk(game.level.pile), pile_cost(game)
    if game.real:
        cost = max(0, cost - game.real.confessed)
    played = tuple(Played(one.card, marks.get(one.card, one.how), one.seat, one.at) for one in game.played)
    game = replace(game, progress=game.progress.losing(cost), played=played)
    return game, TurnedOver(game.level, cost, game.progress.lives, game.cards_left)


def walk(pile: Sequence[int]) -> dict[int, How]:
    """Judge a pile from the bottom: a card with lower ones still to come is a mistake, and those are set aside.

    A further card never clears a mistake, so a pile can be judged while it is being turned.
    """
    marks: dict[int, How] = {}
    for place, card in enumerate(pile):
        if card in marks:
            continue
        lower = [later for later in pile[place + 1 :] if later < card and later not in marks]
        marks[card] = How.MISTAKE if lower else How.LAID
        marks.update(dict.fromkeys(lower, How.SKIPPED))
    return marks
