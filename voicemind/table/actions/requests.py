"""What is asked of the hub itself, and changes nothing in the game: questions, its voice, and its sleep."""

from voicemind.commands import Command, Verb
from voicemind.table.actions.permissions import Role, action, need, possible, situation
from voicemind.table.events import News, Requested
from voicemind.table.live import Live, Sleep
from voicemind.table.view import Phase


@action(Verb.STATUS)
@action(Verb.REPEAT)
@action(Verb.HELP)
@action(Verb.RULES)
@action(Verb.HOW_TO_JOIN)
@action(Verb.VOICE)
@action(
    Verb.REVIEW,
    need(lambda now: now.phase is not Phase.PLAYING, "not_in_play"),
    need(lambda now: now.levels_done, "nothing_to_review"),
)
def request(live: Live, command: Command) -> None:
    """Leave the answer to the narrator."""
    live.emit(Requested(command.intent, possible(Role.VOICE, situation(live))))


@action(Verb.SLEEP)
def sleep(live: Live, _command: Command) -> None:
    live.sleep = Sleep.ASLEEP
    live.tell(News.ASLEEP)


@action(Verb.WAKE)
def wake(live: Live, _command: Command) -> None:
    live.sleep = Sleep.AWAKE
    live.tell(News.AWAKE)
