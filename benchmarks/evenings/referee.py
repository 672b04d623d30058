"""Keeps its own books on games and seats, and raises AssertionError at the first promise that the table breaks."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from voicemind.commands import Command, Source, Verb
from voicemind.rules import Game
from voicemind.table.messages import Message
from voicemind.table.questions import Subject
from voicemind.table.state import SavedGame, Seat, State
from voicemind.table.view import View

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
    shelved: bool = False


@dataclass
class Books:
    games: dict[str, Entry] = field(default_factory=dict)
    left: frozenset[str] = frozenset()  # Tokens that were given up on purpose.


class Referee:
    def __init__(self, tally: Counter[str], stored: Callable[[], list[SavedGame]]) -> None:
        self._stored = stored
        self.books = Books()
        self._tally = tally

    def check(self, before: State, message: Message | None, sender: str | None, after: State) -> None:
        """Bring the books up to date with one step. `sender` is the token of the phone that tapped or joined."""
        verb = message.intent.verb if isinstance(message, Command) else None
        left = self.books.left | ({sender} if verb is Verb.LEAVE and sender else set())
        games = dict(self.books.games)
        on_table = after.team.game if after.team else None
        shelf = {game.team.game: game for game in after.shelf}
        for name, entry in games.items():
            if name != on_table and not entry.shelved:
                games[name] = replace(entry, shelved=True)
                self._tally["Games shelved"] += 1
        if games.keys() - {on_table, *shelf}:
            shelf = {game.team.game: game for game in self._stored()} | shelf
        for name, entry in games.items():
            if name != on_table:
                assert name in shelf, "An unfinished game is gone."
                assert _cards(shelf[name].game) == _cards(entry.game), "A game changed on the shelf."
                kept = {seat.id: _holder(seat) for seat in shelf[name].seats}
                held = {seat: right.holder for seat, right in entry.rights.items()}
                assert kept.keys() == held.keys(), "A shelved game lost a seat."
                assert all(kept[seat] == token or token in left for seat, token in held.items()), "It lost a token."
        if after.team and after.game:
            entry = games.pop(after.team.game, None)
            if entry and entry.shelved:
                assert _cards(after.game) == _cards(entry.game), "A game came back changed."
                self._tally["Brought back"] += 1
            if after.under_way and not after.gathering:
                rights = self._rights(entry.rights if entry else {}, _agreed(before, message, sender), left, after)
                games[after.team.game] = Entry(after.game, rights)
        self.books = Books(games, left)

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
        self, old: Mapping[int, Right], asked: Mapping[int, Subject], left: Collection[str], after: State
    ) -> dict[int, Right]:
        seats = {} if after.game is None or after.game.real else {seat.id: seat for seat in after.seats}
        for seat, right in old.items():
            if seat not in seats and right.holder != BOT:
                going_on = asked.get(seat) is Subject.GO_ON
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


def _agreed(before: State, message: Message | None, sender: str | None) -> dict[int, Subject]:
    """Return the seats in the open question, if this is a yes to it from someone who may give one."""
    question = before.question
    if not (question and isinstance(message, Command) and message.intent.verb is Verb.YES):
        return {}
    answerer = next((seat for seat in before.seats if sender and seat.token == sender), None)
    # A player who asks to go on, or for a bot, may have nobody else to ask. Their seat must then be their own.
    by_player = answerer and (answerer.phone != question.asker or not answerer.owner)
    about = [seat.id for seat in before.seats if (seat.player or seat).name in question.about]
    return dict.fromkeys(about, question.subject) if by_player or message.source is Source.TYPED else {}


def _holder(seat: Seat) -> str:
    return BOT if seat.bot else seat.token or NOBODY


def _lender(seat: Seat) -> str | None:
    return seat.owner and _holder(seat.owner)


def _cards(game: Game) -> object:
    return game.progress, game.hands, game.played, game.past
