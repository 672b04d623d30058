"""Chooses a recogniser and its model, and loads them."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from voicemind.downloads import Download
from voicemind.errors import Problem, importing
from voicemind.hearing.models import RECOGNIZERS, WHISPERS, default_recognizer, installed, model_in, usual
from voicemind.hearing.recognizer import Recognizer
from voicemind.language.phrases import Phrasebook

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Choice:
    """The options that decide what hears."""

    phrasebook: Phrasebook
    models: Path
    recognizer: str = "auto"
    model: str | None = None
    data: Path | None = None

    def open(self) -> Recognizer:
        """Return the best recogniser that can be had, waiting for its download if need be."""
        return next(self.recognizers(hurry=False))

    def recognizers(self, *, hurry: bool = True) -> Iterator[Recognizer]:
        """Yield the best that loads. In a `hurry`, one that is here or soon fetched stands in while that downloads."""
        best, *others = self._candidates()
        quick = []
        if hurry and isinstance(best, Download) and not (self.models / best.name).is_dir():
            quick = [one for one in others if isinstance(one, Path) or one.size < best.size]
        if stand_in := next(self._loading(quick), None):
            yield stand_in[1]
        try:
            yield self._load(best)
        except Problem as problem:
            fallback = stand_in or next(self._loading([one for one in others if one not in quick]), None)
            if fallback is None:
                raise
            _log.warning("%s Meanwhile the hub hears with %s.", problem, fallback[0])
            if not stand_in:
                yield fallback[1]

    def _loading(self, models: list[Download | Path]) -> Iterator[tuple[str, Recognizer]]:
        """Yield those that load, with their names. Nobody asked for them, so a failure is only logged."""
        for model in models:
            try:
                yield model.name, self._load(model)
            except Problem as problem:
                _log.info("Not hearing with %s. %s", model.name, problem)

    def _candidates(self) -> list[Download | Path]:
        """Return the best model, then the others that are here, and then those that could be downloaded."""
        language = self.phrasebook.language
        if self.recognizer == "none":
            raise Problem("There is nothing to hear with. Choose --recognizer auto, vosk or whisper.")
        if self.model:
            folder, vosk = Path(os.path.expanduser(self.model)), usual("vosk", language)  # noqa: PTH111  It never raises.
            known = {**WHISPERS, vosk.name: vosk}
            return [folder if folder.exists() else known.get(self.model, self.models / self.model)]
        first = stored if (stored := self._preferred()) in RECOGNIZERS else default_recognizer(language)
        kinds = sorted(RECOGNIZERS, key=lambda kind: kind != first) if self.recognizer == "auto" else [self.recognizer]
        best, *others = (usual(kind, language) for kind in kinds)
        here = {name: kind for name, kind in installed(self.models).items() if name != best.name}
        folders = [self.models / name for kind in kinds for name in here if here[name] == kind]
        if best.kind == "vosk" and not (self.models / best.name).is_dir():  # Any Vosk model is as good as the usual.
            return [*folders, best, *others]
        return [best, *folders, *(one for one in others if one.name not in here)]

    def _preferred(self) -> str | None:
        """Return the recogniser that the data folder names for this language, if it names one."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads((self.data / "recognizer.json").read_bytes()) if self.data else {}
            return str(stored["by_language"][self.phrasebook.language.code]) if stored["version"] == 1 else None
        return None

    def _load(self, model: Download | Path) -> Recognizer:
        if isinstance(model, Download):
            self._opener(model.kind)  # First, as a download is no use to a machine that lacks the libraries.
            model = model.obtain(self.models)
        if not (found := model_in(model)):
            raise Problem(
                f"{model} is not the folder of one speech model, which has am/final.mdl or model.safetensors in it. "
                "Unzip it if it is a zip. `voicemind models` lists those that can be downloaded, and removes them."
            )
        kind, folder = found
        recognizer = self._opener(kind)(folder, self.phrasebook, self.models)
        _log.info("Hearing with %s", model.name)
        return recognizer

    def _opener(self, kind: str) -> Callable[[Path, Phrasebook, Path], Recognizer]:
        if self.recognizer not in ("auto", kind):
            raise Problem(f"{self.model} is a model for {kind}, not {self.recognizer}. Leave out --recognizer.")
        with importing(kind):
            return import_module(f"voicemind.hearing.{kind}.recognizer").open_recognizer  # type: ignore[no-any-return]
