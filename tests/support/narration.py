"""What the hub says to a `Party`."""

from voicemind import language
from voicemind.language.wording import Wording
from voicemind.lines import Line
from voicemind.narration.narrator import Narrator
from voicemind.web.address import Invite


def narrator(code="en", memory=None):
    return Narrator(Wording(language.load(code)), Invite("127.0.0.1", 8484, "tiger-lemon"), memory)


def beats(party, host=None):
    """All that the narrator makes of the updates since it was last asked."""
    host = host or narrator()
    updates, party.updates = party.updates, []
    return [beat for events, views in updates for beat in host.narrate(events, views[None])]


def said(party, host=None):
    return [beat.text for beat in beats(party, host) if isinstance(beat, Line)]
