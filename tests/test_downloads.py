import errno
import random
import re
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hub import until
from tests.support.mirror import serving
from voicemind import downloads
from voicemind.errors import Problem

KIB = 1024
CONTENT = random.Random(1).randbytes(640 * KIB)


@pytest.fixture
def mirror():
    with serving() as mirror:
        yield mirror


@pytest.fixture
def remote(mirror):
    return mirror.offer("model.zip", CONTENT)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "model.zip"


@pytest.fixture
def model(mirror, remote, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", mirror.url)
    monkeypatch.setattr(downloads, "PAUSES", (0, 0))
    return downloads.Download("voice", "model", "", len(CONTENT), "", {"model.zip": remote.sha256})


def fetch(remote, file):
    return downloads.fetch(*remote, file, lambda: None)


def folder_with_a_file(work):
    (work / "made").mkdir(exist_ok=True)
    (work / "made" / "weights").write_text("whole")
    return work / "made"


@pytest.mark.parametrize("terminal", [False, True])
def test_a_download_shows_a_bar_on_a_terminal_and_else_one_line(model, tmp_path, capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert (model.obtain(tmp_path) / "model.zip").read_bytes() == CONTENT
    shown = capsys.readouterr().err
    assert ("%|" in shown and "\n" not in shown) if terminal else shown == "Downloading model (1 MB).\n"


def test_a_bar_below_another_leaves_the_cursor_at_the_start_of_a_line(model, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with downloads.tqdm():
        model.obtain(tmp_path)
        assert capsys.readouterr().err.endswith("\x1b[A\r")


def test_a_line_that_keeps_breaking_gets_there_with_no_byte_sent_twice(mirror, model, tmp_path):
    mirror.drops_after = 128 * KIB
    assert (model.obtain(tmp_path) / "model.zip").read_bytes() == CONTENT
    assert mirror.starts == [*range(0, len(CONTENT), 128 * KIB)]


DOWNLOADER = """
import pathlib, sys
from voicemind.downloads import Download
Download("voice", "model", "", 1, "", {"model.zip": sys.argv[2]}).obtain(pathlib.Path(sys.argv[1]))
"""


def test_a_download_that_is_killed_goes_on_from_where_it_was_and_leaves_no_orphan(mirror, remote, model, tmp_path):
    mirror.stalls_after = 256 * KIB
    with subprocess.Popen([sys.executable, "-c", DOWNLOADER, tmp_path, remote.sha256]) as process:
        until(lambda: any(part.stat().st_size == 256 * KIB for part in tmp_path.rglob("*.zip")), "the first part")
        process.kill()
    assert not (tmp_path / "model").exists()
    mirror.stalls_after = None
    assert (model.obtain(tmp_path) / "model.zip").read_bytes() == CONTENT
    assert mirror.starts == [0, 256 * KIB]
    assert [path.name for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".lock"] == ["model.zip"]


def test_a_site_that_cannot_resume_and_always_breaks_is_given_up(mirror, model, tmp_path):
    mirror.resumes, mirror.drops_after = False, 128 * KIB
    with pytest.raises(Problem, match=r"Cannot download model: 127\.0\.0\.1 cannot be reached\. Check the conn"):
        model.obtain(tmp_path)
    mirror.drops_after = None
    assert (model.obtain(tmp_path) / "model.zip").read_bytes() == CONTENT


def test_a_sign_in_page_is_named_and_does_not_cost_what_has_come(mirror, remote, file):
    file.write_bytes(CONTENT[:KIB])
    mirror.offer("model.zip", b"<html>Sign in</html>")
    mirror.resumes, mirror.content_type = False, "text/html; charset=utf-8"
    assert "sign-in page" in fetch(remote, file)
    assert file.read_bytes() == CONTENT[:KIB]


@pytest.mark.parametrize("earlier", [b"rubbish", bytes(len(CONTENT)), CONTENT + b"more"], ids=["short", "full", "long"])
def test_a_damaged_earlier_part_is_thrown_away(remote, file, earlier):
    file.write_bytes(earlier)
    assert (fetch(remote, file), file.read_bytes()) == (None, CONTENT)


@pytest.mark.parametrize("sent", [b"", CONTENT[::-1], CONTENT * 3], ids=len)
def test_a_file_with_the_wrong_checksum_is_not_kept(mirror, remote, file, sent):
    mirror.offer("model.zip", sent)
    assert "wrong checksum" in fetch(remote, file)
    assert list(file.parent.iterdir()) == []


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("http://ana:hunter2@", "answered with error 404"),
        ("https://ana:hunter2@", "has a certificate that cannot be trusted"),
        ("http://ana:hunter2한@", "cannot be reached"),
    ],
)
def test_an_error_names_the_host_but_not_its_password(mirror, model, tmp_path, monkeypatch, caplog, start, cause):
    monkeypatch.setenv("HF_ENDPOINT", mirror.url.replace("http://", start) + "/gone")
    with pytest.raises(Problem, match=rf"model: 127\.0\.0\.1 {cause}") as raised:
        model.obtain(tmp_path)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value, limit=0)) + caplog.text


