import pytest

from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.hearing.whisper.matcher import Matcher
from voicemind.hearing.whisper.model import WhisperGuess
from voicemind.hearing.whisper.verdict import WhisperJudge
from voicemind.language.phrases import Phrasebook

MATCHER = Matcher(Phrasebook(language.load("en")))


def look(guesses):
    return [WhisperGuess(*guess) for guess in guesses.items()]


def at_once(guesses, drawn_out=False):
    return WhisperJudge(MATCHER).at_once(look(guesses), drawn_out)


def verdict(first, primed=None, plain=None, noisy=False):
    return WhisperJudge(MATCHER).verdict(look(first), look(primed or first), look(plain or first), noisy)


@pytest.mark.parametrize(
    ("text", "once"),
    [
        ("4. 4. 4.", "4."),
        ("we're ready we're ready we", "we're ready"),
        ("use shuriken use", "use shuriken"),
        ("41 42 41 42 41", "41 42"),
        ("seventy seven", "seventy seven"),
        ("sixty six", "sixty six"),
        ("7, 7.", "7, 7."),
        ("7. 7.", "7."),
        ("7 7 7 7", "7"),
        ("forty forty-one", "forty forty-one"),
        ("41 40", "41 40"),
        ("forty one forty two", "forty one forty two"),
    ],
)
def test_only_repeats_are_folded(text, once):
    assert MATCHER.once(text) == once


@pytest.mark.parametrize(
    ("text", "phrase"),
    [("start gain", "Start game."), ("line mode", "Blind mode."), ("eight three", "83."), ("health", "Help.")],
)
def test_a_near_miss_puts_its_phrase_forward(text, phrase):
    assert phrase in MATCHER.shortlist(look({text: 0.5}))


@pytest.mark.parametrize("text", ["I had forty-one", "who had 12", "can I get a large coffee with milk"])
def test_talk_puts_no_card_forward(text):
    assert not any(character.isdigit() for character in " ".join(MATCHER.shortlist(look({text: 0.5}))))


@pytest.mark.parametrize(("text", "card"), [("2, 7", "27."), ("13, 1-3", "13."), ("30, exactly.", "30.")])
def test_a_card_that_is_spelled_out_is_put_forward_first(text, card):
    assert MATCHER.shortlist(look({text: 0.5}))[0] == card


def test_words_that_only_sound_like_two_digits_do_not_put_that_card_forward():
    assert "12." not in MATCHER.shortlist(look({"one to": 0.5}))


def test_nothing_that_ends_a_game_is_put_forward():
    assert "Quit game." not in MATCHER.shortlist(look({"great game": 0.5}))


def test_a_sound_alike_of_several_words_is_talk_when_alone():
    assert MATCHER.meaning("Sure, I can.") == ()
    assert MATCHER.meaning("use sure I can") == (Intent(Verb.SHURIKEN),)


def test_spellings_of_one_card_pool_their_probability():
    assert at_once({"4.": 0.2, "Four.": 0.2, "for": 0.1, "more": 0.05}).intents == (Intent(Verb.CARD, 4),)


@pytest.mark.parametrize(
    "guesses", [{"five": 0.2}, {"five": 0.5, "fine": 0.3}, {"play six, play eight": 0.9}, {"wow": 0.9}]
)
def test_a_weak_disputed_or_clipped_guess_is_not_sure(guesses):
    assert at_once(guesses) is None


def test_one_digit_is_not_sure_of_speech_that_is_long_for_it():
    assert at_once({"three": 0.9}, drawn_out=True) is None
    assert at_once({"73": 0.9}, drawn_out=True).intents == (Intent(Verb.CARD, 73),)


def test_a_teen_and_its_ten_that_run_close_are_doubtful():
    reading = verdict({"13": 0.45, "30": 0.4})
    assert (reading.intents, reading.doubtful) == ((), True)


def test_a_word_that_only_the_prompt_made_a_card_is_talk_and_not_doubtful():
    reading = verdict({"then": 0.5, "ten": 0.1}, {"10.": 0.5, "Then.": 0.2}, {"Then.": 0.6})
    assert (reading.intents, reading.doubtful) == ((), False)


def test_a_long_phrase_that_the_prompt_brought_out_is_taken():
    reading = verdict({"start gain": 0.4}, {"Start game.": 0.7}, {"Start gain.": 0.2})
    assert reading.intents == (Intent(Verb.START),)


def test_a_bare_ready_is_no_rival_to_the_plural():
    assert verdict({"we're ready": 0.4, "I'm ready": 0.35}).intents == (Intent(Verb.READY, together=True),)


def test_a_short_word_needs_more_evidence_in_noise():
    looks = {"five": 0.25, "fine": 0.2}, {"Five.": 0.4}, {"Fine.": 0.3}
    assert verdict(*looks).intents == (Intent(Verb.CARD, 5),)
    assert verdict(*looks, noisy=True).intents == ()
