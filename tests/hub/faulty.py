"""`python -m tests.hub.faulty TRIGGER MODULE CLASS METHOD [OPTIONS]` is the hub with a fault built into one method.

While the file TRIGGER holds a number above zero, each call of that method counts it down and raises.
"""

import sys
from importlib import import_module
from pathlib import Path

from voicemind.cli.main import main


def inject(trigger, module, *names):
    owner = getattr(import_module(module), names[0]) if names[0] else import_module(module)
    real = getattr(owner, names[1])

    def faulty(*arguments, **keywords):
        if (left := int(trigger.read_text())) > 0:
            arm(trigger, left - 1)
            raise ZeroDivisionError
        return real(*arguments, **keywords)

    setattr(owner, names[1], faulty)


def arm(trigger, faults):
    draft = trigger.with_suffix(".new")
    draft.write_text(str(faults))
    draft.replace(trigger)


if __name__ == "__main__":
    inject(Path(sys.argv[1]), *sys.argv[2:5])
    main(sys.argv[5:])
