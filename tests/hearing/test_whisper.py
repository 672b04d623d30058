import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from tests.support.speech import MODELS, measured_model, scene, speak, write
from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.hearing.listener import listen_to
from voicemind.hearing.models import WHISPERS
from voicemind.hearing.phonemes.recognizer import PhonemeRecognizer
from voicemind.hearing.whisper.convert import SOURCE_FILES, convert
from voicemind.hearing.whisper.recognizer import WhisperRecognizer
from voicemind.hearing.whisper.spectrogram import spectrogram
from voicemind.language.phrases import Phrasebook

ENGLISH = Phrasebook(language.load("en"))


@pytest.fixture(scope="module")
def folder():
    return WHISPERS["whisper-base"].obtain(MODELS)


@pytest.fixture(scope="module", params=["head", "decoder alone"])
def whisper(request, folder):
    return (
        PhonemeRecognizer(measured_model(), ENGLISH) if request.param == "head" else WhisperRecognizer(folder, ENGLISH)
    )


def intents(whisper, *parts, gain=1.0, voice="en-us"):
    sound = scene(0.6, *parts, 1.0, voice=voice) * gain
    return tuple(intent for heard in listen_to([sound], whisper) for intent in heard.intents)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "start game",
        "we're ready",
        "okay, let's refocus",
        "use shuriken",
        "use a throwing star",
        "we agree",
        "yes",
        "stop",
        "thirteen",
        "forty-two",
        "level complete",
        "start a game with real cards for three players",
    ],
)
def test_a_spoken_phrase_gives_its_command(whisper, text):
    assert intents(whisper, text) == ENGLISH.parse(text) != ()


@pytest.mark.slow
@pytest.mark.parametrize(
    "text", ["I had forty-one!", "are you ready?", "should we use a shuriken later?", "two coffees, please", "wow"]
)
def test_talk_gets_no_answer_at_all(whisper, text):
    assert {(one.intents, one.doubtful) for one in listen_to([scene(0.6, text, 1.0)], whisper)} == {((), False)}


@pytest.mark.slow
def test_a_call_with_a_pause_in_it_is_one_card(whisper):
    assert intents(whisper, "fifty", 0.5, "two") == (Intent(Verb.CARD, 52),)


@pytest.mark.slow
def test_two_players_calling_in_quick_succession_both_land(whisper):
    heard = intents(whisper, "forty-one", 0.4, speak("forty-two", "en"))
    assert heard == (Intent(Verb.CARD, 41), Intent(Verb.CARD, 42))


@pytest.mark.slow
def test_a_very_quiet_microphone_is_heard(whisper):
    assert intents(whisper, "start game", gain=0.02) == (Intent(Verb.START),)


@pytest.mark.slow
@pytest.mark.parametrize("samples", [0, 1, 16_000])
@pytest.mark.parametrize("level", [0.0, 0.1])
def test_silence_or_hiss_gives_nothing(whisper, samples, level):
    reading = whisper.recognize(level * np.random.default_rng(1).standard_normal(samples, np.float32))
    assert (reading.intents, reading.doubtful) == ((), False)


@pytest.mark.slow
def test_korean_needs_only_its_language_file(folder):
    korean = WhisperRecognizer(folder, Phrasebook(language.load("ko")))
    assert intents(korean, "게임 시작", voice="ko") == (Intent(Verb.START),)


@pytest.mark.slow
def test_hear_prints_a_line_a_file_and_goes_on_after_a_broken_one(folder, tmp_path):
    (tmp_path / "empty.wav").touch()
    write(tmp_path / "card.mp3", "forty-two", rate=44_100)
    quiet = scene(0.2, "we're ready", 1.0, "use shuriken", rate=48_000) / 100
    soundfile.write(tmp_path / "two.flac", np.column_stack([quiet, quiet]), 48_000)
    options = ["--json", "--recognizer", "whisper", "--models", folder.parent]
    command = [sys.executable, "-m", "voicemind", "hear", *options, "./card.mp3", "empty.wav", "two.flac"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    card, empty, two = map(json.loads, run.stdout.splitlines())
    assert card == {"file": "./card.mp3", "heard": [{"command": "card", "card": 42}]}
    assert two == {"file": "two.flac", "heard": [{"command": "ready"}, {"command": "shuriken"}]}
    assert (empty["heard"], run.returncode) == ([], 1)
    assert "empty.wav is empty" in run.stderr


def test_a_tone_lights_its_own_mel_band_and_leaves_the_padding_flat():
    tone = np.sin(2 * np.pi * 1000 * np.arange(16_000, dtype=np.float32) / 16_000)
    [bands] = spectrogram(tone, 6, 80)
    assert (bands.shape, bands.dtype) == ((80, 600), np.float32)
    assert bands[:, 50].argmax() == 26
    assert bands[:, 110:] == pytest.approx(bands.max() - 2, abs=1e-5)


def test_a_damaged_download_is_refused_and_nothing_is_written(tmp_path):
    for name in SOURCE_FILES:
        (tmp_path / name).write_text("{}")
    with pytest.raises(Problem, match="download them again"):
        convert(tmp_path, tmp_path / "converted")
    assert not (tmp_path / "converted").exists()


def test_a_damaged_model_is_named_with_its_cure(tmp_path):
    (tmp_path / "vocabulary.json").write_text('["<|endoftext|>"]')
    (tmp_path / "model.bin").write_bytes(b"\6\0\0\0\1")
    with pytest.raises(Problem, match="cannot be loaded"):
        WhisperRecognizer(tmp_path, ENGLISH)
