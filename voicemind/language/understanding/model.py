"""Says where the sentence encoder comes from, and loads the reader on it. Importing this loads no library."""

from pathlib import Path
from typing import TYPE_CHECKING

from voicemind.downloads import catalogue
from voicemind.errors import Problem, importing
from voicemind.language import Language

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader

[ENCODER] = catalogue("encoder").values()


def load_reader(language: Language, models: Path) -> "Reader | None":
    """Fetch the encoder if need be, and return the reader, or None for a language that it was not trained on."""
    if not language.data["understanding"].get("reader"):
        return None
    try:
        with importing("onnxruntime"):
            from voicemind.language.understanding.reader import Reader
        return Reader(ENCODER.obtain(models))
    except Problem as problem:
        raise Problem(f"{problem} Until then the hub understands only its listed phrases.") from problem
