"""The lesson's three steps. Each is a stacked deal of one card for every player, with a goal."""

from enum import StrEnum
from random import Random
from typing import Literal

from voicemind.rules.game import Game, How

Went = Literal["in_order", "mistake", "shuriken"]


class Step(StrEnum):
    CARD = "card"
    MISTAKE = "mistake"
    SHURIKEN = "shuriken"


GOALS: dict[Step, Went] = {Step.CARD: "in_order", Step.MISTAKE: "mistake", Step.SHURIKEN: "shuriken"}


def stacked(step: Step, players: int, bots: int, chance: Random) -> list[int]:
    """Return one card for each player, in rising order. The lowest are meant for the bots among them."""
    if step is Step.SHURIKEN:
        lowest = chance.randint(55, 75)
        return [lowest + place for place in range(players)]
    if step is Step.MISTAKE:
        return sorted(chance.sample(range(45, 90), players))
    gap = 84 // max(2, players - bots)
    people = [(18 if bots else 4) + gap * place + chance.randint(0, 4) for place in range(players - bots)]
    return [3 * place + chance.randint(3, 5) for place in range(bots)] + people


def outcome(game: Game) -> Went | None:
    """Return how a step went, once the hands are empty or a mistake has been made."""
    how = {one.how for level in (*game.past, game.level) for one in level.played}
    if How.MISTAKE in how:
        return "mistake"
    return None if not game.past else "shuriken" if How.SHURIKEN in how else "in_order"
