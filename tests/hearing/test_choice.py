"""Which models a hub hears with, and which one a command such as `hear` gets."""

import shutil
import sys

import pytest

from tests.hearing.machine import ARCHIVE, ENGLISH, KOREAN, MEASURED, OTHER_BASE, fresh_machine
from tests.support.history import SAVES
from tests.support.mirror import zipped
from voicemind import downloads
from voicemind.errors import Problem


@pytest.fixture
def machine(tmp_path, monkeypatch):
    with fresh_machine(tmp_path, monkeypatch) as machine:
        yield machine


@pytest.fixture
def warnings(caplog):
    return lambda: [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("name", "here", "expected"),
    [
        ("auto", [], [ENGLISH, MEASURED]),
        ("auto", [ENGLISH], [ENGLISH, MEASURED]),
        ("auto", [ENGLISH, OTHER_BASE], [OTHER_BASE, MEASURED]),
        ("auto", [ENGLISH, OTHER_BASE, MEASURED], [MEASURED]),
        ("whisper", [ENGLISH], [MEASURED]),
        ("whisper", [OTHER_BASE], [OTHER_BASE, MEASURED]),
        ("vosk", [OTHER_BASE], [ENGLISH]),
    ],
)
def test_a_hub_hears_soon_and_ends_on_the_best_model_with_no_warning(machine, warnings, name, here, expected):
    machine.has_models(*here)
    assert machine.evening(name) == expected
    assert (machine.asked_for, warnings()) == ([model for model in expected if model not in here], [])


@pytest.mark.parametrize("here", [[], [ENGLISH], [OTHER_BASE]])
def test_a_command_waits_for_the_best_model_and_downloads_it_once(machine, here):
    machine.has_models(*here)
    assert (machine.opens(), machine.opens(), machine.asked_for) == (MEASURED, MEASURED, [MEASURED])


def test_a_stand_in_that_cannot_be_had_is_no_warning(machine, warnings):
    machine.cannot_reach("vosk")
    assert (machine.evening(), warnings()) == ([MEASURED], [])


@pytest.mark.parametrize("here", [ENGLISH, OTHER_BASE])
def test_offline_the_hub_hears_before_it_tries_the_network_and_then_says_so_in_one_line(machine, warnings, here):
    machine.has_models(here)
    machine.cannot_reach()
    recognizers = machine.choice().recognizers()
    assert (next(recognizers).folder, machine.asked_for) == (here, [])
    assert list(recognizers) == []
    [warning] = warnings()
    assert warning.startswith(f"Cannot download {MEASURED}")
    assert warning.endswith(f"Meanwhile the hub hears with {here}.")


def test_without_hugging_face_auto_downloads_vosk_but_whisper_by_name_fails(machine, warnings):
    machine.cannot_reach("whisper")
    assert machine.opens() == ENGLISH
    assert len(warnings()) == 1
    assert not list(machine.models.rglob("*.zip"))
    with pytest.raises(Problem, match="Cannot download"):
        machine.opens("whisper")


def test_korean_stays_on_vosk_and_has_the_whisper_for_any_language(machine):
    machine.speaks("ko")
    assert (machine.evening(), machine.asked_for) == ([KOREAN], [KOREAN])
    assert machine.opens("whisper") == OTHER_BASE


@pytest.mark.parametrize("fault", ["gone", "silent", "wrong"])
def test_korean_falls_back_to_whisper_and_keeps_nothing_of_a_bad_download(machine, monkeypatch, fault):
    machine.speaks("ko")
    if fault == "gone":
        machine.cannot_reach("vosk")
    elif fault == "silent":
        machine.has_models(OTHER_BASE)
        machine.mirror.answers.clear()
        monkeypatch.setattr(downloads, "PATIENCE", 0.1)
    else:
        machine.mirror.offer(f"{KOREAN}.zip", zipped({f"{KOREAN}/am/final.mdl": "WEIGHTS"}))
    assert machine.opens() == OTHER_BASE
    assert not list(machine.models.rglob("*.zip"))


