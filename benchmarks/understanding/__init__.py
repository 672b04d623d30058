"""Measures how well the hub understands what a table says in its own words."""
