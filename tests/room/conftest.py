import warnings
from contextlib import ExitStack

import pytest

from tests.support.hub import until
from tests.support.room import VirtualRoom
from tests.support.speech import scene, speak

FIRST_DOWNLOAD = 400


class Party:
    """A hub with real sound devices and Whisper, and its players.

    A busy machine can garble a player's own sound, so one utterance into a quiet room may go unanswered in a whole
    game, and be said again with a warning. A second one fails the test, and so does any wrong answer.
    """

    def __init__(self, room, recording, hub):
        self.room, self.recording, self.hub = room, recording, hub
        self._repeated = False

    def join(self, *names):
        self.recording.wait_for_quiet()
        phones = [self.hub.phone(name) for name in names]
        self.hears_the_hub()
        return phones

    def interrupt(self, text, voice="en-us"):
        self.room.play(0.6 * scene(0.1, speak(text, voice, words_a_minute=130), 0.1))

    def say(self, text, answer):
        """Let the hub finish, speak, and require an answer both in print and in the air."""
        self.recording.wait_for_quiet()
        if not self._answers(text):
            assert not self._repeated, f"No answer to {text!r}, and one utterance has been repeated already."
            self._repeated = True
            warnings.warn(f"{text!r} had to be said twice.", stacklevel=2)
            self.interrupt(text)
        self.hub.says(answer)
        self.hears_the_hub()

    def say_over_help(self, text, answer, voice):
        """Speak while the hub does. It misses about one such call in eight (docs/speakers.md), so there are 3 tries."""
        for _ in range(3):
            self.recording.wait_for_quiet()
            self.hub.type("help")
            self.hub.says("You can say")
            self.hears_the_hub()
            if self._answers(text, voice):
                break
            warnings.warn(f"{text!r} was missed over the hub's voice.", stacklevel=2)
        self.hub.says(answer)

    def _answers(self, text, voice="en-us"):
        """Speak now, and tell whether the hub says anything new."""
        said = len(self.hub.lines)
        self.interrupt(text, voice)
        try:
            return bool(until(lambda: self.hub.lines[said:], seconds=15))
        except AssertionError:
            return False

    def hears_the_hub(self):
        since = len(self.recording.samples)
        until(lambda: self.recording.loud_seconds(since) >= 0.15, "the hub's voice in the room")

    def lines_until_quiet(self):
        """Every line from the latest on, once the hub has had time to obey any of them."""
        latest = len(self.hub.lines) - 1
        self.recording.wait_for_quiet(3)
        return self.hub.lines[latest:]


@pytest.fixture
def room():
    with VirtualRoom() as room:
        yield room


@pytest.fixture
def start_party(room, start_hub):
    def start(*options):
        recording = parts.enter_context(room.recording())
        options = ("--recognizer", "whisper", "--speed", 1.5, *options)  # These tests take as long as the hub talks.
        hub = start_hub(*options, quiet=False, env=room.env, seed=3)
        parts.callback(hub.stop)
        until(hub.listening, lambda: f"the hub to listen: {hub.warnings}", FIRST_DOWNLOAD)
        return Party(room, recording, hub)

    with ExitStack() as parts:
        yield start
