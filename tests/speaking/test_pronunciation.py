import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicemind import language
from voicemind.speaking.pronunciation import Pronouncer

ENGLISH = Pronouncer(language.load("en"))


def words(text, script=ENGLISH, **manner):
    return [phrase.words for phrase in script.phrases(text, **manner)]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("42", ["forty two."]),
        ("42.", ["forty two."]),
        ("100", ["one hundred."]),
        ("Level 3! Ready?", ["Level three!", "Ready?"]),
        ("13", ["thir-teen, one three."]),
        ("30", ["thirty, exactly."]),
        ("Ana had 13 and 30.", ["Ana had thir-teen and thirty."]),
        ("A Shuriken!", ["A shoorikken!"]),
        ("We’re ready", ["We're ready."]),
        ("R2D2 and 007", ["R two D two and zero zero seven."]),
        ("123456", ["one two three four five six."]),
        ("Zoë, 민수 and Åsa", ["Zoë, MinSu and Åsa."]),
        ("李明 and 王芳", ["LiMing and WangFang."]),
        ("Даша, Łucja, Νίκος", ["Dasha, Lucja, Nikos."]),
        ("🎉 ... !", []),
    ],
)
def test_a_line_becomes_plain_words(text, spoken):
    assert words(text) == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("13", "십삼."),
        ("민수, Даша", "민수, Dasha."),
        ("3레벨, 42번.", "삼레벨, 사십이번."),
        ("생명 3개 남았어요.", "생명 세 개 남았어요."),
        ("2명이 20장을 냈어요.", "두 명이 스무 장을 냈어요."),
    ],
)
def test_digits_are_spelled_in_the_language(text, spoken):
    assert words(text, Pronouncer(language.load("ko"))) == [spoken]


@pytest.mark.parametrize(
    ("name", "spoken"),
    [
        ('<break time="9s"/>', "Hi break time nine s."),
        ("[[slnc 9000]]", "Hi slnc nine thousand."),
        ("［［h@l'oU］］", "Hi h l'oU."),
        ("\x1b\\pause=900\\", "Hi pause nine hundred."),
        ("\x0150A", "Hi fifty A."),
        ("&lt;b&gt;", "Hi lt;b gt;."),
    ],
)
def test_markup_in_a_name_stays_text(name, spoken):
    assert words(f"Hi {name}.") == [spoken]


@given(st.text(max_size=400), st.booleans())
def test_whatever_the_text_a_voice_gets_only_short_phrases_of_words(text, slowly):
    for phrase in words(text, slowly=slowly):
        assert len(phrase) <= 161
        assert phrase.isprintable()
        assert not any(sign.isdecimal() or sign in '<>[]{}\\&"/@' for sign in phrase)


def test_dictation_goes_comma_by_comma_and_digit_by_digit():
    assert words("Go to 10, dot, 13. The code is tiger, 0427.", slowly=True) == [
        "Go to one zero,",
        "dot,",
        "one three.",
        "The code is tiger,",
        "zero four two seven.",
    ]


def test_dictation_is_slower_and_leaves_time_to_type():
    [usual], [slow] = ENGLISH.phrases("Hello"), ENGLISH.phrases("Hello", slowly=True)
    assert slow.pace < usual.pace
    assert slow.pause > usual.pause


@pytest.mark.parametrize(
    ("code", "line", "spoken"),
    [
        ("en", "🎉 had 12. Ana 🎉 had 5.", ["player two had twelve.", "Ana had five."]),
        ("en", "Welcome, .! We wait for ???.", ["Welcome, player three!", "We wait for player four."]),
        ("ko", "🎉 님, 환영해요.", ["이번 참가자 님, 환영해요."]),
    ],
)
def test_a_name_with_no_sound_is_the_number_of_its_seat_even_after_it_has_left(code, line, spoken):
    pronouncer = Pronouncer(language.load(code))
    pronouncer.meet(["Ana 🎉", "🎉", ".", "???"])
    pronouncer.meet(["Ana 🎉"])
    assert words(line, pronouncer) == spoken
