"""Model-written words with which a table puts the hub right: a card, a figure, or who is to be left out."""

from functools import cache

import pytest

from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.language.meanings import name_of
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.wishes import Occasion, Wishes

BOOKS = {code: Phrasebook(language.load(code)) for code in language.codes()}
REAL_CARDS = Occasion(set(Verb), ("playing", "real_cards"))
PHONES = Occasion(set(Verb) - {Verb.SET}, ("focus",), names=("Ana", "Cy", "Dee", "민수", "지은"))


@cache
def reader(code):
    return Wishes(BOOKS[code])


def read(text, occasion=REAL_CARDS):
    code = "en" if text.isascii() else "ko"
    return reader(code).find(text, BOOKS[code].parse(text), occasion, lambda: None).intents


def correction(wrong, card):
    return (Intent(Verb.CORRECT, card, wrong=wrong),)


@pytest.mark.parametrize(
    ("text", "wrong", "card"),
    [
        ("No, sixty", None, 60),
        ("not sixteen, sixty", 16, 60),
        ("sixty not sixteen", 16, 60),
        ("No, not sixteen, it's sixty", 16, 60),
        ("I said 60 not 16", 16, 60),
        ("no, it was a thirty, not a thirteen", 13, 30),
        ("It wasn't 45, it was 49", 45, 49),
        ("I didn't say ninety, I said nineteen", 90, 19),
        ("okay voicemind, not twelve but twenty, please", 12, 20),
        ("eighty-one instead of eighty", 80, 81),
        ("change 16 to 60", 16, 60),
        ("the fifty should be fifteen", 50, 15),
        ("not forty-two, seven", 42, 7),
        ("not 42 7", 42, 7),
        ("not sixty, six", 60, 6),
        ("not five, nine", 5, 9),
        ("not thirty, one three", 30, 13),
        ("not 13, 1 3, 30, exactly", 13, 30),
        ("a hundred, not ten", 10, 100),
        ("16 말고 60", 16, 60),
        ("십육이 아니라 육십", 16, 60),
        ("아니, 13번 아니고 30번이에요", 13, 30),
        ("60이야, 16 말고", 16, 60),
        ("20이 아니라 30", 20, 30),
        ("22 아니라 30", 22, 30),
        ("16 아니고 62야", 16, 62),
    ],
)
def test_a_correction_may_name_the_wrong_card(text, wrong, card):
    [intent] = read(text)
    assert ((intent,), intent.guessed, name_of(intent)) == (correction(wrong, card), False, "correct")


@pytest.mark.parametrize("frame", ["not {wrong}, {card}", "{card}, not {wrong}", "{wrong} 말고 {card}"])
def test_any_card_may_be_corrected_to_any_other(frame):
    book = BOOKS["en" if frame.isascii() else "ko"]
    some = (1, 2, 7, 10, 13, 20, 22, 30, 77, 100)
    for wrong, card in {pair for one in range(1, 101) for other in some for pair in ((one, other), (other, one))}:
        expected = correction(wrong, card) if wrong != card else ()
        assert book.parse(frame.format(wrong=wrong, card=card)) == expected, (wrong, card)


@pytest.mark.parametrize(
    "text",
    [
        "not sixteen",
        "No, not 16!",
        "it wasn't sixty one",
        "not two seven",
        "not thirteen, one three",
        "16 말고",
        "not forty two seven",
        "not sixteen, not sixty",
        "not 16, 60, 61",
        "not 16, 160",
        "she's sixty, not sixteen",
        "why not sixteen",
        "십육 아니고 육십이야",
    ],
)
def test_half_a_correction_or_one_with_two_readings_is_nothing(text):
    assert read(text) == ()


def test_a_recogniser_may_spell_a_correction_with_sound_alikes():
    assert BOOKS["en"].parse_transcript("Ate, not eighty.") == correction(80, 8)


