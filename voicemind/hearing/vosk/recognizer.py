"""Recognises commands with one Vosk decoder that expects the game's phrases, checked by one that expects nothing."""

import logging
from pathlib import Path

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.errors import Problem
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.recognizer import UNREAD, Reading
from voicemind.hearing.vosk.decoder import KaldiDecoders
from voicemind.hearing.vosk.grammar import Grammar
from voicemind.hearing.vosk.verdict import VoskJudge
from voicemind.language.phrases import Phrasebook

_SHORTEST = HEARING_RATE // 10
_A_SENTENCE = 3 * HEARING_RATE
_MOST_NAMED = 5
_log = logging.getLogger(__name__)


class VoskRecognizer:
    name = "vosk"

    def __init__(self, decoders: KaldiDecoders, phrasebook: Phrasebook) -> None:
        self._grammar = Grammar(phrasebook, decoders.knows)
        if not self._grammar.has_every_card():
            language = phrasebook.language.data["language"]["name"]
            raise Problem(
                f"The Vosk model {decoders.name} does not know the numbers of this language ({language}). "
                "Choose its own language with --language, or another model with --model."
            )
        if unheard := self._grammar.unheard_own_phrases():
            named = ", ".join(map(repr, unheard[:_MOST_NAMED]))
            cure = "Use commoner words, or --recognizer whisper."
            _log.warning("%s lacks a word of your phrases %s. %s", decoders.name, named, cure)
        self._judge = VoskJudge(phrasebook, self._grammar)
        # First, because a damaged graph makes this one raise, and the other crash.
        self._free = decoders.free()
        self._guided = decoders.guided(self._grammar.sentences())

    def recognize(self, speech: Samples, context: Context = ANY_MOMENT) -> Reading:
        if len(speech) < _SHORTEST or not speech.any():
            return Reading()
        guided = (self._guided or self._free)(speech)
        worth_checking = self._judge.worth_checking(guided)
        if not worth_checking and not self._judge.talk(guided[0]):
            return Reading()
        if not worth_checking and len(speech) > _A_SENTENCE:  # Most chatter ends here, and spares the slower decoder.
            return Reading(text=UNREAD)
        free = self._free(speech) if self._guided else guided
        # The guided decoder turns any talk into the game's words, so only the free one's may be read for meaning.
        return (
            self._judge.verdict(guided, free, speech)
            if worth_checking
            else Reading(text=self._judge.talk(free[0]) or UNREAD)
        )

    def can_hear(self, phrase: str) -> bool:
        return self._grammar.spelled(phrase) is not None


def open_recognizer(folder: Path, phrasebook: Phrasebook, _models: Path) -> VoskRecognizer:
    return VoskRecognizer(KaldiDecoders(folder), phrasebook)
