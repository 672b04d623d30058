from contextlib import closing

import numpy as np
import pytest
from msgspec import structs

from tests.support.hub import until
from tests.support.mirror import serving
from tests.support.speech import MODELS
from voicemind import language
from voicemind.errors import Problem
from voicemind.speaking.voices import choice, system
from voicemind.speaking.voices.choice import PIPER_VOICES, Voice, default_voice
from voicemind.speaking.voices.process import EngineFailure
from voicemind.speaking.voices.system import SystemVoice
from voicemind.speaking.waveform import polish, wav

ENGLISH = language.load("en")
KOREAN = language.load("ko")
MAC = [
    SystemVoice("com.apple.speech.synthesis.voice.Bells", "Bells", ["en_US"]),
    SystemVoice("com.apple.voice.compact.en-GB.Daniel", "Daniel", ["en_GB"]),
    SystemVoice("com.apple.voice.compact.en-US.Samantha", "Samantha", ["en_US"]),
    SystemVoice("com.apple.voice.compact.ko-KR.Yuna", "Yuna", ["ko_KR"]),
    SystemVoice("com.apple.voice.compact.kok-IN.Other", "Other", ["kok_IN"]),
]
WINDOWS = [
    SystemVoice("TTS_MS_EN-US_DAVID", "Microsoft David Desktop - English (United States)", ["en-US"]),
    SystemVoice("TTS_MS_EN-US_ZIRA", "Microsoft Zira Desktop - English (United States)", ["en-US"], default=True),
]


class StandInProcess:
    def __init__(self, voices=MAC):
        self.voices = voices
        self.fails = False
        self.spoke_with = []

    def ask(self, job, seconds, **arguments):
        if job == "voices":
            if self.voices is None:
                raise EngineFailure("ValueError")
            return [{"id": v.id, "name": v.name, "languages": v.languages} for v in self.voices]
        self.spoke_with.append(arguments["voice"])
        if self.fails:
            raise EngineFailure("it took too long")
        return wav(np.sin(np.arange(2400, dtype=np.float32)) / 2)

    def close(self):
        pass

    stop = close


@pytest.fixture
def process(monkeypatch):
    monkeypatch.setattr(choice, "EngineProcess", lambda: process)
    return (process := StandInProcess())


@pytest.fixture
def site(monkeypatch):
    with serving() as mirror:
        files = {name: mirror.offer(f"voices/en/{name}", b"weights").sha256 for name in ("john.onnx.json", "john.onnx")}
        john = structs.replace(PIPER_VOICES["piper-john"], source="voices/en/", files=files)
        monkeypatch.setitem(PIPER_VOICES, "piper-john", john)
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        yield mirror


def test_a_mac_speaks_in_a_serious_voice_of_the_language():
    assert [voice.name for voice in system.suited(MAC, ENGLISH)] == ["Samantha", "Daniel", "Bells"]
    assert [voice.name for voice in system.suited(MAC, KOREAN)] == ["Yuna"]


