"""Past each limit the hub refuses, and the game goes on."""

import socket
from types import SimpleNamespace

import pytest

from voicemind.lines import Line
from voicemind.web import limits, wire


def padded(size):
    return b'{"type": "ping"}'.ljust(size)


@pytest.mark.parametrize("message", [b"", b"{", b"[1]", b'{"type": "win"}', b'{"type": "play", "card": "1"}'])
@pytest.mark.parametrize("frame", ["send_text", "send_binary"])
def test_a_bad_message_is_refused_and_changes_nothing(served, frame, message):
    ana = served.join("Ana")
    before = served.settled()
    getattr(ana.protocol, frame)(message)
    [refusal] = ana.sync()
    assert (refusal["type"], refusal["reason"]) == ("refused", "bad_message")
    assert served.settled() == before


@pytest.mark.parametrize("frame", [b"\x81\x02{}", b"\x83\x80mask", b"\x81\x81\0\0\0\0\xff"])
def test_a_broken_frame_ends_that_connection_alone(served, frame):
    ana, broken = served.join("Ana"), served.connect()
    broken.connection.sendall(frame)
    broken.last_words()
    assert broken.protocol.close_rcvd.code in (1002, 1007)
    assert ana.sync() == []


def test_4096_bytes_are_taken_and_4097_refused(served):
    ana = served.join("Ana")
    ana.protocol.send_text(padded(4096))
    assert ana.receive() == {"type": "pong"}
    ana.protocol.send_text(padded(4097))
    assert [refusal["reason"] for refusal in ana.sync()] == ["too_big"]


def test_the_size_limit_counts_bytes_across_fragments(served):
    ana = served.join("Ana")
    ana.protocol.send_text(b'{"type": "ping", "x": "', fin=False)
    for last in (False, False, True):
        ana.protocol.send_continuation(("한" * 500).encode(), fin=last)
    assert [refusal["reason"] for refusal in ana.sync()] == ["too_big"]


def test_an_endless_message_is_refused_and_cut_off(served):
    ana = served.join("Ana")
    ana.protocol.send_text(padded(1_100_000), fin=False)
    ana.flush()
    assert [refusal["reason"] for refusal in ana.last_words()] == ["too_big"]
    assert ana.protocol.close_rcvd.code == 1009


def test_a_burst_of_500_messages_is_taken(served):
    watcher = served.connect()
    watcher.next("view")
    for _ in range(500):
        watcher.queue("ping")
    assert {watcher.receive()["type"] for _ in range(500)} == {"pong"}


def test_a_flood_is_refused_then_cut_off_and_others_play_on(served, monkeypatch):
    low, _ = served.play()
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 20)  # Even a busy machine can send faster than this.
    flood = served.connect()
    for _ in range(500):
        flood.queue("ping")
    flood.flush()
    low.send("play", card=low.view["hand"][0])
    low.next("view", pile_size=1)
    assert {message["reason"] for message in flood.last_words() if message["type"] == "refused"} == {"too_fast"}


def crowd(served, size):
    sockets = []
    for _ in range(size):
        sockets.append(served.connect())
        sockets[-1].next("view")  # Only this shows that it is admitted, and so ahead of the next one.
    return sockets


def test_the_65th_connection_is_turned_away(served):
    watchers = crowd(served, 64)
    assert served.connect().last_words()[-1]["reason"] == "too_many_connections"
    assert all(watcher.sync() == [] for watcher in watchers)


def test_idle_watchers_cannot_shut_out_a_player_and_the_newest_makes_room(served, monkeypatch):
    monkeypatch.setattr(limits, "OVERFLOW_WAIT", 600)
    ana = served.join("Ana")
    ana.connection.shutdown(1)
    ana.last_words()
    watchers = crowd(served, 90)
    assert served.join(token=ana.token).view["you"] == 1
    assert watchers[63].last_words()[-1]["reason"] == "too_many_connections"
    assert watchers[64].last_words()[-1]["reason"] == "too_many_connections"
    watchers[0].sync()


def test_one_players_many_tabs_cannot_shut_out_another(served, monkeypatch):
    monkeypatch.setattr(limits, "OVERFLOW_WAIT", 600)
    ana, ben = served.join("Ana"), served.join("Ben")
    for _ in range(62):
        served.join(token=ben.token)
    served.join("Cy")
    assert ben.last_words()[-1]["reason"] == "too_many_connections"
    ana.sync()


def test_connections_that_never_ask_anything_are_cut_off_and_shut_nobody_out(served):
    ana = served.join("Ana")
    silent = [served.dial() for _ in range(100)]
    assert served.fetch("/health").status == 200
    assert served.join(token=ana.token).view["you"] == 1
    silent[0].settimeout(limits.REQUEST_WAIT / 2)
    assert silent[0].recv(1) == b""


def test_a_phone_that_stops_reading_delays_nobody_and_is_dropped(served):
    served.join("Ana")
    ben = served.join("Ben")
    for _ in range(100):  # 20 MB: more than the system's buffers and the hub's together.
        served.server.line(Line("x" * 200_000))
        ben.next("line")
    while ben.view["players"][0]["connected"]:
        ben.next("view")
    assert [player["connected"] for player in ben.view["players"]] == [False, True]


def test_long_messages_reach_a_slow_reader_whole_and_in_order(served):
    ana = served.join("Ana")
    ana.connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    for letter in "ab":
        served.server.line(Line(letter * 1_000_000))
    assert [ana.next("line")["text"] for _ in "ab"] == ["a" * 1_000_000, "b" * 1_000_000]


@pytest.fixture
def clock(served, monkeypatch):
    """The sockets' clock, which stands still until the test moves it. Every limit has its real value."""
    monkeypatch.undo()
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(wire, "time", clock)
    return clock


def test_a_dead_phone_is_noticed_and_one_that_only_answers_pings_stays(served, clock):
    served.join("Ana")
    ben = served.join("Ben")
    for clock.now in (2.1, 4.2, 6.3):
        ben.read()  # The ping.
        ben.flush()
    assert served.settled().players[0].connected
    clock.now = 7.1
    assert [player["connected"] for player in ben.next("view")["players"]] == [False, True]


def test_a_stall_of_three_seconds_just_before_a_ping_is_survived(served, clock):
    ana = served.join("Ana")
    for clock.now in (2.1, 5.1):
        ana.read()  # A ping, which shows that the hub has seen the time. The answer is held back.
    assert ana.sync() == []
    assert served.settled().players[0].connected
