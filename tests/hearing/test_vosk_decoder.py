"""Against the real Vosk library, with its Korean model."""

import subprocess
import sys

import numpy as np
import pytest

from tests.support.korean import MODEL, clearly
from tests.support.speech import scene, speak
from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.vosk import decoder
from voicemind.hearing.vosk.decoder import KaldiDecoders
from voicemind.hearing.vosk.grammar import Grammar
from voicemind.hearing.vosk.recognizer import VoskRecognizer
from voicemind.language.phrases import Phrasebook

pytestmark = pytest.mark.slow

KOREAN = Phrasebook(language.load("ko"))


@pytest.fixture(scope="module")
def decoders():
    return KaldiDecoders(MODEL)


@pytest.fixture(scope="module")
def recognizer(decoders):
    return VoskRecognizer(decoders, KOREAN)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("게임 시작하자", Intent(Verb.START)),
        ("잠깐만요", Intent(Verb.REFOCUS)),
        ("이십삼", Intent(Verb.CARD, 23)),
        ("좋아요", Intent(Verb.YES)),
    ],
)
def test_speech_is_heard_as_its_command(recognizer, text, intent):
    assert recognizer.recognize(scene(0.5, clearly(text), 0.1)).intents == (intent,)


def test_quiet_speech_is_heard(recognizer):
    assert recognizer.recognize(scene(0.5, clearly("이십삼"), 0.1) / 50).intents == (Intent(Verb.CARD, 23),)


@pytest.mark.parametrize("text", ["오늘 날씨가 좋네요", "커피 두 잔 주세요", "나는 이십사 번이 있었어", "고양이"])
@pytest.mark.parametrize("voice", ["ko+f1", "ko+f4"])
def test_chatter_is_no_command(recognizer, text, voice):
    assert recognizer.recognize(scene(0.2, speak(text, voice), 0.2)).intents == ()


def test_noise_is_no_command(recognizer):
    noise = np.random.default_rng(0).uniform(-1, 1, 16_000).astype(np.float32)
    assert recognizer.recognize(noise).intents == ()


def test_word_times_stay_within_the_utterance_before_and_after_the_decoder_is_renewed(decoders, monkeypatch):
    speech = scene(0.2, clearly("이십삼"), 0.2)
    monkeypatch.setattr(decoder, "_RENEW_AFTER", 2 * len(speech))
    decode = decoders.guided(["이십 삼"])
    for _ in range(5):
        first, *_, last = decode(speech)[0].words
        assert first.start == pytest.approx(0.2, abs=0.2)
        assert last.end == pytest.approx(len(speech) / 16_000 - 0.2, abs=0.2)


def test_the_model_has_every_word_of_the_grammar_and_its_unknown_token(decoders):
    sentences = Grammar(KOREAN, decoders.knows).sentences()
    assert not decoders.knows("사십이")
    assert {"사십 이", "<UNK>"} <= set(sentences)
    assert all(decoders.knows(word) for sentence in sentences for word in sentence.split(" "))


def test_the_model_can_hear_every_korean_command_and_suggestion(recognizer):
    assert {intent for phrase, intent in KOREAN.phrases.items() if recognizer.can_hear(phrase)} == {
        *KOREAN.phrases.values()
    }
    assert all(any(map(recognizer.can_hear, phrases)) for phrases in KOREAN.language.data["suggest"].values())


def test_the_korean_model_is_refused_for_english(decoders):
    with pytest.raises(Problem, match="Choose its own language with --language"):
        VoskRecognizer(decoders, Phrasebook(language.load("en")))


def linked_copy(folder, without):
    for file in MODEL.rglob("*"):
        link = folder / file.relative_to(MODEL)
        link.parent.mkdir(parents=True, exist_ok=True)
        if file.is_file() and file != MODEL / without:
            link.symlink_to(file)
    return folder


@pytest.mark.parametrize("file", ["conf/model.conf", "graph/Gr.fst", "graph/HCLr.fst", "ivector/final.ie"])
def test_a_missing_file_is_named(tmp_path, file):
    with pytest.raises(Problem, match=f"lacks {file}"):
        KaldiDecoders(linked_copy(tmp_path, without=file))


@pytest.mark.parametrize("file", ["am/final.mdl", "graph/HCLr.fst", "graph/Gr.fst"])
def test_a_file_cut_short_is_an_error_and_no_crash(tmp_path, file):
    folder = linked_copy(tmp_path / "모델", without=file)
    with (MODEL / file).open("rb") as whole:
        (folder / file).write_bytes(whole.read(1_000_000))
    command = [sys.executable, "-m", "voicemind", "models", "prepare", "--language", "ko", "--model", folder]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    assert "cannot be loaded. Remove that folder" in result.stderr
