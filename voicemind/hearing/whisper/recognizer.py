"""Decides which phrase was said, with a Whisper model that has no trained head and no adapter."""

import math
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.phonemes.recognizer import PhonemeRecognizer
from voicemind.hearing.recognizer import Meaning, Reading, Recognizer, cards_in, gist
from voicemind.hearing.whisper.convert import loadable
from voicemind.hearing.whisper.model import WhisperGuess, WhisperModel, levelled
from voicemind.language.phrases import Phrasebook

_SHORTEST, _LONGEST = HEARING_RATE // 10, 13 * HEARING_RATE
_WINDOW = 10  # Seconds. With silence on both sides of the speech, that is nearly as good as Whisper's 30.
_BEAMS = 6
_LIKELY = 0.15  # The probability that a command needs.
_LEAD = 3.0  # How many times as likely it must be as any other command.
_REPEATED = re.compile(r"^(.+?[.!?])(?: \1)+.*|^((?:\S+ )+?\S+)(?:,? \2)+.*")


class WhisperRecognizer:
    name = "whisper"

    def __init__(self, folder: Path, phrasebook: Phrasebook) -> None:
        self._model = WhisperModel(folder, phrasebook.language.code)
        self._book = phrasebook
        self._prompt: str = phrasebook.language.data["hearing"].get("prompt", "")
        self._tokens_a_second: float = phrasebook.language.data["hearing"].get("tokens_a_second", 8)

    def can_hear(self, phrase: str) -> bool:
        return True

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        if not _SHORTEST <= len(speech) <= _LONGEST or not speech.any():
            return Reading()
        seconds = len(speech) / HEARING_RATE
        encoded = self._model.encode(np.pad(levelled(speech), (HEARING_RATE, 0)), max(_WINDOW, math.ceil(seconds) + 3))
        tokens = 3 + int(seconds * self._tokens_a_second)
        return weigh(self._model.guesses(encoded, _BEAMS, tokens, self._prompt), self._book)


def weigh(guesses: list[WhisperGuess], phrasebook: Phrasebook) -> Reading:
    """Return what the guesses, the best first, come to. Those that mean the same pool their probability."""
    votes: dict[Meaning, float] = defaultdict(float)
    readings: dict[Meaning, Reading] = {}
    for guess in guesses:
        text = _REPEATED.sub(r"\1\2", guess.text)  # In a short window Whisper repeats itself: "4. 4. 4."
        meaning = phrasebook.parse_transcript(text)
        votes[gist(meaning)] += guess.probability
        # An untaught Whisper hears a question in any hesitant call.
        readings.setdefault(gist(meaning), Reading(meaning, text=text.replace("?", "") if meaning else text))
    talk = votes.pop((), 0)
    best = max(votes, key=votes.__getitem__, default=())
    if best and (own := votes.pop(best)) > max(_LIKELY, talk, _LEAD * max(votes.values(), default=0)):
        return readings[best]
    return Reading(doubtful=bool(cards_in(best)) and own > talk, text=next(iter(readings.values())).text)


def open_recognizer(folder: Path, phrasebook: Phrasebook, models: Path) -> Recognizer:
    """Return the hub's own ear on the model that it was trained on, as it can read no other, or else Whisper alone."""
    fits = folder.name == phrasebook.language.data["hearing"].get("whisper")
    return (PhonemeRecognizer if fits else WhisperRecognizer)(loadable(folder, models), phrasebook)
