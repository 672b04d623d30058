"""Turns utterances into what was `Heard`, minding what came just before and just after each.

The cutter ends an utterance very soon, so that a card lands at once. Whatever may yet go on is held here for a longer
silence: any other command for a breath, a digit for a comma ("two, seven"), and a ten for a hesitation ("forty… two").

Every `Ended` gives exactly one `Heard`, in order.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Heard, Intent, Verb
from voicemind.hearing.recognizer import Reading, cards_in
from voicemind.hearing.utterances import Cut, Ended, GoesOn, MayHaveEnded, Silence, Utterance
from voicemind.language.understanding.reader import Clarity

_REST_OF_A_SENTENCE = 0.6  # Seconds. Speech that follows talk so soon may belong to it.
_AFTER_A_STOP = 1.5  # Seconds.
_SAME_VOICE = 6.0  # dB.
_MERE_NOISE = 10.0  # dB below the word before.
_ONE_WORD = 0.9  # Seconds.
_CONTEXT = 2 * HEARING_RATE
_IN_ANY_SENTENCE = {Verb.CARD, Verb.CORRECT, Verb.YES, Verb.NO, Verb.READY}
_NAME_ALONE = (Intent(Verb.WAKE),)
_TENS = range(20, 100, 10)


class Interpreter:
    def __init__(self, recognize: Callable[[Samples], Reading], send: Callable[[Heard], None]) -> None:
        self._recognize = recognize
        self._send = send
        self._early: tuple[Utterance, Reading] | None = None
        self._unfinished: tuple[Utterance, Reading] | None = None
        self._talk: Utterance | None = None
        self._just_called: list[int] = []
        self._stop: Utterance | None = None  # The latest utterance, if it stopped play.

    def take(self, cut: Cut) -> None:
        match cut:
            case MayHaveEnded(utterance):
                self._early = utterance, self._read(utterance)
            case GoesOn(utterance):
                if self._unfinished and not _runs_into(*self._unfinished, utterance):
                    self._release()
            case Ended(utterance):
                self._ended(utterance)
            case Silence():
                if self._unfinished and cut >= _patience(self._unfinished[1]):
                    self._release()
                if cut is Silence.SETTLED:
                    self._talk, self._just_called = None, []

    def _read(self, utterance: Utterance) -> Reading:
        if self._early and self._early[0] is utterance:
            return self._early[1]
        return self._recognize(utterance.speech) if utterance.whole else Reading()

    def _ended(self, utterance: Utterance) -> None:
        reading = self._read(utterance)
        self._early = None
        if self._unfinished and (joined := self._joined(*self._unfinished, utterance, reading)):
            first, self._unfinished = self._unfinished[0], None
            self._talk = None if joined.intents or joined.doubtful else _together(first, utterance)
            self._report(replace(first, ended=utterance.ended), joined)
            self._report(utterance, Reading())
            return
        self._release()
        sentence = utterance
        if self._talk and _follows(self._talk, utterance):
            sentence = _together(self._talk, utterance)
            reading = self._in_context(self._talk, utterance, reading)
        reading = self._after_stop(utterance, reading)
        said_something = reading.text or reading.doubtful or not utterance.whole
        self._talk = sentence if said_something and not reading.intents else None
        if _patience(reading):
            self._unfinished = utterance, reading
        else:
            self._report(utterance, reading)

    def _joined(self, first: Utterance, start: Reading, second: Utterance, rest: Reading) -> Reading | None:
        """Return what two utterances come to as one, as in "forty… two" or "no… thirteen", or None if they are two."""
        card = rest.intents[0].number if [intent.verb for intent in rest.intents] == [Verb.CARD] else None
        if card and [intent.verb for intent in start.intents] == [Verb.NO]:
            return Reading((Intent(Verb.CORRECT, card),))
        if card and card < 10 and cards_in(start.intents):
            return self._with_units(start.intents, card, in_one_breath=_in_one_breath(first, second))
        if second.loudness < first.loudness - _MERE_NOISE:
            return None
        # An unclear word may have been the units, and then the ten would be the wrong card.
        units = bool(cards_in(start.intents)) and not rest.intents and second.ended - second.began <= _ONE_WORD
        if not units and not _runs_into(first, start, second):
            return None
        both = self._recognize(_together(first, second).speech) if second.whole else Reading()
        # A guess at the two as one sentence must not swallow a card that either of them called.
        swallows = cards_in(start.intents + rest.intents) and any(intent.guessed for intent in both.intents)
        if (both.intents or both.addressed) and not swallows:
            return both
        return None if rest.intents or not rest.text else Reading(doubtful=units and cards_in(start.intents)[0] >= 10)

    def _with_units(self, calls: tuple[Intent, ...], units: int, in_one_breath: bool) -> Reading:
        """Return the card that a digit completes. Two digits with more of a pause may as well be two players' calls."""
        tens = calls[0].number or 0
        card = tens + units if tens in _TENS else 10 * tens + units
        sure = len(calls) == 1 and (tens in _TENS or in_one_breath or card in self._just_called)
        return Reading((replace(calls[0], number=card),)) if sure else Reading(doubtful=True)

    def _in_context(self, talk: Utterance, utterance: Utterance, reading: Reading) -> Reading:
        """Read an utterance again with the talk before it: "I had… forty-one" is no call, and "level… done" is one."""
        risky = any(one.guessed or (one.verb in _IN_ANY_SENTENCE and not one.together) for one in reading.intents)
        both = _together(talk, utterance)
        halved = not reading.intents and both.whole and len(talk.speech) < _CONTEXT and _in_one_breath(talk, utterance)
        return replace(self._recognize(both.speech) if risky or halved else reading, doubtful=False, collided=False)

    def _after_stop(self, utterance: Utterance, reading: Reading) -> Reading:
        """Read "stop… I had thirty" as one phrase. The stop was acted on at once, and did not wait for the rest."""
        stop, verbs = self._stop, [intent.verb for intent in reading.intents]
        self._stop = utterance if verbs == [Verb.REFOCUS] else None
        if stop is None or utterance.began - stop.ended > _AFTER_A_STOP:
            return reading
        if verbs == [Verb.HAD]:
            return replace(reading, intents=(replace(reading.intents[0], pointed=True),))
        if verbs or not reading.text or reading.clarity is Clarity.CLEAR:
            return reading
        # Unclear words come out as the nearest phrase, so the hub will only ask about this.
        both = self._recognize(_together(stop, utterance).speech).intents
        had = tuple(replace(intent, pointed=False) for intent in both if intent.verb is Verb.HAD)
        return replace(reading, intents=had, doubtful=False) if had else reading

    def _release(self) -> None:
        if self._unfinished:
            self._report(*self._unfinished)
            self._unfinished = None

    def _report(self, utterance: Utterance, reading: Reading) -> None:
        """Send what was heard, without a card that is only being said again, as in "thirteen… one three"."""
        intents = tuple(
            one for one in reading.intents if one.verb is not Verb.CARD or one.number not in self._just_called
        )
        if reading.intents:
            self._just_called = cards_in(reading.intents)
        self._send(
            Heard(utterance.began, utterance.ended, intents, reading.doubtful, reading.collided, reading.addressed)
        )


