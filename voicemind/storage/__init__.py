"""Keeps the table and every game in the data folder. The shelf and the records are queries over the games' rows."""
