"""Refereeing real cards."""

from voicemind import rules
from voicemind.commands import Command, Source
from voicemind.rules import Refused, Stage, referee
from voicemind.rules.levels import Outcome
from voicemind.rules.progress import CARDS
from voicemind.table.actions import focus
from voicemind.table.events import News
from voicemind.table.live import NEVER, Live
from voicemind.table.state import Question
from voicemind.table.view import Ask

CHORUS = 5.0  # Several people may say "mistake" or "level complete" about the same thing.
AFTER_COUNTDOWN = 20.0  # Or say "level complete" about a level that the hub has already counted down.


def call(live: Live, command: Command) -> None:
    card = command.intent.number
    if card is None or card not in CARDS:
        raise Refused("no_such_card")
    opens = live.game.stage is Stage.FOCUS and _is_as_good_as_open(live)
    game = focus.opened(live)[0] if opens else live.game
    if referee.looks_skipped(game, card):
        live.ask(Question(Ask.SKIPPED, (str(card),), card=card))
        live.change(undo=game)
        return
    outcome = referee.call(game, card, live.stamp, live.chance)
    if opens:
        focus.open_play(live)
    live.round.say_agains = 0
    _commit(live, outcome, AFTER_COUNTDOWN)


def _is_as_good_as_open(live: Live) -> bool:
    """The card is on the real table already, so the hub must not lose it by waiting for its own chime."""
    return live.round.call_resumes or live.round.opens_by is not None


def correct(live: Live, command: Command) -> None:
    state, before = live.state, live.state.undo
    if before is None:
        raise Refused("nothing_to_undo")
    live.change(game=before, question=None, undo=None, mistake=None, new_round=before.past != live.game.past)
    try:
        call(live, command)
    except Refused:
        live.state = state
        raise


def mistake(live: Live, command: Command) -> None:
    question = live.state.question
    if question is None:
        _refuse_chorus(live, command, "mistake")
    charge(live, question.card if question else None)


def charge(live: Live, skipped: int | None) -> None:
    outcome = referee.confess(live.game, skipped, live.chance)
    live.change(question=None)
    _commit(live, outcome, AFTER_COUNTDOWN)


def level_complete(live: Live, command: Command) -> None:
    if live.game.stage is Stage.FOCUS and not live.game.played:
        if live.now < live.last_counted.get("countdown", NEVER):
            raise Refused("already_counted")
        _refuse_chorus(live, command, "level")
    _commit(live, referee.complete(live.game, live.chance), 0)


def turn_over(live: Live, _command: Command) -> None:
    live.commit(referee.turn_over(live.game))
    live.tell(News.TURNING)


def _refuse_chorus(live: Live, command: Command, what: str) -> None:
    if command.source is Source.MICROPHONE and command.began < live.last_counted.get(what, NEVER):
        raise Refused("already_counted")


def _commit(live: Live, outcome: Outcome, countdown: float) -> None:
    live.commit(outcome, called=True)
    for event in outcome[1]:
        if isinstance(event, rules.Mistake):
            live.last_counted["mistake"] = live.now + CHORUS
        elif isinstance(event, rules.Completed):
            live.last_counted = {"level": live.now + CHORUS, "countdown": live.now + countdown}
