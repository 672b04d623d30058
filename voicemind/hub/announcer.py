"""Carries what the narrator says to the console, the phones and the loudspeaker."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from voicemind.commands import Adjustment, Certainty, Command, Heard, Intent, Source, Verb
from voicemind.hub.feed import Feed
from voicemind.hub.runner import Runner
from voicemind.lines import Beat, Cue, Line
from voicemind.narration.narrator import Narrator
from voicemind.speaking.speaker import Speaker
from voicemind.table.events import AwaitingQuiet
from voicemind.table.messages import Message, Quiet
from voicemind.table.questions import Question, Subject
from voicemind.table.view import Phase
from voicemind.web.server import Server
from voicemind.web.table_link import Update

LONGEST_ANSWER_WAIT = 5.0


class Announcer:
    """Subscribes to the feed, and does all but `ask` and `make_way` on its thread."""

    def __init__(
        self,
        runner: Runner,
        feed: Feed,
        narrator: Narrator,
        server: Server,
        show: Callable[[str], None],
        speaker: Speaker | None,
    ) -> None:
        self._feed = feed
        self._runner = runner
        self._narrator = narrator
        self._server = server
        self._show = show
        self._speaker = speaker
        self._answering: list[str] | None = None
        feed.subscribe(self._on_update)
        runner.then(lambda: feed.then(partial(self._greet, runner.latest)))

    def ask(self, intents: Sequence[Intent], source: Source) -> list[str]:
        """Submit the intents as if spoken, and wait for the lines that answer them.

        With none, the hub has been named in a sentence that it did not understand.
        """
        lines: list[str] = []
        done = threading.Event()
        began = time.monotonic()
        self.make_way(intents)
        commands: list[Message] = [Command(intent, source, began) for intent in intents]
        for message in commands or [Heard(began, began, addressed=True)]:
            self._runner.submit(message, lambda _answer: self._collect(lines))
            self._runner.then(lambda: self._collect(None))
        self._runner.then(lambda: self._feed.then(done.set))
        done.wait(LONGEST_ANSWER_WAIT)
        return list(lines)

    def make_way(self, intents: Sequence[Intent]) -> None:
        """Cut an explanation short for any command, allowed or not. A listener's "yeah" is no interruption."""
        if self._speaker and any(one.verb is Verb.REFOCUS and not one.unconfirmed for one in intents):
            self._speaker.hush()  # "Stop" stops any line, even where there is no play to stop.
        elif self._speaker and any(
            one.verb is not Verb.YES and one.certainty is not Certainty.LIKELY for one in intents
        ):
            self._speaker.stop_explaining()

    def _collect(self, lines: list[str] | None) -> None:
        """Gather into `lines` what is said of the updates that the table publishes from now on."""
        self._feed.then(lambda: setattr(self, "_answering", lines))

    def _greet(self, first: Update) -> None:
        self._perform(self._narrator.greeting(first.views[None]))

    def _on_update(self, update: Update) -> None:
        view = update.views[None]
        beats = self._narrator.narrate(update.events, view)
        for line in beats:
            if isinstance(line, Line) and line.invites:  # Before the line is out, so that no answer can overtake it.
                subject = Subject.LESSON if line.invites.verb is Verb.TEACH else Subject.NUDGE
                self._runner.submit(Question(subject, line.invites, round=view.round))
        if self._speaker:
            self._speaker.pronouncer.meet([*(player.name for player in view.players), *view.waiting])
            if view.phase is Phase.PLAYING:
                self._speaker.set_playing(True)
        self._perform(beats)
        if not self._speaker:
            return
        self._speaker.set_playing(view.phase is Phase.PLAYING)
        for event in update.events:
            if isinstance(event, AwaitingQuiet):
                self._speaker.when_quiet(partial(self._runner.submit, Quiet(event.id)))

    def _perform(self, beats: Iterable[Beat]) -> None:
        for beat in beats:
            if self._speaker and isinstance(beat, Adjustment) and not self._speaker.adjust(beat):
                self._perform([self._narrator.at_limit()])
                return
            if self._speaker:
                self._speaker.perform(beat)
            if isinstance(beat, Cue):
                self._server.cue(beat)
            elif isinstance(beat, Line):
                self._server.line(beat)
                self._show(beat.text)
                if self._answering is not None:
                    self._answering.append(beat.text)
