"""What can be told from the pages' files alone."""

import json
import re
from pathlib import Path

import pytest

from voicemind import language
from voicemind.language.wording import Wording
from voicemind.lines import Cue
from voicemind.rules.ledger import Report
from voicemind.table.questions import HOLDING, Subject
from voicemind.table.view import Step

PHONE_UI = Path(__file__).parents[2] / "phone_ui"
FILES = [path for path in PHONE_UI.rglob("*") if path.is_file()]
SCRIPTS = "\n".join(path.read_text(encoding="utf-8") for path in FILES if path.suffix == ".js")
WORDS = Wording(language.load()).page()


@pytest.mark.parametrize("other_page", [("table",), ("index", "phone", "eyes-free")])
def test_each_page_and_its_words_are_under_200_kb(other_page):
    """The referee's files come later, and only with real cards, as test_referee.py checks."""
    files = [path for path in FILES if path.stem not in other_page and "referee" not in (path.stem, path.parent.name)]
    assert sum(path.stat().st_size for path in files) + len(json.dumps(WORDS)) < 200_000


def test_the_pages_name_no_remote_address():
    text = "".join(path.read_text(encoding="utf-8") for path in FILES if path.suffix != ".mp4")
    assert set(re.findall(r"\w+://[^\s\"')]+", text)) == {"http://www.w3.org/2000/svg"}


def test_every_word_that_a_script_asks_for_is_in_the_language_file():
    known = {*WORDS, *(f"{table}.{key}" for table, keys in WORDS.items() if isinstance(keys, dict) for key in keys)}
    asked = set(re.findall(r'\bt\("([\w.]+)"', SCRIPTS))
    assert len(asked) > 50
    assert asked - known == set()


def test_every_question_entry_lesson_step_and_cue_has_its_words():
    assert set(HOLDING) <= set(WORDS["question"])
    assert set(Subject) - {*HOLDING, Subject.HEADCOUNT, Subject.SENTENCE, Subject.HOW_MANY} <= set(WORDS["offer"])
    assert set(Report) <= set(WORDS["entry"])
    assert set(Step) == set(WORDS["lesson"])
    assert set(Cue) - {Cue.CARD} == set(WORDS["cue"])
