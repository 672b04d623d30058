"""Defines the hub's sample rates, its blocks of sound, and the `Room` through which it hears and speaks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # Mono, from -1 to 1.
Frames = NDArray[np.float32]  # As a device or a file gives them: a row for each instant, a column for each channel.

HEARING_RATE = 16_000
SPEAKING_RATE = 24_000


@dataclass(frozen=True, slots=True)
class Block:
    """Holds 10 ms of what the microphone heard (`near`) and the loudspeaker was given (`far`), at `HEARING_RATE`."""

    near: Samples
    far: Samples
    at: float  # When its first sample was heard, on the hub's clock.
    late: float = 0.0  # Seconds for which it has waited, because the machine or the network fell behind.


class Room(Protocol):
    """A room is a microphone and a loudspeaker, local or on the network. It reopens them when they come back."""

    def open(self, pull: Callable[[int], Samples] | None, hear: Callable[[Block], None] | None) -> None:
        """Start without waiting, and leave out the direction that is None.

        `pull(n)` gives the next n samples to play, at `SPEAKING_RATE`, and never blocks. It is called at the pace of
        real time even while there is no loudspeaker. `hear` is called on a thread of the room's, never a driver's.
        """

    @property
    def hearing(self) -> bool:
        """Return whether live sound is coming in."""

    @property
    def speaking(self) -> bool:
        """Return whether a loudspeaker is taking what is pulled."""

    def close(self) -> None: ...
