import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.language.meanings import MEANINGS
from voicemind.language.phrases import Phrasebook
from voicemind.speaking.pronunciation import Pronouncer

ENGLISH = Phrasebook(language.load("en"))
KOREAN = Phrasebook(language.load("ko"))
BOOKS = [Phrasebook(language.load(code)) for code in language.codes()]
every_language = pytest.mark.parametrize("book", BOOKS, ids=language.codes())
phrases = st.sampled_from(sorted(ENGLISH.phrases))


def cards(*numbers):
    return tuple(Intent(Verb.CARD, number) for number in numbers)


@every_language
def test_every_spoken_command_has_a_phrase(book):
    assert set(book.language.data["phrases"]) == set(MEANINGS)


@every_language
def test_every_phrase_means_its_own_command(book):
    assert [phrase for phrase, intent in book.phrases.items() if book.parse(phrase) != (intent,)] == []


@every_language
def test_every_phrase_that_the_hub_suggests_is_understood_as_meant(book):
    for name, suggestions in book.language.data["suggest"].items():
        meant = MEANINGS["start" if name == "play_again" else name]
        for phrase in suggestions:
            assert [(heard.verb, heard.topic, heard.together) for heard in book.parse(phrase)] == [
                (meant.verb, meant.topic, meant.together)
            ], phrase


@every_language
def test_every_card_is_understood_in_digits_and_in_words(book):
    for card in range(1, 101):
        assert book.parse(str(card)) == book.parse(book.language.spell(card)) == cards(card)


@every_language
def test_no_decoy_is_a_command(book):
    assert [decoy for decoy in book.decoys if book.parse(decoy, sound_alikes=True)] == []


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Okay, let's refocus.", Intent(Verb.REFOCUS)),
        ("STOP! STOP! STOP!", Intent(Verb.REFOCUS)),
        ("no, wait", Intent(Verb.REFOCUS)),
        ("re-focus please", Intent(Verb.REFOCUS)),
        ("use a throwing star", Intent(Verb.SHURIKEN)),
        ("I play forty-two", Intent(Verb.CARD, 42)),
        ("  Forty   Two! ", Intent(Verb.CARD, 42)),
        ("forty… two", Intent(Verb.CARD, 42)),
        ("40. 3", Intent(Verb.CARD, 43)),
        ("４２", Intent(Verb.CARD, 42)),
        ("07", Intent(Verb.CARD, 7)),
        ("a hundred", Intent(Verb.CARD, 100)),
        ("yeah", Intent(Verb.YES)),
        ("nope", Intent(Verb.NO)),
        ("ready?", Intent(Verb.READY)),
        ("We’re ready", Intent(Verb.READY, together=True)),
        ("were ready", Intent(Verb.READY, together=True)),
        ("yes, we agree", Intent(Verb.YES, together=True)),
        ("No, thirteen", Intent(Verb.CORRECT, 13)),
        ("start a game with real cards for 3 players", Intent(Verb.DECK, 3)),
        ("start a game with real cards", Intent(Verb.DECK)),
        ("Who isn't ready?", Intent(Verb.STATUS, topic="not_ready")),
        ("how many cards are left?", Intent(Verb.STATUS, topic="cards_left")),
        ("speak slower", Intent(Verb.VOICE, topic="slower")),
        ("big table off", Intent(Verb.HOUSE_RULE, topic="big_table", on=False)),
        ("Hey, voicemind!", Intent(Verb.WAKE)),
        ("voice mind, how do I join?", Intent(Verb.HOW_TO_JOIN)),
    ],
)
def test_a_command_is_taken_as_people_say_it(text, intent):
    assert ENGLISH.parse(text) == (intent,)


@pytest.mark.parametrize(
    "text",
    [
        "I had forty-one!",
        "are you ready?",
        "should we use a shuriken later?",
        "don't use a shuriken",
        "who had 12?",
        "forty-two was mine",
        "can I get a twelve ounce latte",
        "no way",
        "yes, I saw that film",
        "we should start soon",
        "one moment",
        "that one",
        "okay",
        "me too",
        "ten to one",
        "yes no",
        "ready, start game",
        "",
        "?!",
    ],
)
def test_talk_gives_nothing(text):
    assert ENGLISH.parse(text) == ENGLISH.parse(text, sound_alikes=True) == ()


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "101",
        "-5",
        "1000",
        "1.5",
        "10:30",
        "$5",
        "50%",
        "2nd",
        "100 and 1",
        "2.7",
        "13.14",
        "1.313",
        "13:13",
        "1313",
        "zero",
        "oh seven",
    ],
)
def test_a_number_that_is_no_card_gives_nothing(text):
    assert ENGLISH.parse(text) == ()


