"""Loads the sentence encoder with a language's examples. Importing this loads no library."""

from pathlib import Path
from typing import TYPE_CHECKING

from voicemind.errors import importing
from voicemind.language import Language
from voicemind.language.phrases import Phrasebook

if TYPE_CHECKING:
    from voicemind.language.understanding.examples import Examples


def fit_examples(language: Language, folder: Path) -> None:
    load_examples(folder, Phrasebook(language))


def load_examples(folder: Path, phrasebook: Phrasebook) -> "Examples":
    with importing("onnxruntime"):
        from voicemind.language.understanding.examples import Examples
    return Examples(folder, phrasebook)
