import pytest
from playwright.sync_api import expect

from tests.browser.pages import get_ready
from tests.support.hub import open_play

pytestmark = pytest.mark.slow

LOCK = """locked => {
  Object.defineProperty(document, "hidden", { value: locked, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def dealt(hub, screen, ana=20, ben=60):
    """Deal level 1 to Ana, who has this page, and to Ben, whose socket is returned."""
    hub.deal([ana], [ben])
    screen.join("Ana")
    socket = hub.phone("Ben")
    socket.send("start")
    socket.sees(phase="focus")
    screen.at_level(1)
    return socket


def under_way(hub, screen, **cards):
    ben = dealt(hub, screen, **cards)
    get_ready([screen], [ben])
    expect(screen.button("Play")).to_be_enabled()
    return ben


def test_a_reload_returns_to_the_same_seat_with_no_typing(hub, devices):
    screen = devices.open(hub.url())
    ben = under_way(hub, screen)
    screen.page.reload()
    screen.at_level(1)
    assert screen.hand == [20]
    assert [(one["name"], one["connected"]) for one in hub.phone().view["players"]] == [("Ana", True), ("Ben", True)]
    assert ben.view["lives"] == 2


def test_a_second_tab_has_the_same_seat_until_it_asks_for_another_which_in_a_game_is_confirmed_first(hub, devices):
    first = devices.open(hub.url()).join("Ana")
    second = first.another_tab()
    second.shows("Welcome back, Ana.")
    second.tap("Another player on this device")
    second.join("Ben")
    for screen, name in ((first, "Ana"), (second, "Ben")):
        screen.page.reload()
        expect(screen.page.locator(".seats .you bdi")).to_have_text(name)

    first.tap("Start game")
    second.at_level(1)
    second.open_menu("This device").get_by_text("Another player on this device").filter(visible=True).tap()
    second.shows("You are in this game.")
    assert (len(second.hand), first.page.locator(".seats .away").count()) == (1, 0)
    second.tap("Switch anyway")
    expect(second.page.get_by_label("Your name")).to_be_visible()


def test_a_tap_into_a_dead_socket_is_sent_again_on_a_new_one(hub, wifi, devices):
    screen = devices.open(wifi.url)
    ben = under_way(hub, screen, ana=20, ben=60)
    wifi.kill_connections()
    screen.tap("Play")
    screen.page.evaluate(LOCK, False)
    assert ben.sees(pile=[20])["phase"] == "playing"
    expect(screen.page.locator(".stack")).to_have_text("20")


def test_the_heartbeat_finds_a_dead_connection_and_the_page_says_so_until_it_is_back(hub, wifi, devices):
    screen = devices.open(wifi.url)
    ben = dealt(hub, screen)
    with wifi.stalled():
        screen.shows("Connection lost")
        expect(screen.button("Ready")).to_be_disabled()
    get_ready([screen], [ben])
    expect(screen.page.locator(".offline")).to_be_hidden()


def test_a_locked_screen_costs_no_life(hub, devices):
    screen = devices.open(hub.url())
    ben = under_way(hub, screen, ana=20, ben=60)
    screen.page.evaluate(LOCK, True)
    ben.send("play", card=60)
    view = ben.sees(phase="focus")
    assert (view["lives"], view["level"], view["hand"]) == (2, 1, [60])


def test_a_held_card_that_is_sent_back_returns_to_the_hand(hub, wifi, devices):
    screen = devices.open(hub.url())
    ben = under_way(hub, screen, ana=60, ben=20)
    sleeper = devices.open(wifi.url, script=f"sessionStorage['voicemind.1.token'] = '\"{ben.token}\"'")
    sleeper.at_level(1)
    ben.close()
    with wifi.stalled():
        screen.tap("Play")
        expect(screen.button("Ready")).to_be_visible()
    assert screen.hand == [60]
    screen.shows("2 lives")


def test_an_open_page_finds_a_killed_hub_again_by_itself(hub, devices):
    screen = devices.open(hub.url())
    token = under_way(hub, screen).token
    hub.kill()
    screen.shows("Connection lost")
    get_ready([screen], [hub.start().phone(token=token)])
    assert screen.hand == [20]


def test_a_hub_that_has_forgotten_the_seat_asks_for_the_name_and_one_with_a_new_code_for_the_code(
    hub, start_hub, devices, tmp_path
):
    screen = devices.open(hub.url()).join("Ana")
    hub.kill()
    fresh = start_hub(port=hub.port, data=tmp_path / "fresh")
    expect(screen.page.get_by_label("Your name")).to_be_visible()
    expect(screen.page.get_by_label("Your name")).to_have_value("Ana")
    expect(screen.page.locator(".door .problem")).to_contain_text("That seat is gone")
    fresh.kill()
    start_hub(port=hub.port, data=tmp_path / "other", code="walrus")
    expect(screen.page.get_by_label("Table code")).to_be_visible()


def test_a_new_phone_gets_a_seat_back_once_the_table_agrees(hub, devices):
    screen = devices.open(hub.url())
    ben = under_way(hub, screen)
    ben.close()
    screen.shows("Ben's phone has dropped out")
    spare = devices.open(hub.url())
    spare.tap("I am Ben")
    screen.shows("May a new phone take the seat of Ben?")
    spare.shows("That needs a yes from Ana.")
    assert (spare.hand, spare.button("Yes").count()) == ([], 0)
    screen.tap("No")
    spare.tap("I am Ben")
    screen.tap("Yes")
    expect(spare.button("Ready")).to_be_visible()
    assert spare.hand == [60]


def test_a_latecomer_watches_and_sits_down_for_the_next_game(hub, devices):
    screen = devices.open(hub.url())
    ben = under_way(hub, screen)
    late = devices.open(hub.url()).join("Cy")
    late.shows("You are watching")
    screen.shows("Watching: Cy")
    assert (late.hand, late.button("Play").count()) == ([], 0)
    ben.send("new_game")
    screen.tap("Yes")
    expect(late.button("Ready")).to_be_visible()
    assert len(late.hand) == 1


def test_a_player_who_was_left_out_at_the_start_is_told_so(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    ben, cy = hub.phone("Ben"), hub.phone("Cy")
    screen.page.goto("about:blank")
    ben.sees(lambda view: not view["players"][0]["connected"])
    ben.send("start")
    open_play(ben, cy)
    screen.page.goto(hub.url())
    screen.shows("This game started while your phone was away.")


def test_each_of_several_who_are_away_can_be_left_out_by_name_if_another_player_agrees(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    ben, *gone = sockets = [hub.phone(name) for name in ("Ben", "Cy", "Dee")]
    ben.send("start")
    open_play(hub.phone(token=screen.token), *sockets)
    for socket in gone:
        socket.close()
    expect(screen.button("Go on without")).to_have_text(["Go on without Cy", "Go on without Dee"])
    screen.tap("Go on without Dee")
    screen.shows("That needs a yes from Ben.")
    assert [screen.button(answer).count() for answer in ("Yes", "No")] == [0, 1]
    ben.send("yes")
    ben.sees(lambda view: [player["name"] for player in view["players"]] == ["Ana", "Ben", "Cy"])


def test_whoever_leaves_is_back_at_the_door_and_can_join_again(hub, devices):
    screen = devices.open(hub.url())
    ben = under_way(hub, screen)
    screen.open_menu("Leave the table")
    screen.tap("Give up my seat")
    assert ben.sees(lambda view: len(view["players"]) == 1)["lives"] == 2
    screen.join("Ana")
    screen.shows("You are watching")


def test_on_plain_http_a_silent_video_keeps_the_screen_awake(hub, devices):
    screen = devices.open(hub.url(), script="delete Navigator.prototype.wakeLock").join("Ana")
    video = screen.page.locator("video")
    video.evaluate("video => new Promise(rewound => video.addEventListener('seeked', rewound))")
    assert video.evaluate("video => [video.paused, video.loop]") == [False, False]
