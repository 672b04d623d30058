"""Lives that a perfect team loses to bad Wi-Fi: the real table on a virtual clock, behind simulated phones.

Every message takes 0 to 200 ms, each way and in order. Each phone also stalls for up to 3 s, about twice a minute.
The team never lays a card too soon, so every life lost is the network's doing.
"""

import heapq
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import click

from voicemind import rules
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.table.core import Options
from voicemind.table.events import News, Notice, Probe
from voicemind.table.messages import Awake, Join, Message, Welcome
from voicemind.table.state import State
from voicemind.table.table import Table
from voicemind.table.view import Phase, View

LONGEST_DELAY = 0.2
LONGEST_STALL = 3.0
BETWEEN_STALLS = (5.0, 55.0)


@dataclass(frozen=True)
class Team:
    name: str
    pace: float  # Seconds that a player waits for each number between two cards.
    own_clocks: bool = False  # Each counts from the moment that play opens on their own phone.
    face_down: bool = False


TEAMS = (
    Team("Taps in order, 0.1 s a number", 0.1),
    Team("The same, face down", 0.1, face_down=True),
    Team("Each counts from their own screen, 0.25 s a number", 0.25, own_clocks=True),
)


@dataclass
class Tally:
    lives: int = 0
    won: int = 0
    refocuses: int = 0  # Held cards went back because a phone did not answer.


class Link:
    """One phone's connection. A stall holds up both directions."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._stall = (0.0, 0.0)
        self._last = {"up": 0.0, "down": 0.0}

    def arrival(self, direction: str, sent: float) -> float:
        while self._stall[1] < sent:
            begins = self._stall[1] + self._chance.uniform(*BETWEEN_STALLS)
            self._stall = (begins, begins + self._chance.uniform(0, LONGEST_STALL))
        leaves = self._stall[1] if sent >= self._stall[0] else sent
        self._last[direction] = max(self._last[direction], leaves + self._chance.uniform(0, LONGEST_DELAY))
        return self._last[direction]


class Evening:
    """One game of two, three or four players, by its seed."""

    def __init__(self, team: Team, close_call: float, seed: int, tally: Tally) -> None:
        self._team, self._tally, self._now = team, tally, 0.0
        house_rules = frozenset({rules.HouseRule.BLIND_START} if team.face_down else ())
        self._table = Table(State("code"), Options(close_call, house_rules=house_rules), Random(seed), self._now)
        self._agenda: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._links: dict[int, Link] = {}
        self._round_seen: dict[int, int] = {}
        self._round = -1
        for player in range(2 + seed % 3):
            welcome, _ = self._table.step(Join(f"Player {player}"), self._now)
            assert isinstance(welcome, Welcome)
            self._links[welcome.phone] = Link(Random(f"{seed} {player}"))

    def play(self) -> None:
        self._step(Command(Intent(Verb.START), Source.TYPED, self._now))
        while (phase := self._table.views()[None].phase) not in (Phase.WON, Phase.LOST):
            deadline = self._table.next_deadline()
            if deadline is not None and (not self._agenda or deadline < self._agenda[0][0]):
                self._now = max(self._now, deadline)
                self._step(None)
            else:
                self._now, _, happen = heapq.heappop(self._agenda)
                happen()
        self._tally.won += phase is Phase.WON
        game = self._table.state.game
        assert game
        self._tally.lives += sum(card.how is rules.How.MISTAKE for level in game.past for card in level.played)

    def _at(self, moment: float, happen: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (moment, next(self._order), happen))

    def _step(self, message: Message | None) -> None:
        _, events = self._table.step(message, self._now)
        views = self._table.views()
        if views[None].round != self._round:
            self._round = views[None].round
            self._show({phone: views[phone] for phone in self._links})
        for event in events:
            match event:
                case Probe(probe):
                    for phone, link in self._links.items():
                        self._at(link.arrival("down", self._now), partial(self._answer, phone, probe))
                case Notice(News.SLOW_PHONE):
                    self._tally.refocuses += 1

    def _show(self, views: dict[int, View]) -> None:
        seen = {phone: link.arrival("down", self._now) for phone, link in self._links.items()}
        for phone, view in views.items():
            self._at(seen[phone], partial(self._round_seen.__setitem__, phone, view.round))
            if view.phase is Phase.FOCUS:
                self._at(seen[phone] + 1, partial(self._tap, phone, Intent(Verb.READY), view.round))
        if self._table.views()[None].phase is Phase.PLAYING:
            self._plan_taps(views, seen)

    def _plan_taps(self, views: dict[int, View], seen: dict[int, float]) -> None:
        top = below = max(self._table.views()[None].pile, default=0)
        moment = self._now
        for card, phone in sorted((card, phone) for phone, view in views.items() for card in view.hand):
            if self._team.own_clocks:
                moment = seen[phone] + (card - top) * self._team.pace
            else:
                moment = max(moment + (card - below) * self._team.pace, seen[phone])
            below = card
            self._at(moment, partial(self._tap, phone, Intent(Verb.CARD, card), self._round))

    def _tap(self, phone: int, intent: Intent, made_on: int) -> None:
        if self._round_seen[phone] == made_on:
            arrival = self._links[phone].arrival("up", self._now)
            self._at(arrival, partial(self._step, Command(intent, Source.TAP, arrival, phone, made_on)))

    def _answer(self, phone: int, probe: int) -> None:
        self._at(self._links[phone].arrival("up", self._now), partial(self._step, Awake(phone, probe)))


def play(team: Team, close_call: float, games: int) -> Tally:
    tally = Tally()
    for seed in range(games):
        Evening(team, close_call, seed, tally).play()
    return tally


@click.command(help=__doc__)
@click.option("--games", default=1000, show_default=True)
def main(games: int) -> None:
    print(f"| Team, {games} games | Lives lost | Games won | Refocuses | Lives lost with `--close-call 0` | Won |")
    print("|---|---|---|---|---|---|")
    for team in TEAMS:
        usual, strict = play(team, Options().close_call, games), play(team, 0, games)
        print(f"| {team.name} | {usual.lives} | {usual.won} | {usual.refocuses} | {strict.lives} | {strict.won} |")


if __name__ == "__main__":
    main()
