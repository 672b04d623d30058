"""The lesson: three stacked deals of one card each, on the real table. None of it costs a life."""

from dataclasses import replace

from voicemind.commands import Command, Verb
from voicemind.rules import HouseRule, How
from voicemind.table.actions.permissions import (
    action,
    in_a_game,
    need,
)
from voicemind.table.events import Taught
from voicemind.table.kinds.phones import deal_to_seats
from voicemind.table.live import Live
from voicemind.table.state import Lesson, Seat
from voicemind.table.view import Step


def begin_step(live: Live, lesson: Lesson) -> None:
    seats = list(live.state.seats)
    live.chance.shuffle(seats)
    seats.sort(key=lambda seat: not seat.bot)  # Bots take the low cards, so that nobody waits long for one.
    cards = dict(zip((seat.id for seat in seats), _stack(live, lesson.step, seats), strict=True))
    house_rules = live.state.house_rules & {HouseRule.BIG_TABLE, HouseRule.GENTLE}
    game = deal_to_seats(live, house_rules)
    mistake = live.state.mistake if live.state.lesson else None
    live.lay_out(replace(game, hands={seat: (cards[seat],) for seat in game.hands}), lesson=lesson)
    live.change(mistake=mistake)
    live.emit(Taught(lesson.step, seats[-1].name))


def _stack(live: Live, step: Step, seats: list[Seat]) -> list[int]:
    """Return one card for each seat, in rising order."""
    if step is Step.SHURIKEN:
        lowest = live.chance.randint(55, 75)
        return [lowest + place for place in range(len(seats))]
    if step is Step.MISTAKE:
        return sorted(live.chance.sample(range(45, 90), len(seats)))
    bots = sum(seat.bot for seat in seats)
    gap = 84 // max(2, len(seats) - bots)
    people = [(18 if bots else 4) + gap * place + live.chance.randint(0, 4) for place in range(len(seats) - bots)]
    return [3 * place + live.chance.randint(3, 5) for place in range(bots)] + people


def follow(live: Live) -> None:
    """Move to the next step once the hands are empty, or a mistake has been made."""
    lesson = live.state.lesson
    if lesson is None or not (live.game.past or any(one.how is How.MISTAKE for one in live.game.played)):
        return
    steps = list(Step)
    if lesson.step is steps[-1]:
        put_away(live)
        live.emit(Taught("done"))
    else:
        begin_step(live, replace(lesson, step=steps[steps.index(lesson.step) + 1]))


@action(Verb.SKIP, need(lambda now: now.lesson, "no_lesson"), final=in_a_game)
def skip(live: Live, _command: Command) -> None:
    put_away(live)
    live.emit(Taught("skipped"))


def put_away(live: Live) -> None:
    """Go back to the lobby, without a bot that only sat down for the lesson."""
    lesson = live.state.lesson
    live.change(seats=tuple(seat for seat in live.state.seats if not (lesson and seat.id == lesson.bot)))
    live.lay_out(None)
