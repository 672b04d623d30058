"""Decides which phrase was said with the phoneme head, and asks Whisper's decoder only when that is not enough."""

from pathlib import Path

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.phonemes.evidence import Witnesses
from voicemind.hearing.phonemes.verdict import Thresholds, is_like_no_phrase, verdict
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.trained import EAR
from voicemind.hearing.whisper.model import WhisperModel
from voicemind.language.phrases import Phrasebook

_LONGEST = 8 * HEARING_RATE


class PhonemeRecognizer:
    name = "whisper"

    def __init__(self, encoder: Path, phrasebook: Phrasebook, ear: Path = EAR) -> None:
        self._witnesses = Witnesses(WhisperModel(encoder, phrasebook.language.code), ear, phrasebook)
        self._thresholds = Thresholds.read(ear)
        # The decoder's first run takes three times as long, and no player should wait for that.
        click = np.ones(1, np.float32)
        self._witnesses.ask_decoder(click, self._witnesses.ask_head(click))

    def can_hear(self, phrase: str) -> bool:
        return True

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        if len(speech) > _LONGEST or not speech.any():
            return Reading()
        evidence = self._witnesses.ask_head(speech, context.names)
        while (reading := verdict(evidence, context, self._thresholds)) is None:
            sentence = is_like_no_phrase(evidence, context, self._thresholds)
            evidence = self._witnesses.ask_decoder(speech, evidence, context.names, sentence=sentence)
        return reading
