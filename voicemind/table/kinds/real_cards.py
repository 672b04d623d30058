"""The game with real cards: the hub knows no hand and no seat, only what the players tell it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import Game, HouseRule, Refused, Stage, referee
from voicemind.rules.levels import Outcome, in_focus
from voicemind.rules.progress import CARDS, FEWEST_PLAYERS
from voicemind.table import reports, shown
from voicemind.table.events import Event, News
from voicemind.table.kinds.kind import Kind
from voicemind.table.kinds.phones import WithPhones, begin_real
from voicemind.table.state import Question, Seat, State
from voicemind.table.view import Ask, Phase, Reveal

if TYPE_CHECKING:
    from voicemind.table.live import Live


class WithRealCards(Kind):
    anyone_may_act = True
    is_reported = True
    keeps_mistake = True

    def first_level(self, live: Live, house_rules: frozenset[HouseRule]) -> Game:
        # An old game of real cards is no reason to turn away friends who have come with their phones.
        with_phones = live.resumed and sum(map(live.is_here, live.state.seats)) >= FEWEST_PLAYERS
        players = live.options.deck if with_phones else self.deck(live)
        return begin_real(live, players, house_rules) if players else WithPhones().first_level(live, house_rules)

    def blind_level(self, live: Live) -> Game:
        return rules.play_blind(live.game, live.chance)

    def dealt_in(self, state: State) -> tuple[Seat, ...]:
        return ()

    def obstacle(self, verb: Verb, phase: Phase) -> str | None:
        return {Verb.ADD_BOT: "real_cards", Verb.REMOVE_BOT: "real_cards", Verb.DEAL_IN: "deal_real"}.get(verb)

    def deck(self, live: Live) -> int | None:
        return len(live.game.hands) if live.state.game else live.options.deck

    def can_teach(self, live: Live) -> bool:
        return bool(live.present) and not live.options.deck

    def takes_calls(self, live: Live) -> bool:
        if referee.discarding(live.game) or self.is_turning(live.game):
            return live.phase is not Phase.ASKING
        return super().takes_calls(live)

    def is_turning(self, game: Game | None) -> bool:
        return bool(game and game.real and game.real.turning)

    def called_so_far(self, game: Game) -> Reveal | None:
        if game.over or not self.is_turning(game):
            return None
        pile = game.level.pile
        return shown.reveal(pile, len(pile), game.cards_left, game.progress)

    def published(self, events: Iterable[rules.Event], before: Game) -> Iterator[Event]:
        """Tell of a card that came too soon as soon as the call that shows it has been made."""
        for event in events:
            yield event
            if isinstance(event, rules.Laid) and event.card and self.is_turning(before):
                yield from filter(None, [shown.out_of_order((*before.level.pile, event.card))])

    def lay(self, live: Live, command: Command) -> None:
        # The card is on the real table already, so the hub must not lose it by waiting for its own chime.
        opens = live.game.stage is Stage.FOCUS and (live.round.call_resumes or live.round.opens_by is not None)
        game = live.opened()[0] if opens else live.game
        if (outcome := _judge_call(live, game, command)) is None:
            _below_the_pile(live, game, command)
            return
        if opens:
            live.open_play()
        live.round.say_agains = 0
        live.commit(outcome, called=True)

    def lay_late(self, live: Live, command: Command) -> None:
        """Count the card as what it was when the call began, laid or discarded, and leave the table as it is now."""
        now, then = live.game, live.games_since(command.began)[0]
        now.require(Stage.FOCUS, Stage.PLAYING, Stage.VOTING)
        discarding = referee.discarding(now) or referee.discarding(then)
        if not (discarding or then.stage is Stage.PLAYING) or live.round.call_resumes:
            self.lay(live, command)
            return
        as_called = referee.with_discarding(replace(now, stage=Stage.PLAYING), discarding)
        if (outcome := _judge_call(live, as_called, command)) is None:
            _below_the_pile(live, as_called, command)
            return
        after, events = outcome
        if after.past == now.past:
            after = replace(now, played=after.played)
        else:
            live.change(question=None)  # It was about the level that this card ends.
        live.commit((after, events), called=True)
        live.change(undo=as_called)

    def take_back(self, live: Live, before: Game) -> tuple[Game, News]:
        return in_focus(referee.with_discarding(before, None) if before.stage is Stage.PLAYING else before), News.UNDONE


def card_of(command: Command) -> int:
    card = command.intent.number
    if card is None or card not in CARDS:
        raise Refused("no_such_card")
    return card


def has_just_ended(live: Live) -> bool:
    """Return whether the latest thing that the players reported has ended a level."""
    return live.state.undo is not None and len(live.state.undo.past) < len(live.game.past)


def level_of_calls(live: Live) -> rules.Level:
    """Return the level that the latest calls were made in: this one, or one that has only just ended."""
    return live.game.past[-1] if has_just_ended(live) else live.game.level


def calls_so_far(live: Live) -> list[int]:
    """Return the numbers that may be corrected, in the order of their calls."""
    if live.state.game is None:
        return []
    return [*(one.card for one in level_of_calls(live).played), *filter(None, [live.doubted])]


def ask_if_skipped(live: Live, game: Game, card: int) -> None:
    """Ask about the card. `game` is what an undo or a correction goes back to."""
    live.ask(Question(Ask.SKIPPED, (str(card),), card=card))
    live.change(undo=game)
    live.doubted = card


def _judge_call(live: Live, game: Game, command: Command) -> Outcome | None:
    """Return what the call would lead to in `game`, or None if it is below the pile. Nothing changes yet."""
    card = card_of(command)
    return None if referee.looks_skipped(game, card) else referee.call(game, card, live.stamp, live.chance)


def _below_the_pile(live: Live, game: Game, command: Command) -> None:
    if live.state.ask is Ask.SKIPPED:
        raise Refused("answer_first")
    if reports.is_amid_mistake(live, command):  # Someone said "ready" before this discard was called.
        live.commit(referee.discard(live.game, card_of(command), live.chance), called=True)
    else:
        ask_if_skipped(live, game, card_of(command))
