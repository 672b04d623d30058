"""Turns utterances into what was `Heard`, minding what came just before and just after each.

The cutter ends an utterance very soon, so that a card lands at once. Whatever may yet go on is held here for a longer
silence: a stop or a short question for a breath, a digit or any other command for a comma ("two, seven", "start, no
wait"), and a ten for a hesitation ("forty… two").
A digit or a ten above the pile waits less. It is lower than any card that it could begin, so laying it costs no life
that the other would not, and units that come late put it right.

Every `Ended` gives exactly one `Heard`, in order.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Heard, Intent, Risk, Verb
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Meaning, Reading, cards_in
from voicemind.hearing.utterances import Cut, Ended, GoesOn, MayHaveEnded, Silence, Utterance

_REST_OF_A_SENTENCE = 0.6  # Seconds. Speech that follows talk so soon may belong to it.
_AFTERTHOUGHT = 1.5  # Seconds. What follows a stop or a call so soon may be about it.
_CLEAR = 0.9  # The trust in words that need no second reading.
_SAME_VOICE = 6.0  # dB.
_MERE_NOISE = 10.0  # dB below the word before.
_ONE_WORD = 0.9  # Seconds.
_CONTEXT, _NAMED_CONTEXT = 3 * HEARING_RATE, 10 * HEARING_RATE
_IN_ANY_SENTENCE = {Verb.CARD, Verb.CORRECT, Verb.YES, Verb.NO, Verb.READY}
_NAME_ALONE = (Intent(Verb.WAKE),)
_TENS = range(20, 100, 10)


class Interpreter:
    def __init__(
        self, recognize: Callable[[Samples], Reading], send: Callable[[Heard], None], context: Callable[[], Context]
    ) -> None:
        self._recognize = recognize
        self._send = send
        self._context = context
        self._early: tuple[Utterance, Reading] | None = None
        self._unfinished: tuple[Utterance, Reading] | None = None
        self._rest: list[Utterance] = []  # The later parts of the unfinished one.
        self._talk: Utterance | None = None
        self._told: tuple[Utterance, Meaning] | None = None  # The latest commands that were sent.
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
                if self._unfinished and cut >= _patience(self._unfinished[1], self._context().top):
                    self._release()
                if cut is Silence.SETTLED:
                    self._just_called = []
                    self._talk = self._talk if self._talk and self._is_afterthought(self._talk) else None

    def _read(self, utterance: Utterance) -> Reading:
        if self._early and self._early[0] is utterance:
            return self._early[1]
        return self._recognize(utterance.speech) if utterance.whole else Reading()

    def _ended(self, utterance: Utterance) -> None:
        reading = self._read(utterance)
        self._early = None
        if self._unfinished and (joined := self._joined(*self._unfinished, utterance, reading)):
            self._rest.append(utterance)
            sentence = utterance = _together(self._unfinished[0], utterance, joined.addressed)
            reading = joined
        else:
            self._release()
            sentence = utterance
            if self._talk and _follows(self._talk, utterance):
                sentence = _together(self._talk, utterance)
                reading = self._in_context(self._talk, utterance, reading)
            else:
                reading = self._after_call(utterance, reading)
            reading = self._after_stop(utterance, reading)
        said_something = reading.text or reading.doubtful or not utterance.whole
        self._talk = sentence if said_something and not reading.intents else None
        self._unfinished = utterance, reading
        if not _patience(reading, self._context().top):
            self._release()

    def _joined(self, first: Utterance, start: Reading, second: Utterance, rest: Reading) -> Reading | None:
        """Return what two utterances come to as one, as in "forty… two" or "no… thirteen", or None if they are two."""
        card = _lone_card(rest)
        if card and [intent.verb for intent in start.intents] == [Verb.NO]:
            return Reading((Intent(Verb.CORRECT, card),) if card > 1 else ())  # "No… one" is a saying.
        if card and card < 10 and cards_in(start.intents):
            return self._with_units(start.intents, card, in_one_breath=_in_one_breath(first, second))
        if second.loudness < first.loudness - _MERE_NOISE:
            return None
        # An unclear word may have been the units, and then the ten would be the wrong card.
        units = bool(cards_in(start.intents)) and not rest.intents and second.ended - second.began <= _ONE_WORD
        if not units and not _runs_into(first, start, second):
            return None
        both = self._recognize(_together(first, second, start.addressed).speech) if second.whole else Reading()
        calls = [intent for intent in start.intents + rest.intents if intent.verb is Verb.CARD]
        # A guess at the two as one sentence must not swallow a card that either of them called.
        swallows = calls and any(intent.guessed for intent in both.intents)
        if (both.intents or both.addressed) and not swallows:
            return both
        if not rest.text or (calls and rest.intents):
            return None
        # The first was taken back, as in "we're ready, no wait", or began some talk. A stop counts in any sentence.
        stops = tuple(intent for intent in rest.intents if intent.verb is Verb.REFOCUS)
        return Reading(stops, doubtful=units and cards_in(start.intents)[0] >= 10, text=rest.text)

    def _with_units(self, calls: Meaning, units: int, in_one_breath: bool) -> Reading:
        """Return the card that a digit completes. Two digits with more of a pause may as well be two players' calls."""
        tens = calls[0].number or 0
        card = tens + units if tens in _TENS else 10 * tens + units
        sure = len(calls) == 1 and (tens in _TENS or in_one_breath or card in self._just_called)
        return Reading((replace(calls[0], number=card),)) if sure else Reading(doubtful=True)

    def _in_context(self, talk: Utterance, utterance: Utterance, reading: Reading) -> Reading:
        """Read an utterance again with the talk before it: "I had… forty-one" is no call, and "level… done" is one."""
        tight = _in_one_breath(talk, utterance, Silence.COMMA)
        risky = any(
            one.guessed or (one.verb in _IN_ANY_SENTENCE and not one.together) or (tight and _changes(one))
            for one in reading.intents
        )
        both = _together(talk, utterance)
        halved = not reading.intents and both.whole and len(talk.speech) < _CONTEXT and tight
        whole = self._recognize(both.speech) if risky or halved else reading
        borne_out = reading.intents and whole.intents == reading.intents and not reading.intents[0].guessed
        return replace(reading if borne_out else whole, doubtful=False, collided=False)

    def _after_call(self, utterance: Utterance, reading: Reading) -> Reading:
        """Read a card that puts right the one just laid: "forty… two", or "seventy-five… I mean… seventy-nine"."""
        card, talk, called = _lone_card(reading), self._talk, self._just_called
        if card and card < 10 and not talk and len(called) == 1 and called[0] in _TENS:
            # On phones the ten was laid only if someone held it, and then it came in its turn.
            verb, wrong = (Verb.CORRECT, called[0]) if self._context().real_cards else (Verb.CARD, None)
            return replace(reading, intents=(Intent(verb, called[0] + card, wrong=wrong),))
        if card and talk and self._is_afterthought(talk) and utterance.began - talk.ended <= _AFTERTHOUGHT:
            both = self._recognize(_together(talk, utterance).speech)
            return both if both.intents == (Intent(Verb.CORRECT, card),) else reading
        if self._told and len(called) == 1 and reading.text and _follows(self._told[0], utterance):
            both = self._recognize(_together(self._told[0], utterance).speech)  # "Seventeen… sorry, seventy."
            if (right := _lone_card(both)) and right != called[0] and str(called[0]) in both.text.split():
                return replace(both, intents=(Intent(Verb.CORRECT, right),))
        return reading

    def _is_afterthought(self, talk: Utterance) -> bool:
        after_call = self._told and cards_in(self._told[1]) and talk.began - self._told[0].ended <= _AFTERTHOUGHT
        return bool(after_call) and talk.ended - talk.began <= _ONE_WORD

    def _after_stop(self, utterance: Utterance, reading: Reading) -> Reading:
        """Read "stop… I had thirty" as one phrase. The stop was acted on at once, and did not wait for the rest."""
        stop, verbs = self._stop, [intent.verb for intent in reading.intents]
        self._stop = utterance if verbs == [Verb.REFOCUS] else None
        if stop is None or utterance.began - stop.ended > _AFTERTHOUGHT:
            return reading
        if verbs == [Verb.HAD]:
            return replace(reading, intents=(replace(reading.intents[0], pointed=True),))
        if verbs or not reading.text or reading.trust > _CLEAR:
            return reading
        # Unclear words come out as the nearest phrase, so the hub will only ask about this.
        both = self._recognize(_together(stop, utterance).speech).intents
        had = tuple(replace(intent, pointed=False) for intent in both if intent.verb is Verb.HAD)
        return replace(reading, intents=had, doubtful=False) if had else reading

    def _release(self) -> None:
        if self._unfinished:
            self._report(*self._unfinished)
            for utterance in self._rest:
                self._report(utterance, Reading())
            self._unfinished, self._rest = None, []

    def _report(self, utterance: Utterance, reading: Reading) -> None:
        """Send what was heard, but for what is only said again: "thirteen… one three", "undo… scratch that"."""
        told = self._told[1] if self._told and _follows(self._told[0], utterance) else ()
        again = [Intent(Verb.CARD, card) for card in self._just_called] + [*_NAME_ALONE] * bool(told)
        again += [one for one in reading.intents if one.guessed and one in told and one.verb not in _IN_ANY_SENTENCE]
        intents = tuple(one for one in reading.intents if one not in again)
        if reading.intents:
            self._just_called, self._told = cards_in(reading.intents), (utterance, reading.intents)
        self._send(
            Heard(utterance.began, utterance.ended, intents, reading.doubtful, reading.collided, reading.addressed)
        )


