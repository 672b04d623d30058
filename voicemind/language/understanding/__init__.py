"""Understands a sentence that is no listed phrase: first as a plain reply, and then by its likeness to examples."""
