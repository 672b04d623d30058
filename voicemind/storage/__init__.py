"""Keeps the saved table, the history of games and the records in the data folder."""
