"""Which model a command such as `hear` gets. What a running hub does is in test_succession.py."""

import sys

import pytest

from tests.hearing.machine import ARCHIVE, ENGLISH, KOREAN, MEASURED, OTHER_BASE, fresh_machine
from tests.support.history import SAVES
from tests.support.mirror import zipped
from voicemind.errors import Problem
from voicemind.hearing import choice, models
from voicemind.hearing.phonemes import recognizer as phonemes


@pytest.fixture
def machine(tmp_path, monkeypatch):
    with fresh_machine(tmp_path, monkeypatch) as machine:
        yield machine


@pytest.mark.parametrize("name", ["auto", "whisper"])
@pytest.mark.parametrize("here", [[], [ENGLISH], [OTHER_BASE]])
def test_english_downloads_the_measured_model_once(machine, name, here):
    machine.has_models(*here)
    assert machine.opens(name) == machine.opens(name) == MEASURED
    assert (machine.hugging_face, machine.mirror.requests) == ([f"openai/{MEASURED}"], [])


@pytest.mark.parametrize("name", ["auto", "whisper"])
def test_offline_another_whisper_hears_after_one_short_try(machine, name):
    machine.has_models(OTHER_BASE, ENGLISH)
    machine.goes_offline()
    assert machine.opens(name) == OTHER_BASE
    assert (len(machine.hugging_face), machine.patience) == (1, choice.SHORT_PATIENCE)
    assert machine.reports == [
        "No network. Meanwhile, trying another model.",
        f"Hearing with Whisper ({OTHER_BASE}) in place of {MEASURED}, "
        f"which `voicemind models download {MEASURED}` fetches.",
    ]


def test_without_hugging_face_auto_downloads_vosk_but_whisper_by_name_fails(machine):
    machine.online = False
    assert machine.opens() == ENGLISH
    assert not list(machine.models.rglob("*.zip"))
    with pytest.raises(Problem, match="No network"):
        machine.opens("whisper")


def test_korean_downloads_vosk_once_and_never_takes_an_english_model(machine):
    machine.speaks("ko")
    machine.has_models("whisper-base.en", "whisper-small.en-1234abcd", ENGLISH)
    assert machine.opens() == machine.opens() == KOREAN
    assert (machine.hugging_face, machine.mirror.requests) == ([], [f"/{KOREAN}.zip"])
    assert machine.opens("whisper") == "whisper-base"


def test_an_english_whisper_named_for_korean_is_refused_before_it_is_downloaded(machine):
    machine.speaks("ko")
    with pytest.raises(Problem, match=r"does not know the language 'ko'\. Use --model whisper-base\.$"):
        machine.opens(model="whisper-base.en")
    assert not machine.used_the_network


def test_korean_falls_back_to_whisper_and_does_not_try_vosks_site_again(machine):
    machine.speaks("ko")
    machine.mirror.files.clear()
    assert machine.opens() == machine.opens() == "whisper-base"
    assert "answered with error 404" in machine.reports[1]
    assert machine.reports[-1].startswith(f"Hearing with Whisper (whisper-base) in place of {KOREAN}")
    assert len(machine.mirror.requests) == 1


def test_auto_does_not_wait_for_a_silent_site(machine, monkeypatch):
    monkeypatch.setattr(choice, "SHORT_PATIENCE", 0.1)
    machine.speaks("ko")
    machine.mirror.answers.clear()
    assert machine.opens() == "whisper-base"
    assert "did not answer within 0.1 seconds" in machine.reports[0]


def test_auto_falls_back_from_a_wrong_download_and_keeps_none_of_it(machine):
    machine.speaks("ko")
    machine.mirror.offer(f"{KOREAN}.zip", zipped({f"{KOREAN}/am/final.mdl": "WEIGHTS"}))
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
        ([f"{ENGLISH}/am/final.mdl", "whisper-tiny/model.bin"], "whisper-tiny"),
        ([f"{ENGLISH}/am/final.mdl", "a-vosk/am/final.mdl"], ENGLISH),
        (["mine/model.bin", "whisper-tiny/model.bin", f"{OTHER_BASE}/model.bin"], OTHER_BASE),
        (["vosk-model-en-us-0.22-lgraph/am/final.mdl"], "vosk-model-en-us-0.22-lgraph"),
        (["vosk-model-small-ko-0.22/am/final.mdl", "z-vosk/am/final.mdl"], "z-vosk"),
        ([f"{ENGLISH}/{ENGLISH}/am/final.mdl"], f"{ENGLISH}/{ENGLISH}"),
        (["model/final.mdl"], "model"),
    ],
)
def test_offline_the_best_model_that_is_here_is_used(machine, files, chosen):
    machine.has(*files)
    machine.goes_offline()
    assert machine.opens() == chosen


