"""Puts the demo on: every line is printed, and also heard where there is a loudspeaker."""

import sys
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing

import click

from voicemind.audio.local import LocalRoom
from voicemind.audio.sound import Samples
from voicemind.lines import Beat, Line
from voicemind.speaking.speaker import Speaker

READING_PAUSE = 0.7
LOUDSPEAKER_WAIT = 3.0
WAKING = 0.7  # Seconds of silence in which a Bluetooth speaker wakes, and in which a device's buffer empties.
LONGEST_LINE = 30.0


class Show(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._speaker: Speaker | None = None

    def sound_through(self, speaker: Speaker, loudspeaker: str | None) -> str | None:
        """Be heard from now on, or return the cause if that cannot be."""
        troubles: list[str] = []
        room = LocalRoom(None, loudspeaker, troubles.append, lambda _hearing: None)
        self.enter_context(closing(room)).open(speaker.pull, None)
        end = time.monotonic() + LOUDSPEAKER_WAIT
        while not (room.speaking or troubles) and time.monotonic() < end:
            time.sleep(0.02)
        if not room.speaking:
            return troubles[0].partition(". ")[0] if troubles else "The loudspeaker does not start"
        self._speaker = speaker
        time.sleep(WAKING)
        self.callback(time.sleep, WAKING)
        return None

    def player(self, name: str, text: str, speech: Samples) -> None:
        if self._speaker:
            self._speaker.play(speech)
        self._print(name, f'"{text}"', "cyan")

    def hub(self, beats: Iterable[Beat]) -> None:
        for beat in beats:
            if self._speaker:
                self._speaker.perform(beat)
            if isinstance(beat, Line):
                self._print("Hub", beat.text, "green")

    def aside(self, text: str, name: str = "") -> None:
        self._print(name, f"({text})", "yellow")

    def silence(self, seconds: float) -> None:
        """Let the players wait, if anyone is there to notice."""
        if self._speaker:
            time.sleep(seconds)

    def _print(self, who: str, text: str, colour: str) -> None:
        """Print the line, and wait until it has been heard, or could have been read."""
        click.echo(click.style(f"{who:>4}{':' if who else ' '} ", fg=colour, bold=True) + text)
        if self._speaker:
            over = threading.Event()
            self._speaker.when_quiet(over.set)
            over.wait(LONGEST_LINE)
        elif sys.stdout.isatty():
            time.sleep(READING_PAUSE)
