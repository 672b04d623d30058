"""Whole games through the real table on a virtual clock, with model players in the people's seats.

Their usual pace, their noise and the time that they take alone are a rough prior from GAIPS's published logs of human
play (79 plays).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from statistics import fmean, stdev

from voicemind.commands import Command, Intent, Source, Verb
from voicemind.rules import HouseRule
from voicemind.table.core import Options
from voicemind.table.events import Probe
from voicemind.table.messages import Awake, Join, Message, Welcome
from voicemind.table.play.bots import shuriken
from voicemind.table.play.bots.bot import Bot, Plan
from voicemind.table.questions import Subject
from voicemind.table.state import State
from voicemind.table.table import Table
from voicemind.table.view import Phase, View

ALONE = 2.0  # Seconds a card for someone who alone holds cards.


@dataclass(frozen=True, slots=True)
class Manner:
    """How the people at one table keep time."""

    pace: float = 1.1  # Seconds for each unit of gap.
    noise: float = 0.18  # Of the logarithm of each wait. Players' own paces differ by half as much.
    bend: float = 1.0  # Below 1 they cut long waits short and draw short ones out. A gap of 10 takes the same.


class Player:
    """A model of a person, who never adapts. It proposes a shuriken where a bot would, and always agrees to one."""

    def __init__(self, manner: Manner, chance: Random) -> None:
        self.plan: Plan | None = None
        self._manner = manner
        self._chance = chance
        self._pace = manner.pace * chance.lognormvariate(0, manner.noise / 2)
        self._reaction = chance.uniform(0.3, 0.8)
        self._seen = (0, 0)
        self._voted_on = 0

    def see(self, view: View, now: float) -> None:
        me = next(player for player in view.players if player.id == view.you)
        fresh, self._seen = self._seen != (view.round, view.pile_size), (view.round, view.pile_size)
        if view.phase is Phase.FOCUS:
            self.plan = None if me.ready else (now, Intent(Verb.READY))
        elif view.question is Subject.SHURIKEN:
            self._voted_on = view.level
            self.plan = None if view.agreed else (now, Intent(Verb.YES))
        elif view.phase is not Phase.PLAYING or not view.hand or len(view.hand) < me.cards:
            self.plan = None
        elif fresh:
            self.plan = self._next_card(view, now)

    def _next_card(self, view: View, now: float) -> Plan:
        card = Intent(Verb.CARD, view.hand[0])
        if view.cards_left == len(view.hand):
            return now + ALONE, card
        gap = 10 * ((view.hand[0] - max(view.pile, default=0)) / 10) ** self._manner.bend
        wait = self._reaction + self._pace * gap * self._chance.lognormvariate(0, self._manner.noise)
        if self._voted_on != view.level and shuriken.is_wise(view):
            return now + wait * shuriken.MOMENT, Intent(Verb.SHURIKEN)
        return now + wait, card


def play(
    seed: int,
    people: int,
    manner: Manner,
    bots: int = 0,
    new_bot: Callable[[], Bot] = Bot,
    house_rules: Sequence[HouseRule] = (),
) -> View:
    """The view at the end of one face-up game. The same seed deals the same cards to the same players."""
    now = 0.0
    table = Table(
        State("code"), Options(house_rules=frozenset({HouseRule.BIG_TABLE, *house_rules})), Random(seed), now, new_bot
    )
    players: dict[int, Player] = {}

    def send(message: Message | None) -> None:
        answer, events = table.step(message, now)
        if isinstance(answer, Welcome):
            players[answer.phone] = Player(manner, Random(f"{seed} {answer.phone}"))
        for probe in (event for event in events if isinstance(event, Probe)):
            for phone in players:
                send(Awake(phone, probe.id))

    for number in range(people):
        send(Join(name=f"Player {number}"))
    for verb in [Verb.ADD_BOT] * bots + [Verb.START]:
        send(Command(Intent(verb), Source.TYPED, now))
    while (views := table.views())[None].phase not in (Phase.WON, Phase.LOST):
        for phone, player in players.items():
            player.see(views[phone], now)
        plans = [(player.plan[0], phone, player.plan[1]) for phone, player in players.items() if player.plan]
        deadline = table.next_deadline()
        if plans and (deadline is None or min(plans)[0] < deadline):
            now, phone, intent = min(plans)
            players[phone].plan = None
            send(Command(intent, Source.TAP, now, phone))
        elif deadline is not None:
            now = max(now, deadline)
            send(None)
        else:
            raise RuntimeError(f"The game with seed {seed} has stalled.")
    return views[None]


def cleared(end: View) -> int:
    return end.level if end.phase is Phase.WON else end.level - 1


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    return fmean(values), 1.96 * stdev(values) / sqrt(len(values))
