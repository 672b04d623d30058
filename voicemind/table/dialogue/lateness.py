"""The one rule for late speech: a command counts for the moment at which it began.

The hub hears a sentence a second or more after its first word, and a tap may have moved the table on meanwhile. What
was said about the old round must not be applied to the new one, where a "yes" could answer a question that its speaker
never heard. So a late command that belongs to a round is dropped. A typed line begins when it arrives, and a tap names
the round that it was made on.

Two things always count, since dropping them could cost a life: a refocus, and a real card that was called, which lies
on the real pile whatever the hub thinks.
"""

from voicemind.commands import Command, Source, Verb
from voicemind.table.core import Core
from voicemind.table.questions import Subject

TIME_TO_ASK = 1.5  # Seconds. Whoever proposes a shuriken so soon after another has not heard the hub's question yet.


def is_late(core: Core, command: Command, vote_ended: float) -> bool:
    """Return whether the moment that the command was meant for is over. The last vote ended at `vote_ended`."""
    verb, began = command.intent.verb, command.began
    if command.source is not Source.MICROPHONE or not verb.row.of_round:
        return verb is not Verb.REFOCUS and command.round not in (None, core.state.round)
    if verb is not Verb.SHURIKEN or not core.state.under_way:
        return began < core.since
    # A proposal means the same in a focus and in play, so only a new deal or another proposal overtakes it.
    just_proposed = core.state.subject is Subject.SHURIKEN and began < core.since + TIME_TO_ASK
    return just_proposed or began < max(core.dealt_at, vote_ended)


def counts_anyway(core: Core, command: Command) -> bool:
    """Return whether a late command is a real card of the level being played."""
    called = command.intent.verb is Verb.CARD and command.spoken
    return called and command.began >= core.dealt_at and bool(core.who.deck)
