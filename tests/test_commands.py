"""Every row of the table of commands has its handler and its words. tests/browser/test_buttons.py finds its button."""

import re
from pathlib import Path

import pytest

from tests.support.evening import GUESSABLE
from tests.support.narration import narrator, said
from tests.support.table import Party
from voicemind import language
from voicemind.commands import Place, Risk, Verb
from voicemind.language.meanings import MEANINGS
from voicemind.language.phrases import Phrasebook
from voicemind.table import permissions
from voicemind.table.events import Guessed

each_language = pytest.mark.parametrize("code", language.codes())


def test_every_command_has_a_handler():
    assert set(Verb) - Party().table._parts.handlers.keys() == set()


def test_every_fact_that_a_permission_names_is_one_that_a_situation_can_hold():
    facts = set(re.findall(r'"([\w/]+)"[:,}]', Path(permissions.__file__).read_text().partition("def meant")[0]))
    named = {
        fact for one in permissions.PERMISSIONS.values() for fact in (*one.hindrances.split(), one.final, one.hidden)
    }
    assert named - facts == {""}


@pytest.mark.parametrize("verb", [Verb.VOICE, *(verb for verb in Verb if verb.row.risk is Risk.NONE)])
def test_every_request_is_answered_and_changes_nothing(verb):
    for topic in [None] * verb.row.optional + list(verb.row.topics) or [None]:
        party = Party.dealt([10], [20])
        party.play_level()
        party.forget()
        state = party.table.state
        assert (party.type(verb, topic=topic), bool(said(party)), party.table.state) == (None, True, state)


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
