"""Runs the whole training on a few synthetic clips, so that it cannot rot."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support.speech import MODELS, measured_model, scene, speak
from voicemind import language
from voicemind.hearing.detector import FRAME, Spectra, VoiceDetector
from voicemind.hearing.listener import listen_to
from voicemind.hearing.phonemes.head import Head
from voicemind.hearing.phonemes.recognizer import PhonemeRecognizer
from voicemind.hearing.whisper.model import WhisperModel, levelled
from voicemind.hearing.whisper.spectrogram import spectrogram
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.encoder import Encoder
from voicemind.language.understanding.model import ENCODER
from voicemind.language.understanding.reader import Lexicon, Reader
from voicemind.trained import EAR, read_weights

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TEXTS = ["forty two", "seven", "stop", "window", "we all went down to the river"]


def run(*arguments):
    return subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    rows = ["file\tspeaker\ttext\tseconds"]
    for speaker in range(7):
        for text in TEXTS:
            sound = scene(0.3, speak(text, "en-us", words_a_minute=110 + 3 * speaker), 0.3)
            soundfile.write(folder / f"{len(rows)}.wav", sound + random.normal(0, 0.002, len(sound)), 16_000)
            rows.append(f"{len(rows)}.wav\tespeak-{speaker}\t{text}\t{len(sound) / 16_000}")
    (folder / "manifest.tsv").write_text("\n".join(rows))
    for name in ("rooms/hall", "rooms/corridor", "noise/fan", "noise/fireplace"):
        (folder / name).parent.mkdir(exist_ok=True)
        soundfile.write(folder / f"{name}.wav", random.normal(0, 0.2, 4000) * 0.999 ** np.arange(4000), 16_000)
    return folder


def test_a_run_makes_a_model_that_loads_and_a_stopped_run_goes_on_to_the_same_model(data, tmp_path):
    command = ("training", data, "--size", "tiny", "--models", MODELS, "--work", tmp_path / "work", "--out")
    first = run(*command, tmp_path / "first")
    assert first.returncode == 0, first.stderr
    made = {file.name: file.read_bytes() for file in (tmp_path / "first").iterdir()}
    assert {*made, "README.md"} == {file.name for file in EAR.iterdir()}
    ear = PhonemeRecognizer(measured_model(), Phrasebook(language.load("en")), tmp_path / "first")
    assert len(list(listen_to([scene(0.5, "forty-two", 0.5)], ear))) == 1

    for lost in ("examples/0.pickle", "ear.pickle", "ear/head.safetensors", "ear/adapter.safetensors"):
        next((tmp_path / "work").glob(f"*/*/{lost}")).unlink()
    second = run(*command, tmp_path / "second")
    assert "Making examples" in second.stdout
    assert "Synthesising" not in second.stdout
    assert {file.name: file.read_bytes() for file in (tmp_path / "second").iterdir()} == made


def test_a_folder_that_is_no_data_is_named(tmp_path):
    assert "has no manifest.tsv" in run("training", tmp_path).stderr


def test_each_source_of_speakers_is_shared_out_among_the_splits():
    from training.corpus import Split, splits

    placed = splits({f"{source}-{number}" for source in "ab" for number in range(14)})
    for source in "ab":
        shares = [split for name, split in placed.items() if name.startswith(f"{source}-")]
        assert [shares.count(split) for split in Split] == [10, 2, 2]


def test_the_hub_runs_the_same_networks_as_were_trained():
    import torch

    from training.networks import DetectorNetwork, HeadNetwork, ReaderNetwork

    def loaded(network, name):
        network.load_state_dict(
            {key: torch.tensor(one) for key, one in read_weights(EAR / f"{name}.safetensors").items()}
        )
        return network.eval().requires_grad_(False)

    encoding = np.random.default_rng(0).standard_normal((60, 512), np.float32)
    scores, collision = loaded(HeadNetwork(), "head")(torch.tensor(encoding)[None])
    moments, odds = Head(EAR)(encoding)
    assert moments == pytest.approx(scores[0].exp().numpy(), abs=1e-4)
    assert odds == pytest.approx(float(collision), abs=1e-3)

    frames = np.resize(scene(0.5, "forty-two", 0.5), (200, FRAME))
    voiced = loaded(DetectorNetwork(), "detector")(torch.tensor(np.array([[*map(Spectra(), frames)]]))).sigmoid()
    assert [*map(VoiceDetector(), frames)] == pytest.approx(voiced[0].numpy(), abs=1e-4)

    folder, words = ENCODER.obtain(MODELS), ["do", "not", "add", "a", "zeppelin"]
    lexicon, encoder = Lexicon(**json.loads((EAR / "reader.json").read_bytes())), Encoder(folder)
    pieces = encoder.pieces(words)
    rows = torch.tensor([[lexicon.pieces.index(one) + 1 if one in lexicon.pieces else 0 for one in pieces]])
    states, present = torch.tensor(encoder.states(pieces))[None], torch.ones(1, len(pieces), 1, dtype=torch.bool)
    wishes = loaded(ReaderNetwork(lexicon), "reader")(states, rows, present).log_softmax(2)
    assert np.log(Reader(folder).probabilities(words)) == pytest.approx(wishes[0].numpy(), abs=1e-3)


def test_the_training_runs_the_same_encoder_as_the_hub():
    import torch

    from training.adapter import AdapterNetwork

    file, sound = EAR / "adapter.safetensors", levelled(scene(0.3, "forty-two", 0.3))
    network = AdapterNetwork(measured_model()).requires_grad_(False)
    network.load_state_dict({key: torch.tensor(one) for key, one in read_weights(file).items()})
    trained = network.encode(torch.tensor(spectrogram(sound, 2, 80))).float().numpy()
    adapted, plain = (np.array(WhisperModel(measured_model(), "en", one).encode(sound, 2)) for one in (file, None))
    assert np.linalg.norm(trained - adapted) < np.linalg.norm(trained - plain) / 4


def test_hearing_loads_no_pytorch():
    code = "import sys, voicemind.hearing.whisper.recognizer; assert 'torch' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
