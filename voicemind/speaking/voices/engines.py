"""Runs the speech engines in a child process, so that a hang or a crash of theirs costs one line at most.

It is run as a script and imports nothing of ours. It reads pickled jobs, and answers each with a pickle of
whether it worked and its result. It ends with its input, so it does not outlive the hub.
"""

import ctypes
import io
import json
import math
import os
import pickle
import signal
import sys
import tempfile
import threading
import wave
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

WORDS_A_MINUTE = 170
_SAPI_USUAL, _SAPI_STEP = 156.63, 1.11  # The words a minute that pyttsx3 takes for SAPI's rate 0, and one step's ratio.
_MEMORY = "/dev/shm"  # Not os.memfd_create, which some builds of Python lack.


class SystemEngine:
    """Speaks with pyttsx3. On Windows only an engine's first line is spoken, so each line gets a fresh engine."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._engine: Any = None

    def voices(self) -> list[dict[str, object]]:
        engine = self._fresh()
        default = engine.getProperty("voice")
        return [
            {
                "id": str(voice.id),
                "name": str(voice.name),
                "languages": [str(tag) for tag in voice.languages],
                "default": voice.id == default,
            }
            for voice in engine.getProperty("voices")
        ]

    def render(self, voice: str | None, text: str, speed: float) -> bytes:
        engine = self._fresh()
        finished = threading.Event()
        errors: list[Exception] = []
        engine.connect("finished-utterance", lambda **_: finished.set())
        engine.connect("error", lambda exception, **_: errors.append(exception))
        if voice:
            engine.setProperty("voice", voice)
        rate = _sapi_rate(speed) if engine.driver_name == "sapi5" else round(WORDS_A_MINUTE * speed)
        engine.setProperty("rate", rate)
        with self._file() as file:
            engine.save_to_file(text, str(file))
            engine.runAndWait()
            if errors:
                raise errors[0]
            if engine.driver_name == "espeak":  # The one driver that returns before its file is written.
                finished.wait()
            return file.read_bytes()

    def _fresh(self) -> Any:  # noqa: ANN401
        import pyttsx3

        self._engine = None  # An eSpeak engine unhooks the library's one callback as it dies, so it must die first.
        self._engine = pyttsx3.Engine()
        return self._engine

    @contextmanager
    def _file(self) -> Iterator[Path]:
        """Provide the file that pyttsx3 renders to. A line may name a private card, so it is deleted once read."""
        if sys.platform == "linux" and os.access(_MEMORY, os.W_OK):  # The voices of other systems need a real file.
            with tempfile.TemporaryFile(dir=_MEMORY) as memory:  # It has no name, so it goes with this process.
                yield Path(f"/proc/self/fd/{memory.fileno()}")
        else:
            self._scratch.mkdir(mode=0o700, exist_ok=True)  # macOS clears away what has lain idle for days.
            with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
                yield Path(folder) / "line.wav"


def _sapi_rate(speed: float) -> float:
    """Return the words a minute that give SAPI's nearest whole step. pyttsx3 truncates, so this aims past the step."""
    step = round(math.log(speed, _SAPI_STEP))
    return _SAPI_USUAL * math.pow(_SAPI_STEP, step + math.copysign(0.5, step))


@lru_cache(maxsize=1)
def _load_piper(model: str) -> Any:  # noqa: ANN401
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The recogniser needs the other cores more.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # Or working memory is kept for good.
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text(encoding="utf-8")))
    return PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), config)


def render_piper(voice: str, text: str, speed: float) -> bytes:
    from piper_tts import SynthesisConfig

    piper = _load_piper(voice)
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, piper.config.sample_rate, 0, "NONE", ""))  # Piper sets none if it finds nothing to say.
        manner = SynthesisConfig(length_scale=piper.config.length_scale / speed)
        piper.synthesize_wav(text, file, manner, set_wav_format=False)
    with suppress(AttributeError, TypeError):  # Only glibc has this, and would keep 50 MB that Piper has freed.
        ctypes.CDLL(None).malloc_trim(0)
    return sound.getvalue()


def serve(scratch: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the hub's to answer.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # The drivers print.
    system = SystemEngine(scratch)
    jobs: dict[str, Any] = {"voices": system.voices, "system": system.render, "piper": render_piper}
    while requests.peek():
        job, arguments = pickle.load(requests)
        try:
            answer = True, jobs[job](**arguments)
        except ImportError as error:  # The hub knows the cure, and this message is never about the line.
            answer = False, error
        except Exception as error:
            # An engine's message may quote the line, and the line may be private.
            answer = False, type(error).__name__ if "text" in arguments else f"{type(error).__name__}: {error}"
        pickle.dump(answer, answers)
        answers.flush()
    with suppress(OSError):
        scratch.rmdir()  # The hub was killed, or it would have done this.


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
