"""A library that is built for AVX2 kills the process on an older processor, with no exception to catch."""

import json
import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from tests.support import korean
from tests.support.speech import MODELS, clearly, measured_model, scene
from voicemind.language.understanding.model import ENCODER

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="Only an x86-64 Python can lack AVX2."),
]

# The emulator would warn at every thread of the two features that are taken out.
OLD_PYTHON = ("qemu-x86_64", "-cpu", "IvyBridge,-x2apic,-tsc-deadline", sys.executable, "-X", "faulthandler")

# These are not a whole hub, because QEMU 7.2 crashes when PortAudio closes a stream. They start no child process,
# which would run on the real processor. Whisper's warm-up is cut short, and Vosk has two phrases, to save time.
WHISPER = """
import sys
from voicemind.cli.main import main
from voicemind.hearing.whisper.model import WhisperModel
encode = WhisperModel.encode
WhisperModel.encode = lambda model, sound, window: encode(model, sound, min(window, 2))
main(["hear", "--json", "--recognizer", "whisper", "--models", sys.argv[1], "-"])
"""
VOSK_AND_THE_REST = """
import pathlib, sys
import numpy, sounddevice, voicemind.hub.running, voicemind.hearing.echo.filter
from voicemind.hearing.vosk.decoder import KaldiDecoders
print(KaldiDecoders(pathlib.Path(sys.argv[1])).guided(["좋아요", "아니요"])(numpy.load(sys.argv[2]))[0].text)
"""


def emulated(code, *arguments, given=""):
    # A machine may pin NumPy's routines to its own processor, which the emulated one is not.
    env = {name: value for name, value in os.environ.items() if name != "OPENBLAS_CORETYPE"}
    command = [*OLD_PYTHON, "-c", code, *arguments]
    result = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_without_avx2_both_recognisers_hear_and_the_encoder_understands(tmp_path):
    call, yes = tmp_path / "call.wav", tmp_path / "yes.npy"
    np.save(yes, scene(0.2, korean.clearly("좋아요"), 0.1))
    with ThreadPoolExecutor() as pool:
        vosk = pool.submit(emulated, VOSK_AND_THE_REST, korean.MODEL, yes)
        measured_model()
        ENCODER.obtain(MODELS)  # Here, since it is slow under the emulator.
        soundfile.write(call, scene(0.3, clearly("forty-two", 22_050), 0.3, rate=22_050), 22_050)  # So it is resampled.
        lines = "\n".join(map(json.dumps, [{"file": str(call)}, {"text": "let's have a game then"}]))
        heard = [json.loads(answer)["heard"] for answer in emulated(WHISPER, MODELS, given=lines)]
    assert heard == [[{"command": "card", "card": 42}], [{"command": "start"}]]
    assert vosk.result() == ["좋아요"]
