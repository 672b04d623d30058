"""Runs the engines' process: starts it when it is needed, holds it to a time limit, and replaces it when it dies."""

import pickle
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from voicemind.errors import library_trouble

ENGINES = (sys.executable, "-P", str(Path(__file__).with_name("engines.py")))
START_SECONDS = 30.0  # On top of the first job's own limit: a Pi reads an engine from a cold SD card.


class EngineFailure(Exception):
    """An engine failed. The message says how, and never quotes the line, which may be private."""

    def __init__(self, how: str, cure: str | None = None) -> None:
        super().__init__(how)
        self.cure = cure  # It is known only when a library could not be imported.


class _Died(EngineFailure):
    """The process ended before it answered."""


class EngineProcess:
    """Sends jobs to the process. Threads may share it, because jobs take turns."""

    def __init__(self, command: Sequence[str] = ENGINES) -> None:
        self._command = command
        self._turn = threading.RLock()
        self._process: Popen[bytes] | None = None
        self._cleanup = ExitStack()
        self._jobs_done: set[str] = set()
        self._closed = False

    def ask(self, job: str, seconds: float, **arguments: object) -> Any:  # noqa: ANN401
        with self._turn:
            try:
                return self._exchange(job, arguments, seconds)
            except _Died:  # It may have died while idle, through no fault of this job's.
                return self._exchange(job, arguments, seconds)

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()  # Frees whoever holds the turn.
        self.stop()

    def _exchange(self, job: str, arguments: dict[str, object], seconds: float) -> object:
        process = self._process or self._start()
        if self._closed:
            self.stop()
            raise EngineFailure("it was closed")
        assert process.stdin and process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            process.kill()

        limit = threading.Timer(seconds + (0 if job in self._jobs_done else START_SECONDS), give_up)
        limit.daemon = True
        limit.start()
        try:
            pickle.dump((job, arguments), process.stdin)
            process.stdin.flush()
            worked, answer = pickle.load(process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.stop()
            raise (EngineFailure("it took too long") if late.is_set() else _Died("it crashed")) from None
        finally:
            limit.cancel()
        if isinstance(answer, ImportError):
            raise EngineFailure("a library is missing", library_trouble(answer.name or job, answer))
        if not worked:
            raise EngineFailure(answer)
        self._jobs_done.add(job)
        return answer

    def _start(self) -> Popen[bytes]:
        try:
            # The folder is ours, so that a file left by a killed engine goes with it.
            scratch = tempfile.TemporaryDirectory(prefix="voicemind-", ignore_cleanup_errors=True)
            command = [*self._command, self._cleanup.enter_context(scratch)]
            process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except OSError as error:
            self.stop()
            raise EngineFailure(f"it could not start: {error.strerror}") from None
        self._process = self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process

    def stop(self) -> None:
        """End the process. The next job starts another."""
        with self._turn, suppress(OSError):  # Closing a dead process's input can fail.
            self._process = None
            self._jobs_done.clear()
            self._cleanup.close()
