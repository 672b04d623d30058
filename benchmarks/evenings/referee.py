"""Keeps its own books on games and seats, and raises AssertionError at the first promise that the table breaks."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from voicemind.commands import Command, Verb
from voicemind.rules import Game
from voicemind.table.messages import Message
from voicemind.table.state import Seat, State
from voicemind.table.questions import Subject
from voicemind.table.view import View

NEWER_GAMES = 5
BOT, NOBODY = "a bot", "nobody"  # In place of a token. A seat is nobody's if its player left while it was shelved.


@dataclass(frozen=True)
class Right:
    """Who may see a seat's hand, by token."""

    holder: str
    lender: str | None = None  # Who can take it back.


@dataclass(frozen=True)
class Entry:
    game: Game
    rights: Mapping[int, Right]  # By seat.
    shelved_at: float | None = None


@dataclass
class Books:
    games: dict[str, Entry] = field(default_factory=dict)
    left: frozenset[str] = frozenset()  # Tokens that were given up on purpose.


class Referee:
    def __init__(self, tally: Counter[str]) -> None:
        self.books = Books()
        self._tally = tally
        self._steps = 0

    def check(self, before: State, message: Message | None, sender: str | None, after: State) -> None:
        """Bring the books up to date with one step. `sender` is the token of the phone that tapped or joined."""
        self._steps += 1
        verb = message.intent.verb if isinstance(message, Command) else None
        left = self.books.left | ({sender} if verb is Verb.LEAVE and sender else set())
        games = dict(self.books.games)
        on_table = after.team.game if after.team else None
        shelf = {game.team.game: game for game in after.shelf}
        for name, entry in games.items():
            if name != on_table and entry.shelved_at is None:
                games[name] = replace(entry, shelved_at=self._steps)
                self._tally["Games shelved"] += 1
        for name, entry in list(games.items()):
            if name in shelf:
                assert _cards(shelf[name].game) == _cards(entry.game), "A game changed on the shelf."
                kept = {seat.id: _holder(seat) for seat in shelf[name].seats}
                held = {seat: right.holder for seat, right in entry.rights.items()}
                assert kept.keys() == held.keys(), "A shelved game lost a seat."
                assert all(kept[seat] == token or token in left for seat, token in held.items()), "It lost a token."
            elif name != on_table:
                newer = [one for one in shelf if one in games and games[one].shelved_at >= entry.shelved_at]
                assert len(newer) >= NEWER_GAMES, "An unfinished game is gone."
                self._tally["Pushed off by five newer ones"] += 1
                del games[name]
        if after.team and after.game:
            entry = games.pop(after.team.game, None)
            if entry and entry.shelved_at is not None:
                assert _cards(after.game) == _cards(entry.game), "A game came back changed."
                self._tally["Brought back"] += 1
            if after.under_way:
                rights = self._rights(entry.rights if entry else {}, before, verb, left, after)
                games[after.team.game] = Entry(after.game, rights)
        self.books = Books(games, left)

    def take_up(self, found: Books) -> None:
        """Add the books of a save that could not be read until now. Its games are older than all of this run's."""
        older = {
            name: replace(one, shelved_at=(one.shelved_at or self._steps) - 1e9) for name, one in found.games.items()
        }
        self.books = Books(older | self.books.games, found.left | self.books.left)

    def check_hand(self, state: State, token: str, view: View) -> None:
        """Check what a connected phone is shown."""
        if not view.hand or state.team is None:
            return
        entry = self.books.games.get(state.team.game)
        if entry:  # Or else the game is over, and the cards are no secret.
            own = [entry.game.hands[seat] for seat, right in entry.rights.items() if right.holder == token]
            assert own, "A phone with no seat sees a hand."
            assert set(view.hand) <= set(own[0]), "A phone sees another's hand."
            self._tally["Hands checked"] += 1

    def _rights(
        self, old: Mapping[int, Right], before: State, verb: Verb | None, left: Collection[str], after: State
    ) -> dict[int, Right]:
        seats = {} if after.game is None or after.game.real else {seat.id: seat for seat in after.seats}
        asked = before.question.seats if before.question and verb is Verb.YES else ()
        for seat, right in old.items():
            if seat not in seats and right.holder != BOT:
                going_on = seat in asked and before.ask is Subject.GO_ON
                assert right.holder in left or going_on, "A seat was taken away unasked."
        by_name = all(
            _holder(seats[seat]) != right.holder for seat, right in old.items() if seat in seats and right.holder != BOT
        )
        return {
            number: self._right(old[number], seat, left, yes=number in asked, by_name=by_name)
            if number in old
            else Right(_holder(seat), _lender(seat))
            for number, seat in seats.items()
        }

    def _right(self, old: Right, seat: Seat, left: Collection[str], *, yes: bool, by_name: bool) -> Right:
        holder, lender = _holder(seat), _lender(seat)
        if holder == old.holder or (holder == NOBODY and {old.holder, old.lender} & set(left)):
            return Right(holder, lender)
        if holder == old.lender:
            self._tally["Seats given back"] += 1
        elif yes:
            self._tally["Seats passed after a yes"] += 1
            assert not seat.bot or lender in (old.holder, NOBODY), "A bot's seat cannot be taken back."
        else:
            assert by_name and not seat.bot, "A seat changed hands without a yes."
            assert lender in (old.lender or old.holder, NOBODY), "A seat that was only lent cannot be taken back."
            self._tally["Seats lent, as the whole team came back by name"] += 1
        return Right(holder, lender)


def _holder(seat: Seat) -> str:
    return BOT if seat.bot else seat.token or NOBODY


def _lender(seat: Seat) -> str | None:
    return seat.owner and _holder(seat.owner)


def _cards(game: Game) -> object:
    return game.progress, game.hands, game.played, game.past
