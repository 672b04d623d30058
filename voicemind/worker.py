"""The thread that each long-lived part of the hub runs on."""

import threading
from collections.abc import Callable


class Worker(threading.Thread):
    """Starts a loop at once. It must be safe to enter again after it has raised, so that `hub.watchdog` can do that."""

    def __init__(self, name: str, loop: Callable[[], None]) -> None:
        super().__init__(name=name, daemon=True)
        self._loop = loop
        self._successor: Worker | None = None
        self.start()

    def run(self) -> None:
        self._loop()

    def restart(self) -> None:
        """Run the loop again on a new thread, which `join` then waits for too."""
        self._successor = Worker(self.name, self._loop)

    def join(self, timeout: float | None = None) -> None:
        super().join(timeout)
        if self._successor:
            self._successor.join(timeout)
