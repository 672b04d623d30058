import shutil
from collections import Counter
from dataclasses import replace
from itertools import groupby, product

import numpy as np
import pytest

from tests.support.speech import measured_model, scene, speak
from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.listener import listen_to
from voicemind.hearing.phonemes.dictionary import Dictionary, sounds_of
from voicemind.hearing.phonemes.evidence import Candidate, Evidence
from voicemind.hearing.phonemes.recognizer import PhonemeRecognizer
from voicemind.hearing.phonemes.scores import PhraseTree
from voicemind.hearing.phonemes.verdict import Thresholds, verdict
from voicemind.hearing.whisper.model import WhisperModel
from voicemind.language.phrases import Phrasebook
from voicemind.table.questions import Subject
from voicemind.table.view import Phase
from voicemind.trained import EAR

ENGLISH = Phrasebook(language.load("en"))
DICTIONARY = Dictionary(EAR, ENGLISH.language)
EARLY = Context(Phase.PLAYING, top=12, cards_left=20)


def card(number):
    return Intent(Verb.CARD, number)


def test_the_model_is_under_ten_megabytes_and_has_its_card():
    assert sum(file.stat().st_size for file in EAR.iterdir()) < 10_000_000
    assert ENGLISH.language.data["hearing"]["whisper"] in (EAR / "README.md").read_text("utf-8")


def test_a_phrase_gets_the_probability_of_all_the_paths_that_spell_it():
    moments = np.random.default_rng(0).dirichlet(np.ones(3), 6).astype(np.float32)
    spelled = Counter()
    for path in product(range(3), repeat=6):
        spelled[tuple(sound for sound, _ in groupby(path) if sound)] += moments[range(6), path].prod()
    tree = PhraseTree(list(spelled))
    assert tree.probabilities(moments) == pytest.approx(list(spelled.values()), rel=1e-4)
    assert tree.probabilities(moments, 2) == pytest.approx(
        [p * (len(one) <= 2) for one, p in spelled.items()], rel=1e-4
    )


@pytest.mark.parametrize(
    ("text", "phonemes"),
    [
        ("We're 42", "W IY R F AO R T IY T UW"),
        ("use shuriken", "Y UW Z SH UH R IH K EH N"),
        ("Zibbo", "S IH B AA"),
        ("Zoë", "Z OW IY"),
        ("수리검", ""),
        ("zzyzzy", "S Y S IY"),
    ],
)
def test_any_text_is_spelled_as_sounds(text, phonemes):
    assert DICTIONARY.sounds(ENGLISH.words(text)) == sounds_of(phonemes)


def judged(context, named=0.0, collision=-9.0, **heads):
    """Return the verdict on texts to which the head and the decoder both give these probabilities."""
    sounds = {text: len(DICTIONARY.sounds(ENGLISH.words(text))) for text in heads}
    commands = tuple(Candidate(ENGLISH.parse(text), text, sounds[text], p, p) for text, p in heads.items())
    rest = 1 - sum(heads.values())
    talk = Candidate((), "talk", 3, rest, rest)
    evidence = Evidence(commands, rest, named, max(rest, *heads.values()), 4, collision, talk, [talk])
    return verdict(evidence, context, Thresholds.read(EAR))


def test_a_teen_that_may_be_its_ten_gets_say_again_unless_the_pile_tells_them_apart():
    unclear = judged(ANY_MOMENT, fourteen=0.5, forty=0.5)
    assert (unclear.intents, unclear.doubtful) == ((), True)
    assert judged(EARLY, fourteen=0.5, forty=0.5).intents == (card(14),)
    assert judged(replace(EARLY, top=38), fourteen=0.5, forty=0.5).intents == (card(40),)


def test_a_ten_that_comes_far_too_soon_is_never_laid_as_the_teen_that_is_due():
    assert judged(EARLY, fourteen=0.02, forty=0.98).intents == (card(40),)
    unclear = judged(EARLY, fourteen=0.25, forty=0.75)
    assert (unclear.intents, unclear.doubtful) == ((), True)


def test_what_is_due_never_overturns_the_card_that_sounded_twice_as_likely():
    due = Context(Phase.PLAYING, top=25, cards_left=40)
    for share in (0.67, 0.8, 0.95):
        assert judged(due, **{"thirty-six": share, "twenty-six": 1 - share}).intents in ((), (card(36),))


def test_the_phase_tells_no_from_nine():
    assert judged(Context(Phase.ASKING, Subject.SHURIKEN), nope=0.55, nine=0.45).intents == (Intent(Verb.NO),)


def test_a_clear_command_at_the_wrong_moment_is_heard_so_that_the_hub_can_say_why_not():
    assert judged(Context(Phase.LOBBY), seventeen=0.999).intents == (card(17),)


def test_a_card_that_is_due_does_not_make_a_call_of_a_stray_word():
    assert judged(replace(EARLY, top=9, cards_left=40), ten=0.003).intents == ()


def test_a_phrase_that_spends_nothing_needs_less_evidence_than_one_that_does():
    def least(text):
        return min(p for p in np.geomspace(1e-4, 0.99, 60) if judged(ANY_MOMENT, **{text: p}).intents)

    assert least("what happened") < least("level complete") / 2


@pytest.mark.parametrize(("text", "asks"), [("level complete", True), ("forty-two", False), ("we lost a life", True)])
def test_the_decoders_question_mark_counts_on_a_phrase_but_not_on_a_call(text, asks):
    said = Candidate(ENGLISH.parse(text), text, 10, 0.99, 0.99)
    evidence = Evidence((said,), 0, 0, 0.99, 10, -9, Candidate((), "", 0, 0), [replace(said, text=f"{text}?")])
    assert ("?" in verdict(evidence, ANY_MOMENT, Thresholds.read(EAR)).text) == asks


