"""Cancels the echo of the hub's own voice in what the microphone heard."""
