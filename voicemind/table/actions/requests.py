"""What is asked of the hub itself, and changes nothing in the game: questions, its voice, and its sleep."""

from voicemind.commands import Command, Verb
from voicemind.rules import HouseRule
from voicemind.table.actions.permissions import action, need
from voicemind.table.events import News, Requested
from voicemind.table.live import Live, Sleep
from voicemind.table.shown import level_view
from voicemind.table.view import Awaited, LevelView, Phase


@action(Verb.STATUS)
@action(Verb.REPEAT)
@action(Verb.HELP)
@action(Verb.RULES)
@action(Verb.HOW_TO_JOIN)
@action(Verb.VOICE)
@action(
    Verb.REVIEW,
    need(lambda now: now.phase is not Phase.PLAYING, "not_in_play"),
    need(lambda now: now.reviewable, "nothing_to_review"),
)
def request(live: Live, command: Command) -> None:
    """Leave the answer to the narrator."""
    awaited = tuple(seat.name for seat in live.awaited())
    live.emit(Requested(command.intent, awaited, _levels(live)))


def _levels(live: Live) -> tuple[LevelView, ...]:
    """Return the levels that are over, and the one being played unless its pile is hidden."""
    if (game := live.state.game) is None:
        return ()
    levels = game.past if game.over or live.kind.turns_pile else (*game.past, game.level)
    return tuple(level_view(level, HouseRule.GENTLE in game.progress.house_rules) for level in levels)


@action(Verb.SLEEP)
def sleep(live: Live, _command: Command) -> None:
    live.sleep = Sleep.ASLEEP
    live.tell(News.ASLEEP)


@action(Verb.WAKE)
def wake(live: Live, command: Command) -> None:
    live.sleep = Sleep.AWAKE
    if command.spoken:
        live.offer(Awaited.SENTENCE, command.intent)
    live.tell(News.AWAKE)
