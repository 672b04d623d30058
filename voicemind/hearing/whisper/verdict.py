"""Weighs Whisper's guesses at an utterance. Guesses that mean the same pool their probability."""

from collections import defaultdict
from collections.abc import Sequence

from voicemind.hearing.recognizer import Meaning, Reading, cards_in, gist
from voicemind.hearing.whisper.matcher import Matcher
from voicemind.hearing.whisper.model import WhisperGuess

Guesses = Sequence[WhisperGuess]

# A stray word is often one sound away from a short command, and seldom near a long one. Whisper also spreads a long
# one over more spellings than it has guesses. So the two kinds have their own thresholds.
_LONG_PHRASE = 6  # Sounds.
_SURE_SHORT, _SURE_LONG = 0.45, 0.28
_SURE_SHARE = 0.8  # Of the probability of all the guesses.
_LIKELY_SHORT, _LIKELY_SHORT_IN_NOISE, _LIKELY_LONG = 0.14, 0.2, 0.085
_PRIMED_FOR_SHORT = 0.25  # Priming turns almost any one syllable into the word that it is given.
_AGAINST_LONG = 0.1  # The weight of the guesses that are talk.
_LEAD = 1.5  # Over the next command.
_DOUBT = 0.15


class WhisperJudge:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher

    def at_once(self, first: Guesses, drawn_out: bool = False) -> Reading | None:
        """Return the command if another look could hardly change it. `drawn_out` speech is long for one digit."""
        votes = self._votes(first)
        best = max(votes, key=votes.__getitem__)
        text = self._text(best, first)
        least = _SURE_LONG if self._is_long(best, text) else _SURE_SHORT
        plain = votes[best] > max(least, _SURE_SHARE * sum(votes.values()))
        # A digit beside another call may be its units, and a long "three" may be "seventy-three".
        clipped = (drawn_out or len(best) > 1) and any(card < 10 for card in cards_in(best))
        return Reading(best, text=text) if best and plain and not clipped else None

    def verdict(self, first: Guesses, primed: Guesses, plain: Guesses, noisy: bool) -> Reading:
        guesses = [*first, *primed, *plain]
        mean = {meaning: total / 3 for meaning, total in self._votes(guesses).items()}
        talk = mean.pop((), 0.0)
        if best := max(mean, key=mean.__getitem__, default=None):
            text = self._text(best, guesses)
            if self._is_long(best, text):
                likely = mean[best] - _AGAINST_LONG * talk > _LIKELY_LONG
            else:
                votes = self._votes([*first, *plain])[best] + _PRIMED_FOR_SHORT * self._votes(primed)[best]
                likely = votes / (2 + _PRIMED_FOR_SHORT) > (_LIKELY_SHORT_IN_NOISE if noisy else _LIKELY_SHORT)
            rival = max((share for other, share in mean.items() if gist(other) != gist(best)), default=0.0)
            if likely and mean[best] > _LEAD * rival:
                return Reading(best, text=text)
        cards = sum(share for meaning, share in mean.items() if cards_in(meaning))
        return Reading(doubtful=cards > max(_DOUBT, talk), text=self._matcher.once(first[0].text))

    def _meaning(self, guess: WhisperGuess) -> Meaning:
        return self._matcher.meaning(self._matcher.once(guess.text))

    def _votes(self, guesses: Guesses) -> dict[Meaning, float]:
        votes: dict[Meaning, float] = defaultdict(float)
        for guess in guesses:
            votes[self._meaning(guess)] += guess.probability
        return votes

    def _text(self, meaning: Meaning, guesses: Guesses) -> str:
        text = next(guess.text for guess in guesses if self._meaning(guess) == meaning)
        return self._matcher.once(text).replace("?", "")  # An untaught Whisper hears a question in any hesitant call.

    def _is_long(self, meaning: Meaning, text: str) -> bool:
        return len(self._matcher.sound(text)) >= _LONG_PHRASE or any(card > 10 for card in cards_in(meaning))
