"""Gives a command that is not the hub a loudspeaker."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from voicemind.audio.local import LocalRoom
from voicemind.audio.sound import Samples
from voicemind.errors import Problem

_STARTING = 3.0  # Seconds.
_WAKING = 0.7  # Seconds of silence in which a Bluetooth speaker wakes, and in which a device's buffer empties.


@contextmanager
def playing(pull: Callable[[int], Samples], loudspeaker: str | None) -> Iterator[None]:
    """Play all that `pull` gives until the block ends, or raise a `Problem` if there is no loudspeaker."""
    troubles: list[str] = []
    with closing(LocalRoom(None, loudspeaker, troubles.append, lambda _hearing: None)) as room:
        room.open(pull, None)
        end = time.monotonic() + _STARTING
        while not (room.speaking or troubles) and time.monotonic() < end:
            time.sleep(0.02)
        if not room.speaking:
            raise Problem(troubles[0] if troubles else "The loudspeaker does not start.")
        time.sleep(_WAKING)
        yield
        time.sleep(_WAKING)
