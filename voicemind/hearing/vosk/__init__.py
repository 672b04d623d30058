"""Recognises commands with Vosk."""
