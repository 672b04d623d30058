"""Kills, damage, full disks and files that are replaced under a running hub."""

import errno
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.support.history import ids, load, save, table
from tests.support.store import LOBBY, history, killed_after, no_room_on_the_disk, posix, run_sql, shelving, spoil
from voicemind.errors import Problem
from voicemind.rules import Stage
from voicemind.storage import database, trouble
from voicemind.storage.store import Store
from voicemind.table.events import News
from voicemind.table.state import State


@posix
def test_a_win_is_in_the_history_when_the_hub_is_killed_straight_after_its_save(data):
    killed_after(data, "table(cleared=11)", "table(cleared=12, outcome='won')")
    assert history(data) == {"a": "won"}
    assert load(data).game.stage is Stage.WON


@posix
@pytest.mark.parametrize("copy", [shutil.copy, shutil.copy2, os.replace])
@pytest.mark.parametrize("kills", [1, 2])
def test_a_backup_that_is_copied_over_a_killed_hubs_file_gives_the_backups_games(data, tmp_path, reports, copy, kills):
    save(data, table("backed up"))
    backup = shutil.copy(data / "voicemind.db", tmp_path)
    for _ in range(kills):
        killed_after(data, "table('later')")
    copy(backup, data / "voicemind.db")
    assert list(history(data)) == ["backed up"]
    assert load(data, reports.append) == table("backed up")
    [report], [log] = reports, data.glob("*stale*-wal")
    assert log.name in report


@posix
def test_a_folder_that_is_copied_whole_after_a_kill_keeps_its_log(data, tmp_path):
    killed_after(data, "table(hand=(7, 8))", "table(hand=(8,))")
    copy = shutil.copytree(data, tmp_path / "copy", copy_function=shutil.copy, ignore=shutil.ignore_patterns("*-shm"))
    assert load(copy) == table(hand=(8,))


@posix
def test_a_kill_half_way_through_emptying_the_log_loses_nothing(opened, data, tmp_path):
    with opened() as store, closing(sqlite3.connect(data / "voicemind.db", isolation_level=None)) as other:
        for game in range(15):
            store.save(table(str(game)))
        other.execute("PRAGMA application_id = 77")
        killed = shutil.copytree(data, tmp_path / "killed")
        other.execute("PRAGMA wal_checkpoint")
        with (killed / "voicemind.db").open("r+b") as file:  # Only the first page has been moved.
            file.write((data / "voicemind.db").read_bytes()[:4096])
    assert (load(killed).team.game, len(history(killed))) == ("14", 15)


@pytest.mark.parametrize("on_table", [False, True])
def test_one_damaged_character_loses_that_game_only_and_names_it_once(data, reports, on_table):
    hurt = table("hurt", 6, ("Cy", "Dee"), hand=(77,))
    save(data, table("a"), hurt, table("b"), hurt if on_table else LOBBY)
    spoil(data, b"[77]", b"[78]")
    state = load(data, reports.append)
    assert (state.code, state.game, ids(state.shelf)) == ("tiger", None, ["b", "a"])
    assert state.seats == (hurt.seats if on_table else ())
    save(data, state)
    assert load(data) == state
    [report] = reports
    assert "The game of Cy, Dee" in report and "6 of 12" in report


@pytest.mark.parametrize("column", [b"hurt", b"name cy", b"token token-of-cy"])
def test_a_damaged_character_in_what_a_game_is_found_by_costs_no_game(opened, data, column):
    save(data, table("a"), table("hurt", 6, ("Cy", "Dee")), LOBBY)
    whole = (data / "voicemind.db").read_bytes()
    (data / "voicemind.db").write_bytes(whole.replace(column, column[:-1] + b"x", 1))
    with opened() as store:
        assert ids(store.load().shelf) == ["hurt", "a"]
        assert [store.save(table("hurt", 7, ("Cy", "Dee"))) for _ in range(2)][-1] is None
    assert load(data) == shelving(table("a"), on=table("hurt", 7, ("Cy", "Dee")))


def test_a_damaged_table_costs_no_game(opened, data, reports):
    save(data, table("a"), table("b"))
    spoil(data, b"tiger", b"tigex")
    with opened() as store:
        assert store.load("lemon") == shelving(table("b"), table("a"), on=State("lemon"))
    assert "No game is affected" in reports[0]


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
        store.save(table())
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in data.glob("*.db*")}
    assert modes == {"voicemind.db": 0o600, "voicemind.db-wal": 0o600, "voicemind.db-shm": 0o600}
    assert stat.S_IMODE(data.stat().st_mode) == 0o700


