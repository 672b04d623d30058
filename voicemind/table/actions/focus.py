"""Getting ready, opening play, and stopping it."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Fact, Intent, Source, Verb
from voicemind.table import late_speech, reports, voices
from voicemind.table.actions import requests
from voicemind.table.actions.permissions import (
    NO_GAME,
    UNASKED,
    UNDER_WAY,
    action,
    need,
)
from voicemind.table.events import Asked, Hushed, News
from voicemind.table.live import Live
from voicemind.table.view import Ask, Phase

LONGEST_LINE = 3.0  # The chime waits no longer than this for the hub to finish speaking.
BREATH = 1.5  # Seconds of stillness between the last hand and the chime.


@action(
    Verb.READY,
    *UNDER_WAY,
    UNASKED,
    need(lambda now: now.phase is Phase.FOCUS, "already_open"),
    unanswered=["already_open"],
)
def ready(live: Live, command: Command) -> None:
    if not command.intent.on:
        for seat in live.kind.readied_by(live, command):
            live.move(rules.Ready(seat, on=False))
        return
    if voices.is_one_of_several(live, command) and not command.intent.names:
        voices.count(live, command, Verb.READY)
        return
    for seat in live.kind.readied_by(live, command):
        live.move(rules.Ready(seat))
    live.round.by_hand |= command.intent.by_hand
    if command.intent.names and live.awaited():
        requests.request(live, replace(command, intent=Intent(Verb.STATUS, topic=Fact.NOT_READY)))
    if command.source is not Source.BOT:
        live.resumed = False
        live.change(undo=None)


@action(Verb.REFOCUS, *UNDER_WAY, unanswered=NO_GAME, waits_for_held_cards=True)
def refocus(live: Live, command: Command) -> None:
    question = live.state.question
    shouted = command.source is Source.MICROPHONE and command.began < live.round.since + reports.CHORUS
    if question and question.ask is Ask.SKIPPED and shouted:
        live.emit(Asked(question.ask, question.about))  # It is about the same card, and has cut the question short.
        return
    if question:
        live.change(question=None)
    live.move(rules.Refocus())
    live.round.offer = live.round.voices = None
    late_speech.note_refocus(live, command)


def watch(live: Live) -> None:
    """Open play when it is due. Runs after everything that the table does."""
    if live.phase is not Phase.FOCUS:
        return
    away = {seat.id for seat in live.dealt_in() if not live.is_here(seat)}
    if live.game.hands.keys() - live.game.ready - away or live.kind.is_deserted(live):
        live.round.opens_by = None
    elif missed := live.missed():
        live.round.opens_by = None
        if live.round.told_waiting != (names := tuple(seat.name for seat in missed)):
            live.round.told_waiting = names
            live.tell(News.WAITING_FOR_PHONE, *missed)
    else:
        _lead_up_to_chime(live)


def _lead_up_to_chime(live: Live) -> None:
    """Let the hub finish its line, then take one breath if hands are on the table, and then open play."""
    lull = live.round
    if lull.opens_by is None:
        lull.quiet, lull.breathing = live.await_quiet(), False
        lull.opens_by = live.now + (LONGEST_LINE if lull.quiet else 0)
    if live.now < lull.opens_by:
        return
    if lull.by_hand and not lull.breathing:
        lull.opens_by, lull.quiet, lull.breathing = live.now + BREATH, None, True
        live.emit(Hushed())
    else:
        live.open_play()


def quiet(live: Live, number: int) -> None:
    """Stop waiting for the hub's line, if this says that it is over."""
    if live.round.opens_by is not None and number == live.round.quiet:
        live.round.opens_by = live.now
