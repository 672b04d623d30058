"""Measures the echo filter in simulated rooms."""