def test_on_windows_the_users_own_default_comes_first_and_has_a_short_name(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert [system.short_name(voice, WINDOWS) for voice in system.suited(WINDOWS, ENGLISH)] == ["Zira", "David"]


@pytest.mark.parametrize(
    ("wanted", "spoke_with", "reported"),
    [("daniel", MAC[1], []), ("Danielle", MAC[2], ["There is no voice 'Danielle'. `voicemind voices` lists them."])],
)
def test_a_voice_is_found_by_name_or_the_default_stands_in(process, wanted, spoke_with, reported):
    reports = []
    Voice(wanted, ENGLISH, MODELS, reports.append).render("Hello.", 1)
    assert (process.spoke_with, reports) == ([spoke_with.id], reported)


@pytest.mark.parametrize(
    ("platform", "tongue", "installed", "default"),
    [
        ("linux", ENGLISH, True, "piper-john"),
        ("linux", ENGLISH, False, "system"),
        ("linux", KOREAN, True, "system"),
        ("darwin", ENGLISH, True, "system"),
        ("win32", ENGLISH, True, "system"),
    ],
)
def test_piper_is_the_default_only_on_linux(monkeypatch, platform, tongue, installed, default):
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.setattr(choice, "find_spec", lambda _name: installed)
    assert default_voice(tongue) == default


def test_a_language_with_no_voice_is_reported(process):
    process.voices, reports = WINDOWS, []
    Voice(None, KOREAN, MODELS, reports.append).render("안녕.", 1)
    assert reports[0].startswith("No voice here speaks 한국어.")


def test_the_default_voice_speaks_when_the_voices_cannot_be_listed(process):
    process.voices = None
    assert len(Voice("system", ENGLISH, MODELS, pytest.fail).render("Hello.", 1)) > 2000


def test_a_voice_that_keeps_failing_rests_for_a_while(process, monkeypatch):
    process.fails = True
    voice = Voice("system", ENGLISH, MODELS, pytest.fail)
    for _ in range(10):
        with pytest.raises(Problem, match=r"does not work \(it took too long\)"):
            voice.render("Hello.", 1)
    assert len(process.spoke_with) == 3
    process.fails = False
    monkeypatch.setattr(choice, "REST_SECONDS", -1)
    assert len(voice.render("Hello.", 1))


def test_the_systems_voice_speaks_until_piper_has_downloaded(tmp_path, process, site):
    site.answers.clear()
    voice = Voice("piper-john", ENGLISH, tmp_path, pytest.fail, wait=False)
    voice.render("Early.", 1)
    site.answers.set()
    until(lambda: voice.name == "john", "the download")
    voice.render("Late.", 1)
    assert process.spoke_with == [MAC[2].id, str(tmp_path / "piper-john" / "john.onnx")]
    assert Voice("piper-john", ENGLISH, tmp_path, pytest.fail, wait=False).name == "john"


def test_a_failed_download_is_reported_and_leaves_no_voice_behind(tmp_path, process, site):
    del site.files["/voices/en/john.onnx"]
    reports = []
    assert Voice("piper-john", ENGLISH, tmp_path, reports.append).name == "system"
    assert reports[0].startswith("Cannot download piper-john")
    assert not (tmp_path / "piper-john").exists()


@pytest.mark.parametrize(
    ("name", "installed", "reported"),
    [
        ("piper", False, "pip install piper-tts"),
        ("piper-nobody", True, "There is no voice 'piper-nobody' for English"),
        ("missing.onnx", True, "two files"),
    ],
)
def test_a_piper_voice_that_cannot_be_had_is_explained(tmp_path, monkeypatch, name, installed, reported):
    monkeypatch.setattr(choice, "find_spec", lambda _name: installed)
    reports = []
    assert Voice(name, ENGLISH, tmp_path, reports.append).name == "system"
    assert reported in reports[0]


def test_any_engines_sound_starts_at_once_at_the_same_loudness():
    tone = np.sin(np.arange(4800, dtype=np.float32) / 5)
    quiet, loud = (polish(np.pad(tone * level, 12_000)) for level in (0.05, 1.0))
    assert len(quiet) < 5300
    assert np.allclose(quiet, loud, atol=1e-4)
    assert len(polish(np.zeros(100, np.float32))) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("tongue", "text"), [(ENGLISH, "Level 42."), (KOREAN, "레벨 42.")])
def test_the_real_system_voice_renders_line_after_line_and_obeys_the_speed(tmp_path, tongue, text):
    with closing(Voice("system", tongue, tmp_path, pytest.fail)) as voice:
        lengths = [len(voice.recite(text)) / 24_000 for _ in range(30)]
        assert 0.7 < min(lengths) <= max(lengths) < 1.7
        assert len(voice.recite(text, 0.5)) / 24_000 > 1.5 * max(lengths)


@pytest.mark.slow
def test_the_real_system_voice_writes_no_line_to_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with closing(Voice("system", ENGLISH, tmp_path, pytest.fail)) as voice:
        voice.recite("Hello.")
        [scratch] = tmp_path.iterdir()
        scratch.rmdir()
        assert len(voice.recite("You hold 61."))
        assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_damaged_piper_voice_gives_way_to_the_systems(tmp_path):
    for name in ("own.onnx", "own.onnx.json"):
        (tmp_path / name).write_text("{}")
    reports = []
    with closing(Voice(str(tmp_path / "own.onnx"), ENGLISH, tmp_path, reports.append)) as voice:
        assert len(voice.recite("Hello. Hello again.")) > 12_000
        assert voice.name == "system"
    assert len(reports) == 1
    assert "may be damaged" in reports[0]


@pytest.mark.slow
def test_piper_downloads_and_speaks_and_takes_any_name():
    with closing(Voice("piper", ENGLISH, MODELS, pytest.fail)) as voice:
        assert len(voice.recite("Welcome to the table, <b>[[everyone]]. Level 3.")) > 24_000
        for name in ("ㅤ", "ʰ", "𓀀", "민수") * 2:
            voice.recite(name)
        assert voice.name == "en_US-ljspeech-medium"
