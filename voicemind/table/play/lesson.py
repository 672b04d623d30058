"""Teaches the lesson on the real table. None of it costs a life.

A table that misses a step's goal is dealt the step once more, and then moves on, so that nobody is stuck.
"""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Intent, Verb
from voicemind.rules import Game, HouseRule
from voicemind.rules.lesson import GOALS, Step, Went, outcome, stacked
from voicemind.table.core import Part
from voicemind.table.events import Taught, Then, Tried
from voicemind.table.questions import Question, Subject
from voicemind.table.state import Lesson


class Teacher(Part):
    def tick(self) -> None:
        core, lesson = self._core, self._core.state.lesson
        if lesson and core.state.gathering and not core.who.alone:
            self._deal(lesson)
        elif lesson and (went := outcome(core.game)):
            self._judge(lesson, core.game, went)

    def _deal(self, lesson: Lesson) -> None:
        core, state = self._core, self._core.state
        seats = list(state.seats)
        core.chance.shuffle(seats)
        seats.sort(key=lambda seat: not seat.bot)  # Bots take the low cards, so that nobody waits long for one.
        cards = stacked(lesson.step, len(seats), sum(seat.bot for seat in seats), core.chance)
        house_rules = state.house_rules & {HouseRule.BIG_TABLE, HouseRule.GENTLE}
        game = rules.new_game((seat.id for seat in state.seats), core.chance, house_rules)
        hands = {**game.hands, **{seat.id: (card,) for seat, card in zip(seats, cards, strict=True)}}
        core.lay_out(replace(game, hands=hands), lesson=lesson, mistake=state.mistake)
        core.emit(Taught(lesson.step, seats[-1].name, again=lesson.tried is lesson.step))

    def _judge(self, lesson: Lesson, game: Game, went: Went) -> None:
        core, step, steps = self._core, lesson.step, list(Step)
        then: Then = "passed" if went == GOALS[step] else "moved_on" if lesson.tried is step else "again"
        core.emit(Tried(step, went, tuple(sorted(one.card for one in (*game.past, game.level)[0].played)), then))
        if coming := steps[steps.index(step) + (then != "again") :]:
            self._deal(replace(lesson, step=coming[0], tried=step))
        else:
            core.lay_out(None)
            core.emit(Taught("done"))
            core.ask(Question(Subject.REAL_GAME, Intent(Verb.START if core.who.can_start() else Verb.ADD_BOT)))
