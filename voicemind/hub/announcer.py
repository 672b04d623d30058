"""Carries what the narrator says to the console, the phones and the loudspeaker, and typed sentences to the table."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from voicemind.commands import Adjustment, Command, Intent, Source, Verb
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook
from voicemind.lines import Beat, Cue, Hush, Line
from voicemind.narration.narrator import Narrator
from voicemind.speaking.speaker import Speaker
from voicemind.table.events import AllReady, Update
from voicemind.table.messages import Quiet
from voicemind.table.runner import Runner
from voicemind.table.view import Phase
from voicemind.web.server import Server

LONGEST_ANSWER_WAIT = 5.0


class Announcer:
    def __init__(
        self, runner: Runner, narrator: Narrator, server: Server, show: Callable[[str], None], speaker: Speaker | None
    ) -> None:
        self._runner = runner
        self._narrator = narrator
        self._server = server
        self._show = show
        self._speaker = speaker
        self._answering: list[str] | None = None
        runner.then(lambda: self._perform(narrator.greeting(runner.latest.views[None])))

    def ask(self, intents: Sequence[Intent]) -> list[str]:
        """Submit them as if spoken, and wait for the lines that answer them."""
        lines: list[str] = []
        done = threading.Event()
        began = time.monotonic()
        for intent in intents:
            self._runner.submit(Command(intent, Source.TYPED, began), lambda _answer: self._collect(lines))
            self._runner.then(lambda: self._collect(None))
        self._runner.then(done.set)
        done.wait(LONGEST_ANSWER_WAIT)
        return list(lines)

    def _collect(self, lines: list[str] | None) -> None:
        self._answering = lines

    def on_update(self, update: Update) -> None:
        view = update.views[None]
        beats = self._narrator.narrate(update.events, view)
        if self._speaker and view.phase is Phase.PLAYING:
            self._speaker.set_playing(True)
        self._perform(beats)
        if not self._speaker:
            return
        self._speaker.set_playing(view.phase is Phase.PLAYING)
        for event in update.events:
            if isinstance(event, AllReady):
                self._speaker.when_quiet(partial(self._runner.submit, Quiet(event.opening)))

    def _perform(self, beats: Iterable[Beat]) -> None:
        for beat in beats:
            if self._speaker and isinstance(beat, Adjustment) and not self._speaker.adjust(beat):
                self._perform([self._narrator.at_limit()])
                return
            if self._speaker:
                _sound(self._speaker, beat)
            if isinstance(beat, Cue):
                self._server.cue(beat)
            elif isinstance(beat, Line):
                self._server.line(beat)
                self._show(beat.text)
                if self._answering is not None:
                    self._answering.append(beat.text)


def _sound(speaker: Speaker, beat: Beat) -> None:
    match beat:
        case Line():
            speaker.say(beat)
        case Cue():
            speaker.cue(beat)
        case Hush():
            speaker.hush()


class Sentences:
    """Reads typed text. The phrases take a moment to load, which the page need not wait for."""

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
