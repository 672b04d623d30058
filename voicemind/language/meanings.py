"""The name of every command that has phrases, as language files and settings spell it, and what it means."""

from voicemind.commands import UNSPOKEN, Adjustment, Fact, Intent, Verb
from voicemind.rules import HouseRule

_NEED_A_TOPIC = {Verb.VOICE, Verb.HOUSE_RULE}

MEANINGS: dict[str, Intent] = {
    **{verb.value: Intent(verb) for verb in Verb if verb not in UNSPOKEN | _NEED_A_TOPIC},
    "ready_together": Intent(Verb.READY, together=True),
    "yes_together": Intent(Verb.YES, together=True),
    **{fact.value: Intent(Verb.STATUS, topic=fact.value) for fact in Fact},
    **{change.value: Intent(Verb.VOICE, topic=change.value) for change in Adjustment},
    **{rule.value: Intent(Verb.HOUSE_RULE, topic=rule.value) for rule in HouseRule},
    **{f"{rule}_off": Intent(Verb.HOUSE_RULE, topic=rule.value, on=False) for rule in HouseRule},
}
