"""The data folder: its database, the saved table, the history of games and the records."""
