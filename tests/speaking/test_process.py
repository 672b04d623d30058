import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.hub import until
from voicemind.speaking.voices.process import ENGINES, EngineFailure, EngineProcess

UNRELIABLE = """
import os, pathlib, pickle, sys, threading
while True:
    job, arguments = pickle.load(sys.stdin.buffer)
    if job == "crash":
        os._exit(1)
    if arguments.get("hang"):
        pathlib.Path(sys.argv[1], "line.wav").touch()
        threading.Event().wait()
    pickle.dump((True, (os.getpid(), sys.argv[1])), sys.stdout.buffer)
    sys.stdout.flush()
"""


@pytest.fixture
def child():
    with closing(EngineProcess([sys.executable, "-c", UNRELIABLE])) as child:
        yield child


def process(child):
    return psutil.Process(child.ask("who", 30)[0])


def test_one_process_serves_every_job(child):
    assert process(child) == process(child)


def test_a_hang_costs_one_job_and_leaves_no_file(child):
    scratch = Path(child.ask("who", 30)[1])
    first = process(child)
    with pytest.raises(EngineFailure, match="took too long"):
        child.ask("who", 0.2, hang=True)
    assert not first.is_running()
    assert not scratch.exists()
    assert process(child) != first


def test_a_crash_costs_one_job(child):
    with pytest.raises(EngineFailure, match="crashed"):
        child.ask("crash", 30)
    assert process(child).is_running()


def test_a_process_that_died_while_idle_costs_nothing(child):
    first = process(child)
    first.kill()
    assert process(child) != first


def test_closing_ends_a_job_that_hangs(child):
    first, scratch = process(child), Path(child.ask("who", 30)[1])
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(child.ask, "who", 300, hang=True)
        until((scratch / "line.wav").exists, "the job to hang")
        child.close()
        with pytest.raises(EngineFailure, match="closed"):
            job.result()
    assert not first.is_running()


def test_the_engines_end_and_tidy_up_when_the_hub_is_gone(tmp_path):
    (tmp_path / "scratch").mkdir()
    subprocess.run([*ENGINES, tmp_path / "scratch"], stdin=subprocess.DEVNULL, check=True, timeout=60)
    assert list(tmp_path.iterdir()) == []


def test_an_engines_error_never_quotes_the_line():
    with closing(EngineProcess()) as child, pytest.raises(EngineFailure) as failure:
        child.ask("piper", 30, voice="sixty-one.onnx", text="sixty-one", speed=1)
    assert "sixty" not in str(failure.value)
