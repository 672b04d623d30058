"""What the trained reader adds. How often it is right is for `benchmarks.understanding`."""

import shutil

import pytest

from tests.support.speech import MODELS
from tests.support.table import Party
from tests.support.talk import Talk, comprehension
from voicemind.commands import Certainty, Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Reading
from voicemind.language.understanding.model import ENCODER
from voicemind.language.understanding.reader import Reader
from voicemind.table.questions import Subject
from voicemind.table.view import Phase
from voicemind.trained import EAR

pytestmark = pytest.mark.slow

LOBBY, FOCUS, PLAYING = (Context(phase, names=("Ana", "Bo")) for phase in (Phase.LOBBY, Phase.FOCUS, Phase.PLAYING))
VOTE = Context(Phase.ASKING, Subject.SHURIKEN)


def understood(text, context):
    return comprehension(encoder=True).typed(text, context).intents


@pytest.mark.parametrize("frame", ["{}", "Um, {}, please", "Okay so {}, thanks", "Hey voicemind, {}"])
@pytest.mark.parametrize(
    ("text", "context", "intent"),
    [
        ("is it time for a star", PLAYING, Intent(Verb.SHURIKEN)),
        ("give us a moment", PLAYING, Intent(Verb.REFOCUS)),
        ("let's have a game then", LOBBY, Intent(Verb.START)),
        ("how are we doing for lives", FOCUS, Intent(Verb.STATUS, topic="lives")),
        ("could we get a couple of bots in", LOBBY, Intent(Verb.ADD_BOT, 2)),
        ("there are only two of us so put a bot in", LOBBY, Intent(Verb.ADD_BOT)),
        ("we've brought real cards for the four of us", LOBBY, Intent(Verb.DECK, 4)),
        ("Bo is good to go now", FOCUS, Intent(Verb.READY, names=("Bo",))),
        ("we're all set to go now", FOCUS, Intent(Verb.READY, together=True)),
        ("what's the star for", FOCUS, Intent(Verb.RULES, topic="shuriken")),
    ],
)
def test_a_sentence_is_understood_with_any_fillers(frame, text, context, intent):
    [got] = understood(frame.format(text), context)
    assert (got, got.unconfirmed) == (intent, False)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Bo has gone home so leave him out", ("Bo",)),
        ("we'll manage without Ana and Bo", ("Ana", "Bo")),
        ("just continue without her", ()),
    ],
)
def test_a_guess_at_going_on_keeps_its_names(text, names):
    [got] = understood(text, FOCUS)
    assert (got, got.unconfirmed) == (Intent(Verb.GO_ON, names=names), False)


def test_a_guess_at_going_on_without_a_stranger_is_only_asked_about():
    assert all(one.unconfirmed for one in understood("Zed's phone died, play without him", FOCUS))


@pytest.mark.parametrize("text", ["go on without Zed", "let's play without Will", "Zed has gone home, carry on"])
def test_a_name_that_is_not_seated_is_not_everyone_who_is_away(text):
    assert Verb.GO_ON not in [intent.verb for intent in understood(text, FOCUS)]


@pytest.mark.parametrize("text", ["we have two lives", "we've only got one star left", "we're on level six"])
def test_on_phones_a_remark_about_a_figure_is_not_guessed_to_be_a_question(text):
    assert understood(text, FOCUS) == understood(text, PLAYING) == ()


def test_the_moment_decides_between_meanings():
    assert [understood("off we go", context)[0].verb for context in (LOBBY, FOCUS)] == [Verb.START, Verb.READY]


def test_in_open_play_an_unsure_question_is_answered_only_with_the_hubs_name():
    def answered(text, context, trust=0.6):
        intents = comprehension(encoder=True).spoken(Reading(text=text, trust=trust), context).intents
        return [not intent.unconfirmed for intent in intents] == [True]

    question = "how are we doing for lives?"
    assert (answered(question, PLAYING), answered(question, FOCUS)) == (False, True)
    assert answered(f"voice mind {question}", PLAYING) and answered(question, PLAYING, trust=0.95)


def test_an_everyday_word_is_not_taken_for_a_name_that_sounds_like_it():
    assert understood("all set", Context(Phase.FOCUS, names=("Al", "Bo"))) == (Intent(Verb.READY),)


@pytest.mark.parametrize(
    ("text", "trust", "certainty"),
    [
        ("give us a moment", 0.95, Certainty.SURE),
        ("give us a moment", 0.55, Certainty.LIKELY),
        ("give us a moment", 0.2, None),
        ("voice mind give us a moment", 0.6, Certainty.SURE),
        ("halt", 0.99, None),
        ("go on then", 0.95, Certainty.LISTED),
        ("go on then", 0.3, Certainty.SURE),
    ],
)
def test_speech_counts_only_as_far_as_its_words_are_trusted(text, trust, certainty):
    reading = comprehension(encoder=True).spoken(Reading(text=text, trust=trust), VOTE if "go on" in text else PLAYING)
    assert [intent.certainty for intent in reading.intents] == ([certainty] if certainty else [])


def test_an_unmistakable_command_at_the_wrong_moment_is_told_why_not():
    for text in ("I vote we use a shuriken", "voice mind, is it time for a star"):
        assert Talk(Party("Ana", "Ben"), encoder=True).says(text) == ["There is no game yet. Say: start game."]


def test_a_guess_in_a_vote_is_only_asked_about():
    [intent] = understood("I think a star would be wise here", VOTE)
    assert (intent.verb, intent.unconfirmed) == (Verb.YES, True)


@pytest.mark.parametrize("context", [LOBBY, FOCUS, PLAYING, VOTE])
@pytest.mark.parametrize(
    "text",
    [
        "I had forty-one!",
        "here comes my 41",
        "lovely weather",
        "주말에 뭐 해",
        "مرحبا بكم",
        "🙂",
        "a" * 4096,
        "start " * 680,
    ],
    ids=lambda text: text[:16],
)
def test_talk_any_script_and_any_length_give_nothing(text, context):
    assert understood(text, context) == ()


@pytest.mark.parametrize(
    ("file", "cure"),
    [
        ("all-MiniLM-L6-v2/onnx/model_quantized.onnx", "`voicemind models remove all-MiniLM-L6-v2`"),
        ("all-MiniLM-L6-v2/vocab.txt", "`voicemind models remove all-MiniLM-L6-v2`"),
        ("ear/reader.json", "Install voicemind again"),
        ("ear/reader.safetensors", "Install voicemind again"),
    ],
)
def test_a_damaged_encoder_or_reader_is_named_with_its_cure(tmp_path, file, cure):
    folders = [shutil.copytree(folder, tmp_path / folder.name) for folder in (ENCODER.obtain(MODELS), EAR)]
    (tmp_path / file).write_bytes(b"half")
    with pytest.raises(Problem, match=cure):
        Reader(*folders)
