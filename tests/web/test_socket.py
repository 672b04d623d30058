"""Joining, views and refusals, as a program that knows only the public interface sees them."""

import base64
import json
import threading

import pytest
from websockets.sync.client import connect

from tests.support.plain_socket import PATIENCE
from tests.web.served import CODE
from voicemind.lines import Cue, Line


def connected(view):
    return [player["connected"] for player in view["players"]]


def test_a_plain_client_gets_a_watchers_view_then_a_welcome_then_its_own(served):
    with connect(f"ws://127.0.0.1:{served.port}/ws?code={CODE}", proxy=None) as client:
        client.send('{"type": "join", "name": "Ana"}')
        before, welcome, after = (json.loads(client.recv(PATIENCE)) for _ in range(3))
    assert (before["type"], before["phase"], before["you"], before["hand"]) == ("view", "lobby", None, [])
    assert welcome.keys() == {"type", "token"}
    assert len(welcome["token"]) >= 22
    assert (after["you"], after["players"][0]["name"]) == (1, "Ana")


def test_commands_right_behind_a_join_come_from_its_seat(served):
    served.join("Ana")
    ben = served.connect()
    ben.queue("join", name="Ben")
    ben.queue("start")
    ben.send("ready")
    assert [message for message in ben.sync() if message["type"] == "refused"] == []
    assert [player.ready for player in served.settled().players] == [False, True]


def test_a_watcher_sees_no_hand_and_may_not_play(served):
    low, _ = served.play()
    watcher = served.connect()
    assert watcher.next("view", phase="playing")["hand"] == []
    watcher.send("play", card=low.view["hand"][0])
    assert watcher.next("refused")["request"] == "play"
    assert served.settled().pile == ()


def test_a_doubled_tap_lays_one_card_and_a_stale_one_none(served):
    low, _ = served.play()
    [card], now = low.view["hand"], low.view["round"]
    low.send("play", card=card, round=now - 1)
    assert low.next("refused")["reason"] == "stale"
    low.queue("play", card=card, round=now)
    low.send("play", card=card, round=now)
    assert [message["type"] for message in low.sync()] == ["view", "refused"]
    assert (low.view["pile"], low.view["lives"]) == ([card], 2)


def test_a_view_is_sent_only_when_it_has_changed(served):
    ana, ben = served.join("Ana"), served.join("Ben")
    ana.sync()
    ben.send("status")
    ben.sync()
    served.settled()
    assert ana.sync() == []


def test_lines_and_cues_reach_everyone_after_the_view_that_they_are_about(served):
    watcher = served.connect()
    watcher.sync()
    served.runner.subscribe(lambda _: (served.server.cue(Cue.JOIN), served.server.line(Line("Hi, Ana."))))
    served.connect().send("join", name="Ana")
    assert len(watcher.receive()["players"]) == 1
    assert watcher.receive() == {"type": "cue", "cue": "join"}
    assert watcher.receive() == {"type": "line", "text": "Hi, Ana.", "manner": "news"}


@pytest.mark.parametrize(
    ("join", "reason"), [({"token": "guess"}, "unknown_token"), ({"name": "A" * 25}, "bad_name"), ({}, "bad_message")]
)
def test_a_refused_join_says_why_and_may_be_tried_again(served, join, reason):
    phone = served.connect()
    phone.send("join", **join)
    assert phone.next("refused", reason=reason, request="join")["text"]
    phone.send("join", name="A" * 24)
    phone.next("welcome")


def test_a_doubled_join_takes_one_seat(served):
    ana = served.connect()
    ana.queue("join", name="Ana")
    ana.send("join", name="Ana")
    assert ana.next("refused")["reason"] == "already_joined"
    assert len(served.settled().players) == 1


def test_a_phone_that_leaves_watches_and_may_join_again(served):
    ana = served.join("Ana")
    ana.send("leave")
    ana.next("view", you=None, players=[])
    ana.send("join", name="Cy")
    assert ana.next("view")["players"][0]["name"] == "Cy"


def test_a_view_follows_a_welcome_that_changes_nothing(served):
    ana = served.join("Ana")
    ana.send("join", token=ana.token)
    assert [ana.receive()["type"], ana.receive()["you"]] == ["welcome", 1]


def test_a_second_tab_gets_the_same_hand_and_the_seat_is_away_when_both_have_gone(served):
    low, high = served.play()
    tab = served.join(token=low.token)
    assert tab.view["hand"] == low.view["hand"]
    low.protocol.send_close(1000)
    low.flush()
    low.last_words()
    assert served.settled().phase == "playing"
    tab.drop()
    assert connected(high.next("view", phase="focus")).count(False) == 1


def test_a_reload_never_leaves_its_seat_marked_away(served):
    ana = served.join("Ana")
    for _ in range(30):
        old, ana, token = ana, served.connect(), ana.token
        ana.send("join", token=token)
        old.connection.shutdown(1)
        ana.token = ana.next("welcome")["token"]
        old.last_words()
        assert served.settled().players[0].connected


def test_a_socket_that_moves_to_another_seat_leaves_the_first_away(served):
    ana, ben = served.join("Ana"), served.join("Ben")
    ana.send("join", token=ben.token)
    ana.sync()
    assert [player.connected for player in served.settled().players] == [False, True]


def test_stopping_the_server_closes_sockets_and_marks_nobody_away(served):
    ana = served.join("Ana")
    served.server.close()
    ana.last_words()
    assert ana.protocol.close_rcvd.code == 1001
    assert served.settled().players[0].connected


def test_private_speech_goes_to_the_one_who_asked(served):
    ana, ben = served.join("Ana"), served.join("Ben")
    ana.send("speak", text="42", id=7)
    assert base64.b64decode(ana.next("speech", id=7)["wav"]) == b"WAV 42"
    assert ben.sync() == []


def test_a_watcher_is_lent_no_voice(served):
    watcher = served.connect()
    watcher.send("speak", text="42")
    assert watcher.next("refused")["reason"] == "no_seat"


@pytest.mark.parametrize("render", [lambda text: None, lambda text: int(text)], ids=["none", "broken"])
def test_a_hub_with_no_voice_says_so_and_logs_no_card(served, caplog, render):
    served.render = render
    ana = served.join("Ana")
    ana.send("speak", text="forty-two")
    assert ana.next("refused", request="speak")["reason"] == "no_voice"
    assert "forty-two" not in caplog.text


def test_slow_speech_holds_up_no_play_and_stale_speech_is_dropped(served):
    began, finish = threading.Event(), threading.Event()
    served.render = lambda _text: began.set() or (finish.wait(PATIENCE) and b"WAV")
    low, _ = served.play()
    low.send("speak", text="first", id=1)
    assert began.wait(PATIENCE)
    low.send("speak", text="stale", id=2)
    low.send("speak", text="latest", id=3)
    low.send("play", card=low.view["hand"][0])
    low.next("view", pile_size=1)
    finish.set()
    assert [low.next("speech")["id"], low.next("speech")["id"]] == [1, 3]