@pytest.mark.parametrize("frame", ["{}?", "i don't think {}", "not that {}", "no {}"])
def test_a_runner_up_is_a_close_guess_that_is_no_short_phrase_and_keeps_each_denial_and_question_mark(frame):
    best, close, far = map(frame.format, ("we list a life", "we missed a life", "we list"))
    odds = {best: 0.4, "we missed a knife": 0.2, "ready": 0.2, close: 0.1, far: 0.01}
    written = [Candidate(ENGLISH.parse(text), text, 4, 1e-9, decoder) for text, decoder in odds.items()]
    evidence = Evidence((written[2],), 1, 0, 0.5, 10, -9, written[0], written)
    reading = verdict(evidence, ANY_MOMENT, Thresholds.read(EAR))
    assert (reading.text, reading.runners_up) == (best, (close,))


def test_two_calls_that_overlap_lay_nothing():
    reading = judged(EARLY, collision=9.0, fourteen=0.99)
    assert (reading.intents, reading.doubtful, reading.collided) == ((), True, True)


def test_two_calls_that_may_have_hidden_a_word_of_each_other_lay_nothing():
    assert judged(EARLY, collision=-9.0, **{"forty fifty-six": 0.99}).intents == (card(40), card(56))
    assert judged(EARLY, collision=-1.5, **{"fifty-six": 0.99}).intents == (card(56),)
    assert judged(EARLY, collision=-1.5, **{"forty fifty-six": 0.99}).collided


@pytest.mark.slow
@pytest.mark.parametrize("file", ["head.safetensors", "adapter.safetensors", "dictionary.xz", "thresholds.json"])
def test_a_damaged_file_of_the_model_is_named_with_its_cure(tmp_path, file):
    shutil.copytree(EAR, tmp_path / "ear")
    (tmp_path / "ear" / file).write_bytes(b"nonsense")
    with pytest.raises(Problem, match=f"{file} is a part of voicemind.*Install voicemind again"):
        PhonemeRecognizer(measured_model(), ENGLISH, tmp_path / "ear")


@pytest.fixture(scope="module")
def ear():
    return PhonemeRecognizer(measured_model(), Phrasebook(ENGLISH.language, {"refocus": ["purple elephant"]}))


def heard(ear, *parts, context=ANY_MOMENT):
    return list(listen_to([scene(0.6, *parts, 1.0)], ear, context=context))


def intents(ear, *parts, context=ANY_MOMENT):
    return [intent for one in heard(ear, *parts, context=context) for intent in one.intents]


@pytest.mark.slow
class TestWithSound:
    def test_a_clear_call_never_reaches_the_decoder(self, ear, monkeypatch):
        monkeypatch.delattr(WhisperModel, "guesses")
        assert intents(ear, "sixty-two") == [card(62)]

    @pytest.mark.parametrize("text", ["no big table", "forty-two", "nineteen"])
    def test_a_recording_that_begins_with_its_first_word_loses_none_of_it(self, ear, text):
        assert [one.intents for one in listen_to([speak(text)], ear)] == [ENGLISH.parse(text)]

    def test_a_phrase_of_the_users_own_needs_no_training(self, ear):
        assert intents(ear, "purple elephant") == [Intent(Verb.REFOCUS)]

    def test_a_longer_sentence_is_understood_through_the_decoder(self, ear):
        [intent] = intents(ear, "voice mind what level is it please")
        assert (intent, intent.addressed) == (Intent(Verb.STATUS, topic="level"), True)

    @pytest.mark.parametrize("name", ["Tony", "Ben", "Nina", "Kate"])
    def test_a_seated_players_name_is_no_card(self, ear, name):
        assert intents(ear, name, context=Context(Phase.PLAYING, top=0, cards_left=8, names=(name, "Ana"))) == []

    @pytest.mark.parametrize("number", [14, 40, 15, 50, 19, 90, 97])
    def test_a_card_is_heard_as_itself_however_far_too_soon(self, ear, number):
        assert intents(ear, ENGLISH.spellings(number)[0], context=EARLY) == [card(number)]

    @pytest.mark.parametrize(
        ("text", "number"), [("thirteen, one three", 13), ("ninety, exactly", 90), ("two seven", 27)]
    )
    def test_a_card_that_is_spelled_out_is_one_card(self, ear, text, number):
        assert intents(ear, text) == [card(number)]

    @pytest.mark.parametrize("ten", range(30, 90, 10))
    def test_a_ten_with_exactly_is_never_another_card(self, ear, ten):
        """In this rough voice some lie on the threshold, and the processor's rounding decides whether they count."""
        assert intents(ear, f"{ENGLISH.spellings(ten)[0]}, exactly") in ([card(ten)], [])

    @pytest.mark.parametrize("apart", [0.2, 0.35, 0.5, 0.8, 1.2])
    @pytest.mark.parametrize("voices", [("en-us", "en+f3"), ("en-us+f2", "en")])
    def test_two_voices_lay_the_lower_card_or_both_or_neither_and_are_never_ignored(self, ear, apart, voices):
        first, second = speak("thirty-one", voices[0]), scene(apart, speak("forty-five", voices[1]))
        both = heard(ear, second + np.pad(first, (0, len(second) - len(first))))
        laid = [intent for one in both for intent in one.intents]
        assert laid in ([card(31)], [card(31), card(45)]) or (not laid and any(one.collided for one in both))
