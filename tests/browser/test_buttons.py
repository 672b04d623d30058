"""A whole game works with no microphone: every command is a button."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import TELEVISION, get_ready
from tests.browser.tour import blunder
from tests.support.hub import open_play, play_level
from voicemind import language
from voicemind.commands import Adjustment, Fact, Verb
from voicemind.rules import HouseRule

pytestmark = pytest.mark.slow

WORDS = language.load().data["page"]


def test_every_command_has_a_control(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    controls = set(screen.page.locator("button, summary, label").all_text_contents())
    elsewhere = {
        Verb.CARD: WORDS["referee"]["lay"],
        Verb.HAD: WORDS["referee"]["lay"],  # A card below the pile, and then Yes.
        Verb.CORRECT: WORDS["referee"]["correct"],
        Verb.DECK: WORDS["menu"]["deck"],
        Verb.EYES_FREE: WORDS["setting"]["eyes_free"],
    }
    by_topic = [WORDS["status"][fact] for fact in Fact] + [WORDS["voice"][change] for change in Adjustment]
    by_topic += [WORDS["house_rule"][rule] + WORDS["house_rule_hint"][rule] for rule in HouseRule]
    # Ready is the big button in its turn, and there is a claim for each seat that is away.
    verbs = set(Verb) - {Verb.READY, Verb.CLAIM, Verb.VOICE, Verb.HOUSE_RULE}
    assert {*(elsewhere.get(verb) or WORDS["command"][verb] for verb in verbs), *by_topic} - controls == set()


def test_bots_house_rules_questions_and_the_lesson_work_by_button(hub, devices):
    screen, watcher = devices.open(hub.url()).join("Ana"), hub.phone()
    screen.tap("Start game")
    screen.shows("We need at least 2 players")
    screen.tap("Add a bot")
    watcher.sees(lambda view: [player["bot"] for player in view["players"]] == [False, True])
    screen.tap("Remove a bot")
    screen.open_menu("House rules").get_by_label("Gentle game").tap()
    screen.tap("Close")
    screen.shows("Unofficial house rules: Gentle game")
    screen.open_menu("Ask the table")
    screen.tap("How do I join?")
    screen.shows("The table code is tiger")
    screen.tap("Teach us")
    get_ready([screen])
    screen.shows("The lower your card, the sooner you lay it.")
    screen.tap("Skip the lesson")
    assert len(watcher.sees(phase="lobby")["players"]) == 1


def lay(screen, card, button="Lay card"):
    screen.page.get_by_label("Card", exact=True).fill(str(card))
    screen.tap(button)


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
    expect(first.button("Count it too")).to_be_disabled()
    second.tap("Count it too")
    watcher.sees(lives=2)


def test_the_replay_has_a_text_form_and_is_gone_during_play(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    sockets = [hub.phone(token=screen.token), hub.phone("Ben")]
    sockets[0].send("start")
    open_play(*sockets)
    (low, slow), (high, hasty) = sorted(
        (one.view["hand"][0], name) for one, name in zip(sockets, ("Ana", "Ben"), strict=True)
    )
    blunder(sockets)
    expect(screen.page.get_by_role("img", name="The cards of level 1 against time")).to_be_visible()
    screen.page.get_by_text("As text", exact=True).tap()
    steps = screen.page.locator(".replay li").all_inner_texts()
    assert sorted((step.split(", at ")[0], step.split(": ")[1]) for step in steps) == sorted(
        [(f"{low}, {slow}", "skipped."), (f"{high}, {hasty}", "mistake.")]
    )
    play_level(*sockets)
    open_play(*sockets)
    expect(screen.button("Play")).to_be_visible()
    assert screen.page.locator(".replay").count() == 0
