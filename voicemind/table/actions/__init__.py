"""What each command needs, and what it does. Importing a module registers its actions."""

from voicemind.table.actions import cards, focus, games, lesson, questions, refereeing, requests, seating

__all__ = ["cards", "focus", "games", "lesson", "questions", "refereeing", "requests", "seating"]