def test_the_measured_model_comes_first_and_needs_no_network_or_explanation(machine):
    machine.has_models(ENGLISH, *models.WHISPERS)
    assert (machine.opens(), machine.used_the_network, machine.reports) == (MEASURED, False, [])


def test_nothing_is_downloaded_into_a_models_folder_that_is_itself_a_model(machine):
    machine.has("am/final.mdl")
    assert (machine.opens(), machine.used_the_network) == (".", False)


def test_the_published_zip_in_the_models_folder_needs_no_network(machine):
    machine.has("README.md")
    (machine.models / f"{ENGLISH}.zip").write_bytes(ARCHIVE)
    assert machine.opens("vosk") == ENGLISH
    assert not machine.used_the_network
    assert (machine.models / f"{ENGLISH}.zip").exists()


def test_a_zip_that_is_not_the_published_one_is_named(machine):
    machine.has(f"{ENGLISH}.zip", "mine/am/final.mdl")
    assert machine.opens("vosk") == "mine"
    assert f"{ENGLISH}.zip is not the published file" in machine.reports[0]
    assert not machine.used_the_network


def test_a_damaged_model_is_named_and_the_next_is_used(machine):
    machine.has(f"{MEASURED}/model.bin", content="damaged")
    machine.has_models(ENGLISH)
    assert machine.opens() == ENGLISH
    assert machine.reports[0] == f"{MEASURED} is damaged. Meanwhile, trying another model."


def test_vosk_hears_where_whispers_library_does_not_load(machine, monkeypatch):
    def lacking(*_):
        raise ImportError("libgomp.so.1")

    monkeypatch.setattr(phonemes, "PhonemeRecognizer", lacking)
    machine.has_models(MEASURED, ENGLISH)
    assert machine.opens() == ENGLISH
    assert "whisper does not load (libgomp.so.1). Install any system library" in machine.reports[0]


@pytest.mark.parametrize("library", ["ctranslate2", "tiktoken"])
def test_without_its_library_whisper_is_not_downloaded_and_that_is_said_once(machine, monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    machine.has_models(OTHER_BASE, ENGLISH)
    assert machine.opens() == ENGLISH
    assert sum(f"{library} is not installed" in report for report in machine.reports) == 1
    assert not machine.used_the_network


def test_without_its_library_vosk_is_not_downloaded_and_whisper_hears(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "vosk", None)
    machine.speaks("ko")
    assert machine.opens() == "whisper-base"
    assert machine.reports[0].startswith("vosk is not installed")
    assert machine.mirror.requests == []


def test_an_emptied_folder_is_named_with_its_cure(machine):
    machine.has(f"{ENGLISH}/README")
    with pytest.raises(Problem, match=f"incomplete. `voicemind models remove {ENGLISH}`"):
        machine.opens("vosk")


def test_auto_keeps_to_the_doctors_choice_but_a_name_wins(machine):
    machine.has_models(ENGLISH, MEASURED)
    choice.remember(machine.data, "en", "vosk")
    choice.remember(machine.data, "ko", "whisper")
    assert machine.opens() == ENGLISH
    assert machine.reports == [f"Hearing with Vosk ({ENGLISH}), which `voicemind doctor` chose."]
    assert machine.opens("whisper") == MEASURED


def test_a_choice_whose_model_was_removed_needs_no_network(machine):
    machine.has_models(MEASURED)
    choice.remember(machine.data, "en", "vosk")
    assert machine.opens() == MEASURED
    assert not machine.used_the_network


@pytest.mark.parametrize(
    "content",
    ["", "[1]", '{"version": 2, "by_language": {"en": "vosk"}}', '{"version": 1, "by_language": {"en": "other"}}'],
)
def test_a_choice_that_cannot_be_read_is_ignored(machine, content):
    machine.has_models(ENGLISH, MEASURED)
    machine.data.mkdir()
    (machine.data / "recognizer.json").write_text(content)
    assert machine.opens() == MEASURED


def test_a_choice_is_stored_as_the_first_release_stored_it(tmp_path):
    choice.remember(tmp_path, "en", "whisper")
    choice.remember(tmp_path, "ko", "vosk")
    assert (tmp_path / "recognizer.json").read_text() == (SAVES / "67d7f67/recognizer.json").read_text().strip()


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
