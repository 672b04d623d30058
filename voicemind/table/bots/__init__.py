"""Teammates that the hub plays itself."""
