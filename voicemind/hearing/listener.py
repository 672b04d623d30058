"""Turns sound into commands, either live on a thread of its own or from a recording."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Heard, SpeechBegan
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.detector import Detector
from voicemind.hearing.interpreter import Interpreter
from voicemind.hearing.recognizer import Reading, Recognizer, Understand, as_heard
from voicemind.hearing.utterances import Cut, Cutter, Ended, MayHaveEnded
from voicemind.worker import Worker

_log = logging.getLogger(__name__)

_MOST_WAITING = 3
_FAILING_AFTER = 3  # Faults in a row.
_DEAD_MICROPHONE = 2.0  # Seconds.


class Listener:
    """Sends `SpeechBegan` from the thread that feeds it, and `Heard` from its own.

    `failing` is true from when a few utterances in a row have raised until one is read. The listener's own thread calls
    `on_failing` at each change.
    """

    def __init__(
        self,
        recognizer: Recognizer,
        send: Callable[[SpeechBegan | Heard], None],
        detect: Detector | None = None,
        understand: Understand = as_heard,
        *,
        on_failing: Callable[[bool], None] = lambda _failing: None,
    ) -> None:
        self.recognizer = recognizer  # Any thread may replace these two. The next utterance is read with the new ones.
        self.context = ANY_MOMENT
        self.failing = False
        self._on_failing = on_failing
        self._faults = 0
        self._send = send
        self._understand = understand
        self._cutter = Cutter(detect)
        self._waiting: deque[Cut] = deque()
        self._changed = threading.Condition()
        self._fed = False
        self._closed = False
        self._thread = Worker("listener", self._run)

    def feed(self, samples: Samples, at: float) -> None:
        """Take sound at `HEARING_RATE` whose first sample was heard `at`, without waiting for the recogniser."""
        with self._changed:
            self._fed = True
            if not self._closed:
                self._queue(self._cutter.feed(samples, at))

    def close(self) -> None:
        """Finish with what has been fed, and stop."""
        with self._changed:
            self._queue(self._cutter.finish())
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _queue(self, cuts: Iterable[Cut]) -> None:
        for cut in cuts:
            if isinstance(cut, SpeechBegan):
                self._send(cut)
                continue
            if self._waiting and isinstance(self._waiting[-1], MayHaveEnded):
                self._waiting.pop()
            self._waiting.append(cut)
            self._shed()
            self._changed.notify()

    def _shed(self) -> None:
        """Leave the oldest utterance unread when talk outruns the recogniser: a late call is worse than none."""
        unread = [
            (index, cut) for index, cut in enumerate(self._waiting) if isinstance(cut, Ended) and cut.utterance.whole
        ]
        for index, cut in unread[:-_MOST_WAITING]:
            self._waiting[index] = Ended(replace(cut.utterance, whole=False))

    def _run(self) -> None:
        interpreter = Interpreter(self._recognize, self._send, lambda: self.context)
        while cut := self._next():
            interpreter.take(cut)

    def _next(self) -> Cut | None:
        with self._changed:
            while not self._waiting and not self._closed:
                self._fed = False
                if not self._changed.wait(_DEAD_MICROPHONE) and not self._fed:
                    self._queue(self._cutter.finish(whole=False))
            return self._waiting.popleft() if self._waiting else None

    def _recognize(self, speech: Samples) -> Reading:
        """Read the speech, or return no command on a fault, which must not leave the hub deaf or the table waiting."""
        try:
            context = self.context
            reading = self._understand(self.recognizer.recognize(speech, context), context)
            self._faults = 0
        except Exception as error:  # Its message may name a card, so only its type is logged.
            advice = "If it goes on, run `voicemind doctor`."
            _log.error("%s failed on an utterance with %s. %s", self.recognizer.name, type(error).__name__, advice)
            reading = Reading()
            self._faults += 1
        if self.failing != (self._faults >= _FAILING_AFTER):
            self.failing = not self.failing
            self._on_failing(self.failing)
        return reading


def listen_to(
    recording: Iterable[Samples],
    recognizer: Recognizer,
    detect: Detector | None = None,
    context: Context = ANY_MOMENT,
    understand: Understand = as_heard,
) -> Iterator[Heard]:
    """Yield what a `Listener` would hear in a recording if it never fell behind. Times count from its start."""
    heard: deque[Heard] = deque()
    interpreter = Interpreter(
        lambda speech: understand(recognizer.recognize(speech, context), context), heard.append, lambda: context
    )
    for cut in _cuts(recording, Cutter(detect)):
        if not isinstance(cut, MayHaveEnded):
            interpreter.take(cut)
        while heard:
            yield heard.popleft()


def _cuts(recording: Iterable[Samples], cutter: Cutter) -> Iterator[Cut]:
    fed = 0
    for samples in recording:
        yield from cutter.feed(samples, fed / HEARING_RATE)
        fed += len(samples)
    yield from cutter.finish()
