"""Decides which recognisers a running hub hears with, one after another.

1. It starts on what is here, or else on the quickest download, so that it hears as soon as it can.
2. If the measured model is missing, that is fetched in the background and comes next.
3. If Whisper proves too slow and nobody chose it, Vosk comes last. Nothing follows, so the hub never goes to and fro.
"""

from collections.abc import Iterator
from pathlib import Path

from voicemind.downloads import Report, megabytes
from voicemind.errors import Problem
from voicemind.hearing import background
from voicemind.hearing.choice import Chooser
from voicemind.hearing.models import SpeechModel, usual
from voicemind.hearing.timing import TimedRecognizer
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook


def recognizers(
    name: str, phrasebook: Phrasebook, *, models: Path, data: Path | None, model: str | None, report: Report
) -> Iterator[TimedRecognizer]:
    """Yield a recogniser to start on, and then wait for each one to change to. Only the first can raise a `Problem`."""
    chooser = Chooser(name, phrasebook, models, data, report)
    if model:
        yield chooser.open_named(model)
    else:
        yield from _Succession(chooser, phrasebook.language, models, report)


class _Succession:
    def __init__(self, chooser: Chooser, language: Language, models: Path, report: Report) -> None:
        self._chooser = chooser
        self._language = language
        self._models = models
        self._report = report
        # Where Vosk comes first, Whisper hears only because Vosk cannot.
        self._vosk_if_slow = chooser.order == ["whisper", "vosk"] and not chooser.remembered

    def __iter__(self) -> Iterator[TimedRecognizer]:
        current = self._first()
        awaited = self._chooser.awaited
        if awaited and awaited.name != current.model:
            size = megabytes(awaited.size)
            self._report(f"Hearing with {current} while fetching {awaited.name} ({size}), which hears better.")
            yield current
            try:
                better = self._fetched(awaited)
            except Problem as problem:
                self._report(f"{problem} The hub goes on with {current}, and tries again when it next starts.")
            else:
                if current.name == "whisper" or not self._too_slow(better):
                    current = better
                    yield current
        else:
            yield current
        if self._vosk_if_slow and current.name == "whisper":
            current.proved_slow.wait()
            if (vosk := self._vosk_in_place_of(current)) is not current:
                yield vosk

    def _first(self) -> TimedRecognizer:
        chooser = self._chooser
        quickest_first = sorted(chooser.order, key=lambda kind: usual(kind, self._language).size)
        first = chooser.open_first(chooser.candidates(quickest_first if chooser.awaited else chooser.order))
        if first.name == "whisper" and chooser.here("vosk") and self._too_slow(first):
            return self._vosk_in_place_of(first)
        if not chooser.awaited:
            chooser.explain(first)
        return first

    def _too_slow(self, whisper: TimedRecognizer) -> bool:
        if not self._vosk_if_slow or whisper.keeps_up():
            return False
        self._report(f"{whisper.model} is too slow here, so Vosk hears. To insist, start with --recognizer whisper.")
        return True

    def _vosk_in_place_of(self, whisper: TimedRecognizer) -> TimedRecognizer:
        """Return Vosk, fetching its model if need be, or else the Whisper that the hub already has."""
        try:
            here = self._chooser.here("vosk")
            return self._chooser.open_first(here) if here else self._fetched(usual("vosk", self._language))
        except Problem as problem:
            self._report(f"{problem} The hub goes on with {whisper}.")
            return whisper

    def _fetched(self, model: SpeechModel) -> TimedRecognizer:
        background.download(model, self._models)
        return self._chooser.open(model)
