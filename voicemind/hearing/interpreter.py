"""Turns utterances into what was `Heard`, minding what came just before and just after each.

Every `Ended` gives exactly one `Heard`, in order.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Heard, Intent, Verb
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.utterances import Cut, Ended, MayHaveEnded, Settled, Utterance

_HESITATION = 0.6  # Seconds. Speech that follows talk so soon may be the rest of its sentence.
_SAME_VOICE = 6.0  # dB.
_MERE_NOISE = 12.0  # dB below the word before.
_ONE_WORD = 0.9  # Seconds.
_CONTEXT = 2 * HEARING_RATE
_IN_ANY_SENTENCE = {Verb.CARD, Verb.CORRECT, Verb.YES, Verb.NO, Verb.READY}


class Interpreter:
    def __init__(self, recognize: Callable[[Samples], Reading], send: Callable[[Heard], None]) -> None:
        self._recognize = recognize
        self._send = send
        self._early: tuple[Utterance, Reading] | None = None
        self._unfinished: tuple[Utterance, Reading] | None = None
        self._talk: Utterance | None = None

    def take(self, cut: Cut) -> None:
        match cut:
            case MayHaveEnded(utterance):
                self._early = utterance, self._read(utterance)
            case Ended(utterance):
                self._ended(utterance)
            case Settled():
                self._release()
                self._talk = None

    def _read(self, utterance: Utterance) -> Reading:
        if self._early and self._early[0] is utterance:
            return self._early[1]
        return self._recognize(utterance.speech) if utterance.whole else Reading()

    def _read_after(self, first: Utterance, second: Utterance) -> Reading:
        return self._recognize(np.concatenate([first.speech[-_CONTEXT:], second.speech]))

    def _ended(self, utterance: Utterance) -> None:
        reading = self._read(utterance)
        self._early = None
        if self._unfinished and (joined := self._joined(*self._unfinished, utterance, reading)):
            first, self._unfinished = self._unfinished[0], None
            self._report(replace(first, ended=utterance.ended), joined)
            self._report(utterance, Reading())
            return
        self._release()
        if self._talk and _follows(self._talk, utterance):
            reading = self._in_context(self._talk, utterance, reading)
        said_something = reading.text or reading.doubtful or not utterance.whole
        self._talk = utterance if said_something and not reading.intents else None
        if _may_go_on(reading):
            self._unfinished = utterance, reading
        else:
            self._report(utterance, reading)

    def _joined(self, first: Utterance, start: Reading, second: Utterance, rest: Reading) -> Reading | None:
        """Return the one command that two utterances make, as in "forty… two" or "no… thirteen", or else None."""
        *earlier, last = start.intents
        card = rest.intents[0].number if rest.intents and rest.intents[0].verb is Verb.CARD else None
        if last.number is None:
            return Reading((Intent(Verb.CORRECT, card),)) if card and len(rest.intents) == 1 else None
        if card and card < 10:
            return Reading((*earlier, replace(last, number=last.number + card), *rest.intents[1:]))
        quieter = second.loudness < first.loudness - _MERE_NOISE
        if rest.intents or quieter or second.ended - second.began > _ONE_WORD:
            return None
        # An unclear word may have been the units, and then the ten would be the wrong card.
        both = self._read_after(first, second)
        return both if both.intents else Reading(doubtful=True)

    def _in_context(self, talk: Utterance, utterance: Utterance, reading: Reading) -> Reading:
        """Read a short command again with the talk before it, so that "I had… forty-one" is not taken for a call."""
        if any(intent.verb in _IN_ANY_SENTENCE and not intent.together for intent in reading.intents):
            reading = self._read_after(talk, utterance)
        return replace(reading, doubtful=False)

    def _release(self) -> None:
        if self._unfinished:
            self._report(*self._unfinished)
            self._unfinished = None

    def _report(self, utterance: Utterance, reading: Reading) -> None:
        self._send(Heard(utterance.began, utterance.ended, reading.intents, reading.doubtful))


def _follows(talk: Utterance, utterance: Utterance) -> bool:
    """Return whether one voice may have said both. Long talk outlasts its utterance, until it has `Settled`."""
    soon = not talk.whole or utterance.began - talk.ended <= _HESITATION
    return soon and utterance.loudness <= talk.loudness + _SAME_VOICE


def _may_go_on(reading: Reading) -> bool:
    if not reading.intents:
        return False
    last = reading.intents[-1]
    return last.verb is Verb.NO or (last.verb in (Verb.CARD, Verb.CORRECT) and last.number in range(20, 100, 10))
