"""Laying cards by tap and by call, and taking a call back."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Source
from voicemind.rules import Refused
from voicemind.rules.levels import deal, in_focus
from voicemind.table.arbiter import Land, SendBack, Wait
from voicemind.table.events import News, Notice, Probe
from voicemind.table.live import NEVER, Live
from voicemind.table.state import Seat
from voicemind.table.view import Phase

SAID_WHILE_TAPPING = 1.5  # People say their card as they tap it, and the tap comes first.


def lay(live: Live, command: Command) -> None:
    card, game = command.intent.number, live.game
    if not command.spoken:
        seat = live.state.seat_of(command.phone)
        if seat is None or card is None or card != _lowest(live, seat):
            raise Refused("not_lowest")
    elif game.progress.face_down:
        raise Refused("face_down")
    elif card is not None and command.source is Source.MICROPHONE and _was_just_tapped(live, card, command.began):
        return
    else:
        seat = next((seat for seat in live.people() if card is not None and card == _lowest(live, seat)), None)
        if seat is None or card is None:
            raise Refused("say_again")
    if game.progress.face_down:
        live.move(rules.Lay(seat.id, card, live.stamp, live.arbiter.lay_face_down(card, seat, live.now)))
    else:
        live.arbiter.hold(card, seat, command.began, live.now, called=command.spoken)


def _lowest(live: Live, seat: Seat) -> int | None:
    held = {held.card for held in live.arbiter.held}
    return next((card for card in live.game.hands[seat.id] if card not in held), None)


def _was_just_tapped(live: Live, card: int, began: float) -> bool:
    if any(held.card == card for held in live.arbiter.held):
        return True
    return card in live.game.level.pile and began < live.last_landed.get(card, NEVER) + SAID_WHILE_TAPPING


def count_say_again(live: Live) -> bool:
    """Whether that was the second before any card landed, which leads to a focus."""
    live.round.say_agains += 1
    if live.round.say_agains < 2:
        return False
    live.pause()
    live.tell(News.UNCLEAR_CALL)
    return True


def settle(live: Live) -> float | None:
    """Carry out the arbiter's verdicts. Gives the moment at which it next has something to say."""
    while live.phase is Phase.PLAYING:
        arbiter, game = live.arbiter, live.game
        match arbiter.settle(game.hands, live.state.seats, live.now) or arbiter.watch_face_down(live.now):
            case Land(cards):
                live.round.say_agains = 0
                landing = rules.LayTogether(frozenset(held.card for held in cards), live.stamp)
                live.move(landing, called=any(held.called for held in cards))
            case SendBack(why, names):
                live.pause()
                live.emit(Notice(why, names))
            case Probe() as probe:
                live.emit(probe)
            case Wait(until):
                return until
            case None:
                break
    return None


def undo(live: Live, _command: Command) -> None:
    before, after = live.state.undo, live.game
    if before is None:
        raise Refused("nothing_to_undo")
    played = after.past[-1].played if len(after.past) > len(before.past) else after.played
    others_shown = not before.real and len(played) > len(before.played) + 1
    game = deal(before, live.chance) if others_shown else in_focus(before)
    if game.real and before.stage is rules.Stage.PLAYING:
        game = replace(game, real=replace(game.real, discarding=None))
    live.change(game=game, question=None, undo=None, mistake=None, new_round=True)
    live.round.call_resumes = before.stage is rules.Stage.PLAYING
    live.last_counted.clear()
    live.tell(News.DEALT_AGAIN if others_shown else News.UNDONE)
