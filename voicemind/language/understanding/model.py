"""Says where the sentence encoder comes from, and where its files are kept. Importing this loads no library."""

import hashlib
from pathlib import Path

from voicemind import downloads
from voicemind.language import Language

WEIGHTS, VOCABULARY = "onnx/model_quantized.onnx", "vocab.txt"
CACHE_VERSION = 1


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
    """Return the encoder, or None for a language whose file has no examples for it to compare with."""
    return ENCODER if "examples" in language.data else None


def cache_file(folder: Path, language: Language) -> Path:
    """Return where the language's examples are kept once they are fitted. Other examples get another file."""
    stamp = hashlib.sha256(repr((CACHE_VERSION, language.data["examples"])).encode()).hexdigest()[:16]
    return folder / f"examples-{stamp}.safetensors"
