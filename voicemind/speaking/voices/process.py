"""Keeps the engines' process: starts it when it is needed, holds it to a time limit, and replaces it when it dies."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

ENGINES = (sys.executable, "-P", str(Path(__file__).with_name("engines.py")))
START_SECONDS = 30.0  # On top of the first job's own limit: a Pi reads an engine from a cold SD card.


class EngineFailure(Exception):
    """The message says how an engine failed, and never holds the line."""


class _Died(EngineFailure):
    pass


class EngineProcess:
    """Safe to share between threads: jobs take turns."""

    def __init__(self, command: Sequence[str] = ENGINES, start_seconds: float = START_SECONDS) -> None:
        self._command = command
        self._start_seconds = start_seconds
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._jobs_done: set[str] = set()
        self._closed = False

    def ask(self, job: str, seconds: float, **arguments: object) -> bytes:
        request = json.dumps([job, arguments]).encode() + b"\n"
        with self._turn:
            try:
                return self._exchange(job, request, seconds)
            except _Died:  # It may have died while idle, through no fault of this job's.
                return self._exchange(job, request, seconds)

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()  # Frees whoever holds the turn.
        with self._turn:
            self._stop()

    def _exchange(self, job: str, request: bytes, seconds: float) -> bytes:
        process = self._process or self._start()
        if self._closed:
            self._stop()
            raise EngineFailure("it was closed")
        assert process.stdin and process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            process.kill()

        limit = threading.Timer(seconds + (0 if job in self._jobs_done else self._start_seconds), give_up)
        limit.daemon = True
        limit.start()
        try:
            process.stdin.write(request)
            process.stdin.flush()
            outcome, size = process.stdout.readline().split()
            body = process.stdout.read(int(size))
            if len(body) < int(size):
                raise EOFError
        except (OSError, ValueError, EOFError):
            self._stop()
            raise (EngineFailure("it took too long") if late.is_set() else _Died("it crashed")) from None
        finally:
            limit.cancel()
        if outcome != b"ok":
            raise EngineFailure(body.decode(errors="replace"))
        self._jobs_done.add(job)
        return body

    def _start(self) -> "subprocess.Popen[bytes]":
        try:
            # The folder is ours, so that a file left by a killed engine goes with it.
            self._scratch = tempfile.TemporaryDirectory(prefix="voicemind-", ignore_cleanup_errors=True)
            self._process = subprocess.Popen(
                [*self._command, self._scratch.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            self._stop()
            raise EngineFailure(f"it could not start: {error.strerror}") from None
        return self._process

    def _stop(self) -> None:
        if process := self._process:
            process.kill()
            with suppress(OSError), process:  # Closes its pipes and waits for it.
                pass
        if self._scratch:
            self._scratch.cleanup()
        self._process = self._scratch = None
        self._jobs_done.clear()