def _lone_card(reading: Reading) -> int | None:
    return reading.intents[0].number if [intent.verb for intent in reading.intents] == [Verb.CARD] else None


def _together(first: Utterance, second: Utterance, named: bool = False) -> Utterance:
    kept = max(_CONTEXT, _NAMED_CONTEXT - len(second.speech)) if named else _CONTEXT
    speech = np.concatenate([first.speech[-kept:], second.speech])
    return Utterance(first.began, second.ended, second.loudness, speech, second.whole)


def _in_one_breath(first: Utterance, second: Utterance, pause: float = Silence.BREATH) -> bool:
    return second.began - first.ended < pause and abs(second.loudness - first.loudness) <= _MERE_NOISE


def _runs_into(first: Utterance, start: Reading, second: Utterance) -> bool:
    """Return whether the second may be the rest of the first one's sentence."""
    pause = Silence.COMMA if not cards_in(start.intents) and any(map(_changes, start.intents)) else Silence.BREATH
    return _in_one_breath(first, second, pause) or _may_go_on(start)


def _changes(intent: Intent) -> bool:
    """Return whether it would do harm to obey this when it is only part of a sentence. A stop or a no does none."""
    return intent.verb.row.risk is not Risk.NONE and intent.verb not in (Verb.REFOCUS, Verb.NO)


