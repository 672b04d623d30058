"""Fills in the lines of a language file.

An entry is a template, a list of them, or a table of them: `one` and `other` (by `count`), or `first` and `again`.
In a template, `{say[ready]}` stands for the first phrase under `[suggest]` that the recogniser can hear.

The hub suggests only what works. A sentence that suggests a command which the table would refuse just now is left
out, or replaced by that command's entry under `[instead]`. While the hub sleeps, a suggestion begins with its name.
"""

import re
from collections.abc import Callable, Collection, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from voicemind.commands import Verb
from voicemind.language import Language
from voicemind.language.meanings import MEANINGS

_SUGGESTION = re.compile(r"\{say\[(\w+)\]\}")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ")
_VERBS = {name: intent.verb for name, intent in MEANINGS.items()} | {"play_again": Verb.START}


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.can_hear: Callable[[str], bool] = lambda _phrase: True
        self.can_say: Collection[str] = frozenset(Verb)  # The narrator keeps these two in step with the table.
        self.asleep = False
        self.brief = False  # Every line is said as if it had been said before.
        self._used: set[str] = set()

    def line(self, key: str, **values: object) -> str:
        """Return the entry at a dotted key, such as `refused.stale`. Values are text, and are never expanded."""
        entry = self._entry(key)
        if isinstance(entry, dict) and "first" in entry:
            entry = entry["again" if self.brief or key in self._used else "first"]
            self._used.add(key)
        if isinstance(entry, dict):
            entry = entry.get("one" if values.get("count") == 1 else "other", entry["other"])
        return self._suggesting(entry).format(**values)

    def lines(self, key: str, **values: object) -> list[str]:
        """Return an entry that is a list of lines."""
        return [self._suggesting(template).format(**values) for template in self._entry(key)]

    def count(self, thing: str, count: int) -> str:
        """Return a count with its noun, such as "2 lives"."""
        return self.line(f"count.{thing}", count=count)

    def listing(self, items: Sequence[object], joiner: str = "and") -> str:
        """Join the items as in "Ana, Ben and Cy"."""
        *most, last = map(str, items)
        return self.line(f"language.{joiner}", most=", ".join(most), last=last) if most else last

    def suggestion(self, key: str) -> str:
        phrase = self._phrase(key)
        return f"{self._phrase('wake')}, {phrase}" if self.asleep and key != "wake" else phrase

    def page(self) -> dict[str, Any]:
        """Return the words of the browser pages, which fill in their own values and choose when to suggest what."""
        return self._suggesting_all(self.language.data["page"])

    def _entry(self, key: str) -> Any:  # noqa: ANN401
        return reduce(getitem, key.split("."), self.language.data)

    def _suggesting_all(self, entries: dict[str, Any]) -> dict[str, Any]:
        return {
            key: self._suggesting_all(entry)
            if isinstance(entry, dict)
            else _SUGGESTION.sub(lambda match: self._phrase(match[1]), entry)
            for key, entry in entries.items()
        }

    def _suggesting(self, template: str) -> str:
        if "{say[" not in template:
            return template
        working = " ".join(filter(None, map(self._if_it_works, _BETWEEN_SENTENCES.split(template))))
        return _SUGGESTION.sub(lambda match: self.suggestion(match[1]), working)

    def _if_it_works(self, sentence: str) -> str:
        refused = [_VERBS[key] for key in _SUGGESTION.findall(sentence) if _VERBS[key] not in self.can_say]
        return self.language.data["instead"].get(refused[0], "") if refused else sentence

    def _phrase(self, key: str) -> str:
        phrases: list[str] = self.language.data["suggest"][key]
        return next(filter(self.can_hear, phrases), phrases[-1])
