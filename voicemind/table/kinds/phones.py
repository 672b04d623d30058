"""The game on phones: the hub deals, knows every hand, and has a seat for each player."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from voicemind import rules
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.rules import Game, HouseRule, Refused, referee
from voicemind.rules.levels import deal, in_focus
from voicemind.rules.progress import FEWEST_PLAYERS, most_players
from voicemind.table import names
from voicemind.table.events import Event, News
from voicemind.table.kinds.kind import Kind
from voicemind.table.state import Seat, State
from voicemind.table.view import Phase

if TYPE_CHECKING:
    from voicemind.table.actions.permissions import Situation
    from voicemind.table.live import Live

SAID_WHILE_TAPPING = 1.5  # People say their card as they tap it, and the tap comes first.
_FOR_THE_REFEREE = (Verb.MISTAKE, Verb.LEVEL_COMPLETE, Verb.TURN_OVER, Verb.CORRECT, Verb.HAD)


class WithPhones(Kind):
    def first_level(self, live: Live, house_rules: frozenset[HouseRule]) -> Game:
        if live.state.last_deck and not _are_enough(_here(live)):
            return begin_real(live, live.state.last_deck, house_rules)
        gather(live)
        return deal_to_seats(live, house_rules)

    def blind_level(self, live: Live) -> Game:
        gather(live)
        return deal_face_down(live)

    def dealt_in(self, state: State) -> tuple[Seat, ...]:
        return state.seats

    def obstacle(self, verb: Verb, phase: Phase) -> str | None:
        if verb is Verb.CARD:
            return None if phase is Phase.PLAYING else "not_open"
        return "not_real_cards" if verb in _FOR_THE_REFEREE else None

    def has_enough_players(self, live: Live) -> bool:
        return bool(live.state.last_deck) or _are_enough(_here(live))

    def is_deserted(self, live: Live) -> bool:
        return not any(map(live.is_here, live.people()))

    def has_same_team(self, live: Live) -> bool:
        team = [seat for seat in live.state.seats if seat.id in live.game.hands]
        someone_here = any(live.is_here(seat) for seat in team if not seat.bot)
        return len(team) == len(live.game.hands) and (someone_here or not live.present)

    def meant(self, now: Situation, intent: Intent) -> Intent:
        """Take "no, thirteen" as a no, or else as taking back the card that the hub misheard.

        Of "stop, I had thirty" only the stop matters, as the hub sees a mistake for itself.
        """
        if intent.verb is Verb.HAD:
            return replace(intent, verb=Verb.REFOCUS, number=None)
        if intent.verb is not Verb.CORRECT:
            return intent
        return Intent(Verb.NO) if now.ask else Intent(Verb.UNDO) if now.undo else intent

    def has_several_voices(self, live: Live) -> bool:
        return len(live.people()) > 1

    def readied_by(self, live: Live, command: Command) -> Iterable[int]:
        if not command.spoken:
            return [seat.id for seat in live.state.seats if seat.phone == command.phone]
        live.round.told_waiting = ()
        named = command.intent.names
        meant = [seat for seat in live.people() if not named or seat.name in named]
        if untapped := [seat for seat in meant if seat.eyes_free and seat.id not in live.game.ready]:
            live.tell(News.WAITING_FOR_TAP, *untapped)
        return [seat.id for seat in meant if live.is_here(seat) and not seat.eyes_free]

    def agreed_by(self, live: Live, command: Command) -> Iterable[int]:
        if not command.spoken:
            return [seat.id for seat in live.state.seats if seat.phone == command.phone]
        untapped = [seat for seat in live.awaited() if seat.eyes_free and self.has_several_voices(live)]
        if untapped:
            live.tell(News.WAITING_FOR_VOTE, *untapped)
        return [seat.id for seat in live.awaited() if seat not in untapped]

    def lay(self, live: Live, command: Command) -> None:
        card, held = command.intent.number, {held.card for held in live.arbiter.held}
        if command.spoken and not self.takes_calls(live):
            raise Refused("face_down")
        if command.source is Source.MICROPHONE and (card in held or _was_just_tapped(live, command)):
            return
        for seat in live.people() if command.spoken else filter(None, [live.state.seat_of(command.phone)]):
            if card and card == next((own for own in live.game.hands[seat.id] if own not in held), None):
                self.put_down(live, seat, card, command)
                return
        raise Refused("say_again" if command.spoken else "not_lowest")

    def take_back(self, live: Live, before: Game) -> tuple[Game, News]:
        """Deal the level again if the call showed cards other than itself."""
        after = live.game
        played = after.past[-1].played if len(after.past) > len(before.past) else after.played
        if len(played) > len(before.played) + 1:
            return deal(before, live.chance), News.DEALT_AGAIN
        return in_focus(before), News.UNDONE


class InLesson(WithPhones):
    def published(self, events: Iterable[rules.Event], before: Game) -> Iterable[Event]:
        """Leave out the end of a level: the lesson's deals are no levels, and it announces its own next step."""
        return [one for one in events if not isinstance(one, rules.Completed | rules.Dealt | rules.Won | rules.Lost)]


def gather(live: Live, fewest: int = FEWEST_PLAYERS) -> None:
    """Seat everyone who is here, as far as there is room. Those who are away wait on the bench."""
    state = live.state
    everyone = (*state.seats, *state.bench)
    here = _here(live)
    in_turn = sorted(here, key=lambda seat: (seat.bot, seat in state.bench and not seat.promised))
    chosen = in_turn[: most_players(state.house_rules)]
    if not _are_enough(chosen, fewest):
        raise Refused("too_few")
    seats: list[Seat] = []
    for seat in here:
        if seat in chosen:
            seats.append(replace(seat.plain(), name=names.told_apart(seat.name, (other.name for other in seats))))
    live.change(
        seats=tuple(seats), bench=tuple(seat.plain() for seat in everyone if seat not in chosen and not seat.bot)
    )


def _here(live: Live) -> list[Seat]:
    state = live.state
    everyone = (*state.seats, *state.bench)
    return [seat for seat in everyone if live.is_here(seat) and not (state.lesson and seat.id == state.lesson.bot)]


def _are_enough(seats: list[Seat], fewest: int = FEWEST_PLAYERS) -> bool:
    return len(seats) >= fewest and not all(seat.bot for seat in seats)


def deal_to_seats(live: Live, house_rules: frozenset[HouseRule]) -> Game:
    return rules.new_game((seat.id for seat in live.state.seats), live.chance, house_rules)


def deal_face_down(live: Live) -> Game:
    """Deal blind mode with the team's lives and shurikens, to a table that may have gained or lost a friend."""
    won, game = live.game.progress, deal_to_seats(live, live.state.house_rules)
    return replace(game, progress=replace(game.progress, lives=won.lives, shurikens=won.shurikens, face_down=True))


def begin_real(live: Live, players: int, house_rules: frozenset[HouseRule]) -> Game:
    """Return a first level with real cards. Bots leave the table, as they cannot hold any."""
    game = referee.begin(players, house_rules, live.chance)
    live.change(seats=tuple(live.people()))
    return game


def _was_just_tapped(live: Live, command: Command) -> bool:
    card = command.intent.number
    recent = card in live.last_landed and command.began < live.last_landed[card] + SAID_WHILE_TAPPING
    return recent and card in live.game.level.pile
