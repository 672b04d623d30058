import pytest

from voicemind import language
from voicemind.errors import Problem
from voicemind.language.wording import Wording
from voicemind.narration.answers import Answers
from voicemind.web import address
from voicemind.web.address import Invite
from voicemind.web.interfaces import ranked


@pytest.fixture
def network(monkeypatch):
    addresses = ["192.168.1.5", "172.17.0.1"]
    monkeypatch.setattr(address, "local_addresses", lambda: addresses)
    return addresses


@pytest.mark.parametrize(
    "decoy",
    [
        ("docker0", "172.17.0.1/16"),
        ("br-3f2a9c", "192.168.16.1/20"),
        ("virbr0", "192.168.122.1/24"),
        ("tun0", "10.8.0.2/24"),
        ("tailscale0", "100.101.1.2/32"),
        ("office", "192.168.9.2/32"),
        ("utun4", "192.168.200.3/24"),
        ("bridge100", "192.168.64.1/24"),
        ("en5", "169.254.3.4/16"),
        ("Hyper-V Virtual Ethernet Adapter", "192.168.80.1/20"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1/24"),
        ("Microsoft Wi-Fi Direct Virtual Adapter", "192.168.137.1/24"),
        ("TAP-Windows Adapter V9", "10.8.0.6/24"),
    ],
    ids=lambda decoy: decoy[0],
)
@pytest.mark.parametrize("real", ["wlp3s0", "eth0", "br0", "Intel(R) Wi-Fi 6 AX201 160MHz"])
def test_the_real_network_beats_docker_vpns_and_virtual_machines(real, decoy):
    assert ranked([decoy, (real, "172.20.10.2/28")])[0] == "172.20.10.2"


def test_wifi_beats_a_cable_and_loopback_is_left_out():
    interfaces = [("lo", "127.0.0.1/8"), ("eth0", "192.168.0.2/24"), ("wlan0", "10.0.0.7/24")]
    assert ranked(interfaces) == ["10.0.0.7", "192.168.0.2"]


def test_an_invite_holds_the_best_address_and_the_code(network):
    invite = Invite("0.0.0.0", 8484, "tiger & lemon")
    assert invite.url == "http://192.168.1.5:8484/?code=tiger+%26+lemon"
    assert invite.table_url == "http://192.168.1.5:8484/table?code=tiger+%26+lemon"
    assert invite.others == ["172.17.0.1"]


def test_an_invite_follows_a_network_that_comes_late(network):
    network.clear()
    invite = Invite("0.0.0.0", 8484, "tiger")
    assert (invite.address, invite.reachable) == ("127.0.0.1:8484", False)
    assert "Connect it to Wi-Fi" in invite.usual_causes()
    network.append("10.0.0.7")
    assert (invite.address, invite.reachable) == ("10.0.0.7:8484", True)


@pytest.mark.parametrize(
    ("host", "port", "chosen", "typed"),
    [
        ("0.0.0.0", 8484, "172.17.0.1", "172.17.0.1:8484"),
        ("0.0.0.0", 80, "Kitchen.local", "kitchen.local"),
        ("127.0.0.1", 9000, None, "127.0.0.1:9000"),
        ("::", 8484, "fd00::5", "[fd00::5]:8484"),
    ],
)
def test_a_chosen_address_or_host_is_given_out(network, host, port, chosen, typed):
    assert Invite(host, port, "tiger", chosen).address == typed


@pytest.mark.parametrize("chosen", ["http://192.168.1.5", "192.168.1.5:8484", "my hub", ""])
def test_a_malformed_address_is_refused_with_those_to_choose_from(network, chosen):
    with pytest.raises(Problem, match=r"This machine has: 192\.168\.1\.5, 172\.17\.0\.1"):
        Invite("0.0.0.0", 8484, "tiger", chosen)


def test_the_address_and_code_are_said_piece_by_piece():
    address, code = Answers(Wording(language.load()), Invite("10.0.0.42", 8484, "tiger-lemon 13")).how_to_join()
    assert "open one zero, dot, zero, dot, zero, dot, four two, colon, eight four eight four in" in address.spoken
    assert code.spoken == "The table code is tiger, lemon, one three."


def test_the_usual_causes_name_the_port_and_the_other_addresses(network):
    causes = Invite("0.0.0.0", 8484, "tiger").usual_causes()
    assert "blocking port 8484" in causes
    assert "--address 172.17.0.1" in causes


def test_a_hub_on_loopback_says_that_is_why_nobody_joins():
    assert "without --host" in Invite("127.0.0.1", 8484, "tiger").usual_causes()
