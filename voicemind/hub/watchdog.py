"""Notices each thread that dies of a fault, and starts it again or stops the hub."""

import logging
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable

from voicemind.worker import Worker

MOST_FAULTS = 5  # Of one part within `WINDOW` seconds. Starting it again is then no cure.
WINDOW = 60.0

_log = logging.getLogger(__name__)


class Watchdog:
    """Takes over `threading.excepthook` until it is closed. A thread that is no `Worker` had one job, and is logged."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.failed: str | None = None  # The name of a part that was given up on.
        self._clock = clock
        self._faults: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_FAULTS))
        self._log_fault, threading.excepthook = threading.excepthook, self._on_fault

    def close(self) -> None:
        threading.excepthook = self._log_fault

    def _on_fault(self, fault: threading.ExceptHookArgs) -> None:
        self._log_fault(fault)
        if not isinstance(worker := fault.thread, Worker):
            return
        faults = self._faults[worker.name]
        faults.append(self._clock())
        if len(faults) == MOST_FAULTS and faults[-1] - faults[0] < WINDOW:
            self.failed = self.failed or worker.name
        else:
            _log.warning("Starting the %s thread again.", worker.name)
            worker.restart()
