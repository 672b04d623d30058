"""Writes docs/phrases.md from the language files: `python -m scripts.phrases_page`."""

import re
from collections.abc import Iterator
from pathlib import Path

from voicemind import language as languages
from voicemind.language import Language
from voicemind.language.meanings import MEANINGS

PAGE = Path(__file__).parents[1] / "docs" / "phrases.md"

_TOP = """\
# What to say

<!-- Generated from voicemind/language/*.toml by `python -m scripts.phrases_page`. -->

Say a phrase by itself. Inside a longer sentence it is talk, and the hub stays out of it: "forty-one" lays a card, and
"I had forty-one!" does not. Typed lines take the same phrases, in any case, with any punctuation, in digits or words.
[Playing](playing.md) says when each command applies, and [Settings](settings.md) how to add phrases of your own
under the names in the first column.

Words in `[ ]` may be left out, and `/` parts the choices. `{card}` is 1 to 100, and `{players}` 2 to 6.
"""


def page() -> str:
    return "\n".join([_TOP, *(line for code in languages.codes() for line in _section(languages.load(code)))])


def _section(language: Language) -> Iterator[str]:
    data = language.data
    yield f"## {data['language']['name']}\n"
    yield "| Command | Phrases |\n|---|---|"
    for name in sorted(MEANINGS, key=list(data["phrases"]).index):
        yield f"| {name} | {'<br>'.join(_shown(template, language) for template in data['phrases'][name])} |"
    yield ""
    for place in ("before", "after"):
        words = ", ".join(data.get("hearing", {}).get(place, []))
        yield f"- May come {place} any phrase: the hub's name (`wake`){words and ', '}{words}."
    yield ""


def _shown(template: str, language: Language) -> str:
    written = re.sub(r"<(\w+)>", lambda rule: f"({language.data['phrase_rules'][rule[1]]})", template)
    return "`" + re.sub(r"\[\(([^()]*)\)\]", r"[\1]", written).replace("|", " / ") + "`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
