"""Recognises English commands with the project's own phoneme head, on top of Whisper's encoder."""
