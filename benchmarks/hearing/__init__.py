"""Measures how well, how soon and how cheaply the hub hears."""
