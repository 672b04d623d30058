from contextlib import ExitStack

import pytest

from tests.support.hub import until
from tests.support.room import loud_seconds
from tests.support.speech import clearly, default_models, scene

AUDIBLE = 0.15  # Seconds. It is longer than a card's tick.


class Party:
    """A hub with real sound devices and Whisper, and its players. They say everything once."""

    def __init__(self, room, recording, hub):
        self.room, self.recording, self.hub = room, recording, hub

    def join(self, *names):
        self.recording.wait_for_quiet()
        since = len(self.recording.samples)
        phones = [self.hub.phone(name) for name in names]
        self._hears(AUDIBLE, since)
        return phones

    def say(self, text, answer):
        """Let the hub finish, speak, and require an answer both in print and in the air."""
        speech = clearly(text)
        self.recording.wait_for_quiet()
        since = len(self.recording.samples)
        self.room.play(scene(0.1, speech, 0.1))
        self.hub.says(answer)
        self._hears(loud_seconds(speech) + AUDIBLE, since)

    def ask_for_help(self):
        """Have the hub suggest commands, and return its line as soon as its voice is in the air."""
        self.recording.wait_for_quiet()
        since = len(self.recording.samples)
        self.hub.type("help")
        line = self.hub.says("You can say").string
        self._hears(AUDIBLE, since)
        return line

    def lines_after(self, line):
        """Return the lines that followed this one, once the room has been quiet for long enough to obey it."""
        self.recording.wait_for_quiet(3)
        return self.hub.lines[self.hub.lines.index(line) + 1 :]

    def _hears(self, seconds, since):
        until(lambda: self.recording.loud_seconds(since) >= seconds, "the hub's voice in the room")


@pytest.fixture
def start_party(room, start_hub):
    def start(*options, speed=2, voice="system"):
        """The default voice, which is None, takes 20 s of CPU for its stock lines."""
        recording = parts.enter_context(room.recording())
        options = ("--recognizer", "whisper", "--speed", speed, *options)  # A test takes as long as the hub talks.
        hub = start_hub(*options, *(("--voice", voice) if voice else ()), quiet=False, env=room.env, seed=3)
        parts.callback(hub.stop)
        until(hub.listening, lambda: f"the hub to listen: {hub.warnings}", 180)
        return Party(room, recording, hub)

    default_models()  # Or else the hub might start on others, and change over in mid-test.
    with ExitStack() as parts:
        yield start
