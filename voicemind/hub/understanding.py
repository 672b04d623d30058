"""Fetches and loads the sentence encoder in the background, and reads the hub's typed lines with it."""

import threading
import time
from typing import TYPE_CHECKING

from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.comprehension import Comprehension
from voicemind.hearing.context import Context
from voicemind.hub.logs import report
from voicemind.hub.options import HubOptions
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.model import ENCODER, load_reader
from voicemind.language.understanding.wishes import Understood
from voicemind.table.view import View
from voicemind.worker import Worker

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader

LONGEST_LOADING = 60.0  # Seconds from the hub's start. After that no sentence waits for a slow download.


class Understanding:
    """Builds its parts on first use, since they would delay the page."""

    def __init__(self, options: HubOptions, language: Language) -> None:
        self._options = options
        self._language = language
        self._building = threading.Lock()
        self._built: tuple[Phrasebook, Comprehension] | None = None
        self._reader: Reader | None = None
        self._thread: Worker | None = None
        self._loaded = threading.Event()
        self._patient_until = time.monotonic() + LONGEST_LOADING

    def start(self) -> None:
        self._thread = Worker("understanding", self._load)

    def close(self) -> None:
        """Wait for the encoder to load, unless it is downloading. Python aborts if it exits inside onnxruntime."""
        if self._thread and (self._options.models / ENCODER.name).is_dir():
            self._thread.join()
        self._loaded.set()

    def parts(self) -> tuple[Phrasebook, Comprehension]:
        with self._building:
            if self._built is None:
                phrasebook = Phrasebook(self._language, self._options.phrases)
                self._built = phrasebook, Comprehension(phrasebook, self._known)
            return self._built

    def typed(self, text: str, view: View) -> Understood:
        """Read a line on the caller's thread. A number that is no card is answered as any other wrong number."""
        phrasebook, comprehension = self.parts()
        if text.strip(" .!").isdecimal() and not phrasebook.parse(text):
            return Understood((Intent(Verb.CARD),), addressed=False)
        return comprehension.typed(text, Context.of(view))

    def _known(self, may_wait: bool) -> "Reader | None":
        if may_wait:
            self._loaded.wait(self._patient_until - time.monotonic())
        return self._reader

    def _load(self) -> None:
        try:
            self._reader = load_reader(self._language, self._options.models)
            self.parts()  # So that the first sentence does not wait for them.
        except Problem as problem:
            report(str(problem))
        finally:
            self._loaded.set()