def _may_go_on(reading: Reading) -> bool:
    """Return whether a pause may be in mid-sentence: after the hub's name, or in "real cards for three… no, four"."""
    counts = any(intent.number and not intent.verb.takes_card for intent in reading.intents)
    return counts or reading.intents == _NAME_ALONE or (reading.addressed and not reading.intents)


def _follows(talk: Utterance, utterance: Utterance) -> bool:
    """Return whether one voice may have said both. Long talk outlasts its utterance, until the silence has settled."""
    soon = not talk.whole or utterance.began - talk.ended <= _REST_OF_A_SENTENCE
    return soon and utterance.loudness <= talk.loudness + _SAME_VOICE


def _patience(reading: Reading, top: int | None) -> float:
    """Return the seconds of silence after which the reading cannot be the start of something else."""
    cards = cards_in(reading.intents)
    if (card := _lone_card(reading)) and top is not None and card > top and (card < 10 or card in _TENS):
        return Silence.HITCH
    if any(card in _TENS for card in cards) or Intent(Verb.NO) in reading.intents or _may_go_on(reading):
        return Silence.SETTLED
    if any(map(_changes, reading.intents)):
        return Silence.COMMA if min(cards, default=0) < 10 else 0
    asked = reading.text.count(" ") > 1 and all(intent.verb.row.risk is Risk.NONE for intent in reading.intents)
    return Silence.BREATH if reading.intents and not asked else 0  # An answer that comes too soon costs nothing.
