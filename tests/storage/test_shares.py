"""Data folders on network shares, and under names that a URI must escape."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from tests.support.history import load, save, table
from tests.support.store import history, killed_after, posix, shelving
from voicemind.errors import Problem
from voicemind.storage import database
from voicemind.table.events import News

WINDOWS_URIS = {
    r"\\server\share\games\v.db": "file:%5C%5Cserver%5Cshare%5Cgames%5Cv.db",
    r"\\?\UNC\server\share\v.db": "file:%5C%5C%3F%5CUNC%5Cserver%5Cshare%5Cv.db",
    r"C:\Zoë\100%41 #1\v.db": "file:C%3A%5CZo%C3%AB%5C100%2541%20%231%5Cv.db",
}


@pytest.mark.parametrize(("path", "uri"), WINDOWS_URIS.items())
def test_the_uri_of_a_windows_path_has_no_host(path, uri):
    assert database.uri(PureWindowsPath(path)) == uri


@posix
@pytest.mark.parametrize("path", WINDOWS_URIS)
def test_sqlite_reads_back_exactly_the_windows_path(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)  # Here, all of such a path is one file's name.
    sqlite3.connect(f"{database.uri(PureWindowsPath(path))}?mode=rwc", uri=True).close()
    assert [file.name for file in tmp_path.iterdir()] == [path]


@posix
@pytest.mark.parametrize("folder", ["/{}/games", "{}/100%41", "{}/a?mode=rw&b#c", "{}/Zoë 민준", "relative"])
def test_a_killed_hubs_game_opens_whatever_its_folder_is_called(tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    killed_after(data := Path(folder.format(tmp_path)), "table('a')")
    assert (history(data), load(data)) == ({"a": "unfinished"}, table("a"))


def test_an_error_that_shows_no_damage_stops_the_start_and_leaves_the_file(data, monkeypatch):
    save(data, table())
    healthy = (data / "voicemind.db").read_bytes()
    monkeypatch.setattr(database, "uri", lambda _path: "file://server/share/voicemind.db")
    with pytest.raises(Problem, match=r"Cannot read the games .* invalid uri authority.* local folder with --data"):
        load(data)
    assert [file.read_bytes() for file in data.glob("*.db*")] == [healthy]


def test_an_error_that_shows_no_damage_fails_the_save_and_leaves_the_file(opened, data, monkeypatch):
    with opened() as store:
        store.save(table("a"))
        with monkeypatch.context() as patch:
            patch.setattr("voicemind.storage.rows._NEXT_TURN", "no_such_function()")
            assert store.save(table("b")) is News.SAVE_FAILED
        assert store.save(table("b")) is None
    assert (list(history(data)), list(data.glob("*damaged*"))) == (["b", "a"], [])


@pytest.fixture
def no_wal(monkeypatch):
    """Has SQLite do without shared memory, and so without a write-ahead log, as it must on some shares."""
    connect = sqlite3.connect

    def on_a_share(name, *, uri=False, **options):
        if name == ":memory:":
            return connect(name, **options)
        return connect(f"{name}&vfs=unix-none" if uri else f"{database.uri(name)}?vfs=unix-none", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", on_a_share)


@posix
def test_games_are_saved_where_there_can_be_no_log(opened, data, reports, no_wal):
    with opened() as store:
        assert [store.save(table(game)) for game in "ab"] == [None, None]
        assert (list(history(data)), list(data.glob("*-wal"))) == (["b", "a"], [])
    assert (load(data), reports) == (shelving(table("a"), on=table("b")), [])


@posix
def test_a_kill_half_way_through_a_save_with_no_log_is_not_taken_for_damage(data, tmp_path, no_wal):
    save(data, table())
    with closing(sqlite3.connect(data / "voicemind.db", isolation_level=None)) as hub:
        hub.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE games SET saved = zeroblob(500000);")
        killed = shutil.copytree(data, tmp_path / "killed")
    with (killed / "voicemind.db").open("r+b") as file:  # The first page, which the journal holds too, is torn.
        file.seek(100)
        file.write(b"\xff" * 100)
    assert load(killed) == table()
