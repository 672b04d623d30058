"""The moves of a game with real cards, where all that is known is what the players say.

Focus and the shuriken vote are the ordinary moves.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from voicemind.rules.events import Discarded, Laid, Mistake
from voicemind.rules.game import Game, How, Played, RealCards, Refused, Stage
from voicemind.rules.levels import Outcome, end_level, go_on, in_focus, new_game
from voicemind.rules.progress import HouseRule, most_players


def begin(players: int, house_rules: frozenset[HouseRule], chance: Random) -> Game:
    if players > most_players(house_rules):  # Before a seat is made for each of them.
        raise Refused("too_many")
    game = new_game(range(1, players + 1), chance, house_rules)
    return replace(game, hands=dict.fromkeys(game.hands, ()), real=RealCards())


def looks_skipped(game: Game, card: int) -> bool:
    """Whether calling this number would put it on a higher card, which only the players can explain."""
    if game.progress.face_down or _real(game).discarding or was_called(game, card):
        return False
    return card < max(game.level.pile, default=0)


def is_paid_for(game: Game, card: int) -> bool:
    """Whether this card is below a top card that has cost a life already. One card never costs two."""
    return _real(game).top_paid and card < max(game.level.pile, default=0)


def call(game: Game, card: int, at: float, chance: Random) -> Outcome:
    real = _real(game)
    game.require(Stage.FOCUS, Stage.PLAYING)
    if was_called(game, card):
        raise Refused("already_called")
    if real.discarding:
        return discard(game, card, chance)
    if game.progress.face_down and not real.turning:
        raise Refused("turn_over_first")
    game.require(Stage.PLAYING)
    return go_on(with_laid(game, card, at), chance, Laid(None, card))


def with_laid(game: Game, card: int, at: float) -> Game:
    laid = Played(card, How.LAID, None, at)
    return replace(game, played=(*game.played, laid), real=replace(_real(game), top_paid=False))


def discard(game: Game, card: int, chance: Random) -> Outcome:
    """Count a card as put aside at no cost, after a shuriken or else after a mistake."""
    played = Played(card, discarding(game) or How.SKIPPED, None, game.last_stamp)
    return go_on(replace(game, played=(*game.played, played)), chance, Discarded(card))


def confess(game: Game, skipped: int | None, chance: Random) -> Outcome:
    """The team says that it made a mistake, and perhaps which card was skipped."""
    real = _real(game)
    game.require(Stage.FOCUS, Stage.PLAYING)
    if game.progress.face_down:
        if real.confessed and HouseRule.ONE_LIFE in game.progress.house_rules:
            raise Refused("already_counted")
        game = replace(game, progress=game.progress.losing(1), real=replace(real, confessed=real.confessed + 1))
        return go_on(game, chance, Mistake(None, (), game.progress.lives))
    played, laid, discards = list(game.played), None, tuple[Played, ...]()
    if skipped is not None:
        # The card that came too soon may not have been called.
        if higher := [one for one in played if one.card in game.level.pile and one.card > skipped]:
            top = max(higher, key=lambda one: one.card)
            laid = played[played.index(top)] = replace(top, how=How.MISTAKE)
        discards = (Played(skipped, How.SKIPPED, None, laid.at if laid else game.last_stamp),)
    game = replace(
        in_focus(game),
        progress=game.progress.losing(1),
        played=(*played, *discards),
        real=replace(real, discarding=How.SKIPPED, top_paid=True),
    )
    return go_on(game, chance, Mistake(laid, discards, game.progress.lives))


def turn_over(game: Game) -> Outcome:
    """Start calling the face-down pile from the bottom."""
    real = _real(game)
    game.require(Stage.FOCUS, Stage.PLAYING)
    if not game.progress.face_down:
        raise Refused("face_up")
    return replace(game, stage=Stage.PLAYING, real=replace(real, discarding=None, turning=True)), ()


def complete(game: Game, chance: Random) -> Outcome:
    """The team says that every hand is empty."""
    _real(game)
    game.require(Stage.FOCUS, Stage.PLAYING)
    return end_level(game, chance)


def amend(game: Game, wrong: int, right: int | None) -> Game:
    """Return the game with another number in place of one that was called, or with none. Nothing is judged again."""
    return replace(game, played=_amended(game.played, wrong, right))


def amend_last_level(game: Game, wrong: int, right: int | None) -> Game:
    *earlier, level = game.past
    amended = (*earlier, replace(level, played=_amended(level.played, wrong, right)))
    return replace(amend(game, wrong, right), past=amended)  # A game that is over still holds its last level.


def amend_mistake(mistake: Mistake, wrong: int, right: int | None) -> Mistake:
    laid = _amended([mistake.laid] if mistake.laid else [], wrong, right)
    return replace(mistake, laid=next(iter(laid), None), skipped=_amended(mistake.skipped, wrong, right))


def _amended(played: Sequence[Played], wrong: int, right: int | None) -> tuple[Played, ...]:
    numbered = ((one, right if one.card == wrong else one.card) for one in played)
    return tuple(replace(one, card=card) for one, card in numbered if card is not None)


def misplaced(game: Game) -> int | None:
    """Return a card of a face-up pile that lies on a higher one, as it may after `amend`."""
    pile = () if game.progress.face_down else game.level.pile
    return next((card for under, card in pairwise(pile) if card < under), None)


def in_order(game: Game) -> Game:
    """Return the game with each such card among those that were skipped."""
    while (card := misplaced(game)) is not None:
        played = (replace(one, how=How.SKIPPED) if one.card == card else one for one in game.played)
        game = replace(game, played=tuple(played))
    return game


def with_discarding(game: Game, how: How | None) -> Game:
    return replace(game, real=game.real and replace(game.real, discarding=how))


def discarding(game: Game) -> How | None:
    """Return what the numbers called now are discards of, if they are."""
    return game.real.discarding if game.real else None


def was_called(game: Game, card: int) -> bool:
    return any(one.card == card for one in game.played)


def _real(game: Game) -> RealCards:
    if game.real is None:
        raise Refused("not_real_cards")
    return game.real
