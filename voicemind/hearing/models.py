"""Lists the speech models that voicemind can download, and finds those that are on disk."""

import shutil
from pathlib import Path

from voicemind.downloads import Download, catalogue
from voicemind.language import Language

RECOGNIZERS = ("vosk", "whisper")
# Each of these files shows which recogniser a folder is for. Vosk has an older, flat layout too.
_MARKS = {"am/final.mdl": "vosk", "final.mdl": "vosk", "model.bin": "whisper", "model.safetensors": "whisper"}


def _converted(files: Path) -> Path:
    from voicemind.hearing.whisper.convert import convert

    return convert(files, files.with_name("converted"))


def _unzipped(files: Path) -> Path:
    [archive] = files.glob("*.zip")
    shutil.unpack_archive(archive, files)  # Its checksum vouches for its shape: one folder, named as the model is.
    return archive.with_suffix("")


WHISPERS = catalogue("whisper", _converted)


def default_recognizer(language: Language) -> str:
    """Return Whisper for the language that the hub's own ear was trained in, and Vosk for any other."""
    return "whisper" if "whisper" in language.data["hearing"] else "vosk"


def usual(recognizer: str, language: Language) -> Download:
    """Return the model that a recogniser gets when none is named."""
    if recognizer == "whisper":
        return WHISPERS[language.data["hearing"].get("whisper", "whisper-base")]
    entry, note = language.data["vosk"], f"Vosk for --language {language.code}"
    name = entry["model"]
    return Download("vosk", name, note, entry["bytes"], "", {f"{name}.zip": entry["sha256"]}, _unzipped)


def model_in(folder: Path) -> tuple[str, Path] | None:
    """Return the recogniser and the folder of the one model in a folder. Windows unzips it a level further down."""
    for places in ([folder], sorted(folder.glob("[!._]*/"))):
        if found := {(kind, place) for place in places for mark, kind in _MARKS.items() if (place / mark).is_file()}:
            return found.pop() if len(found) == 1 else None
    return None


def installed(models: Path) -> dict[str, str]:
    """Return the recogniser of each model in the models folder, by the name of its folder."""
    return {folder.name: found[0] for folder in sorted(models.glob("[!.]*/")) if (found := model_in(folder))}
