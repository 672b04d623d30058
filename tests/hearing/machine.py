"""A machine with a models folder. Vosk's downloads are real, from loopback; the recognisers only note their folders."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

from voicemind.hearing.timing import TimedRecognizer

from tests.support.mirror import serving, zipped
from voicemind import downloads, language
from voicemind.errors import Problem
from voicemind.hearing import background, choice, models
from voicemind.hearing.phonemes import recognizer as phonemes
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.vosk import recognizer as vosk
from voicemind.hearing.whisper import recognizer as whisper
from voicemind.language.phrases import Phrasebook

ENGLISH = "vosk-model-small-en-us-0.15"
KOREAN = "vosk-model-small-ko-0.22"
MEASURED = models.measured(language.load("en")).name
OTHER_BASE = "whisper-base.en" if MEASURED == "whisper-base" else "whisper-base"
ARCHIVE = zipped({f"{ENGLISH}/am/final.mdl": "weights"})


class Machine:
    def __init__(self, folder, mirror):
        self.models = folder / "models"
        self.data = folder / "data"
        self.mirror = mirror
        self.reports = []
        self.loaded = None
        self.hugging_face = []  # What was asked of it.
        self.patience = None  # How long it was last given to answer.
        self.online = True
        self.seconds = {}  # How long a model takes to hear, by its name.
        self.now = 0.0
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

    def goes_offline(self):
        self.online = False
        self.mirror.files.clear()

    def call(self, function, name="auto", model=None):
        return function(
            name, self.phrasebook, models=self.models, data=self.data, model=model, report=self.reports.append
        )

    def opens(self, name="auto", model=None):
        """The folder that was loaded, from within the models folder."""
        self.call(choice.open_recognizer, name, model)
        return self.loaded.absolute().relative_to(self.models).as_posix()

    def load(self, name, folder):
        if any(file.read_text() == "damaged" for file in folder.rglob("*.*") if file.is_file()):
            raise Problem(f"{folder.name} is damaged.")
        self.loaded = folder

        def recognize(_speech, _context):
            self.now += self.seconds.get(folder.name, 0.2)
            return Reading()

        return SimpleNamespace(name=name, recognize=recognize)

    def reach(self, repo, _revision, _name, patience):
        self.hugging_face.append(repo)
        self.patience = patience
        if not self.online:
            raise Problem("No network.")

    @property
    def used_the_network(self):
        return bool(self.mirror.requests or self.hugging_face)


@contextmanager
def fresh_machine(folder, monkeypatch):
    def convert(_source, target):
        target.mkdir()
        (target / "model.bin").write_text("converted")
        return target

    with serving() as mirror:
        machine = Machine(folder, mirror)
        monkeypatch.setenv(models.MIRROR_VARIABLE, mirror.url + "/")
        monkeypatch.setattr(downloads, "reach_hugging_face", machine.reach)
        monkeypatch.setattr(downloads, "from_hugging_face", lambda *_: None)
        monkeypatch.setattr(background, "download", lambda model, models: model.obtain(models, lambda _text: None))
        monkeypatch.setattr(models, "convert", convert)
        monkeypatch.setattr(choice, "SHORT_PATIENCE", 300)  # A busy machine must not pass for a silent site.
        monkeypatch.setattr(choice, "convert", convert)
        monkeypatch.setattr(choice, "TimedRecognizer", partial(TimedRecognizer, clock=lambda: machine.now))
        monkeypatch.setattr(vosk, "open_vosk", lambda folder, *_: machine.load("vosk", folder))
        monkeypatch.setattr(whisper, "WhisperRecognizer", lambda folder, *_: machine.load("whisper", folder))
        monkeypatch.setattr(phonemes, "PhonemeRecognizer", lambda folder, *_: machine.load("whisper", folder))
        yield machine
