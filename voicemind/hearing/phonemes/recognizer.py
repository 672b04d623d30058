"""Decides which phrase was said with the phoneme head, and asks Whisper's decoder only when that is not enough."""

from pathlib import Path

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.phonemes.evidence import Witnesses
from voicemind.hearing.phonemes.verdict import Thresholds, verdict
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.whisper.model import WhisperModel
from voicemind.language.phrases import Phrasebook
from voicemind.trained import EAR

_LONGEST = 13 * HEARING_RATE


class PhonemeRecognizer:
    name = "whisper"

    def __init__(self, encoder: Path, phrasebook: Phrasebook, ear: Path = EAR) -> None:
        model = WhisperModel(encoder, phrasebook.language.code, ear / "adapter.safetensors")
        self._witnesses = Witnesses(model, ear, phrasebook)
        self._thresholds = Thresholds.read(ear)
        # The first run takes three times as long, and no player should wait for that.
        list(self._witnesses.evidence(np.ones(1, np.float32)))

    def can_hear(self, phrase: str) -> bool:
        return True

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        if len(speech) > _LONGEST or not speech.any():
            return Reading()
        readings = (verdict(one, context, self._thresholds) for one in self._witnesses.evidence(speech, context.names))
        return next(filter(None, readings))
