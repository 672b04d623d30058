"""The lesson: three stacked deals of one card each, on the real table. None of it costs a life.

Each step has a goal. A table that misses it is dealt the step once more, and then moves on, so that nobody is stuck.
"""

from dataclasses import replace

from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Game, HouseRule, How
from voicemind.table import chairs
from voicemind.table.actions.permissions import UNASKED, action, in_a_game, need
from voicemind.table.events import Hushed, Taught, Then, Tried, Went
from voicemind.table.kinds.phones import deal_to_seats, gather
from voicemind.table.live import Live
from voicemind.table.state import Lesson, Seat
from voicemind.table.view import Awaited, Phase, Step

_GOALS: dict[Step, Went] = {Step.CARD: "in_order", Step.MISTAKE: "mistake", Step.SHURIKEN: "shuriken"}


def begin(live: Live, step: Step, tried: Step | None = None) -> None:
    """Seat those who are here, with a bot for someone who is alone, and deal the step."""
    gather(live, fewest=1)
    begin_step(live, Lesson(step, chairs.seat_bot(live).id if len(live.state.seats) == 1 else None, tried))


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
    live.emit(Taught(lesson.step, seats[-1].name, again=lesson.tried is lesson.step))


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
    """Say how a step went, once the hands are empty or a mistake has been made. Each step gets a second try."""
    lesson = live.state.lesson
    if lesson is None or not (went := _outcome(live.game)):
        return
    step, steps = lesson.step, list(Step)
    then: Then = "passed" if went == _GOALS[step] else "moved_on" if lesson.tried is step else "again"
    live.emit(Tried(step, went, tuple(sorted(one.card for one in (*live.game.past, live.game.level)[0].played)), then))
    if then == "again":
        begin_step(live, replace(lesson, tried=step))
    elif step is not steps[-1]:
        begin_step(live, replace(lesson, step=steps[steps.index(step) + 1], tried=step))
    else:
        put_away(live)
        live.emit(Taught("done"))
        live.offer(Awaited.REAL_GAME, Intent(Verb.START if live.kind.has_enough_players(live) else Verb.ADD_BOT))


def _outcome(game: Game) -> Went | None:
    how = {one.how for level in (*game.past, game.level) for one in level.played}
    if How.MISTAKE in how:
        return "mistake"
    return None if not game.past else "shuriken" if How.SHURIKEN in how else "in_order"


@action(Verb.TRY_AGAIN, need(lambda now: now.lesson or now.lesson_just_over, "no_lesson"), UNASKED)
def try_again(live: Live, _command: Command) -> None:
    """Deal the step that was played last again, or the one that is being played."""
    live.emit(Hushed())
    lesson = live.state.lesson
    if lesson is None:
        begin(live, Step.SHURIKEN, tried=Step.SHURIKEN)
        return
    step = lesson.tried if lesson.tried and live.phase is Phase.FOCUS and not live.game.played else lesson.step
    live.change(mistake=None)
    begin_step(live, replace(lesson, step=step, tried=step))


@action(Verb.SKIP, need(lambda now: now.lesson, "no_lesson"), final=in_a_game)
def skip(live: Live, _command: Command) -> None:
    put_away(live)
    live.emit(Taught("skipped"))


def put_away(live: Live) -> None:
    """Go back to the lobby, without a bot that only sat down for the lesson."""
    lesson = live.state.lesson
    live.change(seats=tuple(seat for seat in live.state.seats if not (lesson and seat.id == lesson.bot)))
    live.lay_out(None)
