"""Decides which phrase was said, with a Whisper model that has no trained head and no adapter.

A quick first look settles most speech. When it does not, the phrases that sound nearest to its guesses become the
prompt for a second look. That draws unclear sound to the right phrase, but a stray word too, so a third look has no
prompt, and all three are weighed. With one look, `whisper-base` takes three times as many wrong commands.
"""

import math
from pathlib import Path

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.phonemes.recognizer import PhonemeRecognizer
from voicemind.hearing.recognizer import Reading, Recognizer
from voicemind.hearing.whisper.convert import loadable
from voicemind.hearing.whisper.matcher import Matcher
from voicemind.hearing.whisper.model import Encoded, WhisperModel, levelled
from voicemind.hearing.whisper.verdict import WhisperJudge
from voicemind.language.phrases import Phrasebook

_SHORTEST, _LONGEST = HEARING_RATE // 10, 13 * HEARING_RATE
_STEP = HEARING_RATE // 50
_CLEAR = 10**2.8  # Speech 28 dB above its room.
_ONE_DIGIT = 0.5  # Seconds.
_A_FEW_WORDS = 2.5  # Seconds, with the cutter's lead-in.


class WhisperRecognizer:
    name = "whisper"

    def __init__(self, folder: Path, phrasebook: Phrasebook) -> None:
        self._model = WhisperModel(folder, phrasebook.language.code)
        self._matcher = Matcher(phrasebook)
        self._judge = WhisperJudge(self._matcher)
        self._prompt: str = phrasebook.language.data["hearing"].get("prompt", "")
        self._tokens_a_second: float = phrasebook.language.data.get("hearing", {}).get("tokens_a_second", 8)
        # The first run takes three times as long, and no player should wait for that.
        self._encode(np.zeros(HEARING_RATE, np.float32), lead=1.0, window=6)

    def can_hear(self, phrase: str) -> bool:
        return True

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        if not _SHORTEST <= len(speech) <= _LONGEST or not speech.any():
            return Reading()
        speech = levelled(speech)
        seconds = len(speech) / HEARING_RATE
        tokens = 3 + int(seconds * self._tokens_a_second)
        beams = 8 if seconds <= _A_FEW_WORDS else 4

        first = self._model.guesses(self._encode(speech, lead=1.0, window=6), beams, tokens, self._prompt)
        power = _power(speech)
        if reading := self._judge.at_once(first, drawn_out=_loud_seconds(power) > _ONE_DIGIT):
            return reading
        if not (shortlist := self._matcher.shortlist(first)):
            return Reading(text=self._matcher.once(first[0].text))
        encoded = self._encode(speech, lead=1.5, window=10)
        primed, plain = (self._model.guesses(encoded, min(beams, 6), tokens, one) for one in (" ".join(shortlist), ""))
        return self._judge.verdict(first, primed, plain, noisy=bool(power.max() < _CLEAR * np.percentile(power, 25)))

    def _encode(self, speech: Samples, lead: float, window: int) -> Encoded:
        """Encode the speech with silence on both sides, which makes a short window as good as Whisper's 30 s."""
        sound = np.pad(speech, (round(lead * HEARING_RATE), 0))
        return self._model.encode(sound, max(window, math.ceil(len(sound) / HEARING_RATE) + 2))


def open_recognizer(folder: Path, phrasebook: Phrasebook, models: Path) -> Recognizer:
    """Return the hub's own ear on the model that it was trained on, as it can read no other, or else Whisper alone."""
    fits = folder.name == phrasebook.language.data["hearing"].get("whisper")
    return (PhonemeRecognizer if fits else WhisperRecognizer)(loadable(folder, models), phrasebook)


def _power(speech: Samples) -> Samples:
    return np.add.reduceat(speech**2, np.arange(0, len(speech), _STEP))


def _loud_seconds(power: Samples) -> float:
    """Return the time from the first to the last step within 8 dB of the loudest, which an echo hardly lengthens."""
    loud = np.flatnonzero(power >= power.max() / 10**0.8)
    return float(loud[-1] - loud[0] + 1) * _STEP / HEARING_RATE
