"""Renders words in the best voice that works: Piper's once it is here, and else the system's."""

import io
import sys
import threading
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from voicemind.audio.sound import SPEAKING_RATE, Samples
from voicemind.downloads import Download, catalogue
from voicemind.errors import Problem, library_trouble
from voicemind.language import Language
from voicemind.speaking.pronunciation import Pronouncer
from voicemind.speaking.voices import system
from voicemind.speaking.voices.process import EngineFailure, EngineProcess
from voicemind.speaking.waveform import polish

PIPER_VOICES = catalogue("voice")
SYSTEM = "system"
STANDS_IN = " Meanwhile the system's voice speaks."
FAILURES_BEFORE_REST = 3
REST_SECONDS = 60.0


def piper_voices(language: Language) -> dict[str, Download]:
    return {name: voice for name, voice in PIPER_VOICES.items() if f"/{language.code}/" in voice.source}


def default_voice(language: Language) -> str:
    """Return the language's Piper voice on Linux, where the system's is a robot."""
    name: str = language.data["voice"].get("piper", SYSTEM)
    return name if sys.platform == "linux" and find_spec("piper_tts") else SYSTEM


class Voice:
    """Speaks in the named voice. The system's stands in while that downloads, and after `report` is told of a fault."""

    def __init__(
        self, name: str | None, language: Language, models: Path, report: Callable[[str], None], *, wait: bool = True
    ) -> None:
        self._language = language
        self._report = report
        self._system, self._piper = EngineProcess(), EngineProcess()
        self._model: Path | None = None  # Piper's, while that is speaking.
        self._system_voice: str | None = None
        self._failures: list[tuple[float, str]] = []  # The system's, since it last spoke: when, and what to say of it.
        self._wanted = name = name or default_voice(language)
        if name.startswith("piper") or name.endswith(".onnx"):
            self._wanted = SYSTEM
            if wait or (models / name).is_dir():
                self._find_piper(name, models)
            else:
                threading.Thread(target=self._find_piper, args=(name, models), name="voice", daemon=True).start()

    @property
    def name(self) -> str:
        """Return the name of the voice now speaking. When it changes, what was rendered before is stale."""
        return self._model.stem if self._model else self._wanted

    def render(self, words: str, speed: float) -> Samples:
        """Return the sound of a phrase at `SPEAKING_RATE`. It blocks for a limited time, and may raise `Problem`."""
        if model := self._model:
            self._system.stop()  # It may have stood in, and need not keep its memory.
            try:
                return _render(self._piper, "piper", str(model), words, speed, seconds=30)
            except EngineFailure as failure:
                self._piper.stop()
                if self._model:  # Or else the voice has been closed.
                    self._model = None
                    cure = failure.cure or f"Its files in {model.parent} may be damaged: fetch them again."
                    self._report(f"The Piper voice does not work ({failure}). {cure}{STANDS_IN}")
        return self._render_with_system(words, speed)

    def recite(self, text: str, speed: float = 1.0) -> Samples:
        """Return a whole text as the hub would say it."""
        parts = [np.zeros(0, np.float32)]
        for phrase in Pronouncer(self._language).phrases(text):
            parts += [self.render(phrase.words, phrase.pace * speed), np.zeros(phrase.pause, np.float32)]
        return np.concatenate(parts[:-1] or parts)

    def close(self) -> None:
        self._model = None
        self._piper.close()
        self._system.close()

    def _find_piper(self, name: str, models: Path) -> None:
        offered = piper_voices(self._language)
        try:
            if not find_spec("piper_tts"):  # Only the engine's process imports it.
                raise Problem(library_trouble("piper_tts", ModuleNotFoundError()))
            if voice := offered.get("piper-ljspeech" if name == "piper" else name):
                self._model = voice.obtain(models) / min(voice.files, key=len)
            elif (file := Path(name).expanduser()).is_file() and Path(f"{file}.json").is_file():
                self._model = file
            else:
                cure = "`voicemind voices` lists them. One of your own is two files, FILE.onnx and FILE.onnx.json."
                raise Problem(f"There is no voice {name!r} for {self._language.data['language']['name']}. {cure}")
        except Problem as problem:
            self._report(f"{problem}{STANDS_IN}")

    def _render_with_system(self, words: str, speed: float) -> Samples:
        # A voice that hangs every time would hold up every line, so it is tried again only now and then.
        if len(self._failures) < FAILURES_BEFORE_REST or time.monotonic() > self._failures[-1][0] + REST_SECONDS:
            try:
                if self._system_voice is None:
                    self._system_voice = self._choose_system_voice()
                sound = _render(self._system, "system", self._system_voice, words, speed, seconds=5)
                self._failures.clear()
                return sound
            except EngineFailure as failure:
                trouble = f"The system's voice does not work ({failure}). {failure.cure or system.CURE}"
                self._failures.append((time.monotonic(), trouble))
        raise Problem(self._failures[-1][1])

    def _choose_system_voice(self) -> str:
        try:
            voices = system.installed(self._system)
        except EngineFailure:
            return ""  # One odd voice on Windows breaks the whole listing, but the default may still speak.
        suited = system.suited(voices, self._language)
        if self._wanted != SYSTEM:
            if voice := system.named([*suited, *voices], self._wanted):
                return voice.id
            self._report(f"There is no voice {self._wanted!r}. `voicemind voices` lists them.")
        if not suited:
            self._report(f"No voice here speaks {self._language.data['language']['name']}. {system.CURE}")
        return suited[0].id if suited else ""


def _render(process: EngineProcess, engine: str, voice: str, words: str, speed: float, seconds: float) -> Samples:
    from voicemind.audio.files import decode  # Not before it is needed, as the page comes first.

    file = process.ask(engine, seconds, voice=voice, text=words, speed=speed)  # It is AIFF on macOS, and else WAV.
    try:
        blocks = [frames.mean(axis=1) for frames in decode(io.BytesIO(file), SPEAKING_RATE)]
    except (ValueError, EOFError, OSError):
        raise EngineFailure("it wrote no sound") from None
    return polish(np.concatenate([np.zeros(0, np.float32), *blocks]))
