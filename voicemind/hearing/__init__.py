"""Turns sound into commands: it cancels the echo, finds the utterances and gives them to a recogniser."""
