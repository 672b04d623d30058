"""A whole game works with no microphone: every command is a button."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import get_ready
from tests.browser.tour import blunder
from tests.support.hub import open_play, play_level
from voicemind import language
from voicemind.commands import Adjustment, Fact, Verb
from voicemind.rules import HouseRule

pytestmark = pytest.mark.slow

WORDS = language.load().data["page"]


def test_every_command_has_a_control(hub, devices):
    screen = devices.open(hub.url()).join("Ana")
    start = screen.page.locator(".big").text_content()
    ana = hub.phone(token=screen.token)
    ana.send("deck", players=2)  # Only then are the referee's controls there.
    ana.send("mistake")
    expect(screen.page.locator(".ledger li")).to_have_count(1)
    controls = {start, *screen.page.locator("button, summary, label").all_text_contents()}
    elsewhere = {
        Verb.CARD: WORDS["referee"]["lay"],
        Verb.HAD: WORDS["referee"]["lay"],  # A card below the pile, and then Yes.
        Verb.CORRECT: WORDS["referee"]["correct"],
        Verb.STRIKE: WORDS["ledger"]["strike"],
        Verb.SET: WORDS["ledger"]["set_lives"],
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
