"""A fault is built into each of the hub's threads. The part is started again, or the hub exits with an error."""

import sys
import threading
from contextlib import closing, suppress

import pytest

from tests.hub.faulty import arm
from tests.support.hub import open_play, until
from tests.support.room import VirtualRoom, loud_seconds
from tests.support.speech import clearly, scene
from voicemind.hub.watchdog import MOST_FAULTS, WINDOW, Watchdog
from voicemind.worker import Worker

FOR_GOOD = 10_000
VIEWS = ("voicemind.table.views.builder", "", "_watcher")
DEADLINE = ("voicemind.table.table", "Table", "next_deadline")
SOUND_THREADS = {
    "devices": ("voicemind.audio.local", "LocalRoom", "_watch"),
    "microphone": ("voicemind.hearing.echo.filter", "EchoFilter", "hear"),
    "listener": ("voicemind.hearing.listener", "Listener", "_next"),
    "voice": ("voicemind.speaking.cache", "SpeechCache", "_next"),
}


@pytest.fixture
def trigger(tmp_path):
    arm(tmp_path / "faults", 0)
    return tmp_path / "faults"


@pytest.fixture
def start_faulty(start_hub, trigger):
    def start(place, *options, **keywords):
        return start_hub(*options, program=(sys.executable, "-m", "tests.hub.faulty", trigger, *place), **keywords)

    return start


def in_play(hub):
    ana, ben = hub.phone("Ana"), hub.phone("Ben")
    hub.type("start game")
    open_play(ana, ben)
    return ana, ben


def warns(hub, text):
    until(lambda: text in " ".join(hub.warnings), lambda: f"{text!r} in {hub.warnings}")


def gives_up_on(hub, thread):
    assert (hub.process.wait(60), hub.stop()) == (1, 1)
    assert f"Error: The hub's {thread} thread keeps failing. The game is saved" in hub.warnings[-1]


@pytest.mark.parametrize("faults", [1, 2])  # The second is met while it recovers from the first, and ends the thread.
def test_after_a_fault_in_building_the_views_an_appliance_plays_on_awake(start_faulty, trigger, faults):
    hub = start_faulty(VIEWS, "--appliance")
    ana, ben = in_play(hub)
    hand = ana.view["hand"]
    arm(trigger, faults)
    ana.send("refocus")
    assert ana.gets("refused")["reason"] == "fault"
    ana.sees(phase="focus", hand=hand, asleep=False)
    open_play(ana, ben)
    assert ("Starting the table thread again." in hub.warnings, hub.stop()) == (faults > 1, 0)


def test_the_tables_thread_is_started_again_after_a_fault_between_commands(start_faulty, trigger):
    hub = start_faulty(DEADLINE)
    ana, _ = in_play(hub)
    arm(trigger, 1)
    ana.send("status")
    warns(hub, "Starting the table thread again.")
    ana.send("refocus")
    ana.sees(phase="focus")


def test_a_table_that_keeps_failing_ends_the_hub_and_the_next_start_is_awake_just_once(start_faulty, trigger):
    hub = start_faulty(VIEWS, "--appliance", "--deck", 2)
    for sentence in ("start game", "we're ready", "forty"):
        hub.type(sentence)
    hub.says("^40$")
    arm(trigger, FOR_GOOD)
    hub.type("stop")
    gives_up_on(hub, "table")

    arm(trigger, 0)
    hub.start().says("Your game is safe")
    hub.phone().sees(phase="focus", pile=[40], asleep=False)
    hub.stop()
    assert hub.start().phone().view["asleep"]


def test_a_fault_in_narration_costs_one_line_and_is_logged(start_faulty, trigger):
    hub = start_faulty(("voicemind.narration.answers", "Answers", "status"))
    arm(trigger, 1)
    hub.type("status")
    warns(hub, "ZeroDivisionError")
    hub.type("status")
    hub.says("Nobody has joined")


@pytest.mark.slow
@pytest.mark.parametrize("thread", SOUND_THREADS)
def test_a_thread_of_sound_is_started_again_until_that_is_no_cure(start_faulty, trigger, thread):
    with VirtualRoom() as room, room.recording() as recording:
        options = ("--recognizer", "whisper", "--voice", "system", "--speed", 2)
        hub = start_faulty(SOUND_THREADS[thread], *options, quiet=False, env=room.env)
        until(hub.listening, lambda: f"the hub to listen: {hub.warnings}", 400)

        def give_every_thread_work(faults, question):
            recording.wait_for_quiet()
            arm(trigger, faults)
            room.play(scene(0.1, clearly("yes"), 0.5))
            with suppress(OSError):  # The hub may have given up already.
                hub.type(question)

        give_every_thread_work(1, "louder")
        warns(hub, f"Starting the {thread} thread again.")

        until(hub.listening)
        recording.wait_for_quiet()
        since, speech = len(recording.samples), clearly("what level is it")
        room.play(scene(0.1, speech, 0.1))
        hub.says("Nobody has joined")
        until(lambda: recording.loud_seconds(since) > loud_seconds(speech) + 0.15, "the hub's voice in the room")

        give_every_thread_work(FOR_GOOD, "quieter")
        gives_up_on(hub, thread)


@pytest.mark.slow
def test_a_recogniser_that_keeps_raising_is_told_to_the_table_and_on_the_health_page(start_faulty, trigger):
    with VirtualRoom() as room:
        recognizer = ("voicemind.hearing.phonemes.recognizer", "PhonemeRecognizer", "recognize")
        hub = start_faulty(recognizer, "--recognizer", "whisper", "--mute", quiet=False, env=room.env)
        until(hub.listening, lambda: f"the hub to listen: {hub.warnings}", 400)
        arm(trigger, FOR_GOOD)
        room.play(scene(0.1, *[clearly("what level is it"), 1.0] * 3))
        hub.says("I can't understand speech just now")
        assert not hub.listening()

        arm(trigger, 0)
        room.play(scene(0.1, clearly("what level is it"), 0.1))
        hub.says("I can understand speech again")
        assert hub.listening()


def test_faults_that_are_far_apart_never_stop_the_hub(monkeypatch):
    monkeypatch.setattr(threading, "excepthook", lambda fault: None)
    moments = [step * WINDOW / (MOST_FAULTS - 1) for step in range(3 * MOST_FAULTS)]

    def loop():
        if moments:
            raise ZeroDivisionError

    with closing(Watchdog(clock=lambda: moments.pop(0))) as watchdog:
        Worker("part", loop).join()
    assert (moments, watchdog.failed) == ([], None)
