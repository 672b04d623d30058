"""Laying cards by tap and by call, and taking a call back."""

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.table.actions.permissions import (
    A_CALL,
    NO_GAME,
    OF_THIS_KIND,
    UNASKED,
    UNDER_WAY,
    action,
)
from voicemind.table.arbiter import Land, SendBack, Wait
from voicemind.table.events import News, Notice, Probe
from voicemind.table.live import Live
from voicemind.table.view import Phase


@action(Verb.CARD, *UNDER_WAY, UNASKED, OF_THIS_KIND, unanswered=NO_GAME)
def lay(live: Live, command: Command) -> None:
    live.kind.lay(live, command)


def count_say_again(live: Live) -> bool:
    """Count a "say again". Return whether it was the second with no card between, which goes to a focus."""
    live.round.say_agains += 1
    if live.round.say_agains < 2:
        return False
    live.pause()
    live.tell(News.UNCLEAR_CALL)
    return True


def settle(live: Live) -> float | None:
    """Carry out the arbiter's verdicts, and return the moment at which it must be asked again."""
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


@action(Verb.UNDO, A_CALL)
def undo(live: Live, _command: Command) -> None:
    before = live.state.undo
    assert before is not None
    game, news = live.kind.take_back(live, before)
    live.change(game=game, question=None, undo=None, mistake=None, new_round=True)
    live.round.call_resumes = before.stage is rules.Stage.PLAYING
    live.forget_reports()
    live.tell(news)
