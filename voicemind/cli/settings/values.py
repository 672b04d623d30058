"""Words what is wrong with a value that was typed or read from a file."""

import difflib
from collections.abc import Iterable

import click

_LONGEST_MESSAGE = 1000


def shortened(text: str) -> str:
    """Return a message, without its middle if it quotes something giant."""
    half = _LONGEST_MESSAGE // 2
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]}...{text[-half:]}"


def nearest(given: str, right: Iterable[str]) -> str:
    """Return advice that names the right word that is nearest to the given one, or else all of them."""
    names = list(right)
    lowered = given.lower()
    # "english" for "en" and "mic" for "microphone" are far apart by their letters, and near by their start.
    near = difflib.get_close_matches(lowered, names, n=1) or [
        name for name in names if lowered and (name.startswith(lowered) or lowered.startswith(name))
    ]
    return f"Did you mean {near[0]!r}?" if near else f"Choose one of: {', '.join(sorted(names))}."


def expected(option: click.Option, given: object) -> str | None:
    """Return what the option takes, unless that is any text."""
    kind = option.type
    if option.is_flag:
        return "Write true or false."
    if isinstance(kind, click.Choice):
        return nearest(str(given), map(str, kind.choices))
    if isinstance(kind, click.IntRange | click.FloatRange):
        return f"Write a {'whole ' if isinstance(kind, click.IntRange) else ''}number from {kind.min} up to {kind.max}."
    return None
