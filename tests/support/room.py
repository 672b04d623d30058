"""A virtual room: a PulseAudio server of its own, whose microphone hears everything that is played in it.

with VirtualRoom() as room:
    hub = subprocess.Popen([...], env=os.environ | room.env)
    with room.recording() as recording:
        room.play(samples, 16_000)
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.support.hub import until

RATE = 16_000  # Of recordings.


def loud_seconds(samples):
    """Return how much of the sound is more than silence."""
    blocks = samples[: len(samples) // 160 * 160].reshape(-1, 160)
    return np.count_nonzero(np.abs(blocks).max(axis=1) > 0.01) / 100


class Recording:
    def __init__(self, path):
        self._path = path

    @property
    def samples(self):
        """Return all that has been heard so far, at `RATE`. It is mapped, as tests ask a hundred times a second."""
        count = self._path.stat().st_size // 4
        return np.asarray(np.memmap(self._path, np.float32, "r", shape=count) if count else [], np.float32)

    def loud_seconds(self, since=0):
        return loud_seconds(self.samples[since:])

    def wait_for_quiet(self, seconds=1.0, timeout=90):
        count = round(seconds * RATE)
        start = len(self.samples)
        until(
            lambda: (end := len(self.samples)) >= start + count and not self.loud_seconds(end - count),
            "the room to fall quiet",
            timeout,
        )


class VirtualRoom:
    def __init__(self):
        assert shutil.which("pulseaudio"), "Install pulseaudio, pulseaudio-utils and libasound2-plugins."
        self.folder = Path(tempfile.mkdtemp(prefix="room"))  # Short, as a socket's path must be.
        self._socket = self.folder / "socket"
        self._server = None
        alsa = self.folder / "asound.conf"
        alsa.write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
        # ALSA is shown nothing but this room, so that a test never plays through the machine's real loudspeaker.
        self.env = {"PULSE_SERVER": f"unix:{self._socket}", "ALSA_CONFIG_PATH": str(alsa)}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        """Plug the devices in."""
        self._socket.unlink(missing_ok=True)
        own = {name: str(self.folder) for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_STATE_PATH")}
        self._server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm=yes", "--use-pid-file=no"),
                # Without rewinds, the microphone hears exactly what was played, and a new stream starts promptly.
                *("-L", "module-null-sink sink_name=room rate=48000 channels=1 norewinds=1"),
                *("-L", f"module-native-protocol-unix socket={self._socket} auth-anonymous=1"),
            ],
            env=os.environ | own,
            stderr=subprocess.DEVNULL,
        )
        until(lambda: self._client("pactl", "info", stdout=subprocess.DEVNULL).wait() == 0, "PulseAudio")

    def stop(self):
        """Unplug the devices."""
        self._server.kill()
        self._server.wait()

    def play(self, samples, rate=RATE):
        """Play a player's voice into the room, and return when it has ended."""
        player = self._client("pacat", "--format=float32le", "--channels=1", f"--rate={rate}", stdin=subprocess.PIPE)
        player.communicate(np.asarray(samples, np.float32).tobytes())
        assert player.returncode == 0

    @contextmanager
    def recording(self):
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            options = ("--format=float32le", "--channels=1", f"--rate={RATE}", "--latency-msec=30")
            recorder = self._client("parec", *options, stdout=file)
            try:
                recording = Recording(Path(file.name))
                until(lambda: len(recording.samples), "the recording to start")
                yield recording
            finally:
                recorder.kill()
                recorder.wait()

    def _client(self, *command, **pipes):
        return subprocess.Popen(command, env=os.environ | self.env, stderr=subprocess.DEVNULL, **pipes)