def test_calls_in_one_breath_all_count():
    assert ENGLISH.parse("forty-one, forty-two") == cards(41, 42)
    assert ENGLISH.parse("forty, forty-one") == cards(40, 41)
    assert ENGLISH.parse("fifty-one. Stop!") == (*cards(51), Intent(Verb.REFOCUS))


def test_calls_in_one_breath_come_lowest_first():
    assert ENGLISH.parse("forty-five thirty-one") == KOREAN.parse("사십오 삼십일") == cards(31, 45)
    assert ENGLISH.parse("forty, twelve") == cards(12, 40)
    assert ENGLISH.parse("I play seven, I play two") == cards(2, 7)
    assert ENGLISH.parse("45, 31, stop") == (*cards(31, 45), Intent(Verb.REFOCUS))


def test_a_teen_beside_its_ten_lays_neither():
    assert ENGLISH.parse("thirty, thirteen") == ENGLISH.parse("19, 90") == ()


def test_every_card_is_understood_digit_by_digit():
    for card in range(10, 101):
        for gap in (" ", ", ", "-"):
            assert ENGLISH.parse(gap.join(str(card))) == cards(card)


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("Two, seven", cards(27)),
        ("four two", cards(42)),
        ("seven seven", cards(77)),
        ("three oh", cards(30)),
        ("three zero", cards(30)),
        ("one zero zero", cards(100)),
        ("I play two seven", cards(27)),
        ("no, two seven", (Intent(Verb.CORRECT, 27),)),
        ("twenty-seven, two seven", cards(27)),
        ("two seven, stop", (*cards(27), Intent(Verb.REFOCUS))),
        ("five, oh wait", (*cards(5), Intent(Verb.REFOCUS))),
    ],
)
def test_digits_in_one_breath_are_one_card(text, intents):
    assert ENGLISH.parse(text) == intents


def test_no_three_digits_but_those_of_100_are_a_command():
    assert [number for number in range(1000) if ENGLISH.parse(" ".join(f"{number:03}"))] == [100]


@pytest.mark.parametrize(
    "text",
    [
        "one two three four",
        "two seven two seven",
        "two twenty-seven",
        "two thirty",
        "two hundred",
        "a hundred one",
        "twelve five",
        "twenty-one two",
        "forty-two seven",
        "forty-five, oh",
        "thirty-three, oh",
        "thirteen, one four",
        "I play one two three",
        "no, one two three",
    ],
)
def test_a_digit_that_runs_into_another_number_lays_nothing(text):
    assert ENGLISH.parse(text) == ENGLISH.parse(text, sound_alikes=True) == ()


@pytest.mark.parametrize("text", ["for two", "one to", "won one", "to too", "no, for one", "ate two"])
def test_sound_alikes_make_no_card_digit_by_digit(text):
    assert ENGLISH.parse_transcript(text) == ()


@pytest.mark.parametrize("text", ["오이", "이사", "사이", "구이", "이 칠", "사 이 번", "일 이 삼"])
def test_korean_digits_side_by_side_lay_nothing(text):
    assert KOREAN.parse(text, sound_alikes=True) == ()


def test_a_korean_card_may_be_said_twice_or_in_parts():
    assert KOREAN.parse("칠, 칠") == cards(7)
    assert KOREAN.parse("이 십 칠") == cards(27)


@every_language
def test_every_card_is_understood_as_the_hub_says_it_in_every_phrase_that_takes_one(book):
    pronouncer, one = Pronouncer(book.language), book.spellings(99)[0]
    frames = {phrase: intent.verb for phrase, intent in book.phrases.items() if intent.number == 99 and one in phrase}
    assert set(frames.values()) == {Verb.CARD, Verb.CORRECT, Verb.HAD}
    for card in range(1, 101):
        [said] = pronouncer.phrases(f"{card}.")
        for frame, verb in frames.items():
            text = frame.replace(one, said.words)
            assert book.parse(text) == (() if book.words(text) == ["no", "one"] else (Intent(verb, card),))


