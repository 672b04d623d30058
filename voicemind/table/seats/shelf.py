"""The shelf: every unfinished game that is not on the table. The latest are at hand, and others are recalled.

No command has to remember it. After each one, the game that was on the table is shelved if it has gone.
"""

from collections.abc import Callable
from dataclasses import replace

from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Refused, in_focus
from voicemind.table.core import Core, Part
from voicemind.table.events import News, PutAside
from voicemind.table.questions import Question, Subject
from voicemind.table.seats import chairs, claims, house_rules
from voicemind.table.state import LISTED, SavedGame, Seat


class Shelf(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.handlers = {Verb.BRING_BACK: self._bring_back}
        self._before = core.state
        self._told: dict[str, bool] = {}  # By game: whether its players have heard where it is.
        self._passed: dict[int | None, list[str]] = {}  # For someone who keeps asking: the games that they have seen.

    def tick(self) -> None:
        core, before, self._before = self._core, self._before, self._core.state
        gone = before.team and before.team.game != (core.state.team and core.state.team.game)
        if gone and before.under_way and (saved := before.saved_game()):
            core.change(shelf=(replace(saved, game=in_focus(saved.game)), *core.state.shelf))
            self._announce(core.state.shelf[0])

    def seat_with(self, token: str) -> Seat | None:
        self._fetch(token=token)
        seats = (one for game in self._core.state.shelf for seat in game.seats for one in (seat, seat.owner))
        return next((seat for seat in seats if seat and seat.token == token), None)

    def remind(self, phone: int) -> bool:
        """Tell a newcomer of their game on the shelf, unless they are in another. Return whether they have one."""
        core, state, seat = self._core, self._core.state, self._core.state.joined(phone)
        if seat and not core.who.shelved(phone):
            self._fetch(seat.name, seat.token)
        playing = state.under_way and not (state.gathering or state.lesson) and seat in state.seats
        games = core.who.shelved(phone)
        if games and not (state.asked or playing or (seat and seat.claiming) or self._told.get(games[0].team.game)):
            self._announce(games[0])
        return bool(games)

    def disown(self, token: str) -> None:
        """Cut a phone that has left for good from the shelved games. Its seats there can still be claimed by name."""
        self.tick()  # A game that its leaving has ended must not keep the token either.
        while self._fetch(token=token):
            pass

        def cut(seat: Seat) -> Seat:
            return replace(seat, token="") if seat.token == token else seat

        self._core.change(shelf=tuple(_with_each_seat(game, cut) for game in self._core.state.shelf))

    def _fetch(self, name: str | None = None, token: str | None = None) -> bool:
        """Take more of the stored games to hand, and return whether there were any."""
        state = self._core.state
        at_hand = {team.game for team in (state.team, self._before.team, *(one.team for one in state.shelf)) if team}
        if more := self._core.options.recall(at_hand, name, token):
            self._core.change(shelf=(*state.shelf, *more))
        return bool(more)

    def _announce(self, game: SavedGame) -> None:
        core = self._core
        core.emit(PutAside(tuple(seat.name for seat in game.people()), game.game.progress.level))
        self._told[game.team.game] = any(game in core.who.shelved(phone) for phone in core.present)

    def _bring_back(self, command: Command) -> None:
        """Bring back the game at that place in the list, or the likeliest. If people are playing, ask them first."""
        core, state, place = self._core, self._core.state, command.intent.number
        if place and place > min(len(state.shelf), LISTED):
            raise Refused("not_on_shelf")
        idle = state.lesson or state.gathering or state.resumed
        at_stake = state.under_way and not core.who.deserted and (state.benched(command.phone) or not idle)
        if at_stake and not command.confirmed:
            core.ask(Question(Subject.BRING_BACK, Intent(Verb.BRING_BACK, place), asker=command.phone))
        else:
            self._lay_out(state.shelf[place - 1] if place else self._likeliest(command.phone))

    def _likeliest(self, asker: int | None) -> SavedGame:
        """Return the asker's latest game, or that of those who are here. Asking again at once gives the next one."""
        core, state, seat = self._core, self._core.state, self._core.state.joined(asker)
        earlier = self._passed.get(asker, []) if state.resumed else []
        self._passed = {asker: [*earlier, state.team.game] if state.team else earlier}
        last_seen = {game: turn for turn, game in enumerate(self._passed[asker])}
        if all(game.team.game in last_seen for game in core.who.shelved(asker) or state.shelf):
            self._fetch(*((seat.name, seat.token) if seat and core.who.shelved(asker) else ()))
        ours = {game.team.game for phone in core.present for game in core.who.shelved(phone)}
        games = core.who.shelved(asker) or core.state.shelf
        return min(games, key=lambda game: (last_seen.get(game.team.game, -1), game.team.game not in ours))

    def _lay_out(self, saved: SavedGame) -> None:
        """Put the game on the table at a focus. Whoever has no seat in it goes to the bench."""
        core, state, people = self._core, self._core.state, self._core.who.people
        known = {seat.token: seat for seat in (*people, *state.bench)}
        core.change(next_id=max([state.next_id, *(seat.id + 1 for seat in saved.seats)]))

        def at_this_table(seat: Seat) -> Seat:  # The game may have been stored at another, with other phone numbers.
            here = known.get(seat.token)
            return replace(seat, phone=here.phone if here else chairs.new_id(core), eyes_free=(here or seat).eyes_free)

        seats = _with_each_seat(saved, at_this_table).seats or tuple(people)  # With real cards everyone keeps theirs.
        core.change(seats=seats, bench=(), shelf=tuple(one for one in state.shelf if one is not saved), last_deck=None)
        core.lay_out(in_focus(saved.game), team=saved.team, ledger=saved.ledger, mistake=saved.mistake, resumed=True)
        for person in known.values():
            if (seat := core.state.seat_of(person.phone)) is None:
                chairs.to_bench(core, person)
            elif not seat.owner:  # A name that has been mended since must not come back with the game.
                chairs.rename(core, seat, person.name)
        house_rules.adopt(core, saved.house_rules, *saved.team.players)
        if len(core.state.shelf) < LISTED:
            self._fetch()
        core.tell(News.BROUGHT_BACK)
        claims.give_back(core)
        for seat in core.state.bench:
            claims.claim_by_name(core, seat)


def _with_each_seat(game: SavedGame, change: Callable[[Seat], Seat]) -> SavedGame:
    seats = (replace(change(seat), owner=seat.owner and change(seat.owner)) for seat in game.seats)
    return replace(game, seats=tuple(seats))
