"""The hub's devices, voice and recogniser. Whichever is missing is reported, and the game plays on without it."""

import threading
from collections.abc import Callable

from msgspec.structs import replace

from voicemind.audio.sound import Room
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.hub import preferences
from voicemind.hub.hearing import Hearing
from voicemind.hub.logs import report
from voicemind.hub.options import HubOptions
from voicemind.hub.understanding import Understanding
from voicemind.language.wording import Wording
from voicemind.speaking.speaker import Speaker
from voicemind.speaking.voices.choice import Voice
from voicemind.table.events import News, Notice
from voicemind.table.messages import Message
from voicemind.worker import Worker


class Sound:
    def __init__(
        self, options: HubOptions, wording: Wording, hearing: Hearing, send: Callable[[Message], None]
    ) -> None:
        self._options = options
        self._wording = wording
        self._send = send
        self._hearing = hearing
        self._lock = threading.Lock()
        self._opened = self._closed = False
        self._starting = options.recognizer != "none"
        self._preferences = preferences.load(options.data, options.speed)
        wording.brief = self._preferences.brief
        self._room = self._choose_room()
        self._speaker: Speaker | None = None
        self.speaker = None if options.mute else self._any_speaker()

    def health(self) -> dict[str, bool]:
        """Return whether speech is being heard, and whether the hub is still getting ready for that."""
        listening = self._hearing.ready and self._room is not None and self._room.hearing
        if listening:
            self._starting = False
        return {"listening": listening, "starting": self._starting}

    def keep_preferences(self) -> None:
        """Save how much, how fast and how loudly the hub talks, if the table has changed that."""
        voice = self.speaker or self._preferences
        now = replace(self._preferences, brief=self._wording.brief, speed=voice.speed, volume=voice.volume)
        if now != self._preferences:
            self._preferences = now
            preferences.save(self._options.data, now)

    def render_private(self, text: str) -> bytes | None:
        """Render a line for one phone that has no voice of its own. Even a muted hub does this."""
        return self._any_speaker().render_private(text)

    def start(self, understanding: Understanding) -> None:
        """Open the devices and the model in the background, so that phones can join meanwhile."""
        Worker("loading", lambda: self._open(understanding))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for part in (self._room, self._hearing, self._speaker):
                if part is not None:
                    part.close()

    def _any_speaker(self) -> Speaker:
        options, language = self._options, self._wording.language
        with self._lock:
            if self._speaker is None:
                voice = Voice(options.voice, language, options.models, report, wait=False)
                self._speaker = Speaker(voice, language, self._preferences.speed, report)
                self._speaker.volume = self._preferences.volume
            return self._speaker

    def _choose_room(self) -> Room | None:
        options = self._options
        if options.satellite:
            from voicemind.audio.satellite import SatelliteRoom

            return SatelliteRoom(options.satellite, report, self._microphone_changed)
        if options.mute and options.recognizer == "none":
            return None
        from voicemind.audio.local import LocalRoom

        return LocalRoom(options.microphone, options.loudspeaker, report, self._microphone_changed)

    def _open(self, understanding: Understanding) -> None:
        if self._room is None:
            return
        deaf = self._options.recognizer == "none"
        hear = None
        if not deaf:
            from voicemind.hearing.echo.filter import EchoFilter

            hear = EchoFilter(self._hearing.feed).hear  # It learns the room from the greeting, while the model loads.
        with self._lock:
            if self._closed:
                return
            if not self._opened:  # Or else this thread was started again after a fault in loading the model.
                self._room.open(self.speaker.pull if self.speaker else None, hear)
                self._opened = True
        try:
            if not deaf:
                self._hear(understanding)
        except (Problem, OSError) as problem:  # Starting again would not bring what this machine lacks.
            self._starting = False
            report(f"{problem} Until then the hub cannot hear: play by phone, or type here what you would say.")

    def _hear(self, understanding: Understanding) -> None:
        options, (phrasebook, comprehension) = self._options, understanding.parts()
        for recognizer in Choice(
            phrasebook, options.models, options.recognizer, options.model, options.data
        ).recognizers():
            self._hearing.hear_with(recognizer, comprehension.spoken)

    def _microphone_changed(self, hearing: bool) -> None:
        if not hearing:
            self._starting = False
        self._send(Notice(News.MICROPHONE_BACK if hearing else News.MICROPHONE_LOST))
