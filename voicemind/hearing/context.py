"""Holds all that hearing may know of the game, which is only what the whole table can see."""

from dataclasses import dataclass

from voicemind.commands import Intent
from voicemind.table.view import Ask, Phase


@dataclass(frozen=True, slots=True)
class Context:
    phase: Phase | None = None  # None allows every command.
    question: Ask | None = None
    top: int | None = None  # The top of the pile, 0 if it is empty, and None if that is unknown or says nothing.
    cards_left: int | None = None
    real_cards: bool = False
    names: tuple[str, ...] = ()

    def allows(self, intent: Intent) -> bool:
        """Return whether the table could act on this command now."""
        return True


ANY_MOMENT = Context()
