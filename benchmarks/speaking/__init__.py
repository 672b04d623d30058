"""Measures how soon and how clearly the hub speaks."""
