"""The lesson: three stacked deals of one card each, on the real table. None of it costs a life.

Each step has a goal. A table that misses it is dealt the step once more, and then moves on, so that nobody is stuck.
A step is asked for by laying out its `Lesson` with no game.
"""

from dataclasses import replace
from random import Random

from voicemind import rules
from voicemind.commands import Intent, Verb
from voicemind.rules import Game, HouseRule, How
from voicemind.table.core import Part
from voicemind.table.events import Taught, Then, Tried, Went
from voicemind.table.questions import Question, Subject
from voicemind.table.state import Lesson, Seat
from voicemind.table.view import Step

_GOALS: dict[Step, Went] = {Step.CARD: "in_order", Step.MISTAKE: "mistake", Step.SHURIKEN: "shuriken"}


class Teacher(Part):
    def tick(self) -> None:
        lesson, game = self._core.state.lesson, self._core.state.game
        if lesson and game is None:
            self._deal(lesson)
        elif lesson and game and (went := _outcome(game)):
            self._judge(lesson, game, went)

    def _deal(self, lesson: Lesson) -> None:
        core, state = self._core, self._core.state
        seats = list(state.seats)
        core.chance.shuffle(seats)
        seats.sort(key=lambda seat: not seat.bot)  # Bots take the low cards, so that nobody waits long for one.
        cards = dict(zip((seat.id for seat in seats), _stack(lesson.step, seats, core.chance), strict=True))
        house_rules = state.house_rules & {HouseRule.BIG_TABLE, HouseRule.GENTLE}
        game = rules.new_game((seat.id for seat in state.seats), core.chance, house_rules)
        hands = {seat: (cards[seat],) for seat in game.hands}
        core.lay_out(replace(game, hands=hands), lesson=lesson, mistake=state.mistake)
        core.emit(Taught(lesson.step, seats[-1].name, again=lesson.tried is lesson.step))

    def _judge(self, lesson: Lesson, game: Game, went: Went) -> None:
        core, step, steps = self._core, lesson.step, list(Step)
        then: Then = "passed" if went == _GOALS[step] else "moved_on" if lesson.tried is step else "again"
        core.emit(Tried(step, went, tuple(sorted(one.card for one in (*game.past, game.level)[0].played)), then))
        if coming := steps[steps.index(step) + (then != "again") :]:
            self._deal(replace(lesson, step=coming[0], tried=step))
        else:
            core.lay_out(None)
            core.emit(Taught("done"))
            core.ask(Question(Subject.REAL_GAME, Intent(Verb.START if core.who.can_start() else Verb.ADD_BOT)))


def _stack(step: Step, seats: list[Seat], chance: Random) -> list[int]:
    """Return one card for each seat, in rising order."""
    if step is Step.SHURIKEN:
        lowest = chance.randint(55, 75)
        return [lowest + place for place in range(len(seats))]
    if step is Step.MISTAKE:
        return sorted(chance.sample(range(45, 90), len(seats)))
    bots = sum(seat.bot for seat in seats)
    gap = 84 // max(2, len(seats) - bots)
    people = [(18 if bots else 4) + gap * place + chance.randint(0, 4) for place in range(len(seats) - bots)]
    return [3 * place + chance.randint(3, 5) for place in range(bots)] + people


def _outcome(game: Game) -> Went | None:
    """Return how the step went, once the hands are empty or a mistake has been made."""
    how = {one.how for level in (*game.past, game.level) for one in level.played}
    if How.MISTAKE in how:
        return "mistake"
    return None if not game.past else "shuriken" if How.SHURIKEN in how else "in_order"