@posix
def test_a_full_disk_is_reported_once_and_the_games_played_meanwhile_are_saved_later(opened, data, reports):
    with opened() as store:
        assert store.save(table("a")) is None
        with no_room_on_the_disk():
            saves = [store.save(state) for state in (table("a", outcome="won"), table("b"), LOBBY)]
            recalled = store.recall(())
        assert (saves, recalled) == ([News.SAVE_FAILED] * 3, [])
        assert store.save(LOBBY) is None
    assert "cannot be saved" in reports[0] and reports[1:] == ["The game is being saved again."]
    assert history(data) == {"b": "unfinished", "a": "won"}


@posix
@pytest.mark.parametrize("killed", [False, True])
def test_a_start_on_a_full_disk_gives_the_game(opened, data, killed):
    killed_after(data, "table('a')", "table('b')") if killed else save(data, table("a"), table("b"))
    with no_room_on_the_disk(), opened() as store:
        outcome = store.load(), store.save(table("b", 3)), ids(store.recall(["b"], "Ana"))
    assert outcome == (shelving(table("a"), on=table("b")), News.SAVE_FAILED, ["a"])
    assert load(data) == outcome[0]


def test_a_start_that_cannot_read_the_file_gives_the_cause_and_no_empty_table(data, monkeypatch):
    (data / "voicemind.db").mkdir(parents=True)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=0))
    with pytest.raises(Problem, match=r"Cannot read the games in .* The disk is full"):
        load(data)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda whole: b"not a database " * 100, id="garbage"),
        pytest.param(lambda whole: whole[:5000], id="cut short"),
        pytest.param(lambda whole: whole[:4096] + b"\xff" * (len(whole) - 4096), id="bad pages"),
        pytest.param(lambda whole: whole.replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE"), id="bad schema"),
        pytest.param(lambda whole: whole.replace(b"saved BLOB", b"savex BLOB"), id="bad column"),
        pytest.param(lambda whole: whole[:47] + b"\x09" + whole[48:], id="bad header"),
    ],
)
def test_a_damaged_file_is_kept_and_a_new_game_is_saved(data, reports, damage):
    save(data, table("a"))
    damaged = damage((data / "voicemind.db").read_bytes())
    (data / "voicemind.db").write_bytes(damaged)
    assert load(data, reports.append) is None
    save(data, table("b"))
    [kept], [report] = data.glob("*damaged*"), reports
    assert (kept.read_bytes()[100:], load(data)) == (damaged[100:], table("b"))  # Its header may have a new stamp.
    assert kept.name in report


def test_each_damaged_file_is_kept_under_its_own_name(data, reports):
    data.mkdir()
    for junk in (b"first" * 100, b"second" * 100):
        (data / "voicemind.db").write_bytes(junk)
        load(data, reports.append)
    assert {kept.read_bytes()[:5] for kept in data.glob("*damaged*")} == {b"first", b"secon"}


def test_another_programs_database_is_kept(data, reports):
    data.mkdir()
    run_sql(data / "voicemind.db", "CREATE TABLE recipes (name)")
    before = (data / "voicemind.db").read_bytes()
    assert load(data, reports.append) is None
    assert [kept.read_bytes() for kept in data.glob("*damaged*")] == [before]


def test_a_newer_file_is_refused_and_left_as_it_is(data):
    save(data, table())
    run_sql(data / "voicemind.db", "PRAGMA user_version = 3")
    newer = (data / "voicemind.db").read_bytes()
    with pytest.raises(Problem, match="newer voicemind"):
        load(data)
    assert (data / "voicemind.db").read_bytes() == newer


