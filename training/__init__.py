"""Trains the small model that the hub hears with. It is no part of the wheel."""
