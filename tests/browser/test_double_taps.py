"""A double tap is one tap, on every control. test_tapping.py has Play's own rule."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def settled(screen, watcher):
    """The view once all that the page has sent is answered."""
    screen.page.wait_for_timeout(500)
    watcher.send("ping")
    watcher.gets("pong")
    return watcher.view


@pytest.mark.parametrize("how", ["finger", "key"])
def test_with_a_bot_for_a_partner_one_shuriken_is_thrown(start_hub, devices, how):
    hub = start_hub("--house-rule", "level_five")
    screen, watcher = devices.open(hub.url()).join("Ana"), hub.phone()
    for sentence in ("add a bot", "start game"):
        hub.type(sentence)
    expect(screen.button("Shuriken")).to_be_enabled()
    if how == "finger":
        screen.double_tap("Shuriken", gap=0.25)
    else:
        screen.page.evaluate("""async () => {
          const [first, second] = [0, 1].map(() => new KeyboardEvent("keydown", { key: "s", bubbles: true }));
          document.body.dispatchEvent(first);
          while (!document.body.innerText.includes("Out go")) await new Promise(requestAnimationFrame);
          document.body.dispatchEvent(second);
        }""")
    assert settled(screen, watcher)["shurikens"] == 1


def test_the_second_half_does_not_press_what_the_first_has_brought_under_it(hub, devices):
    screen, watcher = devices.open(hub.url()).join("Ana"), hub.phone("Ben")
    screen.double_tap("Menu", gap=0.05)  # The backdrop, which closes it.
    menu = screen.page.get_by_role("dialog")
    screen.double_tap(menu.locator("summary", has_text="House rules"), gap=0.05)
    screen.double_tap(menu.get_by_label("A short game"), gap=0.05)
    assert settled(screen, watcher)["house_rules"] == ["short_game"]
    screen.tap("Close")
    screen.double_tap("Start game", gap=0.05)
    view = settled(screen, watcher)
    assert (view["phase"], view["levels"], view["players"][0]["ready"]) == ("focus", 6, False)
