"""Writes docs/phrases.md from the language files: `python -m scripts.phrases_page`."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from voicemind import language as languages
from voicemind.language import Language
from voicemind.language.meanings import MEANINGS

PAGE = Path(__file__).parents[1] / "docs" / "phrases.md"

_TOP = """\
# What to say

<!-- Generated from voicemind/language/*.toml by `python -m scripts.phrases_page`. -->

These are the wordings that the hub never has to [guess](talking.md) at. Only they can lay a card, or spend or end
something: "forty-one" lays a card, and "I had forty-one!" does not. Type them in any case, in digits or words.
A question mark puts one in doubt: "we lost a life?" costs none.
[Playing](playing.md) says when each command applies, and [Settings](settings.md) how to add phrases of your own
under the names in the first column.

Words in `[ ]` may be left out, and `/` parts the choices. `{card}` is 1 to 100, `{players}` 2 to 6, `{count}` 1 to 5,
`{figure}` 1 to 15, `{wrong}` the card that a correction replaces, and `{name}` a seated player. A reply counts only at
its moment, or `always`, and several may be strung together.
"""


def page() -> str:
    return "\n".join([_TOP, *(line for code in languages.codes() for line in _section(languages.load(code)))])


def _section(language: Language) -> Iterator[str]:
    data = language.data
    yield f"## {data['language']['name']}\n"
    yield "| Command | Phrases |\n|---|---|"
    for name in sorted(MEANINGS, key=list(data["phrases"]).index):
        templates = data["phrases"][name] + (data["corrections"]["correction"] if name == "correct" else [])
        yield f"| {name} | {'<br>'.join(_shown(template, language) for template in templates)} |"
    yield ""
    for place in ("before", "after"):
        words = ", ".join(data.get("hearing", {}).get(place, []))
        yield f"- May come {place} any phrase: the hub's name (`wake`){words and ', '}{words}."
    kinds = (data["understanding"].get(kind, ()) for kind in ("fillers", "joints", "requests"))
    fillers = ", ".join(_shown(filler, language) for filler in chain.from_iterable(kinds))
    yield f"- May come anywhere, except with a card: {fillers}.\n"
    yield "| Moment | Command | Replies |\n|---|---|---|"
    for moment, replies in data["replies"].items():
        for name, entry in replies.items():
            templates = chain.from_iterable(entry.values()) if isinstance(entry, dict) else entry
            yield f"| {moment} | {name} | {'<br>'.join(_shown(template, language) for template in templates)} |"
    yield ""


def _shown(template: str, language: Language) -> str:
    written = re.sub(r"<(\w+)>", lambda rule: f"({language.data['phrase_rules'][rule[1]]})", template)
    return "`" + re.sub(r"\[\(([^()]*)\)\]", r"[\1]", written).replace("|", " / ") + "`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
