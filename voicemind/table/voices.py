"""Counts the people who answer "ready?" or a vote one by one.

The hub cannot tell who spoke, so a count proves nothing: one person may have said yes three times. It only tells the
hub when to ask "is that everyone?", and the yes to that speaks for the table.
"""

from voicemind.commands import Command, Intent, Source, Verb
from voicemind.table.events import Counted, Hint, News
from voicemind.table.live import Live, Voices
from voicemind.table.view import Awaited

_LULL = 5.0  # Seconds. The hub lets the others speak before it says how many are missing.
_FORGOTTEN = 30.0  # Seconds after the latest voice.


def is_one_of_several(live: Live, command: Command) -> bool:
    return command.spoken and not command.intent.together and live.kind.has_several_voices(live) and _wanted(live) > 0


def count(live: Live, command: Command, verb: Verb) -> None:
    """Count one voice for the verb. A typed or addressed one is answered at once, since nobody is spoken over."""
    voices = live.round.voices
    if voices is None or live.now > voices.latest + _FORGOTTEN:
        voices = live.round.voices = Voices(Intent(verb, together=True), live.now)
    voices.count, voices.latest = voices.count + 1, live.now
    if voices.asked:
        if live.round.offer is None:
            live.emit(Hint("ready_together" if verb is Verb.READY else "agree_together"))
    elif voices.count >= _wanted(live):
        watch(live)
    else:
        if verb is Verb.READY:
            live.offer(Awaited.VOICES, Intent(verb))
        if command.source is Source.TYPED or command.intent.addressed:
            _tell_count(live, voices)


def watch(live: Live) -> None:
    """Ask once there are enough voices, which a tap may bring about too, or tell the count after a lull."""
    voices = live.round.voices
    if voices is None or voices.asked:
        return
    if not _wanted(live) or live.now > voices.latest + _FORGOTTEN:
        live.round.voices = None
    elif voices.count >= _wanted(live):
        voices.asked = True
        live.offer(Awaited.EVERYONE, voices.intent)
        live.tell(News.EVERYONE)
    elif (due := deadline(live)) is not None and live.now >= due:
        _tell_count(live, voices)


def deadline(live: Live) -> float | None:
    voices = live.round.voices
    return voices.latest + _LULL if voices and not voices.asked and not live.round.told_count else None


def _tell_count(live: Live, voices: Voices) -> None:
    live.round.told_count = True
    live.emit(Counted(voices.count, _wanted(live)))


def _wanted(live: Live) -> int:
    """Return how many people have not tapped, among those for whom a voice may speak."""
    return sum(live.is_here(seat) and not seat.bot and not seat.eyes_free for seat in live.awaited())