def _together(first: Utterance, second: Utterance) -> Utterance:
    speech = np.concatenate([first.speech[-_CONTEXT:], second.speech])
    return Utterance(first.began, second.ended, second.loudness, speech, second.whole)


def _in_one_breath(first: Utterance, second: Utterance) -> bool:
    return second.began - first.ended < Silence.BREATH and abs(second.loudness - first.loudness) <= _MERE_NOISE


def _runs_into(first: Utterance, start: Reading, second: Utterance) -> bool:
    """Return whether the second may be the rest of the first one's sentence. People pause after the hub's name."""
    return _in_one_breath(first, second) or start.intents == _NAME_ALONE


def _follows(talk: Utterance, utterance: Utterance) -> bool:
    """Return whether one voice may have said both. Long talk outlasts its utterance, until the silence has settled."""
    soon = not talk.whole or utterance.began - talk.ended <= _REST_OF_A_SENTENCE
    return soon and utterance.loudness <= talk.loudness + _SAME_VOICE


def _patience(reading: Reading) -> float:
    """Return the seconds of silence after which the reading cannot be the start of something else."""
    cards = cards_in(reading.intents)
    if any(card in _TENS for card in cards) or Intent(Verb.NO) in reading.intents:
        return Silence.SETTLED
    if cards:
        return Silence.COMMA if min(cards) < 10 else 0
    if reading.intents == _NAME_ALONE or (reading.addressed and not reading.intents):
        return Silence.COMMA
    return Silence.BREATH if reading.intents else 0
