"""The name of every command that has phrases, as language files and settings spell it, and what it means."""

from collections.abc import Iterator
from dataclasses import replace

from voicemind.commands import Intent, Verb


def _meanings(verb: Verb) -> Iterator[tuple[str, Intent]]:
    row = verb.row
    if row.optional or not row.topics:
        yield str(verb), Intent(verb)
    if row.plural:
        yield f"{verb}_together", Intent(verb, together=True)
    if row.reported:
        yield f"{verb}_another", Intent(verb, another=True)
    for topic in map(str, row.topics):
        yield f"{verb}_{topic}" if row.prefixed else topic, Intent(verb, topic=topic)
        if row.switch:
            yield f"{topic}_off", Intent(verb, topic=topic, on=False)


MEANINGS = {name: intent for verb in Verb if verb.row.spoken for name, intent in _meanings(verb)}
_NAMES = {intent: name for name, intent in MEANINGS.items()}


def name_of(intent: Intent) -> str:
    """Return the name of a spoken command, whatever its numbers and whoever it is said of."""
    return _NAMES[replace(intent, number=None, wrong=None, names=())]
