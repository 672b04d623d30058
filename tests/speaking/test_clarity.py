"""The real voices, as plain Whisper hears them."""

import json
import shutil
from contextlib import closing

import pytest

from benchmarks.speaking.clarity import ENGLISH, MODELS, TWINS, Ear, understood
from voicemind.speaking.voices import piper
from voicemind.speaking.voices.choice import open_voice, recite

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ear():
    return Ear()


@pytest.fixture
def steady_piper(tmp_path):
    """Models in which Piper's voice has no random variation, which now and then slurs a word."""
    voice = piper.VOICES["piper-ljspeech"]
    shutil.copytree(voice.obtain(MODELS, print).parent, voice.model(tmp_path).parent)
    file = voice.model(tmp_path).with_suffix(".onnx.json")
    settings = json.loads(file.read_bytes())
    settings["inference"] |= {"noise_scale": 0, "noise_w": 0}
    file.write_text(json.dumps(settings))
    return tmp_path


def test_the_systems_voice_never_turns_a_teen_into_its_ten_or_back(ear):
    with closing(open_voice(None, ENGLISH, MODELS, pytest.fail)) as voice:
        heard = {card: understood(ear.hear(recite(voice, ENGLISH, str(card)))) for card in TWINS}
    assert [card for card, twin in TWINS.items() if heard[card] == twin] == []
    # An ear that hears nothing confuses nothing. The exact count moves with each processor's 8-bit arithmetic.
    assert sum(heard[card] == card for card in TWINS) > len(TWINS) / 2


def test_piper_downloads_and_is_understood_and_takes_any_name(ear, steady_piper):
    with closing(open_voice("piper", ENGLISH, steady_piper, pytest.fail)) as voice:
        heard = ear.hear(recite(voice, ENGLISH, "Welcome to the table, <b>[[everyone]]. Level 3."))
        for name in ("ㅤ", "ʰ", "𓀀", "민수") * 2:
            recite(voice, ENGLISH, name)
        assert voice.name == "en_US-ljspeech-medium"
    assert "welcome" in heard.lower()
    assert "every" in heard.lower()
