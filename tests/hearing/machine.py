"""A machine with a models folder. Its downloads are real, from loopback. Its recognisers only note their folders."""

from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

from msgspec import structs

from tests.support.mirror import serving, zipped
from voicemind import downloads, language
from voicemind.errors import Problem
from voicemind.hearing import models
from voicemind.hearing.choice import Choice
from voicemind.hearing.vosk import recognizer as vosk
from voicemind.hearing.whisper import convert
from voicemind.hearing.whisper import recognizer as whisper
from voicemind.language.phrases import Phrasebook

ENGLISH = "vosk-model-small-en-us-0.15"
KOREAN = "vosk-model-small-ko-0.22"
MEASURED, OTHER_BASE = "whisper-base.en", "whisper-base"
ARCHIVE = zipped({f"{ENGLISH}/am/final.mdl": "weights"})


class Machine:
    def __init__(self, folder, mirror):
        self.models = folder / "models"
        self.data = folder / "data"
        self.mirror = mirror
        self.speaks("en")

    def speaks(self, code):
        tongue = language.load(code)
        name = tongue.data["vosk"]["model"]
        archive = ARCHIVE if name == ENGLISH else zipped({f"{name}/am/final.mdl": "weights"})
        entry = {**tongue.data["vosk"], "sha256": self.mirror.offer(f"{name}.zip", archive).sha256}
        self.phrasebook = Phrasebook(replace(tongue, data={**tongue.data, "vosk": entry}))

    def has(self, *files, content="weights"):
        for file in files:
            (self.models / file).parent.mkdir(parents=True, exist_ok=True)
            (self.models / file).write_text(content)

    def has_models(self, *names):
        self.has(*(f"{name}/am/final.mdl" if name.startswith("vosk") else f"{name}/model.bin" for name in names))

    def cannot_reach(self, kind=""):
        self.mirror.files = {path: file for path, file in self.mirror.files.items() if not path.startswith(f"/{kind}")}

    def choice(self, name="auto", model=None):
        return Choice(self.phrasebook, self.models, name, model, self.data)

    def opens(self, name="auto", model=None):
        """The folder that a command such as `hear` loads, from within the models folder."""
        return self.choice(name, model).open().folder

    def evening(self, name="auto", model=None):
        """Each folder that a hub hears with."""
        return [recognizer.folder for recognizer in self.choice(name, model).recognizers()]

    def load(self, folder):
        if any(file.read_text() == "damaged" for file in folder.rglob("*.*") if file.is_file()):
            raise Problem(f"{folder.name} is damaged.")
        return SimpleNamespace(folder=folder.absolute().relative_to(self.models).as_posix())

    @property
    def asked_for(self):
        return [path.split("/")[1].removesuffix(".zip") for path in self.mirror.requests]


@contextmanager
def fresh_machine(folder, monkeypatch):
    def converted(_source, target):
        target.mkdir()
        (target / "model.bin").write_text("converted")
        return target

    with serving() as mirror:
        machine = Machine(folder, mirror)
        for variable, _ in (downloads.VOSK_SITE, downloads.HUGGING_FACE):
            monkeypatch.setenv(variable, mirror.url + "/")
        for name, model in models.WHISPERS.items():
            files = {"model.safetensors": mirror.offer(f"{name}/model.safetensors", b"weights").sha256}
            monkeypatch.setitem(models.WHISPERS, name, structs.replace(model, source=f"{name}/", files=files))
        monkeypatch.setattr(convert, "convert", converted)
        monkeypatch.setattr(vosk, "open_recognizer", lambda folder, *_: machine.load(folder))
        for recognizer in ("WhisperRecognizer", "PhonemeRecognizer"):
            monkeypatch.setattr(whisper, recognizer, lambda folder, *_: machine.load(folder))
        yield machine
