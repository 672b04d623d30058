import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from tests.support.speech import speak
from voicemind.audio.sound import HEARING_RATE
from voicemind.cli.hear.request import HearRequest
from voicemind.cli.main import main
from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.recognizer import Reading
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

PAGE = (Path(__file__).parents[2] / "docs" / "interface.md").read_text(encoding="utf-8")
CARD = [{"command": "card", "card": 42}]


class Always42:
    def __init__(self):
        self.opened, self.contexts, self.problem = 0, [], None

    def open(self, *_arguments, **_keywords):
        self.opened += 1
        if self.problem:
            raise Problem(self.problem)
        return self

    def recognize(self, _speech, context):
        self.contexts.append(context)
        return Reading((Intent(Verb.CARD, 42),))


@pytest.fixture(autouse=True)
def recognizer(monkeypatch):
    stand_in = Always42()
    monkeypatch.setattr("voicemind.hearing.choice.Choice.open", stand_in.open)
    return stand_in


@pytest.fixture
def call(tmp_path):
    file = tmp_path / "Zoë 통화.wav"
    soundfile.write(file, np.pad(speak("forty-two"), HEARING_RATE), HEARING_RATE)
    return str(file)


def run(*words, sent=b""):
    return CliRunner().invoke(main, ["hear", *words], input=sent)


def answers(*lines, status=0):
    sent = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    result = run("--json", "-", sent=sent)
    assert result.exit_code == status
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ({"text": "forty to"}, ["card"]),
        ({"text": "I had forty-two"}, []),
        ({"text": ""}, []),
        ({"text": "42", "phase": "focus"}, []),
        ({"text": "42", "phase": "focus", "real_cards": True}, ["card"]),
        ({"text": "42, stop", "phase": "focus"}, ["refocus"]),
        ({"text": "42", "phase": "playing", "top": 90, "cards_left": 0}, ["card"]),
        ({"text": "yes", "phase": "playing", "question": "quit"}, []),
        ({"text": "use a star", "phase": "asking"}, ["shuriken"]),
        ({"text": "use a star", "phase": "asking", "question": "quit"}, []),
        ({"text": "mistake", "file": None, "phase": None, "names": None, "id": 7}, ["mistake"]),
    ],
)
def test_text_gives_what_the_moment_allows_with_no_speech_model(recognizer, line, commands):
    [answer] = answers(line)
    assert [heard["command"] for heard in answer.pop("heard")] == commands
    assert answer == {"text": line["text"], "asks": []}
    assert recognizer.opened == 0


def test_a_file_is_heard_in_its_context_without_the_keys_that_do_not_fit(recognizer, call):
    moment = {"file": call, "question": "quit", "top": 12, "cards_left": 6, "names": ["Ana"]}
    heard = answers({**moment, "phase": "playing"}, {**moment, "phase": "asking"}, {"file": call})
    assert heard == [{"file": call, "heard": commands, "asks": []} for commands in (CARD, [], CARD)]
    assert recognizer.contexts == [
        Context(Phase.PLAYING, top=12, cards_left=6, names=("Ana",)),
        Context(Phase.ASKING, Subject.QUIT, names=("Ana",)),
        ANY_MOMENT,
    ]
    assert recognizer.opened == 1


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (b"call.wav", "not a JSON object"),
        (b'["42"]', "not a JSON object"),
        ('{"text": "Zoë"}'.encode("cp1252"), "UTF-8"),
        ('{"text": "42"}'.encode("utf-16"), "in UTF-8"),
        ({"phase": "playing"}, "neither"),
        ({"file": "call.wav", "text": "42"}, "both"),
        ({"text": 42}, '"text" is wrong. Give a sentence'),
        ({"text": "42", "phase": "play"}, '"phase" is wrong. Give one of lobby, focus, playing'),
        ({"text": "42", "phase": "asking", "question": "star"}, "Give one of shuriken"),
        ({"text": "42", "phase": "playing", "top": 101}, '"top" is wrong. Give a whole number from 0 to 100'),
        ({"text": "42", "phase": "playing", "top": "12"}, "no quotes"),
        ({"text": "42", "phase": "playing", "cards_left": -1}, '"cards_left" is wrong'),
        ({"text": "42", "real_cards": "yes"}, "true or false"),
        ({"text": "42", "names": "Ana"}, "a list"),
        ({"file": ""}, "the path of a recording"),
        ({"file": "a\0.wav"}, "the path of a recording"),
        ({"file": "missing.wav"}, "missing.wav cannot be opened"),
        ({"file": __file__}, "is no sound file"),
    ],
)
def test_a_bad_line_gets_its_own_error_and_the_rest_still_run(line, complaint):
    bad, good = answers(line, {"text": "42"}, status=1)
    assert complaint in bad.pop("error")
    given = {key: line[key] for key in ("file", "text") if isinstance(line, dict) and key in line}
    assert bad == {**given, "heard": [], "asks": []}
    assert good == {"text": "42", "heard": CARD, "asks": []}


def test_a_recogniser_that_will_not_open_is_tried_once_and_leaves_text_working(recognizer, call):
    recognizer.problem = "There is no model."
    heard = answers({"file": call}, {"text": "42"}, {"file": call}, status=1)
    assert [answer.get("error") for answer in heard] == ["There is no model.", None, "There is no model."]
    assert recognizer.opened == 1


def test_input_as_windows_saves_it_gives_the_same_answers(call):
    lines = [{"file": call, "names": ["Zoë", "민수"]}, {"text": "“42”"}]
    saved = "\r\n\r\n  \r\n".join(json.dumps(line, ensure_ascii=False) for line in lines) + "\r\n"
    assert answers(saved.encode("utf-8-sig")) == answers(*lines)
    assert [answer["heard"] for answer in answers(*lines)] == [CARD, CARD]


def test_each_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "voicemind", "hear", "--json", "--recognizer", "none", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as hear:
        for card in (7, 42):
            hear.stdin.write(b'{"text": "%d"}\n' % card)
            assert json.loads(hear.stdout.readline())["heard"] == [{"command": "card", "card": card}]
    assert hear.returncode == 0


@pytest.mark.parametrize(
    ("words", "complaint"),
    [(["-"], "hear --json -"), (["--json", "-", "call.wav"], "only FILE"), (["--json", "-", "-"], "only FILE")],
)
def test_standard_input_is_refused_without_json_or_beside_files(words, complaint):
    result = run(*words)
    assert result.exit_code == 1
    assert complaint in f"{result.stderr}{result.exception}"


def test_named_files_keep_their_released_output(call):
    assert run("--json", call).stdout == json.dumps({"file": call, "heard": CARD}) + "\n"
    assert re.fullmatch(rf"{re.escape(call)}: card 42 at \d\.\d s\n", run(call).stdout)


def test_the_manual_names_every_key_and_its_example_is_true():
    section = PAGE.partition("$ voicemind hear --json -\n")[2].partition("\n## ")[0]
    example = [json.loads(line) for line in section.partition("```")[0].splitlines()]
    assert answers(*example[::2]) == example[1::2]
    assert [key for key in HearRequest.__struct_fields__ if f"`{key}`" not in section] == []