def test_a_silent_server_is_given_up_after_one_try(mirror, remote, file, monkeypatch):
    mirror.answers.clear()
    monkeypatch.setattr(downloads, "PATIENCE", 0.1)
    assert "cannot be reached" in fetch(remote, file)
    assert len(mirror.requests) <= 1


@pytest.mark.parametrize("kind", ["whisper", "encoder", "voice"])
def test_every_download_is_pinned_to_a_revision_and_every_file_to_a_checksum(kind):
    for download in downloads.catalogue(kind).values():
        assert re.search("/resolve/[0-9a-f]{40}/", download.source)
        assert {len(sha256) for sha256 in download.files.values()} == {64}


def test_a_folder_that_is_there_is_not_built_again(tmp_path):
    (tmp_path / "model").mkdir()
    assert downloads.install(tmp_path / "model", pytest.fail) == tmp_path / "model"


def test_a_full_disk_is_named_and_leaves_no_half_of_a_model(tmp_path):
    def fill_the_disk(work):
        folder_with_a_file(work)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Problem, match=r"No space left on device\. Make room"):
        downloads.install(tmp_path / "model", fill_the_disk)
    assert not (tmp_path / "model").exists()
    assert (downloads.install(tmp_path / "model", folder_with_a_file) / "weights").read_text() == "whole"
    assert not (tmp_path / ".partial" / "model").exists()


OTHER_PROCESS = """
import pathlib, sys
from voicemind import downloads

def build(work):
    (work / "made").mkdir()
    (work / "made" / "weights").write_text("theirs")
    print("building", flush=True)
    sys.stdin.readline()
    return work / "made"

downloads.install(pathlib.Path(sys.argv[1]), build)
"""


@pytest.fixture
def other_process(tmp_path):
    """It is half way through making `tmp_path / "model"`, and finishes when its input is closed."""
    command = [sys.executable, "-c", OTHER_PROCESS, tmp_path / "model"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "building\n"
        yield process


def test_a_second_process_waits_for_the_first_and_uses_its_work(tmp_path, other_process):
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(downloads.install, tmp_path / "model", pytest.fail)
        other_process.stdin.close()
        assert (waiting.result() / "weights").read_text() == "theirs"


def test_a_process_killed_half_way_blocks_nobody(tmp_path, other_process):
    other_process.kill()
    other_process.wait()
    assert not (tmp_path / "model").exists()
    assert (downloads.install(tmp_path / "model", folder_with_a_file) / "weights").read_text() == "whole"


def test_removing_takes_the_folder_and_any_unfinished_download(tmp_path):
    downloads.install(tmp_path / "model", folder_with_a_file)
    (tmp_path / ".partial" / "model" / "half").mkdir(parents=True)
    downloads.uninstall(tmp_path / "model")
    assert [path for path in tmp_path.rglob("*") if path.suffix != ".lock"] == [tmp_path / ".partial"]


def test_removing_a_link_leaves_what_it_points_to(tmp_path):
    (tmp_path / "model").symlink_to(folder_with_a_file(tmp_path))
    downloads.uninstall(tmp_path / "model")
    assert not (tmp_path / "model").is_symlink()
    assert (tmp_path / "made" / "weights").exists()
