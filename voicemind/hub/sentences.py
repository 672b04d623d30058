"""Reads typed lines and `/say` as commands."""

import threading
from collections.abc import Mapping, Sequence

from voicemind.commands import Intent, Verb
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook


class Sentences:
    """Loads the phrases on first use, because that takes long enough to delay the page."""

    def __init__(self, language: Language, extra: Mapping[str, Sequence[str]]) -> None:
        self._language = language
        self._extra = extra
        self._lock = threading.Lock()
        self._phrasebook: Phrasebook | None = None

    def phrasebook(self) -> Phrasebook:
        with self._lock:
            if self._phrasebook is None:
                self._phrasebook = Phrasebook(self._language, self._extra)
            return self._phrasebook

    def read(self, text: str) -> tuple[Intent, ...]:
        intents = self.phrasebook().parse(text)
        if not intents and text.strip(" .!").isdecimal():
            return (Intent(Verb.CARD),)  # A number that is no card is answered as any other wrong number.
        return intents
