"""What a team can do within a level."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from random import Random

from voicemind.rules.events import Declined, Laid, Mistake, Opened, Paused, Proposed, Thrown, Withdrew
from voicemind.rules.game import Game, How, Played, Refused, Stage
from voicemind.rules.levels import Outcome, go_on, in_focus


@dataclass(frozen=True, slots=True)
class Ready:
    seat: int
    on: bool = True  # False takes it back.


@dataclass(frozen=True, slots=True)
class Open:
    """Open play, once everyone is ready. The caller chooses the moment."""


@dataclass(frozen=True, slots=True)
class Refocus:
    pass


@dataclass(frozen=True, slots=True)
class Lay:
    seat: int
    card: int = field(repr=False)
    at: float = 0.0
    # Face down: cards laid so shortly before this one that it may sink below them, if they are higher.
    under: frozenset[int] = field(default=frozenset(), repr=False)


@dataclass(frozen=True, slots=True)
class LayTogether:
    """Face-up cards that came at one moment. They land in rising order, and cost one life at most."""

    cards: frozenset[int] = field(repr=False)
    at: float = 0.0


@dataclass(frozen=True, slots=True)
class Propose:
    """Propose a shuriken."""


@dataclass(frozen=True, slots=True)
class Agree:
    seat: int


@dataclass(frozen=True, slots=True)
class Decline:
    pass


@dataclass(frozen=True, slots=True)
class Withdraw:
    """The seat leaves the game for good. Its cards are discarded at no cost."""

    seat: int


Move = Ready | Open | Refocus | Lay | LayTogether | Propose | Agree | Decline | Withdraw


def apply(game: Game, move: Move, chance: Random) -> Outcome:
    """The game after the move, and what happened. `chance` shuffles the cards if a new level is dealt."""
    if isinstance(move, Ready | Lay | Agree | Withdraw) and move.seat not in game.hands:
        raise Refused("no_seat")
    match move:
        case Ready(seat, on):
            game.require(Stage.FOCUS)
            return replace(game, ready=game.ready | {seat} if on else game.ready - {seat}), ()
        case Open():
            return _open(game)
        case Refocus():
            game.require(Stage.FOCUS, Stage.PLAYING, Stage.VOTING)
            return in_focus(game), (Declined() if game.stage is Stage.VOTING else Paused(),)
        case Lay():
            return _lay(game, move, chance)
        case LayTogether(cards, at):
            return _lay_face_up(game, cards, at, chance)
        case Propose():
            return _propose(game)
        case Agree() | Decline():
            return _vote(game, move, chance)
        case Withdraw(seat):
            return _withdraw(game, seat, chance)


def _open(game: Game) -> Outcome:
    game.require(Stage.FOCUS)
    if game.ready != game.hands.keys():
        raise Refused("not_ready")
    real = game.real and replace(game.real, discarding=None, opened=True)
    return replace(game, stage=Stage.PLAYING, real=real), (Opened(),)


def _lay(game: Game, move: Lay, chance: Random) -> Outcome:
    game.require(Stage.PLAYING)
    if game.hands[move.seat][:1] != (move.card,):
        raise Refused("not_lowest")
    if not game.progress.face_down:
        return _lay_face_up(game, {move.card}, move.at, chance)
    place = len(game.played)
    while place and (above := game.played[place - 1].card) > move.card and above in move.under:
        place -= 1
    played = (*game.played[:place], Played(move.card, How.LAID, move.seat, move.at), *game.played[place:])
    hands = {**game.hands, move.seat: game.hands[move.seat][1:]}
    return go_on(replace(game, hands=hands, played=played), chance, Laid(move.seat, None))


def _lay_face_up(game: Game, cards: Collection[int], at: float, chance: Random) -> Outcome:
    game.require(Stage.PLAYING)
    if game.progress.face_down:
        raise Refused("face_down")
    owners = {card: seat for seat, hand in game.hands.items() for card in hand}
    lowest = {card for hand in game.hands.values() for card in hand[: sum(own in cards for own in hand)]}
    if not cards or lowest != set(cards):
        raise Refused("not_lowest")
    top = max(cards)
    skipped = tuple(
        Played(card, How.SKIPPED, owners[card], at) for card in sorted(owners.keys() - lowest) if card < top
    )
    laid = tuple(
        Played(card, How.MISTAKE if skipped and skipped[0].card < card else How.LAID, owners[card], at)
        for card in sorted(cards)
    )
    hands = {seat: tuple(card for card in hand if card > top) for seat, hand in game.hands.items()}
    game = replace(game, hands=hands, played=(*game.played, *laid, *skipped))
    landed = [Laid(one.seat, one.card) for one in laid]
    if not skipped:
        return go_on(game, chance, *landed)
    game = replace(in_focus(game), progress=game.progress.losing(1))
    return go_on(game, chance, *landed, Mistake(laid[-1], skipped, game.progress.lives))


def _propose(game: Game) -> Outcome:
    game.require(Stage.FOCUS, Stage.PLAYING)
    if not game.progress.shurikens:
        raise Refused("no_shuriken")
    return replace(in_focus(game), stage=Stage.VOTING), (Proposed(),)


def _vote(game: Game, move: Agree | Decline, chance: Random) -> Outcome:
    if game.stage is not Stage.VOTING:
        raise Refused("nothing_asked")
    if isinstance(move, Decline):
        return in_focus(game), (Declined(),)
    game = replace(game, agreed=game.agreed | {move.seat})
    if game.agreed != game.hands.keys():
        return game, ()
    lowest = sorted((hand[0], seat) for seat, hand in game.hands.items() if hand)
    discards = tuple(Played(card, How.SHURIKEN, seat, game.last_stamp) for card, seat in lowest)
    game = replace(
        in_focus(game),
        progress=replace(game.progress, shurikens=game.progress.shurikens - 1),
        hands={seat: hand[1:] for seat, hand in game.hands.items()},
        played=(*game.played, *discards),
    )
    return go_on(game, chance, Thrown(discards))


def _withdraw(game: Game, seat: int, chance: Random) -> Outcome:
    game.require(Stage.FOCUS, Stage.PLAYING, Stage.VOTING)
    if len(game.hands) == 1:
        raise Refused("last_seat")
    discards = tuple(Played(card, How.LEFT, seat, game.last_stamp) for card in game.hands[seat])
    hands = {other: hand for other, hand in game.hands.items() if other != seat}
    game = replace(in_focus(game), hands=hands, played=(*game.played, *discards))
    return go_on(game, chance, Withdrew(seat, discards))
