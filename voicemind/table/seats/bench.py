"""Those who wait: seating them when that can be done, and telling them truly when it will be."""

from voicemind import rules
from voicemind.commands import Intent, Verb
from voicemind.rules import HouseRule
from voicemind.table.core import Core, LaidOut, Part, RoundEnded, Signal
from voicemind.table.events import News
from voicemind.table.questions import Question, Subject
from voicemind.table.seats import chairs, games, line_up
from voicemind.table.state import Seat
from voicemind.table.view import Phase

JUST_BROUGHT_BACK = 600.0  # Seconds for which whoever asked for a game with real cards is surely still there.


class Bench(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.stranger_came = False  # Someone with no game on the shelf, who may want a fresh table.
        self._told: set[tuple[News, int, bool]] = set()  # What, of which phone, and whether during the game.
        self._expected: set[int] = set()  # Phones that were promised the retry of a lost level, until its play opens.

    def on(self, signal: Signal) -> None:
        match signal:
            case RoundEnded(before) if before.phase is Phase.LOST:
                self._expected = {seat.phone for seat in self._core.state.bench if seat.promised}
            case rules.Opened():
                self._expected = set()
            case LaidOut():
                self._expected, self._told = set(), set()

    def tick(self) -> None:
        """Seat whoever can sit, and give each of the others a promise or a reason."""
        core = self._core
        if self.stranger_came and core.state.subject is not Subject.CLAIM:
            self.stranger_came = False
            self._offer_fresh_table()
        if not core.state.bench or not core.who.waiting:
            return
        for seat in reversed(core.state.bench):  # The table may have lost the big table since.
            if seat.promised and not core.who.has_room(seat):
                chairs.change_seat(core, seat, promised=False)
        # After a game the chairs stay as they were, for its replay.
        may_sit = core.state.phase not in (Phase.WON, Phase.LOST, Phase.ASKING) and core.who.seating
        if may_sit and chairs.seat_waiting(core):
            games.deal_again(core)
        if core.who.abandoned:
            return
        for seat in core.who.waiting:
            if not (seat.promised or core.who.is_claiming(seat)) and core.who.has_room(seat):
                core.tell(News.BENCHED, chairs.change_seat(core, seat, promised=True))
        if core.who.may_deal_in():
            if expected := [seat for seat in core.who.promised if seat.phone in self._expected]:
                line_up.deal_to(core, expected)
            self._tell_once(News.CAN_DEAL_IN, core.who.promised)
        big = HouseRule.BIG_TABLE in core.state.house_rules
        self._tell_once(News.NO_CHAIR if big else News.TABLE_FULL, core.who.crowded_out())

    def _offer_fresh_table(self) -> None:
        core, state, who = self._core, self._core.state, self._core.who
        just_asked_for = who.deck and core.now < core.dealt_at + JUST_BROUGHT_BACK
        if not who.abandoned or state.asked or state.lesson or just_asked_for:
            return
        if not (core.offer and core.offer.subject is Subject.FRESH_TABLE):
            players = (seat.player for seat in state.seats if seat.player)
            core.tell(News.FRESH_OFFER_REAL if who.deck else News.FRESH_OFFER, *players)
        core.ask(Question(Subject.FRESH_TABLE, Intent(Verb.FRESH_TABLE)))

    def _tell_once(self, news: News, seats: list[Seat]) -> None:
        """Tell the news once during a game, and once after it."""
        under_way = self._core.state.under_way
        if untold := [seat for seat in seats if (news, seat.phone, under_way) not in self._told]:
            self._told.update((news, seat.phone, under_way) for seat in untold)
            self._core.tell(news, *untold)
