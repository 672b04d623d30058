"""What each command needs, and what it does. Importing a module registers its actions."""

from voicemind.table.actions import (
    bench,
    bots,
    cards,
    claims,
    corrections,
    focus,
    games,
    house_rules,
    lesson,
    questions,
    refereeing,
    requests,
    seating,
    shelving,
)

__all__ = [
    "bench",
    "bots",
    "cards",
    "claims",
    "corrections",
    "focus",
    "games",
    "house_rules",
    "lesson",
    "questions",
    "refereeing",
    "requests",
    "seating",
    "shelving",
]
