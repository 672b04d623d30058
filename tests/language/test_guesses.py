"""What the sentence encoder adds. How often it is right is for `benchmarks.understanding`."""

import shutil

import pytest

from tests.support.speech import MODELS
from tests.support.table import Party
from tests.support.talk import Talk, comprehension
from voicemind import language
from voicemind.commands import Certainty, Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Reading
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.loading import load_examples
from voicemind.language.understanding.model import ENCODER, cache_file
from voicemind.language.understanding.reader import Clarity
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

pytestmark = pytest.mark.slow

LOBBY, FOCUS, PLAYING = (Context(phase, names=("Ana", "Bo")) for phase in (Phase.LOBBY, Phase.FOCUS, Phase.PLAYING))
VOTE = Context(Phase.ASKING, Subject.SHURIKEN)


def understood(text, context):
    return comprehension(encoder=True).typed(text, context).intents


@pytest.mark.parametrize("frame", ["{}", "Um, {}, please?", "Okay so {}, thanks", "Hey voicemind, {}"])
@pytest.mark.parametrize(
    ("text", "context", "intent"),
    [
        ("is it time for a star", PLAYING, Intent(Verb.SHURIKEN)),
        ("bear with us", PLAYING, Intent(Verb.REFOCUS)),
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
    ("text", "names", "asks_first"),
    [
        ("Bo has gone home so carry on", ("Bo",), False),
        ("we'll manage without Ana and Bo", ("Ana", "Bo"), False),
        ("just continue without her", (), False),
        ("Zed's phone died, play without him", (), True),
    ],
)
def test_a_guess_at_going_on_keeps_its_names_and_is_unsure_of_a_strangers(text, names, asks_first):
    [got] = understood(text, FOCUS)
    assert (got, got.unconfirmed) == (Intent(Verb.GO_ON, names=names), asks_first)


@pytest.mark.parametrize("text", ["go on without Zed", "let's play without Will", "Zed has gone home, carry on"])
def test_a_name_that_is_not_seated_is_not_everyone_who_is_away(text):
    assert Verb.GO_ON not in [intent.verb for intent in understood(text, FOCUS)]


@pytest.mark.parametrize("text", ["we have two lives", "we've only got one star left", "we're on level six"])
def test_on_phones_a_remark_about_a_figure_is_not_guessed_to_be_a_question(text):
    assert understood(text, FOCUS) == understood(text, PLAYING) == ()


def test_the_moment_decides_between_meanings():
    assert [understood("off we go", context)[0].verb for context in (LOBBY, FOCUS)] == [Verb.START, Verb.READY]


def test_an_everyday_word_is_not_taken_for_a_name_that_sounds_like_it():
    assert understood("all set", Context(Phase.FOCUS, names=("Al", "Bo"))) == (Intent(Verb.READY),)


@pytest.mark.parametrize(
    ("text", "clarity", "certainty"),
    [
        ("bear with us", Clarity.FAIR, Certainty.SURE),
        ("bear with us", Clarity.FAINT, None),
        ("voice mind bear with us", Clarity.FAINT, Certainty.SURE),
        ("halt", Clarity.CLEAR, None),
        ("go on then", Clarity.CLEAR, Certainty.LISTED),
        ("go on then", Clarity.FAINT, Certainty.SURE),
    ],
)
def test_speech_is_trusted_only_as_far_as_its_words_are_clear(text, clarity, certainty):
    reading = comprehension(encoder=True).spoken(Reading(text=text, clarity=clarity), VOTE)
    assert [intent.certainty for intent in reading.intents] == ([certainty] if certainty else [])


def test_an_unmistakable_command_at_the_wrong_moment_is_told_why_not():
    talk = Talk(Party("Ana", "Ben"), encoder=True)
    assert talk.says("is it time for a star") == ["There is no game yet. Say: start game."]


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


def test_a_damaged_cache_is_made_again_and_a_damaged_encoder_is_named(tmp_path):
    english = language.load()
    few = {"start": ["let's have a game"], "refocus": ["bear with us"], "talk": ["pass the salt"]}
    book = Phrasebook(language.Language("en", {**english.data, "examples": few}))
    folder = shutil.copytree(ENCODER.obtain(MODELS, print), tmp_path / ENCODER.name)
    cache_file(folder, book.language).write_bytes(b"half")
    first, again = (load_examples(folder, book).scores(["bear", "with", "me"]) for _ in range(2))
    assert (max(first, key=first.get), again) == ("refocus", first)
    assert list(folder.glob("examples-*")) == [cache_file(folder, book.language)]
    (folder / "onnx" / "model_quantized.onnx").write_bytes(b"half")
    with pytest.raises(Problem, match=r"is damaged\. `voicemind models remove all-MiniLM-L6-v2`"):
        load_examples(folder, book)