FIGURES = [
    ("we have four lives", "lives", 4),
    ("no, we've still got 1 life left", "lives", 1),
    ("actually we're down to two lives", "lives", 2),
    ("we're on our last life", "lives", 1),
    ("set the lives to 3", "lives", 3),
    ("we have six lives", "lives", 6),
    ("we have no lives left", "lives", 0),
    ("we've got two shurikens", "shurikens", 2),
    ("we only have one throwing star", "shurikens", 1),
    ("we still have a star", "shurikens", 1),
    ("we have no shurikens", "shurikens", 0),
    ("we have 0 shurikens", "shurikens", 0),
    ("we don't have any stars left", "shurikens", 0),
    ("go to level six", "level", 6),
    ("we're on level 12", "level", 12),
    ("can we go back to level five", "level", 5),
    ("no, this is level three", "level", 3),
    ("go to level thirteen", "level", 13),
    ("we're two now", "players", 2),
    ("there are three of us now", "players", 3),
    ("it's just the two of us now", "players", 2),
    ("change to 4 players", "players", 4),
    ("we're down to two players", "players", 2),
    ("now we are seven", "players", 7),
    ("생명 네 개야", "lives", 4),
    ("우리 목숨 2개 남았어", "lives", 2),
    ("생명 세 개로 바꿔 줘", "lives", 3),
    ("수리검 두 개 있어요", "shurikens", 2),
    ("우리 수리검 없어", "shurikens", 0),
    ("6레벨로 가자", "level", 6),
    ("지금 육 단계야", "level", 6),
    ("이제 두 명이야", "players", 2),
    ("우리 이제 셋이야", "players", 3),
]


@pytest.mark.parametrize(("text", "topic", "number"), FIGURES)
def test_a_figure_is_set_with_real_cards_and_is_a_remark_on_phones(text, topic, number):
    assert (read(text), read(text, PHONES)) == ((Intent(Verb.SET, number, topic=topic),), ())


def test_on_phones_a_figure_with_the_hubs_name_is_passed_on_to_be_refused():
    assert read("voicemind, we have four lives", PHONES) == (Intent(Verb.SET, 4, topic="lives"),)


@pytest.mark.parametrize(
    "text",
    ["do we have four lives", "we had four lives", "we don't have two lives", "don't go to level six", "we're two"],
)
def test_a_question_a_denial_or_a_memory_sets_nothing(text):
    assert read(text) == ()


@pytest.mark.parametrize(
    ("text", "moment", "intent"),
    [
        ("how many lives do we have", "playing", Intent(Verb.STATUS, topic="lives")),
        ("start at level five", "lost", Intent(Verb.HOUSE_RULE, topic="level_five")),
        ("three players", "lost", Intent(Verb.DECK, 3)),
        ("we have four", "real_cards", None),
        ("we're two now", "how_many", Intent(Verb.DECK, 2)),
        ("there are three of us now", "how_many", Intent(Verb.DECK, 3)),
        ("이제 두 명이야", "how_many", Intent(Verb.DECK, 2)),
        ("생명 몇 개야", "playing", Intent(Verb.STATUS, topic="lives")),
        ("yes, add one", "bot", Intent(Verb.YES)),
        ("no, I'll wait for a friend", "bot", Intent(Verb.NO)),
        ("yes, bring it back", "bring_back", Intent(Verb.YES)),
        ("no, keep playing", "bring_back", Intent(Verb.NO)),
        ("yes, change it", "set", Intent(Verb.YES)),
        ("no, leave it", "set", Intent(Verb.NO)),
        ("네, 넣어 줘", "bot", Intent(Verb.YES)),
        ("네, 불러 줘", "bring_back", Intent(Verb.YES)),
        ("바꾸지 마", "set", Intent(Verb.NO)),
        ("yes, go on without Dee", "go_on", Intent(Verb.YES)),
    ],
)
def test_words_that_are_near_a_figure_or_answer_a_question_have_their_own_meaning(text, moment, intent):
    assert read(text, Occasion(set(Verb), (moment,), names=("Dee",))) == ((intent,) if intent else ())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("go on without them", ()),
        ("Go on without Dee", ("Dee",)),
        ("play on without Dee and Cy", ("Cy", "Dee")),
        ("okay, let's continue without Anna, Cy and Dee", ("Ana", "Cy", "Dee")),
        ("민수 빼고 계속", ("민수",)),
        ("민수랑 지은 님 없이 계속하자", ("민수", "지은")),
        ("go on without Zed", None),
        ("don't go on without Dee", None),
        ("철수 빼고 계속", None),
    ],
)
def test_going_on_names_those_who_are_left_out(text, names):
    assert read(text, PHONES) == (() if names is None else (Intent(Verb.GO_ON, names=names),))
