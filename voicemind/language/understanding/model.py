"""Says where the sentence encoder comes from, and loads the reader on it. Importing this loads no library."""

from pathlib import Path
from typing import TYPE_CHECKING

from voicemind import downloads
from voicemind.errors import importing
from voicemind.language import Language
from voicemind.language.understanding import VOCABULARY, WEIGHTS

if TYPE_CHECKING:
    from voicemind.language.understanding.reader import Reader


class EncoderDownload(downloads.Download, frozen=True):
    repository: str
    revision: str

    def build(self, work: Path, models: Path, report: downloads.Report, patience: float) -> Path:
        downloads.reach_hugging_face(self.repository, self.revision, VOCABULARY, patience)
        report(f"Downloading {self.name} ({downloads.megabytes(self.size)}). This happens once.")
        downloads.from_hugging_face(
            self.repository, self.revision, {VOCABULARY: None, WEIGHTS: self.sha256}, work / self.name
        )
        return work / self.name


ENCODER = EncoderDownload(
    "all-MiniLM-L6-v2",
    23_203_878,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "understands English in your own words",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
)


def encoder_for(language: Language) -> EncoderDownload | None:
    """Return the encoder, or None for a language that the reader was not trained on."""
    return ENCODER if language.data["understanding"].get("reader") else None


def load_reader(encoder: Path) -> "Reader":
    with importing("onnxruntime"):
        from voicemind.language.understanding.reader import Reader
    return Reader(encoder)
