"""`python -m tests.support.seeded SEED [OPTIONS]` is the real command, with the deals that a test has stated."""

import json
import os
import sys
from functools import partial
from pathlib import Path
from random import Random

DEALS_VARIABLE = "TEST_DEALS"


class StackedDeck(Random):
    """Deals the cards given to `Hub.deal`, which leaves them in a file. The seed decides every other deal."""

    def sample(self, population, k):
        file = os.environ.get(DEALS_VARIABLE)
        deals = json.loads(Path(file).read_text()) if file and len(population) == 100 else {}
        return deals.get(str(k)) or super().sample(population, k)


if __name__ == "__main__":
    from voicemind.cli.main import main
    from voicemind.hub import running

    running.run = partial(running.run, chance=StackedDeck(int(sys.argv.pop(1))))
    main(prog_name="voicemind")
