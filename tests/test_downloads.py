import errno
import hashlib
import random
import socket
import subprocess
import sys
import threading
import traceback

import pooch
import pytest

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


def ignore(_text):
    pass


def folder_with_a_file(work):
    (work / "made").mkdir(exist_ok=True)
    (work / "made" / "weights").write_text("whole")
    return work / "made"


def test_a_download_shows_a_progress_bar(remote, file, capsys):
    downloads.fetch(*remote, file, ignore)
    assert file.read_bytes() == CONTENT
    assert "100%|" in capsys.readouterr().err


def test_a_dropped_connection_is_named_and_the_next_try_starts_afresh(mirror, remote, file):
    mirror.drops_after = 128 * KIB
    with pytest.raises(Problem, match=r"127\.0\.0\.1 broke off\. Check the connection and try again"):
        downloads.fetch(*remote, file, ignore)
    assert list(file.parent.iterdir()) == []
    mirror.drops_after = None
    downloads.fetch(*remote, file, ignore)
    assert file.read_bytes() == CONTENT


@pytest.mark.parametrize("earlier", [b"rubbish", bytes(len(CONTENT)), CONTENT + b"more"], ids=["short", "full", "long"])
def test_a_damaged_earlier_part_is_thrown_away(remote, file, earlier):
    file.write_bytes(earlier)
    downloads.fetch(*remote, file, ignore)
    assert file.read_bytes() == CONTENT


@pytest.mark.parametrize("sent", [b"", b"<html>Sign in</html>", CONTENT[::-1], CONTENT * 3], ids=len)
def test_a_file_with_the_wrong_checksum_is_not_kept(mirror, remote, file, sent):
    mirror.offer("model.zip", sent)
    with pytest.raises(Problem, match="its checksum is wrong"):
        downloads.fetch(*remote, file, ignore)
    assert list(file.parent.iterdir()) == []


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("http://ana:hunter2@", "answered with error 404"),
        ("https://ana:hunter2@", "has a certificate that cannot be trusted"),
        ("http://ana:hunter2한@", "cannot be reached"),
    ],
)
def test_an_error_names_the_host_but_not_its_password(mirror, file, monkeypatch, caplog, start, cause):
    monkeypatch.setattr(pooch.get_logger(), "handlers", [caplog.handler])
    with pytest.raises(Problem, match=rf"model.zip: 127\.0\.0\.1 {cause}") as raised:
        downloads.fetch(mirror.url.replace("http://", start) + "/gone.zip", "0" * 64, file, ignore)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value, limit=0)) + caplog.text
    assert not file.exists()


def test_a_silent_server_is_given_up(mirror, remote, file):
    mirror.answers.clear()
    with pytest.raises(Problem, match=r"did not answer within 0\.1 seconds"):
        downloads.fetch(*remote, file, ignore, patience=0.1)


def test_a_name_look_up_that_hangs_is_given_up(remote, file, monkeypatch):
    over = threading.Event()

    def hang(*_, **__):
        over.wait()
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", hang)
    try:
        with pytest.raises(Problem, match="did not answer"):
            downloads.fetch(*remote, file, ignore, patience=0.3)
    finally:
        over.set()


def test_a_folder_that_is_there_is_not_built_again(tmp_path):
    (tmp_path / "model").mkdir()
    assert downloads.install(tmp_path / "model", pytest.fail, ignore) == tmp_path / "model"


def test_a_full_disk_is_named_and_leaves_no_half_of_a_model(tmp_path):
    def fill_the_disk(work):
        folder_with_a_file(work)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Problem, match=r"No space left on device\. Make room"):
        downloads.install(tmp_path / "model", fill_the_disk, ignore)
    assert not (tmp_path / "model").exists()
    assert (downloads.install(tmp_path / "model", folder_with_a_file, ignore) / "weights").read_text() == "whole"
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

downloads.install(pathlib.Path(sys.argv[1]), build, print)
"""


@pytest.fixture
def other_process(tmp_path):
    """It is half way through making `tmp_path / "model"`, and finishes when its input is closed."""
    command = [sys.executable, "-c", OTHER_PROCESS, tmp_path / "model"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "building\n"
        yield process


def test_a_second_process_waits_for_the_first_and_uses_its_work(tmp_path, other_process):
    reports = []

    def let_it_finish(text):
        reports.append(text)
        other_process.stdin.close()

    assert (downloads.install(tmp_path / "model", pytest.fail, let_it_finish) / "weights").read_text() == "theirs"
    assert reports == ["Waiting for another voicemind that is working on model."]


def test_a_process_killed_half_way_blocks_nobody(tmp_path, other_process):
    other_process.kill()
    other_process.wait()
    assert not (tmp_path / "model").exists()
    assert (downloads.install(tmp_path / "model", folder_with_a_file, ignore) / "weights").read_text() == "whole"


def test_removing_takes_the_folder_and_any_unfinished_download(tmp_path):
    downloads.install(tmp_path / "model", folder_with_a_file, ignore)
    (tmp_path / ".partial" / "model" / "half").mkdir(parents=True)
    assert downloads.uninstall(tmp_path / "model", ignore)
    assert [path for path in tmp_path.rglob("*") if path.suffix != ".lock"] == [tmp_path / ".partial"]
    assert not downloads.uninstall(tmp_path / "model", ignore)


def test_removing_a_link_leaves_what_it_points_to(tmp_path):
    (tmp_path / "model").symlink_to(folder_with_a_file(tmp_path))
    assert downloads.uninstall(tmp_path / "model", ignore)
    assert not (tmp_path / "model").is_symlink()
    assert (tmp_path / "made" / "weights").exists()


def test_a_damaged_file_from_hugging_face_is_not_kept(tmp_path, monkeypatch):
    def download(_repo, name, local_dir, **_):
        (local_dir / name).write_bytes(b"weights")
        return local_dir / name

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    files = {"good": hashlib.sha256(b"weights").hexdigest(), "bad": hashlib.sha256(b"others").hexdigest()}
    with pytest.raises(Problem, match="bad of some/model arrived damaged"):
        downloads.from_hugging_face("some/model", "main", files, tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / "good"]


def test_a_hugging_face_that_never_answers_is_given_up(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: over.wait())
    try:
        with pytest.raises(Problem, match="Cannot download some/model from Hugging Face"):
            downloads.reach_hugging_face("some/model", "main", "config.json", patience=0.1)
    finally:
        over.set()
