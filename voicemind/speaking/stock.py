"""What is worth rendering before anyone asks: the cards, then the sentences that follow hard on a card."""

from collections.abc import Iterator
from typing import Any

from voicemind.language import Language
from voicemind.rules.progress import CARDS, SETUPS
from voicemind.speaking.pronunciation import SENTENCE_END

_LEVELS = range(1, max(setup.levels for setup in SETUPS.values()) + 1)


def stock_lines(language: Language) -> Iterator[str]:
    yield from map(str, CARDS)
    game = language.data["game"]
    entries = [language.data["mistake"], language.data["shuriken"], game["paused"], game["completed"], game["level"]]
    sentences = [sentence for template in _templates(entries) for sentence in SENTENCE_END.split(template)]
    filled = (sentence.replace("{level}", str(level)) for level in _LEVELS for sentence in sentences)
    yield from (sentence for sentence in dict.fromkeys(filled) if "{" not in sentence)


def _templates(entry: Any) -> Iterator[str]:  # noqa: ANN401
    if isinstance(entry, str):
        yield entry
    else:
        for inner in entry.values() if isinstance(entry, dict) else entry:
            yield from _templates(inner)
