"""Every language says all that English says. What players may say is in test_phrases.py."""

import re
from string import Formatter

import pytest

from voicemind import language
from voicemind.hearing.models import usual
from voicemind.language.phonetics import Phonetics
from voicemind.language.phrases import Phrasebook
from voicemind.speaking.pronunciation import Pronouncer

# How a language is heard and pronounced is its own affair.
OWN_SECTIONS = {"phrases", "phrase_rules", "hearing", "number_words", "sound_alikes", "vosk", "voice", "code"}
OWN_SECTIONS |= {"understanding", "replies", "corrections"}
OTHERS = [code for code in language.codes() if code != "en"]


def templates(entry, key):
    """Each template with its dotted key. A language may have any plural forms, and any number of lines in a list."""
    if isinstance(entry, str):
        yield key, entry
    elif isinstance(entry, list):
        for line in entry:
            yield f"{key}[]", line
    else:
        for name, inner in entry.items():
            yield from templates(inner, key if "other" in entry else f"{key}.{name}")


def lines(code):
    sections = language.load(code).data.items()
    return [line for name, section in sections if name not in OWN_SECTIONS for line in templates(section, name)]


def placeholders(code):
    found = {}
    for key, template in lines(code):
        found.setdefault(key, set()).update(field for _, field, _, _ in Formatter().parse(template) if field)
    return found


@pytest.mark.parametrize("code", OTHERS)
def test_a_language_has_the_same_keys_as_english(code):
    english, other = placeholders("en").keys(), placeholders(code).keys()
    assert (sorted(english - other), sorted(other - english)) == ([], [])


@pytest.mark.parametrize("code", OTHERS)
def test_each_entry_has_the_same_placeholders_as_in_english(code):
    english = placeholders("en")
    assert {key: english[key] for key, fields in placeholders(code).items() if fields != english.get(key, fields)} == {}


@pytest.mark.parametrize("code", language.codes())
def test_a_language_names_a_vosk_model(code):
    assert re.fullmatch("[0-9a-f]{64}", *usual("vosk", language.load(code)).files.values())


@pytest.mark.parametrize("code", language.codes())
def test_no_two_commands_or_cards_have_the_same_sounds(code):
    book, sounds = Phrasebook(language.load(code)), Phonetics(language.load(code))
    meanings = {}
    for phrase, intent in book.phrases.items():
        meanings.setdefault(sounds.of(book.words(phrase)), {})[intent] = phrase
    # The rules merge the vowels of "play eight two" into those of "play two", though speech keeps a syllable more.
    clashes = [list(alike.values()) for alike in meanings.values() if len(alike) > 1]
    assert [alike for alike in clashes if not alike[-1].endswith("lay eight two")] == []


def test_no_korean_particle_that_changes_follows_a_name_or_a_number_directly():
    changing = re.compile(r"\}[”’)]?[이가을를은는와과으로예였라나랑아야며]")
    assert changing.search("{name}이 돌아왔어요.")
    assert [key for key, template in lines("ko") if changing.search(template)] == []


def test_no_korean_line_is_left_in_english():
    words = {word for _, template in lines("ko") for word in re.findall("[A-Za-z]+", re.sub(r"\{.*?\}", "", template))}
    assert words <= {"voicemind", "QR", "KiB", "text", "JavaScript", "VPN"}


@pytest.mark.parametrize(
    ("line", "spoken"),
    [
        ("생명 3개 남았어요.", "생명 세 개 남았어요."),
        ("2명이 20장을 냈어요.", "두 명이 스무 장을 냈어요."),
        ("3레벨, 42번.", "삼레벨, 사십이번."),
    ],
)
def test_korean_counts_things_in_native_numbers_and_names_cards_in_sino_korean(line, spoken):
    assert [phrase.words for phrase in Pronouncer(language.load("ko")).phrases(line)] == [spoken]
