"""Puts the demo on: every line is printed, and also heard where there is a loudspeaker."""

import sys
import threading
import time
from collections.abc import Iterable

import click

from voicemind.audio.sound import Samples
from voicemind.lines import Beat, Line
from voicemind.speaking.speaker import Speaker

READING_PAUSE = 0.7
LONGEST_LINE = 30.0


class Show:
    def __init__(self, speaker: Speaker | None = None) -> None:
        self._speaker = speaker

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
