import pytest

from voicemind.web.guards import CodeCheck, check_host, check_origin, own_names
from voicemind.web.rate_limit import RateLimit


@pytest.fixture
def names(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Kitchen")
    return own_names("mind.example.org")


@pytest.mark.parametrize(
    "host", ["192.168.1.5:8484", "[fd00::5]:8484", "localhost", "KITCHEN.local.:8484", "kitchen", "mind.example.org"]
)
def test_an_address_or_this_machines_name_is_a_good_host(names, host):
    assert check_host(host, names) is None


@pytest.mark.parametrize(
    "host",
    ["", "example.com", "kitchen.example.com", "127.0.0.1.example.com", "localhost; script-src *", "localhost\n"],
)
def test_any_other_host_is_refused(names, host):
    assert check_host(host, names) == "wrong_host"


@pytest.mark.parametrize(
    ("origin", "reason"),
    [
        (None, None),
        ("http://10.0.0.7:8484", None),
        ("http://10.0.0.7:3000", "wrong_origin"),
        ("http://10.0.0.7:8484.example.com", "wrong_origin"),
        ("null", "wrong_origin"),
        ("", "wrong_origin"),
    ],
)
def test_only_the_hubs_own_origin_or_none_is_taken(origin, reason):
    assert check_origin(origin, "10.0.0.7:8484") == reason


def guess(codes, times):
    return [codes.check(f"guess {n}", "stranger", now=0) for n in range(times)]


def test_after_ten_wrong_codes_even_the_right_one_waits_two_seconds():
    codes = CodeCheck("tiger")
    assert guess(codes, 11) == ["wrong_code"] * 10 + ["too_many_guesses"]
    assert codes.check("tiger", "stranger", now=1.9) == "too_many_guesses"
    assert codes.check("tiger", "stranger", now=2.1) is None


def test_one_address_guessing_does_not_slow_another():
    codes = CodeCheck("tiger")
    guess(codes, 50)
    assert codes.check("tiger", "friend", now=0) is None


def test_an_address_that_knew_the_code_is_never_shut_out():
    codes = CodeCheck("tiger")
    codes.check("tiger", "stranger", now=0)
    assert guess(codes, 50)[-1] == "too_many_guesses"
    assert codes.check("tiger", "stranger", now=0) is None


def test_a_forgotten_tab_that_repeats_an_old_code_is_one_guess():
    codes = CodeCheck("tiger")
    assert {codes.check("lemon", "friend", now=0) for _ in range(100)} == {"wrong_code"}
    assert codes.check("tiger", "friend", now=0) is None


def test_a_rate_limit_saves_up_no_more_than_its_burst():
    limit = RateLimit(rate=2, burst=3)
    assert [limit.take(100) for _ in range(4)] == [True, True, True, False]
    assert [limit.take(100.5) for _ in range(2)] == [True, False]
