"""The real `wyoming-satellite` on loopback, with the virtual room for its microphone and loudspeaker."""

import os
import subprocess
import sys
import venv
from contextlib import contextmanager

import pytest

from tests.support.hub import free_port
from tests.support.speech import clearly, scene

pytestmark = [pytest.mark.slow, pytest.mark.alone]

FORMAT = "--format=s16le --channels=1"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Install the satellite in an environment of its own, because it pins an old `wyoming`."""
    folder = tmp_path_factory.mktemp("satellite")
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    needs = ["wyoming-satellite==1.0.0", *(["audioop-lts"] if sys.version_info >= (3, 13) else [])]
    subprocess.run([sys.executable, "-m", "uv", "--system-certs", "pip", "install", "-p", python, *needs], check=True)
    return python


@contextmanager
def satellite(python, room, port):
    command = [
        *(python, "-m", "wyoming_satellite", "--no-zeroconf", "--uri", f"tcp://127.0.0.1:{port}"),
        *("--mic-command", f"parec {FORMAT} --rate=16000 --latency-msec=30"),
        *("--snd-command", f"pacat {FORMAT} --rate=22050 --latency-msec=500"),
    ]
    with subprocess.Popen(command, env=os.environ | room.env) as process:
        try:
            yield
        finally:
            process.kill()


def test_a_satellite_restarts_and_hears_a_call_over_the_hubs_voice_but_never_the_hub(python, room, start_party):
    port = free_port()
    with satellite(python, room, port):
        party = start_party("--satellite", f"tcp://127.0.0.1:{port}", speed=1.5)
        ana, _ = party.join("Ana", "Ben")
        party.say("start game", "Level 1")
        party.recording.wait_for_quiet()
    party.hub.says("I can't hear my microphone")

    with satellite(python, room, port):
        party.hub.says("I can hear you again")
        before = ana.sees(phase="focus")
        suggestions = party.ask_for_help()
        assert "we're ready" in suggestions
        assert party.lines_after(suggestions) == []
        assert ana.view == before
        party.say("we're ready", "Play is open")

        # A satellite paces both directions by one clock. On local devices a busy machine makes the echo's delay
        # slip, which can cost such a call: `benchmarks.echo` counts how often.
        call = scene(0.5, clearly("let's refocus"))
        party.ask_for_help()  # The answer lasts four seconds.
        room.play(call)
        party.hub.says("Refocus")
        ana.sees(phase="focus", lives=2)
