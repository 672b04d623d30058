"""Every row of the table of commands has its action and its words. tests/browser/test_buttons.py finds its button."""

import pytest

from tests.support.evening import GUESSABLE
from tests.support.narration import narrator, said
from tests.support.table import Party
from voicemind import language
from voicemind.commands import Place, Risk, Verb
from voicemind.language.meanings import MEANINGS
from voicemind.language.phrases import Phrasebook
from voicemind.table.actions import requests
from voicemind.table.actions.permissions import ACTIONS
from voicemind.table.events import Guessed

each_language = pytest.mark.parametrize("code", language.codes())


def test_every_command_has_a_handler():
    assert set(Verb) - ACTIONS.keys() == set()


@pytest.mark.parametrize("verb", [verb for verb, action in ACTIONS.items() if action.handle is requests.request])
def test_every_request_is_answered(verb):
    for topic in [None] * verb.row.optional + list(verb.row.topics) or [None]:
        party = Party.dealt([10], [20])
        party.play_level()
        party.forget()
        assert (party.type(verb, topic=topic), bool(said(party))) == (None, True)


def test_a_command_that_risks_nothing_only_asks():
    assert {ACTIONS[verb].handle for verb in Verb if verb.row.risk is Risk.NONE} == {requests.request}


@each_language
def test_every_spoken_command_has_a_phrase_and_no_other_has(code):
    phrased = Phrasebook(language.load(code)).phrases.values()
    assert {intent.verb for intent in phrased} == {verb for verb in Verb if verb.row.spoken}
    assert language.load(code).data["phrases"].keys() == MEANINGS.keys()


@each_language
def test_every_command_in_help_has_a_phrase_to_suggest(code):
    suggested = {verb for verb in Verb if verb.row.help} - {Verb.CARD}  # A card is its number.
    assert suggested - language.load(code).data["suggest"].keys() == set()


def test_every_command_that_may_be_guessed_can_be_asked_about():
    for intent in (intent for intent in GUESSABLE if intent.verb.row.risk is not Risk.NONE):
        party = Party("Ana", "Ben")
        [_, question] = narrator().narrate([Guessed(intent)], party.view())
        assert question.text.startswith("Did you mean: ")


@each_language
def test_every_button_of_the_menu_has_a_label(code):
    page = language.load(code).data["page"]
    for verb in (verb for verb in Verb if verb.row.place is not Place.OWN):
        assert verb in page["command"] or (verb.row.topics and not verb.row.optional)
        assert set(verb.row.topics) <= page.get(verb, {}).keys()
