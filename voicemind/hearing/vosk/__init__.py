"""The Vosk recogniser."""
