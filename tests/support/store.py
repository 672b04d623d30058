"""Looks into a data folder, and brings accidents on it."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from voicemind.cli.history import listing
from voicemind.storage import database
from voicemind.table.state import State

posix = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows has no file modes or size limits, and locks open files"
)
LOBBY = State("tiger")


def run_sql(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


@contextmanager
def no_room_on_the_disk():
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def history(data, name="voicemind.db"):
    with database.reading(data / name, pytest.fail) as rows:
        return {game.id: game.outcome for game in listing.games(rows)}


def shelving(*states, on=LOBBY):
    return replace(on, shelf=tuple(state.saved_game() for state in states))


def killed_after(data, *states):
    """Save these tables, each given as Python, in a process that is then killed."""
    script = (
        "import os, pathlib, sys; from voicemind.storage.store import Store; from tests.support.history import table;"
        f"store = Store(pathlib.Path(sys.argv[1]), print); store.load(); list(map(store.save, [{', '.join(states)}]));"
        "os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, data]).returncode == -signal.SIGKILL


def spoil(data, old, new):
    whole = (data / "voicemind.db").read_bytes()
    assert old in whole
    (data / "voicemind.db").write_bytes(whole.replace(old, new))
