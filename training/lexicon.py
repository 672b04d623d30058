"""Gives each English word one pronunciation, from the CMU dictionary that comes with PocketSphinx."""

import lzma
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

import pocketsphinx

_MODELS = Path(pocketsphinx.get_model_path("en-us"))

# The dictionary lacks these, or lists another sense first.
_GAME_WORDS = {
    "shuriken": "SH UH R IH K EH N",
    "shurikens": "SH UH R IH K EH N Z",
    "use": "Y UW Z",
    "lives": "L AY V Z",
    "bot": "B AA T",
}


@cache
def pronunciations() -> dict[str, str]:
    """Return the first pronunciation of each word. The head learns to write that one, however the word was said."""
    entries = (line.split(maxsplit=1) for line in (_MODELS / "cmudict-en-us.dict").read_text("utf-8").splitlines())
    return {word: sounds for word, sounds in entries if re.fullmatch("[a-z']+", word)} | _GAME_WORDS


@cache
def common_words() -> list[str]:
    """Return the 12,000 commonest words, the commonest first."""
    model = pocketsphinx.NGramModel.readfile(str(_MODELS / "en-us.lm.bin"))
    return sorted(pronunciations(), key=lambda word: -model.prob([word]))[:12_000]


def write_dictionary(folder: Path, preferred: Iterable[str]) -> None:
    """Write the dictionary that the hub reads. It has no apostrophes, so "we're" must be `preferred` to "were"."""
    by_rank = [*pronunciations(), *reversed(common_words()), *preferred]
    entries = {word.replace("'", ""): pronunciations()[word] for word in by_rank}
    lines = sorted(f"{word} {sounds}" for word, sounds in entries.items())
    (folder / "dictionary.xz").write_bytes(lzma.compress("\n".join(lines).encode()))
    licences = metadata.distribution("pocketsphinx").read_text("licenses/LICENSE") or ""
    (folder / "dictionary-licence.txt").write_text(licences.partition("WebRTC")[0].strip() + "\n", "utf-8")
