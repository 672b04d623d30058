"""Which model is chosen. The downloads are real, from loopback; the recognisers only note where they came from."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.support.mirror import serving, zipped
from voicemind import downloads, language
from voicemind.errors import Problem
from voicemind.hearing import choice, models
from voicemind.hearing.vosk import recognizer as vosk
from voicemind.hearing.whisper import recognizer as whisper
from voicemind.language.phrases import Phrasebook

ENGLISH = "vosk-model-small-en-us-0.15"
ARCHIVE = zipped({f"{ENGLISH}/am/final.mdl": "weights"})


class Machine:
    def __init__(self, folder, mirror):
        self.models = folder / "models"
        self.data = folder / "data"
        self.mirror = mirror
        self.reports = []
        self.loaded = None
        self.hugging_face = []
        remote = mirror.offer(f"{ENGLISH}.zip", ARCHIVE)
        english = language.load("en")
        entry = {**english.data["vosk"], "bytes": len(ARCHIVE), "sha256": remote.sha256}
        self.phrasebook = Phrasebook(replace(english, data={**english.data, "vosk": entry}))

    def has(self, *files, content="weights"):
        for file in files:
            (self.models / file).parent.mkdir(parents=True, exist_ok=True)
            (self.models / file).write_text(content)

    def opens(self, name="auto", model=None):
        """The folder that was loaded, from within the models folder."""
        choice.open_recognizer(
            name, self.phrasebook, models=self.models, data=self.data, model=model, report=self.reports.append
        )
        return self.loaded.absolute().relative_to(self.models).as_posix()

    def load(self, name, folder):
        if any(file.read_text() == "damaged" for file in folder.rglob("*.*") if file.is_file()):
            raise Problem(f"{folder.name} is damaged.")
        self.loaded = folder
        return SimpleNamespace(name=name)

    @property
    def used_the_network(self):
        return bool(self.mirror.requests or self.hugging_face)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def convert(_source, target):
        target.mkdir()
        (target / "model.bin").write_text("converted")
        return target

    with serving() as mirror:
        machine = Machine(tmp_path, mirror)
        monkeypatch.setenv(models.MIRROR_VARIABLE, mirror.url + "/")
        monkeypatch.setattr(downloads, "from_hugging_face", lambda repo, *_: machine.hugging_face.append(repo))
        monkeypatch.setattr(models, "convert", convert)
        monkeypatch.setattr(choice, "AUTO_PATIENCE", 300)  # A busy machine must not pass for a silent site.
        monkeypatch.setattr(choice, "convert", convert)
        monkeypatch.setattr(vosk, "open_vosk", lambda folder, *_: machine.load("vosk", folder))
        monkeypatch.setattr(whisper, "WhisperRecognizer", lambda folder, *_: machine.load("whisper", folder))
        yield machine


def test_auto_downloads_vosk_once(machine):
    assert machine.opens() == machine.opens() == ENGLISH
    assert machine.mirror.requests == [f"/{ENGLISH}.zip"]
    assert not machine.hugging_face
    assert not list(machine.models.rglob("*.zip"))


def test_auto_falls_back_to_whisper_and_says_so(machine):
    machine.mirror.files.clear()
    assert machine.opens() == "whisper-base"
    assert machine.hugging_face == ["openai/whisper-base"]
    assert "answered with error 404" in machine.reports[1]
    assert machine.reports[-1] == "Hearing with Whisper (whisper-base), since Vosk's model could not be had."


def test_auto_does_not_wait_for_a_silent_site(machine, monkeypatch):
    monkeypatch.setattr(choice, "AUTO_PATIENCE", 0.1)
    machine.mirror.answers.clear()
    assert machine.opens() == "whisper-base"
    assert "did not answer within 0.1 seconds" in machine.reports[0]


def test_auto_falls_back_from_a_wrong_download_and_keeps_none_of_it(machine):
    machine.mirror.offer(f"{ENGLISH}.zip", zipped({f"{ENGLISH}/am/final.mdl": "WEIGHTS"}))
    assert machine.opens() == "whisper-base"
    assert [path.suffix for path in machine.models.rglob("vosk*")] in ([], [".lock"])


def test_vosk_by_name_never_falls_back(machine):
    machine.has("whisper-base/model.bin")
    machine.mirror.files.clear()
    with pytest.raises(Problem, match=f"Cannot download {ENGLISH}"):
        machine.opens("vosk")


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ([f"{ENGLISH}/am/final.mdl", "whisper-base/model.bin"], ENGLISH),
        ([f"{ENGLISH}/am/final.mdl", "a-vosk/am/final.mdl"], ENGLISH),
        (["whisper-base/model.bin"], "whisper-base"),
        (["whisper-tiny/model.bin"], "whisper-tiny"),
        (["whisper-tiny/model.bin", "whisper-base/model.bin", "whisper-small/model.bin"], "whisper-base"),
        (["vosk-model-en-us-0.22-lgraph/am/final.mdl", "whisper-base/model.bin"], "vosk-model-en-us-0.22-lgraph"),
        (["vosk-model-small-ko-0.22/am/final.mdl", "whisper-base/model.bin"], "whisper-base"),
        ([f"{ENGLISH}/{ENGLISH}/am/final.mdl"], f"{ENGLISH}/{ENGLISH}"),
        (["model/final.mdl"], "model"),
        (["am/final.mdl"], "."),
    ],
)
def test_a_model_that_is_here_is_used_with_no_network(machine, files, chosen):
    machine.has(*files)
    assert machine.opens() == chosen
    assert not machine.used_the_network


@pytest.mark.parametrize("beside", [[], ["whisper-base/model.bin"]])
def test_the_published_zip_in_the_models_folder_needs_no_network(machine, beside):
    machine.has("README.md", *beside)
    (machine.models / f"{ENGLISH}.zip").write_bytes(ARCHIVE)
    assert machine.opens() == ENGLISH
    assert not machine.used_the_network
    assert (machine.models / f"{ENGLISH}.zip").exists()


def test_a_zip_that_is_not_the_published_one_is_named(machine):
    machine.has(f"{ENGLISH}.zip", "whisper-base/model.bin")
    assert machine.opens() == "whisper-base"
    assert f"{ENGLISH}.zip is not the published file" in machine.reports[0]
    assert not machine.used_the_network


def test_a_damaged_model_is_named_and_the_next_is_used(machine):
    machine.has(f"{ENGLISH}/am/final.mdl", content="damaged")
    machine.has("whisper-base/model.bin")
    assert machine.opens() == "whisper-base"
    assert machine.reports[0] == f"{ENGLISH} is damaged. Meanwhile, trying another model."


def test_an_emptied_folder_is_named_with_its_cure(machine):
    machine.has(f"{ENGLISH}/README")
    with pytest.raises(Problem, match=f"incomplete. `voicemind models remove {ENGLISH}`"):
        machine.opens("vosk")


def test_auto_keeps_to_the_doctors_choice_but_a_name_wins(machine):
    machine.has(f"{ENGLISH}/am/final.mdl", "whisper-base/model.bin")
    choice.remember(machine.data, "en", "whisper")
    choice.remember(machine.data, "ko", "vosk")
    assert machine.opens() == "whisper-base"
    assert machine.reports == ["Hearing with Whisper (whisper-base), which `voicemind doctor` chose."]
    assert machine.opens("vosk") == ENGLISH


def test_a_choice_whose_model_was_removed_needs_no_network(machine):
    machine.has(f"{ENGLISH}/am/final.mdl")
    choice.remember(machine.data, "en", "whisper")
    assert machine.opens() == ENGLISH
    assert not machine.used_the_network


@pytest.mark.parametrize("content", ["", "[1]", '{"version": 2, "by_language": {"en": "whisper"}}'])
def test_a_choice_that_cannot_be_read_is_ignored(machine, content):
    machine.has(f"{ENGLISH}/am/final.mdl", "whisper-base/model.bin")
    machine.data.mkdir()
    (machine.data / "recognizer.json").write_text(content)
    assert machine.opens() == ENGLISH


def test_a_named_model_is_downloaded_and_chooses_its_recogniser(machine):
    machine.has(f"{ENGLISH}/am/final.mdl")
    assert machine.opens(model="whisper-small") == "whisper-small"
    assert machine.hugging_face == ["openai/whisper-small"]


def test_a_folder_is_taken_by_its_path_or_its_listed_name(machine):
    machine.has("mine/am/final.mdl", f"{ENGLISH}/am/final.mdl")
    assert machine.opens(model=str(machine.models / "mine")) == machine.opens(model="mine") == "mine"


def test_a_folder_at_hand_wins_over_a_download_of_the_same_name(machine, monkeypatch):
    machine.has(f"some/where/{ENGLISH}/am/final.mdl")
    monkeypatch.chdir(machine.models / "some/where")
    assert machine.opens(model=ENGLISH) == f"some/where/{ENGLISH}"


def test_the_users_own_whisper_is_converted_once_and_left_as_it_is(machine):
    machine.has("mine/model.safetensors")
    converted = machine.opens(model="mine")
    assert converted.startswith("mine-")
    assert machine.opens(model="mine") == converted
    assert [file.name for file in (machine.models / "mine").iterdir()] == ["model.safetensors"]


@pytest.mark.parametrize(
    ("recognizer", "model", "fault"),
    [
        ("auto", "whisper-huge", "There is no model or folder 'whisper-huge'"),
        ("auto", "~nobody-at-all/model", "There is no model or folder"),
        ("auto", "x" * 300, "There is no model or folder"),
        ("auto", "mine.zip", "Unzip it"),
        ("auto", "photos", "holds no speech model"),
        ("auto", "two", "Name one model in it"),
        ("whisper", "two/a", "is a model for vosk, not whisper"),
        ("vosk", "whisper-tiny", "is a model for whisper, not vosk"),
    ],
)
def test_a_wrong_model_is_named_and_nothing_else_is_tried(machine, recognizer, model, fault):
    machine.has("mine.zip", "photos/cat.png", "two/a/am/final.mdl", "two/b/am/final.mdl")
    with pytest.raises(Problem, match=fault):
        machine.opens(recognizer, model)
    assert not machine.used_the_network


def test_a_mirror_that_is_no_address_is_named(machine, monkeypatch):
    monkeypatch.setenv(models.MIRROR_VARIABLE, "my mirror")
    with pytest.raises(Problem, match="VOICEMIND_VOSK_MIRROR must begin with http"):
        machine.opens("vosk")
