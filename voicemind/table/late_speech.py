"""The one rule for late speech: a command counts for the moment at which it began.

The hub hears a sentence a second or more after its first word, and a tap may have moved the table on meanwhile. What
was said about the old round must not be applied to the new one, where a "yes" could answer a question that its speaker
never heard. So a late command that belongs to a round is dropped. A typed line begins when it arrives, and a tap names
the round that it was made on.

Two things always count, since dropping them could cost a life: a refocus, and a real card that was called, which lies
on the real pile whatever the hub thinks.
"""

from voicemind.commands import Command, Source, Verb
from voicemind.rules import Refused, Stage
from voicemind.table.live import Live

TIME_TO_ASK = 1.5  # Seconds. Whoever proposes a shuriken so soon after another has not heard the hub's question yet.


def is_late(live: Live, command: Command) -> bool:
    """Return whether the moment that the command was meant for is over."""
    verb, began = command.intent.verb, command.began
    if verb is Verb.REFOCUS:
        return False
    if command.source is not Source.MICROPHONE or not verb.row.of_round:
        return command.round not in (None, live.state.round)
    if verb is not Verb.SHURIKEN or not live.state.under_way:
        return began < live.round.since
    # A proposal means the same in a focus and in play, so only a new deal or another proposal overtakes it.
    *ended, game = live.games_since(began)
    just_proposed = game.stage is Stage.VOTING and began < live.round.since + TIME_TO_ASK
    return just_proposed or began < live.dealt_at or any(one.stage is Stage.VOTING for one in ended)


def take_late(live: Live, command: Command) -> None:
    """Refuse a late command, unless it is a real card of the level being played."""
    if command.intent.verb is not Verb.CARD or not command.spoken or command.began < live.dealt_at:
        raise Refused("stale")
    live.kind.lay_late(live, command)


def note_refocus(live: Live, command: Command) -> None:
    """Treat earlier speech as late from now on. Within a focus no new round begins, which would otherwise do that."""
    live.round.since = max(live.round.since, command.began)
