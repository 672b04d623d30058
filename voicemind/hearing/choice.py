"""Chooses a recogniser and its model. A model that is here always comes before one that needs the network."""

import hashlib
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec

from voicemind import downloads
from voicemind.downloads import Report
from voicemind.errors import Problem
from voicemind.hearing.models import WHISPERS, SpeechModel, brought_zip, usual
from voicemind.hearing.models_on_disk import InstalledModel, installed, supplied
from voicemind.hearing.recognizer import Recognizer
from voicemind.hearing.timing import TimedRecognizer
from voicemind.hearing.whisper.convert import convert, is_converted
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook

RECOGNIZERS = ("vosk", "whisper")
AUTO_PATIENCE = 4.0  # How long `auto` waits on a silent Vosk site before it turns to Whisper.

_CHOICES = "recognizer.json"


class _Choices(msgspec.Struct):
    version: int
    by_language: dict[str, str]


def open_recognizer(
    name: str, phrasebook: Phrasebook, *, models: Path, data: Path | None, model: str | None, report: Report
) -> Recognizer:
    """Return a recogniser of the kind `name` (auto, vosk or whisper), waiting for its model to download if need be."""
    language = phrasebook.language
    if model:
        return _load(_named(model, name, language, models, report), phrasebook, models, report)
    remembered = _remembered(data).get(language.code) if name == "auto" and data else None
    order = sorted(RECOGNIZERS, key=lambda kind: kind != remembered) if name == "auto" else [name]
    failure: Problem | None = None
    for find in _candidates(order, language, models, report):
        if failure:
            report(f"{failure} Meanwhile, trying another model.")
        try:
            found = find()
            recognizer = _load(found, phrasebook, models, report)
        except Problem as problem:
            failure = problem
            continue
        if name == "auto" and found.recognizer == "whisper":
            report(f"Hearing with Whisper ({found.name}), {_why_whisper(remembered, failure)}")
        return recognizer
    assert failure is not None  # Each recogniser has a model that is here or can be downloaded.
    raise failure


def remember(data: Path, language: str, recognizer: str) -> None:
    """Have `auto` prefer this recogniser from now on."""
    choices = _Choices(1, _remembered(data) | {language: recognizer})
    draft = data / f"{_CHOICES}.new"
    try:
        data.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(msgspec.json.encode(choices))
        draft.replace(data / _CHOICES)
    except OSError as error:
        raise Problem(
            f"Cannot keep the choice in {data}: {error.strerror}. Start the hub with --recognizer {recognizer}."
        ) from error


def _remembered(data: Path) -> dict[str, str]:
    try:
        choices = msgspec.json.decode((data / _CHOICES).read_bytes(), type=_Choices)
    except (OSError, msgspec.DecodeError):
        return {}
    return choices.by_language if choices.version == 1 else {}


def _why_whisper(remembered: str | None, failure: Problem | None) -> str:
    if remembered == "whisper":
        return "which `voicemind doctor` chose."
    if failure:
        return "since Vosk's model could not be had."
    return "since Vosk's model is not here. `voicemind models download vosk` fetches it."


def _candidates(
    order: list[str], language: Language, models: Path, report: Report
) -> Iterator[Callable[[], InstalledModel]]:
    """Yield a function that gets each model to try: first those on disk, then those to download."""
    here = [model for model in installed(models) if model.may_know(language.code)]
    usuals = [usual(kind, language) for kind in order]
    to_download = []
    for wanted in usuals:
        if any(model.name == wanted.name for model in here) or brought_zip(wanted, models):
            yield partial(_fetched, wanted, models, report)
        else:
            to_download.append(wanted)
        for model in here:
            if model.recognizer == wanted.recognizer and model.name != wanted.name:
                yield partial(supplied, model.folder)
    for wanted in to_download:
        yield partial(_fetched, wanted, models, report, downloads.PATIENCE if wanted is usuals[-1] else AUTO_PATIENCE)


def _fetched(model: SpeechModel, models: Path, report: Report, patience: float = downloads.PATIENCE) -> InstalledModel:
    folder = model.obtain(models, report, patience)
    try:
        return supplied(folder)
    except Problem:
        raise Problem(f"{folder} is incomplete. `voicemind models remove {model.name}` clears it away.") from None


def _named(model: str, recognizer: str, language: Language, models: Path, report: Report) -> InstalledModel:
    vosk = usual("vosk", language)
    catalogue: dict[str, SpeechModel] = {**WHISPERS, vosk.name: vosk}
    path = os.path.expanduser(model)  # noqa: PTH111  Path's own methods raise for an odd name.
    wanted: SpeechModel | InstalledModel
    if os.path.exists(path):  # noqa: PTH110
        wanted = supplied(Path(path))
    elif model in catalogue:
        wanted = catalogue[model]
    elif os.path.exists(models / model):  # noqa: PTH110
        wanted = supplied(models / model)
    else:
        raise Problem(f"There is no model or folder {model!r}. Name a folder, or one of: {', '.join(catalogue)}.")
    if recognizer not in ("auto", wanted.recognizer):
        raise Problem(f"{model} is a model for {wanted.recognizer}, not {recognizer}. Leave out --recognizer.")
    return wanted if isinstance(wanted, InstalledModel) else _fetched(wanted, models, report)


def _load(model: InstalledModel, phrasebook: Phrasebook, models: Path, report: Report) -> Recognizer:
    if model.recognizer == "vosk":
        from voicemind.hearing.vosk.recognizer import open_vosk

        return TimedRecognizer(open_vosk(model.folder, phrasebook, report), model.name, report)
    from voicemind.hearing.whisper.recognizer import WhisperRecognizer

    return TimedRecognizer(WhisperRecognizer(_converted(model, models, report), phrasebook), model.name, report)


def _converted(model: InstalledModel, models: Path, report: Report) -> Path:
    """Return a folder that CTranslate2 can load, converting published weights once into a copy of their own."""
    if not (model.folder / "model.safetensors").is_file() or is_converted(model.folder):
        return model.folder
    weights = (model.folder / "model.safetensors").resolve()
    stamp = hashlib.sha256(f"{weights} {weights.stat().st_mtime_ns}".encode()).hexdigest()[:8]
    target = models / f"{model.name}-{stamp}"
    return downloads.install(target, lambda work: convert(model.folder, work / "converted"), report)
