"""What players say and what the hub answers, as data: one TOML file a language."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from unicode_rbnf import RbnfEngine

from voicemind.errors import Problem


@dataclass(frozen=True)
class Language:
    code: str
    data: Mapping[str, Any]

    def spell(self, number: int, style: str | None = None) -> str:
        """Return the number in words: "forty-two". `style` names another of the language's CLDR rule sets."""
        return _numbers(self.code).format_number(number, ruleset_names=[style] if style else None).text


@cache
def _numbers(code: str) -> RbnfEngine:
    return RbnfEngine.for_language(code)


def codes() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in files(__name__).iterdir() if file.name.endswith(".toml"))


def load(code: str = "en") -> Language:
    if code not in codes():
        raise Problem(f"There is no language {code!r}. Choose one of: {', '.join(codes())}.")
    return Language(code, tomllib.loads((files(__name__) / f"{code}.toml").read_text(encoding="utf-8")))