@posix
@pytest.mark.parametrize("pattern", ["*.db", "*.db-wal", "*.db*", "*", "."])
def test_what_is_deleted_under_a_running_hub_is_written_again_whole(opened, data, tmp_path, pattern):
    with opened() as store:
        for state in (table("a", outcome="lost"), table("b"), table("c")):
            store.save(state)
        for path in [data] if pattern == "." else list(data.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        assert store.save(state) is None
        killed = shutil.copytree(data, tmp_path / "killed")
        with pytest.raises(Problem, match="Another hub"):
            opened()
    assert (load(killed), list(history(killed))) == (shelving(table("b"), on=state), ["c", "b", "a"])
    assert stat.S_IMODE((data / "voicemind.db").stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize(("copy", "left"), [(os.replace, ["new", "lost"]), (shutil.copy, ["new"])])
def test_a_file_that_replaces_a_running_hubs_is_kept_for_importing(opened, data, tmp_path, reports, copy, left):
    save(tmp_path / "backup", table("old"))
    with opened() as store:
        for state in (table("lost", outcome="lost"), table("new")):
            store.save(state)
        copy(tmp_path / "backup/voicemind.db", data / "voicemind.db")
        os.utime(data / "voicemind.db", (0, 0))  # The clock may not have moved since the hub's last write.
        assert store.save(state) is None
    [kept] = data.glob("*found-*[0-9]")
    assert (load(data), list(history(data)), list(history(data, kept.name))) == (state, left, ["old"])
    assert kept.name in reports[-1] and "--import" in reports[-1]


@posix
@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("name", ["voicemind.db", "voicemind.db-wal"])
@pytest.mark.parametrize("content", [b"", b"not a database " * 1000], ids=["nothing", "junk"])
def test_the_game_outlasts_a_file_that_is_emptied_or_replaced_with_junk(opened, data, content, name, in_place):
    with opened() as store:
        store.save(state := table())
        if not in_place:
            (data / name).unlink()
        (data / name).write_bytes(content)
        os.utime(data / "voicemind.db", (0, 0))
        assert None in [store.save(state), store.save(state)]
    assert load(data) == state


@pytest.mark.parametrize(
    "log",
    [lambda whole: whole[:32], lambda whole: bytes(len(whole)), lambda whole: b""],
    ids=["only its header", "zeros", "empty"],
)
@posix
def test_a_log_that_a_kill_or_a_power_cut_has_spoilt_costs_only_what_was_in_it(data, log):
    save(data, table("a"))
    killed_after(data, "table('b')")
    (data / "voicemind.db-wal").write_bytes(log((data / "voicemind.db-wal").read_bytes()))
    assert (list(history(data)), load(data)) == (["a"], table("a"))


def test_a_clean_stop_leaves_all_in_one_file_even_while_another_program_has_it_open(opened, data, tmp_path):
    with opened() as store, closing(sqlite3.connect(data / "voicemind.db")) as other:
        store.save(table())
        other.execute("SELECT * FROM games").fetchall()
        store.close()
        (tmp_path / "copy").mkdir()
        shutil.copy(data / "voicemind.db", tmp_path / "copy")
    assert load(tmp_path / "copy") == table()


def test_an_idle_moment_outside_open_play_leaves_all_in_one_file(opened, data, tmp_path):
    (tmp_path / "copy").mkdir()
    with opened() as store:
        for _ in range(2):
            store.save(LOBBY)
        shutil.copy(data / "voicemind.db", tmp_path / "copy")
    assert load(tmp_path / "copy") == LOBBY


@posix
def test_a_stop_that_cannot_empty_the_log_says_to_keep_it(opened, data, reports):
    with opened() as store:
        store.save(table())
        with no_room_on_the_disk():
            store.close()
    assert (reports[0].endswith("Keep it with voicemind.db."), load(data)) == (True, table())


def test_the_log_stays_small_and_emptying_it_is_not_taken_for_a_replacement(opened, data, reports, monkeypatch):
    with opened() as store:
        store.save(table())
        monkeypatch.setattr(database, "writing", pytest.fail)
        assert {store.save(replace(table(), round=number)) for number in range(1000)} == {None}
        assert (data / "voicemind.db-wal").stat().st_size < 1000 * 4096
    assert reports == []


def test_a_locked_file_is_not_blamed_on_the_free_space(opened, data, reports, monkeypatch):
    monkeypatch.setattr("voicemind.storage.store.PATIENCE", 0)
    with opened() as store:
        store.save(table())
        with closing(sqlite3.connect(data / "voicemind.db", isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert store.save(table(cleared=3)) is News.SAVE_FAILED
    assert "Another program has the file locked" in reports[0] and "space" not in reports[0]
    assert "could not be saved" in reports[1]


def failure(name):
    error = sqlite3.OperationalError("it failed")
    error.sqlite_errorname = name
    return error


@pytest.mark.parametrize(
    ("error", "free", "advice"),
    [
        (failure("SQLITE_FULL"), 10**9, "The disk is full"),
        (failure("SQLITE_IOERR_SHMSIZE"), 0, "The disk is full"),
        (failure("SQLITE_IOERR_WRITE"), 10**9, "connected and sound"),
        (failure("SQLITE_IOERR_SHMMAP"), 10**9, "If it is a network share"),
        (failure("SQLITE_ERROR"), 10**9, "connected and sound"),
        (failure("SQLITE_READONLY"), 10**9, "your user may write"),
        (failure("SQLITE_CORRUPT"), 0, "damaged"),
        (OSError(errno.EDQUOT, "Disk quota exceeded"), 10**9, "Disk quota exceeded"),
    ],
)
def test_the_advice_fits_the_cause(tmp_path, monkeypatch, error, free, advice):
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=free))
    assert advice in trouble.explain(error, tmp_path)
