import errno
import shutil

import numpy as np
import pytest

from tests.support.speech import measured_model, scene
from voicemind.errors import Problem
from voicemind.hearing.phonemes.head import window
from voicemind.hearing.whisper.adapter import adapted, variables
from voicemind.hearing.whisper.model import WhisperModel, levelled
from voicemind.trained import EAR, read_weights

pytestmark = pytest.mark.slow

ADAPTER = EAR / "adapter.safetensors"


def written(model, sound):
    return model.guesses(model.encode(levelled(sound), window(sound)), 1, 30)[0].text


def matrix(model, name):
    return model[f"{name}/weight"] / model[f"{name}/weight_scale"][:, None]


def test_the_adapter_is_added_to_a_copy_and_the_model_on_disk_is_left_as_it_is():
    folder, name, changes = measured_model(), "decoder/layer_3/ffn/linear_0", read_weights(ADAPTER)
    before = {file: file.stat().st_mtime_ns for file in folder.iterdir()}
    with adapted(folder, ADAPTER) as copy:
        merged = matrix(variables(copy), name)
    wanted = matrix(variables(folder), name) + changes[f"{name}/up"] @ changes[f"{name}/down"]
    assert np.abs(merged - wanted).max() < np.abs(wanted).max() / 250
    assert ({file: file.stat().st_mtime_ns for file in folder.iterdir()}, copy.exists()) == (before, False)


def test_the_adapted_decoder_writes_a_sentence_once_from_a_tight_window_and_keeps_its_question_mark():
    model = WhisperModel(measured_model(), "en", ADAPTER)
    sounds = (scene(0.3, text, 0.1) for text in ("is there a bot?", "forty-two"))
    assert [written(model, sound) for sound in sounds] == ["is there a bot?", "42"]


def test_an_encoding_with_as_many_frames_as_a_spectrogram_has_bands_is_decoded_like_any_other():
    model, call = WhisperModel(measured_model(), "en", ADAPTER), scene(0.3, "forty-two", 1.5)
    sounds = (call[: 640 * steps] for steps in range(34, 39))  # With its padding, 36 comes to 80 frames.
    assert {written(model, sound) for sound in sounds} == {"42"}


def test_a_model_that_was_cut_short_is_named_with_its_cure(tmp_path):
    for name in ("config.json", "vocabulary.json"):
        shutil.copy(measured_model() / name, tmp_path)
    with (measured_model() / "model.bin").open("rb") as whole:
        (tmp_path / "model.bin").write_bytes(whole.read(5000))
    with pytest.raises(Problem, match=r"cannot be loaded .* fetch it again"):
        WhisperModel(tmp_path, "en", ADAPTER)


def test_a_full_temporary_folder_is_not_blamed_on_the_model(monkeypatch):
    def full(*_files):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(Problem, match=r"No space left on device.* Unless a disk is full"):
        WhisperModel(measured_model(), "en", ADAPTER)
