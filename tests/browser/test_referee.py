"""The page of whoever referees real cards."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import SMALL, TELEVISION

pytestmark = pytest.mark.slow


def lay(screen, card, button="Lay card"):
    screen.page.get_by_label("Card", exact=True).fill(str(card))
    screen.tap(button)


def refereeing(start_hub, devices):
    """A small phone and a watcher, in the first focus of a game for four."""
    hub = start_hub("--deck", 4)
    screen, watcher = devices.open(hub.url(), viewport=SMALL), hub.phone()
    watcher.send("start")
    expect(screen.button("Mistake")).to_be_enabled()
    return screen, watcher


def open_correction(screen, title):
    screen.tap("Fix the count")
    row = screen.page.get_by_role("dialog").get_by_role("group").filter(has_text=title)
    if row.get_attribute("open") is None:
        row.locator("summary").tap()
    return row


@pytest.mark.parametrize("path", ["/", "/table"])
def test_a_page_with_no_seat_referees_real_cards(start_hub, devices, path):
    hub = start_hub("--deck", 3)
    screen, watcher = devices.open(hub.url(path), viewport=TELEVISION), hub.phone()
    screen.tap("Start game")
    screen.shows("Deal 1 card each.")
    screen.tap("Ready")
    lay(screen, 101)
    screen.shows("Enter a number from 1 to 100.")
    lay(screen, 30)
    lay(screen, 13, "Correct last card")
    watcher.sees(pile=[13])
    lay(screen, 7)
    screen.tap("Yes")
    watcher.sees(lives=2, discards=[7])
    screen.double_tap("Level complete", gap=0.2)
    screen.tap("Shuriken")
    screen.tap("Yes")
    assert watcher.sees(shurikens=0)["level"] == 2


def test_two_phones_that_report_one_mistake_cost_one_life_unless_it_was_another(start_hub, devices):
    hub = start_hub("--deck", 4)
    first, second, watcher = devices.open(hub.url()), devices.open(hub.url("/table")), hub.phone()
    first.tap("Start game")
    expect(second.button("Mistake")).to_be_enabled()
    first.tap("Mistake")
    second.shows("3 lives left")
    second.tap("Mistake")
    first.shows("I have counted that mistake")
    assert watcher.view["lives"] == 3
    expect(first.button("Count it too")).to_be_hidden()
    second.tap("Count it too")
    watcher.sees(lives=2)


def test_mistake_tapped_twice_costs_one_life_and_the_page_says_what_comes_next(start_hub, devices):
    screen, watcher = refereeing(start_hub, devices)
    watcher.send("level_complete")
    screen.shows("Deal 2 cards each.")
    screen.tap("Mistake")
    expect(screen.button("Ready")).to_have_accessible_description("Discard, then get ready.")
    expect(screen.button("Correct last card")).to_be_disabled()
    screen.double_tap("Mistake", gap=0.5)
    expect(screen.button("Count it too")).to_be_visible()
    assert watcher.view["lives"] == 3
    watcher.send("ready")
    expect(screen.button("Count it too")).to_be_hidden(timeout=5000)  # Well before it would go by itself.


def test_any_entry_can_be_changed_or_struck_and_each_figure_overruled_even_after_the_game(start_hub, devices):
    screen, watcher = refereeing(start_hub, devices)
    lay(screen, 16)
    watcher.sees(phase="playing", pile=[16])
    for card in (70, 80):
        watcher.send("play", card=card)
    row = open_correction(screen, "16 laid")
    expect(screen.page.locator(".ledger li summary")).to_have_text(["16 laid", "70 laid", "80 laid"])
    row.get_by_label("It was really").fill("60")
    screen.tap("Change card")
    watcher.sees(pile=[60, 70, 80])
    open_correction(screen, "70 laid")
    screen.tap("Strike out")
    watcher.sees(pile=[60, 80])

    def overrule(figure, value):
        open_correction(screen, "Lives, shurikens").get_by_label(f"{figure}:").fill(str(value))
        screen.page.keyboard.press("Enter")

    overrule("Lives", 9)
    screen.shows("A team has 1 to 5 lives")
    for figure, value in {"Lives": 5, "Shurikens": 0, "People": 3, "Level": 6}.items():
        overrule(figure, value)
    watcher.sees(lives=5, shurikens=0, deck=3, level=6)

    watcher.send("set", lives=1)
    watcher.send("mistake")
    screen.shows("Out of lives")
    open_correction(screen, "Mistake")
    screen.tap("Strike out")
    watcher.sees(phase="focus", lives=1)


def test_its_files_come_only_for_real_cards_and_neither_they_nor_a_card_fail_in_silence(hub, devices):
    screen, ben = devices.open(hub.url(), viewport=SMALL).join("Ana"), hub.phone("Ben")
    fetched = screen.page.evaluate("performance.getEntriesByType('resource').map(file => file.name)")
    assert [name.rpartition("/")[2] for name in fetched if "referee" in name or "phone.js" in name] == ["phone.js"]
    screen.page.route("**/referee.css", lambda asked: asked.abort())
    ben.send("house_rule", topic="blind_start")
    ben.send("deck", players=2)
    screen.shows("did not load. Reload the page.")
    screen.page.unroute("**/referee.css")
    screen.page.reload()
    lay(screen, 30)
    expect(screen.page.locator(".captions").get_by_text("The cards are face down")).to_be_in_viewport(ratio=1)
    assert ben.view["ledger"] == []
