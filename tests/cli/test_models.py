import logging

import pytest
from click.testing import CliRunner
from msgspec import structs

from tests.hearing.machine import ENGLISH, KOREAN, MEASURED
from tests.support.hub import until
from tests.support.korean import MODEL
from tests.support.mirror import serving, zipped
from voicemind.cli import models as cli
from voicemind.errors import Problem
from voicemind.hearing import models


@pytest.fixture
def run(tmp_path, caplog):
    caplog.set_level(logging.WARNING)
    return lambda *words: CliRunner().invoke(cli.command, [*map(str, words), "--models", tmp_path])


@pytest.fixture
def mirror(monkeypatch):
    """It holds a small stand-in for each language's Vosk model, and the catalogue has their checksums."""
    with serving() as mirror:

        def usual(_recognizer, language):
            name = language.data["vosk"]["model"]
            remote = mirror.offer(f"{name}.zip", zipped({f"{name}/am/final.mdl": "weights"}))
            if language.code in mirror.lacks:
                del mirror.files[f"/{name}.zip"]
            return structs.replace(models.usual("vosk", language), files={f"{name}.zip": remote.sha256})

        mirror.lacks = set()
        monkeypatch.setenv("VOICEMIND_VOSK_MIRROR", mirror.url)
        monkeypatch.setattr(cli, "usual", usual)
        yield mirror


def put(folder, file, megabytes=0):
    (folder / file).parent.mkdir(parents=True)
    (folder / file).write_bytes(bytes(megabytes * 1_000_000))


def rows(result):
    return [" ".join(line.split()) for line in result.output.splitlines()]


def test_the_list_shows_what_is_here_what_can_be_had_and_the_users_own(run, tmp_path):
    put(tmp_path, "whisper-tiny/model.bin", megabytes=2)
    put(tmp_path, "mine/am/final.mdl", megabytes=1)
    assert {
        f"{ENGLISH} 41 MB to download Vosk for --language en",
        "whisper-tiny here, 2 MB smaller; misses more",
        "whisper-small 969 MB to download larger and slower",
        "piper-john 64 MB to download a voice: an American man; the default",
        "mine here, 1 MB your own, for vosk",
    } <= set(rows(run()))


@pytest.mark.parametrize(("code", "default"), [("en", [MEASURED, "piper-john"]), ("ko", [KOREAN])])
def test_the_list_marks_the_languages_default(run, code, default):
    assert [row.split()[0] for row in rows(run("--language", code)) if row.endswith("; the default")] == default


def test_a_model_is_downloaded_and_removed_by_its_short_name(run, tmp_path, mirror):
    assert run("download", "vosk", "--language", "ko").stdout == "vosk-model-small-ko-0.22 is here.\n"
    assert (tmp_path / "vosk-model-small-ko-0.22/am/final.mdl").is_file()
    assert rows(run("remove", "vosk", "--language", "ko")) == ["Removed vosk-model-small-ko-0.22."]
    assert not (tmp_path / "vosk-model-small-ko-0.22").exists()


def test_one_failed_download_does_not_stop_the_next(run, tmp_path, mirror, caplog):
    mirror.lacks = {"ko"}
    assert run("download", "vosk-model-small-ko-0.22", ENGLISH).exit_code == 1
    assert "answered with error 404" in caplog.text
    assert (tmp_path / ENGLISH).is_dir()


@pytest.mark.parametrize(
    ("name", "fault"),
    [("whisper-tin", "Did you mean 'whisper-tiny'?"), ("mine", "is no model that"), ("..", "is no model that")],
)
def test_a_wrong_name_removes_nothing(run, tmp_path, name, fault):
    put(tmp_path, "whisper-tiny/model.bin")
    put(tmp_path, "mine/am/final.mdl")
    error = run("remove", "whisper-tiny", name).exception
    assert isinstance(error, Problem)
    assert fault in str(error)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine", "whisper-tiny"]


@pytest.mark.parametrize("words", [["download"], ["remove"], ["prepare", "vosk"]])
def test_names_are_needed_by_download_and_remove_alone(run, words):
    assert run(*words).exit_code == 2


@pytest.mark.slow
def test_preparing_loads_the_model_and_tries_the_voice(run):
    result = run("prepare", "--language", "ko", "--model", MODEL)
    assert {"The model is here, and loads.", "The voice is here, and speaks."} <= set(rows(result))
    assert result.exit_code == 0


@pytest.mark.slow
def test_a_machine_that_could_not_hear_is_not_called_ready(run, tmp_path):
    assert "Not ready: the hub would not hear" in str(run("prepare", "--language", "ko", "--model", tmp_path).exception)


@pytest.mark.slow
def test_a_downloaded_whisper_is_kept_only_converted_and_then_needs_no_network(run, tmp_path, start_hub):
    assert run("download", "whisper-tiny").exit_code == 0
    assert not list(tmp_path.rglob("*.safetensors"))
    with serving() as network:
        env = {"VOICEMIND_VOSK_MIRROR": network.url, "HF_ENDPOINT": network.url}
        hub = start_hub("--models", tmp_path, "--mute", quiet=False, env=env)
        until(lambda: any("hub hears with whisper-tiny" in line for line in hub.warnings), "the model", 120)
        assert hub.stop() == 0
