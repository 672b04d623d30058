import pytest

from voicemind.hub.banner import LOOK_EVERY, Banner
from voicemind.web import address
from voicemind.web.address import Invite


@pytest.fixture
def network(monkeypatch):
    addresses = ["192.168.1.5"]
    monkeypatch.setattr(address, "local_addresses", lambda: addresses)
    return addresses


def start(host="0.0.0.0", chosen=None):
    shown = []
    return Banner(Invite(host, 8484, "tiger", chosen), shown.append, "Next: play."), shown


def qr_code(host):
    return Invite(host, 8484, "tiger").qr_text()


def test_the_banner_gives_every_way_in_once(network):
    network.append("172.17.0.1")
    banner, shown = start()
    banner.follow(0)
    [text] = shown
    assert text.replace(qr_code("192.168.1.5"), "QR\n").splitlines() == [
        "Ctrl-C stops the hub. What you type here counts as spoken.",
        "On a shared screen: http://192.168.1.5:8484/table?code=tiger",
        "On this screen:     http://localhost:8484/table?code=tiger",
        "If phones cannot reach that, try --address with one of: 172.17.0.1",
        "QR",
        "Join on a phone:    http://192.168.1.5:8484/?code=tiger",
        "Table code:         tiger",
        "Next: play.",
    ]


@pytest.mark.parametrize(
    ("options", "step"),
    [
        ((), "type start game"),
        (("--deck", 3), "type start game"),
        (("--language", "ko"), "type 게임 시작"),
    ],
)
def test_the_code_and_the_next_step_fit_a_screen_of_80_by_24_with_the_greeting(start_hub, options, step):
    hub = start_hub(*options, code="strawberry-crocodile-harmonica")
    hub.says(f"^Ready: {step}")
    screen = hub.lines[next(place for place, line in enumerate(hub.lines) if "█" in line) :]
    assert (len(screen) < 25, max(map(len, screen[:-2])) <= 80) == (True, True)


def test_with_a_game_to_go_on_with_it_does_not_suggest_starting_one(start_hub):
    hub = start_hub("--deck", 2)
    hub.type("start game")
    hub.says("Level 1")
    hub.stop()
    hub.start().says("^Ready: type help, or go on with your game")


def test_a_hub_bound_to_one_address_does_not_offer_localhost(network):
    assert "localhost" not in start("192.168.1.5")[1][0]


@pytest.mark.parametrize("before", [[], ["192.168.1.5"]], ids=["the network comes late", "the network changes"])
def test_a_new_address_is_printed_once_with_its_qr_code(network, before):
    network[:] = before
    banner, shown = start()
    network[:] = ["10.0.0.7"]
    for now in (0, LOOK_EVERY):
        banner.follow(now)
    [_, text] = shown
    assert qr_code("10.0.0.7") in text
    assert "http://10.0.0.7:8484/?code=tiger" in text
    assert "address is now 10.0.0.7:8484" in text


def test_a_lost_network_is_told_with_no_qr_code_and_its_return_with_one(network):
    banner, shown = start()
    network.clear()
    banner.follow(0)
    network.append("192.168.1.5")
    banner.follow(LOOK_EVERY)
    assert shown[1].startswith("This machine has lost its network.")
    assert qr_code("192.168.1.5") in shown[2]


def test_the_address_is_not_looked_up_at_every_call(network):
    banner, shown = start()
    banner.follow(0)
    network[:] = ["10.0.0.7"]
    banner.follow(LOOK_EVERY / 2)
    assert len(shown) == 1
    banner.follow(LOOK_EVERY)
    assert len(shown) == 2


def test_a_chosen_address_stays_whatever_the_network_does(network):
    banner, shown = start(chosen="kitchen.local")
    network[:] = ["10.0.0.7"]
    banner.follow(0)
    assert len(shown) == 1
