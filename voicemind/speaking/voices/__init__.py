"""Turns words into sound, with the system's speech engine or with Piper."""
