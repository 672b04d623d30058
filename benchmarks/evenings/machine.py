"""The real table and the real store on a virtual clock, with a disk that can be filled."""

import resource
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from voicemind.hub.saving import Saver
from voicemind.storage.store import Store
from voicemind.table.core import Options
from voicemind.table.events import Event, News
from voicemind.table.messages import Answer, Message
from voicemind.table.state import SavedGame, State
from voicemind.table.table import Table


class Machine:
    def __init__(self, folder: Path, chance: Random) -> None:
        self.now = 0.0
        self.disk_full = False
        self.saved: State | None = None  # What the last save that worked was given.
        self._chance = chance
        self._folder = folder
        self._starts = 0
        self.data = folder / "0"

    def start(self, options: Options) -> State | None:
        """Start the hub, and return what it loaded."""
        with self._disk():
            self._store = Store(self.data, lambda _report: None)
            loaded = self._store.load()
        options = options._replace(recall=self._recall)
        self.table = Table(loaded or State("code"), options, Random(self._chance.random()), self.now)
        self._saver = Saver(self._save)
        return loaded

    def stop(self, *, killed: bool) -> None:
        """Stop the hub. A killed one leaves its files as they are at this moment, so the next starts on a copy."""
        if killed:
            self._starts += 1
            self.data = shutil.copytree(self.data, self._folder / str(self._starts))
        with self._disk():
            self._store.close()

    def step(self, message: Message | None) -> tuple[Answer, tuple[Event, ...]]:
        answer, events = self.table.step(message, self.now)
        return answer, (*events, *self._saver.keep(self.table.state, self.now))

    def stored(self) -> list[SavedGame]:
        """Return every unfinished game in the database."""
        games: list[SavedGame] = []
        while more := self._recall([game.team.game for game in games], None, None):
            games += more
        return games

    def _recall(self, but: Collection[str], name: str | None, token: str | None) -> list[SavedGame]:
        with self._disk():
            return self._store.recall(but, name, token)

    def _save(self, state: State) -> News | None:
        with self._disk():
            outcome = self._store.save(state)
        self.saved = self.saved if outcome else state
        return outcome

    @contextmanager
    def _disk(self) -> Iterator[None]:
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]) if self.disk_full else limits)
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
