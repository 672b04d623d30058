"""With real cards, "no, sixty" puts right a number that the hub misheard.

It changes that card and nothing else. A mistake, a stop, a vote or a "level complete" that came since still stands, and
no card is ever added. Only what the wrong number itself brought about is judged again: a question about it, or the end
of a level that it counted down.
"""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Verb, are_twins
from voicemind.rules import Game, How, Refused, referee
from voicemind.rules.events import Discarded
from voicemind.rules.levels import go_on
from voicemind.table import reports
from voicemind.table.actions.permissions import OF_THIS_KIND, action, need
from voicemind.table.kinds.real_cards import ask_if_skipped, calls_so_far, card_of, has_just_ended, level_of_calls
from voicemind.table.live import Live
from voicemind.table.view import Ask


@action(
    Verb.CORRECT,
    OF_THIS_KIND,
    need(lambda now: now.called or now.undo, "nothing_to_undo"),  # Release 0.1 offered it whenever there was an undo.
    unanswered=["not_real_cards", "already_called"],  # Several people correct the same card.
)
def correct(live: Live, command: Command) -> None:
    card, calls = card_of(command), calls_so_far(live)
    if not calls:
        raise Refused("nothing_to_undo")
    wrong = _misheard(live, command, calls)
    right = None if card in calls else card  # If it is there already, the wrong number was a second report of it.
    live.choruses.pop(reports.call_of(wrong), None)
    if doubted := live.doubted:
        _correct_around_question(live, doubted, wrong, right)
        if right is None and wrong == doubted:
            _repeat(live, level_of_calls(live), card)
    elif (unended := _before_countdown(live)) is not None and (right or not reports.is_confirmed(live, reports.LEVEL)):
        _judge(live, referee.amend(unended, wrong, right), card)
    elif has_just_ended(live):
        live.change(game=referee.amend_last_level(live.game, wrong, right))
        _repeat(live, level_of_calls(live), card)
    else:
        _judge(live, referee.amend(live.game, wrong, right), card)
    state = live.state
    live.change(
        undo=state.undo and referee.in_order(referee.amend(state.undo, wrong, right)),
        mistake=state.mistake and referee.amend_mistake(state.mistake, wrong, right),
    )


def _misheard(live: Live, command: Command, calls: list[int]) -> int:
    """Return the call that is being corrected. Others may have been made since, so it need not be the last."""
    card, last = card_of(command), calls[-1]
    level = level_of_calls(live)
    latest_first = [one for one in reversed(calls) if one != card]
    suspects = [one for one in latest_first if one == live.doubted or reports.may_be_misheard(live, one, command)]
    # If the card is there already, the wrong number can only have been another report of it.
    near = suspects if card in calls else [*suspects, last, *level.pile[-1:]]
    if card in calls and reports.was_corrected(live, card):  # A second voice is making the same correction.
        suspects = [one for one in suspects if one == live.doubted]
    alike = [*(one for one in near if are_twins(one, card)), *(one for one in suspects if _share_a_digit(one, card))]
    if alike:
        return alike[0]
    if card == last or (card in calls and not live.doubted):
        raise Refused("already_called")
    top = max(level.pile, default=0)
    if live.doubted:  # They have said that it was not skipped, so perhaps it only seemed so under a wrong top card.
        return top if live.state.ask is not Ask.SKIPPED and card < last < top else last
    # A card that was skipped cannot be higher than the one that skipped it.
    return top if level.played[-1].how is How.SKIPPED and last < top < card else last


def _share_a_digit(card: int, other: int) -> bool:
    return card // 10 == other // 10 or card % 10 == other % 10


def _correct_around_question(live: Live, doubted: int, wrong: int, right: int | None) -> None:
    """Correct the number that the hub asked about, or the pile that made it look skipped, and then judge it again."""
    asking = live.state.ask is Ask.SKIPPED
    game = live.state.undo if asking and live.state.undo else live.game
    said_skipped = not referee.looks_skipped(game, doubted)  # "I had thirty" is never a card for the pile.
    game, card = referee.in_order(referee.amend(game, wrong, right)), right if wrong == doubted else doubted
    live.doubted = None
    live.change(game=game, question=None if asking else live.state.question, undo=game if card else None)
    if card and (said_skipped or referee.looks_skipped(game, card)):
        ask_if_skipped(live, game, card)
    elif card:
        _judge(live, referee.with_laid(game, card, game.last_stamp), card)


def _before_countdown(live: Live) -> Game | None:
    """Return the level with its last call in it and not yet ended, if it was that call which ended it."""
    before = live.state.undo
    if before is None or not has_just_ended(live):
        return None
    level = live.game.past[-1]
    how = referee.discarding(before) or (How.LAID if level.played[-1].card in level.pile else None)
    if how is None or len(level.played) == len(before.played):
        return None
    last = level.played[-1]
    if how is How.LAID:
        return referee.with_laid(before, last.card, last.at)
    return replace(before, played=(*before.played, last))


def _judge(live: Live, game: Game, card: int) -> None:
    """Make the corrected level the table's. It may now be over, not over after all, or have a card out of order."""
    if (low := referee.misplaced(game)) is not None and not referee.is_paid_for(game, low):
        reports.forget_level(live)
        live.change(game=referee.amend(game, low, None))
        ask_if_skipped(live, live.game, low)
        return
    game = referee.in_order(game)
    after, events = go_on(game, live.chance)
    _repeat(live, game.level, card)
    if (after.progress, len(after.past)) == (live.game.progress, len(live.game.past)):
        live.change(game=replace(live.game, played=after.played, past=after.past))
        return
    undo = live.state.undo
    reports.forget_level(live)
    live.commit((after, events))
    live.change(undo=undo, new_round=not events)


def _repeat(live: Live, level: rules.Level, card: int) -> None:
    live.emit(rules.Laid(None, card) if card in level.pile else Discarded(card))