def test_the_hubs_way_with_a_card_is_understood_from_its_own_data():
    korean = language.load("ko")
    book = Phrasebook(language.Language("ko", {**korean.data, "voice": {"cards": {"30": "딱 30"}}}))
    assert book.parse("딱 삼십 낼게요") == cards(30)


@pytest.mark.parametrize(
    ("text", "card"),
    [*((text, 13) for text in ("13, 1-3", "13, 13", "13.13", "13,13.", "13.1.3", "13.1-3")), ("30, exactly.", 30)],
)
def test_the_hubs_way_with_a_card_is_understood_as_whisper_writes_it(text, card):
    assert ENGLISH.parse(text) == cards(card)
    assert ENGLISH.parse(f"No, {text}") == (Intent(Verb.CORRECT, card),)


def test_every_way_to_say_a_card_is_listed_and_the_usual_one_is_first():
    assert ENGLISH.spellings(13) == ("thirteen",)
    assert ENGLISH.ways_to_say(13) == ("thirteen", "one three", "thirteen one three")
    assert ENGLISH.ways_to_say(30) == ("thirty", "three zero", "three oh", "thirty exactly")
    assert {f"I play {way}" for way in ENGLISH.ways_to_say(30)} <= ENGLISH.phrases.keys()


def test_the_hubs_name_marks_a_command_as_addressed_to_it():
    assert ENGLISH.parse("Voicemind, status")[0].addressed
    assert not ENGLISH.parse("okay, status")[0].addressed


def test_counting_aloud_lays_nothing():
    assert ENGLISH.parse("one two three four five") == ()


def test_sound_alikes_count_only_when_asked_for():
    assert ENGLISH.parse("forty to", sound_alikes=True) == cards(42)
    assert ENGLISH.parse("forty to") == ()


def test_a_users_own_phrases_join_the_languages():
    book = Phrasebook(language.load("en"), {"shuriken": ["ninja time"], "card": ["here comes {card}"]})
    assert book.parse("okay, Ninja time!") == book.parse("use shuriken") == (Intent(Verb.SHURIKEN),)
    assert book.parse("here comes 9") == cards(9)
    book = Phrasebook(language.load("en"), {"set_lives": ["{figure} hearts"]})
    assert book.parse("3 hearts") == (Intent(Verb.SET, 3, topic="lives"),)


@pytest.mark.parametrize(
    ("name", "phrase", "complaint"),
    [
        ("shurikan", "ninja time", "no command 'shurikan'"),
        ("ready", "(all set", "cannot be read"),
        ("ready", "<nothing>", "cannot be read"),
        ("ready", "ready {card}", "nothing in"),
        ("card", "{card} {card}", "only one"),
        ("card", "my card", "names no card"),
        ("set_lives", "more lives", "names no figure"),
        ("ready", "[set]", "no words"),
        ("ready", "", "no words"),
    ],
)
def test_a_bad_phrase_of_the_users_is_named(name, phrase, complaint):
    with pytest.raises(Problem, match=complaint):
        Phrasebook(language.load("en"), {name: [phrase]})


@given(st.text(), st.booleans())
def test_any_text_gives_only_real_cards(text, sound_alikes):
    for intent in ENGLISH.parse(text, sound_alikes=sound_alikes):
        assert intent.number is None or 1 <= intent.number <= 100


@given(phrases, st.sampled_from([str.upper, str.title, str.lower]), st.sampled_from([" ", "  ", ", ", "\t", "... "]))
def test_case_spacing_and_punctuation_change_nothing(phrase, case, gap):
    assert ENGLISH.parse(f"“{case(phrase).replace(' ', gap)}!”") == (ENGLISH.phrases[phrase],)


@given(phrases, st.sampled_from(["okay", "hey voicemind", "um"]), st.sampled_from(["", "please"]))
def test_politeness_changes_nothing(phrase, before, after):
    assert ENGLISH.parse(f"{before} {phrase} {after}") == (ENGLISH.phrases[phrase],)


@given(phrases, st.sampled_from(["had", "never", "maybe", "coffee", "you", "yesterday"]), st.data())
def test_one_unrelated_word_anywhere_makes_a_phrase_talk(phrase, word, data):
    words = phrase.split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    text = " ".join(words)
    assert ENGLISH.parse(text) == () or text in ENGLISH.phrases
