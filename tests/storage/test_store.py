import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from voicemind.errors import Problem
from voicemind.rules import Game, Progress
from voicemind.storage.store import Store
from voicemind.table.state import State

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes or size limits")


def table(*hand):
    return State("tiger", game=Game(Progress(3, 12, 2, 1), {1: hand, 2: (99,)}))


@pytest.fixture
def data(tmp_path):
    return tmp_path / "what? a #folder"


@pytest.fixture
def reports():
    return []


@pytest.fixture
def opened(data, reports):
    return lambda: closing(Store(data, reports.append))


def save(opened, *hand):
    with opened() as store:
        store.load()
        assert store.save(table(*hand))


def load(opened):
    with opened() as store:
        return store.load()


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


def test_a_new_folder_has_no_game(opened, reports):
    assert load(opened) is None
    assert reports == []


def test_the_last_save_is_loaded(opened, reports):
    save(opened, 4, 17)
    save(opened, 17)
    assert load(opened) == table(17)
    assert reports == []


@posix
def test_a_save_survives_a_kill_and_the_lock_does_not(opened, data, reports):
    script = (
        "import os, pathlib, sys; from voicemind.storage.store import Store;"
        "from tests.storage.test_store import table;"
        "store = Store(pathlib.Path(sys.argv[1]), print); store.save(table(42)); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, data]).returncode == -signal.SIGKILL
    assert load(opened) == table(42)
    assert reports == []


def test_a_second_hub_on_the_same_folder_is_refused(opened):
    with opened(), pytest.raises(Problem, match=r"Another hub is already using .* --data"):
        opened()


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Problem, match=r"Cannot keep games in .* --data"):
        Store(tmp_path / "file" / "data", print)


@posix
def test_only_the_owner_can_read_hands_and_tokens(opened, data):
    with opened() as store:
        store.save(table(42))
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in data.glob("*.db*")}
    assert modes == {"voicemind.db": 0o600, "voicemind.db-wal": 0o600, "voicemind.db-shm": 0o600}
    assert stat.S_IMODE(data.stat().st_mode) == 0o700


@posix
def test_a_full_disk_is_reported_once_and_saving_recovers(opened, reports):
    with opened() as store:
        assert store.save(table(1, 2, 3))
        with no_room_on_the_disk():
            saves = [store.save(table(2, 3)), store.save(table(3))]
        assert saves == [False, False]
        assert store.save(table(3))
    assert len(reports) == 2
    assert "cannot be saved" in reports[0]
    assert reports[1] == "The game is being saved again."
    assert load(opened) == table(3)


@posix
def test_a_game_resumes_on_a_full_disk(opened, data):
    save(opened, 42)
    with no_room_on_the_disk(), opened() as store:
        outcome = store.load(), store.save(table())
    assert outcome == (table(42), False)
    assert load(opened) == table(42)
    assert not list(data.glob("*damaged*"))


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda whole: b"not a database " * 100, id="garbage"),
        pytest.param(lambda whole: whole[:5000], id="cut short"),
        pytest.param(lambda whole: whole[:4096] + b"\xff" * (len(whole) - 4096), id="bad pages"),
        pytest.param(lambda whole: whole.replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE"), id="bad schema"),
    ],
)
def test_a_damaged_file_is_kept_and_a_new_game_is_saved(opened, data, reports, spoil):
    save(opened, 42)
    damaged = spoil((data / "voicemind.db").read_bytes())
    (data / "voicemind.db").write_bytes(damaged)
    assert load(opened) is None
    save(opened, 7)
    [kept] = data.glob("*damaged*")
    assert kept.read_bytes() == damaged
    assert load(opened) == table(7)
    [report] = reports
    assert kept.name in report


def test_each_damaged_file_is_kept_under_its_own_name(opened, data):
    data.mkdir()
    for junk in (b"first" * 100, b"second" * 100):
        (data / "voicemind.db").write_bytes(junk)
        save(opened, 7)
    assert {kept.read_bytes()[:5] for kept in data.glob("*damaged*")} == {b"first", b"secon"}


def test_another_programs_database_is_kept(opened, data):
    data.mkdir()
    run_sql(data / "voicemind.db", "CREATE TABLE recipes (name)")
    save(opened, 7)
    [kept] = data.glob("*damaged*")
    assert run_sql(kept, "SELECT name FROM sqlite_master") == [("recipes",)]


def test_an_unreadable_game_is_copied_aside_and_other_tables_stay(opened, data, reports):
    save(opened, 42)
    run_sql(data / "voicemind.db", """UPDATE game SET state = '{"hand": "oops"}'""")
    run_sql(data / "voicemind.db", "CREATE TABLE other AS SELECT 1")
    save(opened, 7)
    [kept] = data.glob("*damaged*")
    assert run_sql(kept, "SELECT state FROM game") == [('{"hand": "oops"}',)]
    assert run_sql(data / "voicemind.db", "SELECT * FROM other") == [(1,)]
    assert len(reports) == 1


def test_a_newer_file_is_left_as_it_is_and_games_are_saved_beside_it(opened, data, reports):
    save(opened, 42)
    run_sql(data / "voicemind.db", "PRAGMA user_version = 2")
    newer = (data / "voicemind.db").read_bytes()
    assert load(opened) is None
    save(opened, 7)
    assert load(opened) == table(7)
    assert (data / "voicemind.db").read_bytes() == newer
    assert "newer voicemind" in reports[0]


def test_a_newer_file_is_known_by_its_log_after_a_kill(opened, data, tmp_path):
    save(opened, 42)
    with closing(sqlite3.connect(data / "voicemind.db", isolation_level=None)) as newer:
        newer.execute("PRAGMA user_version = 2")
        killed = shutil.copytree(data, tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))
    before = [(killed / name).read_bytes() for name in ("voicemind.db", "voicemind.db-wal")]
    save(lambda: closing(Store(killed, print)), 7)
    assert [(killed / name).read_bytes() for name in ("voicemind.db", "voicemind.db-wal")] == before
