"""`python -m tests.support.seeded SEED [OPTIONS]` is the real command, with its shuffle seeded."""

import sys
from functools import partial
from random import Random

from voicemind.cli.main import main
from voicemind.hub import running

if __name__ == "__main__":
    running.run = partial(running.run, chance=Random(int(sys.argv.pop(1))))
    main(prog_name="voicemind")
