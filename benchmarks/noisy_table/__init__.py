"""Seeded games with real cards, at a table where everyone reports everything."""
