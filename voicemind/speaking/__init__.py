"""Turns lines and cues into sound."""
