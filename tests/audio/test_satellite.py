"""`SatelliteRoom` against a scripted satellite. The real one is in tests/room."""

import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from wyoming.audio import AudioChunk
from wyoming.event import Event, read_event, write_event
from wyoming.ping import Ping

from tests.support.hub import free_port, until
from voicemind.audio import satellite, satellite_link
from voicemind.audio.satellite import SatelliteRoom
from voicemind.errors import Problem


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(satellite, "_RETRY", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        hub = SimpleNamespace(server=server, told=[], blocks=[], to_say=0)

        def pull(count):
            loud = min(count, hub.to_say)
            hub.to_say -= loud
            return np.pad(np.full(loud, 0.5, np.float32), (0, count - loud))

        hub.room = SatelliteRoom(f"tcp://127.0.0.1:{server.getsockname()[1]}", hub.told.append, hub.told.append)
        hub.hear = hub.blocks.append
        hub.room.open(pull, lambda block: hub.hear(block))
        yield hub
        hub.room.close()


@contextmanager
def connection(hub):
    accepted, _ = hub.server.accept()
    accepted.settimeout(30)
    with accepted, accepted.makefile("rwb") as link:
        assert [read_event(link).type, read_event(link).type] == ["run-satellite", "describe"]
        yield link


def stream(link, tenths, rate=16_000, channels=1):
    """Sends that much sound, and returns what the hub sent back meanwhile."""
    tone = 8192 * np.sin(2 * np.pi * 500 * np.arange(rate // 10) / rate)
    frames = 4000 + np.outer(tone, np.resize([1, -1], channels))  # Offset, and every other channel out of phase.
    for _ in range(tenths):
        write_event(AudioChunk(rate, 2, channels, frames.astype("<i2").tobytes()).event(), link)
    write_event(Ping("still there?").event(), link)
    events = []
    while (event := read_event(link)).type != "pong":
        events.append(event)
    assert event.data == {"text": "still there?"}
    return events


@pytest.mark.parametrize(
    "url",
    [
        "",
        "kitchen:10700",
        "http://kitchen:10700",
        "tcp://kitchen",
        "tcp://:1",
        "tcp://a:99999",
        "tcp://[::1:1",
        "tcp://a..b:1",
    ],
)
def test_a_bad_address_is_refused_with_an_example(url):
    with pytest.raises(Problem, match="Write tcp://HOST:PORT, such as"):
        SatelliteRoom(url, print, print)


@pytest.mark.parametrize(("rate", "channels"), [(16_000, 1), (48_000, 2), (16_000, 6)])
def test_its_sound_is_heard_in_any_format_and_a_silent_hub_sends_none(hub, rate, channels):
    with connection(hub) as link:
        assert stream(link, 10, rate, channels) == []
        assert hub.room.hearing
        until(lambda: len(hub.blocks) >= 97)
        assert (hub.blocks[50].near.min(), hub.blocks[50].near.max()) == pytest.approx((-0.25, 0.25), abs=0.01)


def test_a_line_goes_out_as_one_stream_that_ends_after_five_quiet_seconds(hub, monkeypatch):
    monkeypatch.setattr(satellite_link, "_LAG", 60)
    with connection(hub) as link:
        stream(link, 1)
        hub.to_say = 24_000
        start, *chunks, stop = stream(link, 70)
    assert (start.type, start.data["rate"], stop.type) == ("audio-start", 22_050, "audio-stop")
    played = np.frombuffer(b"".join(chunk.payload for chunk in chunks), "<i2")
    assert np.count_nonzero(played > 8192) / 22_050 == pytest.approx(1, abs=0.11)
    assert len(played) / 22_050 == pytest.approx(6.1, abs=0.25)
    until(lambda: len(hub.blocks) == 710)
    assert sum(block.far.mean() > 0.25 for block in hub.blocks) == pytest.approx(100, abs=11)


def test_sound_that_comes_late_is_heard_but_not_answered(hub, monkeypatch):
    monkeypatch.setattr(satellite_link, "_LAG", -1)
    with connection(hub) as link:
        hub.to_say = 24_000
        assert stream(link, 5) == []
        until(lambda: len(hub.blocks) == 50)


def test_the_hub_holds_its_sound_while_a_round_trip_is_overdue(hub, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(satellite_link, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def answers(tenths):
        """To sound that comes exactly on time."""
        kinds = []
        for _ in range(tenths):
            clock.now += 0.1
            kinds += [event.type for event in stream(link, 1)]
        return kinds

    with connection(hub) as link:
        write_event(Event("info"), link)
        hub.to_say = 10**7
        assert answers(20).count("describe") == 1
        assert answers(5) == []
        write_event(Event("info"), link)
        assert "audio-chunk" in answers(2)


def test_slow_hearing_does_not_hold_up_the_connection(hub):
    stuck = threading.Event()
    hub.hear = lambda block: stuck.wait()
    with connection(hub) as link:
        assert stream(link, 1) == []
    stuck.set()


def test_a_restart_is_announced_once_and_mended(hub):
    for _ in range(3):
        with connection(hub):
            pass
    with connection(hub) as link:
        stream(link, 1)
        assert "hung up" in hub.told[0]
        assert [hub.told[1], hub.told[2][-10:], *hub.told[3:]] == [False, "works now.", True]


@pytest.mark.parametrize(
    "event",
    [
        b"[1, 2]\n",
        b'{"no": "type"}\n',
        Event("audio-chunk", {}, b"00"),
        Event("audio-chunk", {"rate": 0, "width": 2, "channels": 1}, b"00"),
        Event("audio-chunk", {"rate": 16_000, "width": 2, "channels": 1}, b"odd"),
        Event("audio-chunk", {"rate": 16_000, "width": 2, "channels": 1000}, bytes(2000)),
    ],
)
def test_nonsense_is_named_and_the_hub_connects_again(hub, event):
    with connection(hub) as link:
        if isinstance(event, Event):
            write_event(event, link)
        else:
            link.write(event)
    with connection(hub):
        assert "does not speak Wyoming" in hub.told[0]


def test_a_satellite_that_pings_but_waits_for_a_wake_word_is_explained(hub, monkeypatch):
    with connection(hub) as link:
        monkeypatch.setattr(satellite_link, "TIMEOUT", -1)
        write_event(AudioChunk(16_000, 2, 1, bytes(2)).event(), link)
        write_event(Ping().event(), link)
        until(lambda: hub.told)
    assert "neither a wake word nor --vad" in hub.told[0]


def test_with_nobody_there_the_cure_is_named_and_speech_still_runs_its_course():
    told, pulled = [], []
    room = SatelliteRoom(f"tcp://127.0.0.1:{free_port()}", told.append, told.append)
    room.open(lambda count: pulled.append(count), None)
    until(lambda: pulled and told)
    room.close()
    assert "cannot be reached (Connection refused). Check that it is on" in told[0]
    assert not room.hearing
