"""Recognises commands with Whisper."""
