"""What players tell the referee of real cards, besides the cards themselves."""

from voicemind import rules
from voicemind.commands import Command, Source, Verb, are_twins
from voicemind.rules import How, Refused, referee
from voicemind.rules.levels import deal
from voicemind.table import reports
from voicemind.table.actions.permissions import NO_GAME, OF_THIS_KIND, UNASKED, UNDER_WAY, action, need
from voicemind.table.events import CountedAlready, News
from voicemind.table.kinds.real_cards import ask_if_skipped, card_of
from voicemind.table.live import Live
from voicemind.table.view import Ask, Phase

_NO_OTHER_QUESTION = need(lambda now: now.ask in (None, Ask.SKIPPED), "answer_first")


@action(Verb.MISTAKE, *UNDER_WAY, OF_THIS_KIND, _NO_OTHER_QUESTION, unanswered=[*NO_GAME, "not_real_cards"])
def mistake(live: Live, _command: Command) -> None:
    question = live.state.question
    _confess(live, question.card if question else None)


@action(
    Verb.HAD,
    *UNDER_WAY,
    OF_THIS_KIND,
    _NO_OTHER_QUESTION,
    unanswered=[*NO_GAME, "answer_first", "already_called", "nothing_skipped"],
)
def had(live: Live, command: Command) -> None:
    """Take "stop, I had thirty" as a mistake if 30 is below the pile. Without the stop, or in any doubt, only ask."""
    card, game, question = card_of(command), live.game, live.state.question
    stops = command.intent.pointed or not command.spoken
    sure = not command.intent.guessed
    # "Wait, I had to…" sounds like a 2, and "wait, sixteen" may be correcting a 60.
    mistakable = command.source is Source.MICROPHONE and (card < 10 or are_twins(card, max(game.level.pile, default=0)))
    interrupts = stops and live.phase is Phase.PLAYING
    if live.kind.turns_pile or referee.was_called(game, card):
        if not interrupts:
            raise Refused("nothing_skipped" if live.kind.turns_pile else "already_called")
        live.move(rules.Refocus())
    elif question:
        if not (sure and (stops or card == question.card)):
            raise Refused("answer_first")
        _skip_both(live, question.card or card, card)
    elif referee.discarding(game) or reports.is_amid_mistake(live, command):
        if interrupts:
            live.move(rules.Refocus())
        if sure:
            live.commit(referee.discard(live.game, card, live.chance), called=True)
    elif referee.looks_skipped(game, card) and stops and sure and not mistakable:
        skip(live, card)
    elif referee.looks_skipped(game, card) or interrupts or reports.is_amid(live, reports.STOP, command):
        ask_if_skipped(live, game, card)
    else:
        raise Refused("nothing_skipped")


def skip(live: Live, card: int) -> None:
    """Count this card as skipped. If it was only overlooked after the last mistake, that costs nothing."""
    if not referee.is_paid_for(live.game, card):
        _confess(live, card)
        return
    live.pause()
    live.tell(News.SAME_MISTAKE)
    live.commit(referee.discard(referee.with_discarding(live.game, How.SKIPPED), card, live.chance), called=True)


def _skip_both(live: Live, asked_about: int, card: int) -> None:
    """Count the card as skipped, with the one in the open question unless that may have been the same, misheard."""
    both = asked_about != card and not are_twins(asked_about, card) and live.game.cards_left > 1
    skip(live, card)
    if both and live.state.under_way and not referee.was_called(live.game, asked_about):
        live.commit(referee.discard(live.game, asked_about, live.chance), called=True)


def _confess(live: Live, skipped: int | None) -> None:
    outcome = referee.confess(live.game, skipped, live.chance)
    live.change(question=None)
    live.commit(outcome, called=True)


@action(Verb.LEVEL_COMPLETE, *UNDER_WAY, OF_THIS_KIND, UNASKED, unanswered=["not_real_cards"])
def level_complete(live: Live, command: Command) -> None:
    if reports.ended_early(live, command):
        live.commit((deal(live.game, live.chance), ()), called=True)
        live.emit(CountedAlready(Verb.LEVEL_COMPLETE, may_insist=True))
    else:
        live.commit(referee.complete(live.game, live.chance), called=True)


@action(
    Verb.TURN_OVER,
    *UNDER_WAY,
    OF_THIS_KIND,
    UNASKED,
    need(lambda now: now.kind.turns_pile, "face_up"),
    need(lambda now: not now.turning or now.phase is Phase.FOCUS, "turning"),
)
def turn_over(live: Live, _command: Command) -> None:
    live.commit(referee.turn_over(live.game))
    live.tell(News.TURNING)


@action(Verb.SET, *UNDER_WAY, OF_THIS_KIND, need(lambda now: now.kind.is_reported, "not_real_cards"))
@action(Verb.STRIKE, need(lambda now: False, "not_real_cards"))
def _awaits_the_ledger(_live: Live, _command: Command) -> None:
    raise Refused("not_real_cards")