def test_vosk_by_name_never_falls_back(machine):
    machine.has_models(OTHER_BASE)
    machine.cannot_reach()
    with pytest.raises(Problem, match=f"Cannot download {ENGLISH}"):
        machine.opens("vosk")


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ([f"{ENGLISH}/am/final.mdl", "whisper-tiny/model.bin"], "whisper-tiny"),
        (["vosk-model-en-us-0.22-lgraph/am/final.mdl"], "vosk-model-en-us-0.22-lgraph"),
        ([f"{ENGLISH}/{ENGLISH}/am/final.mdl"], f"{ENGLISH}/{ENGLISH}"),
        (["model/final.mdl"], "model"),
    ],
)
def test_offline_the_best_model_that_is_here_is_used(machine, files, chosen):
    machine.has(*files)
    machine.cannot_reach()
    assert machine.opens() == chosen


def test_ones_own_vosk_model_is_used_with_no_download(machine, warnings):
    machine.has("mine/am/final.mdl")
    assert (machine.evening("vosk"), machine.asked_for, warnings()) == (["mine"], [], [])


def test_the_published_zip_in_the_models_folder_needs_no_network(machine):
    machine.has("README.md")
    (machine.models / f"{ENGLISH}.zip").write_bytes(ARCHIVE)
    assert (machine.opens("vosk"), machine.asked_for) == (ENGLISH, [])
    assert (machine.models / f"{ENGLISH}.zip").exists()


def test_a_damaged_model_is_named_and_the_next_is_used(machine, warnings):
    machine.has(f"{MEASURED}/model.bin", content="damaged")
    assert machine.evening() == [ENGLISH]
    assert warnings() == [f"{MEASURED} is damaged. Meanwhile the hub hears with {ENGLISH}."]


def test_without_its_library_a_model_is_not_downloaded_and_the_other_recogniser_hears(machine, monkeypatch, warnings):
    monkeypatch.setitem(sys.modules, "vosk", None)
    for module in ("recognizer", "decoder"):
        monkeypatch.delitem(sys.modules, f"voicemind.hearing.vosk.{module}")
    machine.speaks("ko")
    assert (machine.evening(), machine.asked_for) == ([OTHER_BASE], [OTHER_BASE])
    assert warnings()[0].startswith("vosk is not installed")


def test_auto_keeps_to_a_stored_choice_but_a_name_wins(machine):
    machine.speaks("ko")
    machine.has_models(KOREAN, OTHER_BASE)
    machine.data.mkdir()
    stored = shutil.copy(SAVES / "67d7f67/recognizer.json", machine.data / "recognizer.json")
    assert machine.opens() == KOREAN
    stored.write_text(stored.read_text().replace("vosk", "whisper"))
    assert (machine.opens(), machine.opens("vosk")) == (OTHER_BASE, KOREAN)


@pytest.mark.parametrize(
    "content",
    ["", "[1]", '{"version": 2, "by_language": {"en": "vosk"}}', '{"version": 1, "by_language": {"en": "other"}}'],
)
def test_a_choice_that_cannot_be_read_is_ignored(machine, content):
    machine.has_models(ENGLISH, MEASURED)
    machine.data.mkdir()
    (machine.data / "recognizer.json").write_text(content)
    assert machine.opens() == MEASURED


def test_a_named_model_is_downloaded_chooses_its_recogniser_and_never_changes(machine):
    machine.has_models(ENGLISH)
    assert (machine.evening(model="whisper-small"), machine.asked_for) == (["whisper-small"], ["whisper-small"])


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
        *(("auto", name, "not the folder of one") for name in ("whisper-huge", "~nobody/a", "a.zip", "two")),
        ("whisper", "two/a", "is a model for vosk, not whisper"),
        ("vosk", "whisper-tiny", "is a model for whisper, not vosk"),
        ("none", None, "nothing to hear with"),
    ],
)
def test_a_wrong_model_is_named_and_nothing_else_is_tried(machine, recognizer, model, fault):
    machine.has("a.zip", "two/a/am/final.mdl", "two/b/am/final.mdl")
    with pytest.raises(Problem, match=fault):
        machine.opens(recognizer, model)
    assert machine.asked_for == []
