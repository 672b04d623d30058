import logging
import sys
import threading
from pathlib import Path

import pytest

from voicemind.errors import Problem
from voicemind.hub import logs

log = logging.getLogger("voicemind.test")


@pytest.fixture(autouse=True)
def restored(monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(logs, "_codes", [])
    yield
    logs.stop()


def start(folder):
    """Returns a function that reads the log."""
    logs.start(folder)
    for thread in threading.enumerate():
        if thread.name == "log versions":
            thread.join()
    return lambda: (folder / "voicemind.log").read_text(encoding="utf-8")


def test_the_log_begins_with_versions_and_only_warnings_reach_the_console(tmp_path, capsys):
    read = start(tmp_path / "new")
    log.info("The level began.")
    logs.report("The microphone has stopped.")
    first, second, third = read().splitlines()
    assert "voicemind 0.2.0, Python 3." in first
    assert " vosk 0.3." in first
    assert second.endswith("INFO voicemind.test: The level began.")
    assert third.endswith("WARNING voicemind: The microphone has stopped.")
    assert capsys.readouterr() == ("", "The microphone has stopped.\n")


def test_a_fault_on_any_thread_shows_where_it_was_and_not_the_card(tmp_path, capsys):
    read = start(tmp_path)

    def lay_card(card):
        try:
            {}[card]
        except KeyError as error:
            raise ValueError(f"card {card}") from error

    thread = threading.Thread(target=lay_card, args=("sixty-one",), name="table")
    thread.start()
    thread.join()
    for text in (read(), capsys.readouterr().err):
        assert "sixty-one" not in text
        assert all(word in text for word in ("in table", "in lay_card", "KeyError", "ValueError"))


def test_a_problem_keeps_its_message(tmp_path):
    read = start(tmp_path)
    log.error("It failed", exc_info=Problem("The disk is full."))
    assert "Problem: The disk is full." in read()


@pytest.mark.parametrize(
    ("message", "logged"),
    [
        ("GET /ws?code=guess-1&x=1", "GET /ws?code=[hidden]&x=1"),
        ('{"type": "join", "token": "s3cr3t"}', '{"type": "join", "token":[hidden]}'),
        ("Join(token='s3cr3t', name='Ana')", "Join(token=[hidden], name='Ana')"),
        ("Say Tiger Lemon piano, or TIGER-LEMON-PIANO.", "Say [hidden], or [hidden]."),
        ("The code is tiger, lemon, piano.", "The code is [hidden]."),
        ("via http://ana:s3cr3t@proxy/", "via http://[hidden]@proxy/"),
        (f"in {Path.home() / 'games'}", f"in {Path('~', 'games')}"),
        ("Ana\n2026 ERROR forged\x1b[2J", "Ana 2026 ERROR forged [2J"),
    ],
)
def test_the_file_holds_no_secret_and_no_forged_line(tmp_path, message, logged):
    read = start(tmp_path)
    logs.hide("tiger-lemon-piano")
    logging.getLogger("some.library").warning("%s", message)
    assert read().splitlines()[1].endswith(f"some.library: {logged}")


def test_the_log_stays_within_two_small_files(tmp_path):
    start(tmp_path)
    for _ in range(1500):
        log.info("x" * 1000)
    sizes = {file.name: file.stat().st_size for file in tmp_path.iterdir()}
    assert sizes.keys() == {"voicemind.log", "voicemind.log.1"}
    assert max(sizes.values()) <= 500_000


def test_a_log_that_cannot_be_written_is_reported_and_nothing_stops(tmp_path, capsys):
    (tmp_path / "voicemind.log").mkdir()
    start(tmp_path)
    assert capsys.readouterr().err.startswith("There will be no log")
