"""`python -m tests.release.stacked [OPTIONS]` is `python -m voicemind` of any release, dealing what the test states.

Releases differ in their private ways to pass a deal in, so this replaces the standard library's source of chance.
"""

import random
import runpy
import secrets  # noqa: F401  Imported before the replacement, so that tokens stay random.

from tests.support.seeded import StackedDeck


class Unshuffled(StackedDeck):
    def __init__(self):
        super().__init__(1)

    def shuffle(self, seats):
        """Leave the seats in order, so that the first holds the lesson's lowest card."""


if __name__ == "__main__":
    random.SystemRandom = Unshuffled
    runpy.run_module("voicemind", run_name="__main__")
