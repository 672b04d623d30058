"""What the guesses of a Whisper model with no trained head come to."""

import pytest

from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.hearing.whisper.model import WhisperGuess
from voicemind.hearing.whisper.recognizer import weigh
from voicemind.language.phrases import Phrasebook

BOOK = Phrasebook(language.load("en"))


def read(guesses):
    return weigh([WhisperGuess(*guess) for guess in guesses.items()], BOOK)


@pytest.mark.parametrize(
    ("text", "once"),
    [
        ("4. 4. 4.", "4."),
        ("we're ready we're ready we", "we're ready"),
        ("41 42 41 42 41", "41 42"),
        ("seventy seven", "seventy seven"),
        ("7, 7.", "7, 7."),
        ("7. 7.", "7."),
        ("forty forty-one", "forty forty-one"),
        ("41 40", "41 40"),
        ("forty one forty two", "forty one forty two"),
    ],
)
def test_only_repeats_are_folded(text, once):
    assert read({text: 0.9}).text == once


def test_a_sound_alike_of_several_words_is_talk_when_alone():
    assert read({"Sure, I can.": 0.9}).intents == ()
    assert read({"use sure I can": 0.9}).intents == (Intent(Verb.SHURIKEN),)


def test_spellings_of_one_card_pool_their_probability():
    assert read({"more": 0.2, "4.": 0.15, "Four.": 0.15, "for": 0.1}).intents == (Intent(Verb.CARD, 4),)


@pytest.mark.parametrize("guesses", [{"five": 0.05}, {"13": 0.45, "30": 0.4}])
def test_a_weak_or_disputed_card_is_doubtful(guesses):
    reading = read(guesses)
    assert (reading.intents, reading.doubtful) == ((), True)


def test_a_word_that_is_likelier_than_the_card_is_talk():
    reading = read({"then": 0.5, "ten": 0.2})
    assert (reading.intents, reading.doubtful, reading.text) == ((), False, "then")


def test_a_bare_ready_is_no_rival_to_the_plural():
    assert read({"we're ready": 0.4, "I'm ready": 0.35}).intents == (Intent(Verb.READY, together=True),)
