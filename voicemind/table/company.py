"""Who is at the table, who is waiting and who is missing."""

from voicemind.rules import FEWEST_PLAYERS, Stage, most_players
from voicemind.table.questions import Subject
from voicemind.table.state import SavedGame, Seat, State
from voicemind.table.view import Phase


class Company:
    """What follows from one state and the phones that are connected. It never changes."""

    def __init__(self, state: State, present: frozenset[int], deck: int | None) -> None:
        game, self.state, self.present = state.game, state, present
        # How many play with real cards. In the lobby `--deck` decides that.
        self.deck = (len(game.hands) if game.real else None) if game else deck
        self.people = [seat for seat in state.seats if not seat.bot]
        self.dealt_in = () if self.deck else state.seats
        self.away = [seat for seat in self.people if seat.phone not in present]
        self.missed = [seat for seat in self.away if game and not game.over and game.hands.get(seat.id)]  # With cards.
        self.waiting = [seat for seat in state.bench if seat.phone in present]
        self.promised = [seat for seat in self.waiting if seat.promised]
        self.deserted = not self.deck and len(self.away) == len(self.people)
        self.alone = state.under_way and len(self.dealt_in) == 1
        # Nobody has played on since a restart or a long absence, and those who are here may be a new group.
        left_behind = state.resumed and bool(self.deck or (self.away and self.waiting))
        self.abandoned = state.under_way and (self.deserted or left_behind)
        # A newcomer may sit down now, and need not wait for the next game.
        self.seating = not (state.under_way and state.team and self.dealt_in) or (state.gathering and not self.deserted)

    def is_here(self, seat: Seat) -> bool:
        return seat.bot or seat.phone in self.present

    def is_claiming(self, seat: Seat) -> bool:
        question = self.state.question
        return seat.claiming or bool(question and question.subject is Subject.CLAIM and question.asker == seat.phone)

    def has_room(self, seat: Seat) -> bool:
        """Return whether there is a chair for this person that takes no other person's, and breaks no promise."""
        taken = sum(other.player is not None for other in self.state.seats)
        promised = sum(other.promised for other in self.state.bench if other.phone != seat.phone)
        return taken + promised < most_players(self.state.house_rules)

    def has_room_for_bot(self) -> bool:
        """Return whether a bot could sit down, or stand in. A game that has opened takes no more than it began with."""
        state, most = self.state, most_players(self.state.house_rules)
        if state.under_way and state.team and not state.gathering:
            return bool(self.away) or len(state.seats) < min(state.team.seats, most)
        return len(state.seats) - len(self.away) < most

    def may_deal_in(self) -> bool:
        game = self.state.game
        return game is not None and self.state.phase is Phase.FOCUS and (self.alone or not game.played)

    def crowded_out(self) -> list[Seat]:
        """Return those who are here and wait, though not even the next game has a chair for them."""
        waiting = () if self.abandoned else self.waiting
        return [seat for seat in waiting if not (seat.promised or self.is_claiming(seat) or self.has_room(seat))]

    def awaited(self) -> list[Seat]:
        """Return the seats that have yet to get ready in a focus, or to answer a vote."""
        game = self.state.game
        if game is None or self.state.question or game.stage not in (Stage.FOCUS, Stage.VOTING):
            return []
        return [seat for seat in self.dealt_in if seat.id not in game.ready | game.agreed]

    def for_next_game(self) -> list[Seat]:
        """Return all who are here, at the table or on the bench, but for a bot that only sat down for the lesson."""
        helper = self.state.lesson and self.state.lesson.bot
        return [seat for seat in (*self.state.seats, *self.waiting) if self.is_here(seat) and seat.id != helper]

    def can_start(self) -> bool:
        return bool(self.deck or self.state.last_deck) or are_enough(self.for_next_game())

    def shelved(self, phone: int | None) -> list[SavedGame]:
        """Return the games at hand on the shelf in which this phone, or its player's name, has a seat."""
        seat = self.state.joined(phone)
        if seat is None or seat.bot:
            return []
        return [game for game in self.state.shelf if any(map(seat.is_same_person, game.people()))]


def are_enough(seats: list[Seat], fewest: int = FEWEST_PLAYERS) -> bool:
    return len(seats) >= fewest and not all(seat.bot for seat in seats)
