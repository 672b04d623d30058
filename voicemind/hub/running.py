"""Runs the hub: wires the table to the phones, the console and the room, and takes it all down again."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from random import Random, SystemRandom

from voicemind import language as languages
from voicemind.commands import Source
from voicemind.errors import Problem
from voicemind.hub import logs
from voicemind.hub.announcer import Announcer
from voicemind.hub.banner import Banner, first_step, ready_line
from voicemind.hub.console import Console, read_typed
from voicemind.hub.feed import Feed
from voicemind.hub.hearing import Hearing
from voicemind.hub.options import HubOptions
from voicemind.hub.runner import Runner
from voicemind.hub.sound import Sound
from voicemind.hub.understanding import Understanding
from voicemind.hub.watchdog import Watchdog
from voicemind.language import Language
from voicemind.language.wording import Wording
from voicemind.narration.narrator import Narrator
from voicemind.rules import HouseRule
from voicemind.rules.progress import fitting
from voicemind.storage.records import Records
from voicemind.storage.store import Store
from voicemind.table.core import Options
from voicemind.table.state import State
from voicemind.table.table import Table
from voicemind.table.view import Phase
from voicemind.web.address import Invite
from voicemind.web.code import check_code, new_code
from voicemind.web.server import Server
from voicemind.web.table_link import Update

NOBODY_CAME = 60.0  # Seconds before the console names the usual causes.

_log = logging.getLogger(__name__)


def run(options: HubOptions, chance: Random | None = None) -> None:
    """Run the hub until Ctrl-C, SIGTERM or the end of its terminal. `chance` shuffles, if not the system's own."""
    stop = threading.Event()
    _stop_on_signals(stop)
    sys.setswitchinterval(0.001)  # A tap passes through several threads, and must not wait 5 ms at each for a busy one.
    language = languages.load(options.language)
    wording = Wording(language)
    code = None if options.code is None else check_code(options.code)
    with ExitStack() as parts:
        store = parts.enter_context(closing(Store(options.data, logs.report)))
        logs.start(options.data)
        watchdog = parts.enter_context(closing(Watchdog()))
        state = store.load(fresh_code := new_code(language)) or State(fresh_code)
        state = replace(state, code=code or state.code)
        logs.hide(state.code)
        _log.info("Recogniser %s, language %s, deck %s", options.recognizer, options.language, options.deck)

        console = parts.enter_context(closing(Console()))
        feed = parts.enter_context(closing(Feed()))
        table = Table(state, _table_options(options, language, store), chance or SystemRandom(), time.monotonic())
        runner = parts.enter_context(closing(Runner(table, store.save)))
        server = parts.enter_context(closing(Server(options.host, options.port)))
        invite = Invite(options.host, server.port, state.code, options.address)
        understanding = parts.enter_context(closing(Understanding(options, language)))
        hearing = Hearing(runner, wording)  # Before the server, so that it knows of open play before any player does.
        sound = parts.enter_context(closing(Sound(options, wording, hearing, runner.submit)))

        def answer(text: str, source: Source) -> list[str] | None:
            """Return the lines that answer a sentence, or None if it was talk."""
            intents, addressed = understanding.typed(text, runner.latest.views[None])
            return announcer.ask(intents, source) if intents or addressed else None

        def say(text: str) -> list[str]:
            return (
                [wording.line("refused.not_understood")] if (lines := answer(text, Source.RELAYED)) is None else lines
            )

        def typed(text: str) -> None:
            if answer(text, Source.TYPED) is None and sys.stdin.isatty():
                print(wording.line("refused.not_understood"), file=sys.stderr)

        phase_log = _PhaseLog()
        feed.subscribe(phase_log.note)
        narrator = Narrator(wording, invite, Records(options.data))
        announcer = Announcer(runner, feed, narrator, server, console.print, sound.speaker)
        feed.subscribe(lambda _update: sound.keep_preferences())
        server.start(runner, wording, invite, health=sound.health, say=say, render=sound.render_private)
        runner.subscribe(feed.publish)  # After the server, so that views go out first.
        banner = Banner(invite, console.print, first_step(options, wording))
        runner.start()
        hearing.on_commands = announcer.make_way
        understanding.start()
        sound.start(understanding)
        read_typed(typed)

        def wait(condition: Callable[[], bool]) -> bool:
            """Wait for the condition, and return False if the hub is to stop instead."""
            # In short sleeps: on Windows no signal interrupts a wait, and a handler must not meet a lock that is held.
            while not (over := bool(stop.is_set() or watchdog.failed)) and not condition():
                time.sleep(0.2)
                banner.follow(time.monotonic())
            return not over

        if wait(lambda: not sound.health()["starting"]):
            hears, under_way = sound.health()["listening"], table.state.under_way
            ready = partial(console.print, ready_line(wording, hears=hears, resumed=under_way))
            runner.then(partial(feed.then, ready))  # After the greeting.
        late = time.monotonic() + NOBODY_CAME
        if wait(lambda: time.monotonic() > late) and not (phase_log.anyone_came or options.deck or options.appliance):
            logs.report(invite.usual_causes())
        wait(lambda: False)
        if watchdog.failed:
            runner.close()
            runner.save_as_awake()
            raise Problem(
                f"The hub's {watchdog.failed} thread keeps failing. The game is saved: start the hub again. "
                f"If this goes on, report it with {options.data / logs.FILE_NAME}."
            )
    _log.info("Stopped")


def _table_options(options: HubOptions, language: Language, store: Store) -> Options:
    return Options(
        close_call=options.close_call / 1000,
        deck=options.deck,
        house_rules=fitting(frozenset(map(HouseRule, options.house_rule)), options.deck or 0),
        voiced=not options.mute,
        appliance=options.appliance,
        bot_names=tuple(language.data["language"]["bots"]),
        recall=store.recall,
    )


class _PhaseLog:
    """Logs each change of phase, which is enough to follow a bug report and gives no card away."""

    def __init__(self) -> None:
        self.anyone_came = False
        self._last = (Phase.LOBBY, 0)

    def note(self, update: Update) -> None:
        view = update.views[None]
        # A watcher can send commands only in a game that needs no phones.
        self.anyone_came |= bool(view.waiting or view.can) or any(player.connected for player in view.players)
        if self._last != (view.phase, view.level):
            self._last = (view.phase, view.level)
            _log.info("Phase %s, level %d, %d seats", view.phase, view.level, len(view.players))


def _stop_on_signals(stop: threading.Event) -> None:
    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one ends the hub at once.
        stop.set()

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):  # nohup
            signal.signal(getattr(signal, name), on_signal)
