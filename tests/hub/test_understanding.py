"""The real hub, with and without its sentence encoder."""

import json
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.hub import free_port, until


def say(hub, sentence):
    with build_opener(ProxyHandler({})).open(hub.url("/say"), sentence.encode(), timeout=90) as response:
        return json.load(response)["lines"]


@pytest.mark.slow
def test_the_encoder_is_fetched_and_a_sentence_that_comes_meanwhile_waits_for_it(start_hub, tmp_path):
    hub = start_hub("--models", tmp_path / "models", "--deck", 3)
    assert say(hub, "let's have a game then")[0].startswith("Real cards for 3 players")
    hub.type("how are we doing for lives?")
    hub.says("You have 3 lives")
    assert (hub.stop(), hub.warnings) == (0, ["Downloading all-MiniLM-L6-v2 (23 MB)."])


def test_without_the_encoder_listed_phrases_and_the_dialogue_work(start_hub, tmp_path):
    hub = start_hub("--models", tmp_path / "models", env={"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"})
    assert say(hub, "let's have a game then")[0].startswith("I don't know that one")
    until(lambda: hub.warnings, "the warning")
    assert hub.warnings[0].endswith("Until then the hub understands only its listed phrases.")
    hub.type("voice mind, sing us a song")
    hub.says("I don't know that one")
    assert say(hub, "real cards") == ["How many are playing? It takes 2 or more."]
    assert say(hub, "three of us")[0].startswith("Real cards for 3 players")


def test_a_yes_to_the_offer_of_a_lesson_begins_it(start_hub):
    hub = start_hub()
    ana = hub.phone("Ana")
    hub.says("New to the game")
    hub.type("yes please")
    ana.sees(lesson="card")
