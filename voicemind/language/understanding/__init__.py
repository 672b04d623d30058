"""Finds the wishes in a sentence: first by the wordings that a language lists, and then with the trained reader."""
