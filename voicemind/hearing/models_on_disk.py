"""Finds the speech models in a folder, whether voicemind downloaded them or the user brought them."""

import re
from dataclasses import dataclass
from pathlib import Path

from voicemind.errors import Problem

# Each of these files shows which recogniser a folder is for. Vosk has an older, flat layout too.
_MARKS = {"am/final.mdl": "vosk", "final.mdl": "vosk", "model.bin": "whisper", "model.safetensors": "whisper"}
_VOSK_NAME = re.compile(r"vosk-model-(?:small-)?([a-z]{2})(?:-|$)")
_WHISPER_NAME = re.compile(r"\.(en)(?:-|$)")


@dataclass(frozen=True, slots=True)
class InstalledModel:
    name: str
    recognizer: str
    folder: Path


def may_know(name: str, language: str) -> bool:
    """Return whether a model's name allows this language. A renamed model is checked when it loads."""
    named = _VOSK_NAME.match(name) or _WHISPER_NAME.search(name)
    return named is None or named[1] == language


def is_a_model(folder: Path) -> bool:
    return _held_by(folder, folder.name) is not None


def installed(models: Path) -> list[InstalledModel]:
    """Return every model in the models folder, or that folder alone if it is one itself."""
    if itself := _held_by(models, f"{models.absolute().name}/"):
        return [itself]
    return [model for folder in _folders(models) if (model := _inside(folder))]


def supplied(path: Path) -> InstalledModel:
    """Return the model in a folder that the user named, or raise a `Problem` that says what is there instead."""
    if path.is_file():
        cure = "Unzip it, and name the folder." if path.suffix == ".zip" else "Name the model's folder."
        raise Problem(f"{path} is a file. {cure}")
    if model := _inside(path):
        return model
    if several := installed(path):
        raise Problem(f"{path} holds several things. Name one model in it, such as {several[0].folder}.")
    raise Problem(
        f"{path} holds no speech model. A Vosk folder has am/final.mdl, and a Whisper folder has model.safetensors. "
        "`voicemind models` lists those that can be downloaded."
    )


def _inside(folder: Path) -> InstalledModel | None:
    """Return the model in the folder or in its only subfolder, which is where Windows unzips it."""
    name = folder.absolute().name
    if model := _held_by(folder, name):
        return model
    inner = _folders(folder)
    return _held_by(inner[0], name) if len(inner) == 1 else None


def _held_by(folder: Path, name: str) -> InstalledModel | None:
    try:
        kinds = [kind for mark, kind in _MARKS.items() if (folder / mark).is_file()]
    except OSError:
        return None
    return InstalledModel(name, kinds[0], folder) if kinds else None


def _folders(parent: Path) -> list[Path]:
    try:
        return sorted(path for path in parent.iterdir() if path.is_dir() and not path.name.startswith((".", "__")))
    except OSError:
        return []
