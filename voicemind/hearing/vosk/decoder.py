"""Wraps the Vosk library, and checks first for the faults that would kill the process inside it."""

import ctypes
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import vosk

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.errors import Problem

_GUESSES = 8
_PEAK = 20_000  # Of 32,767. Vosk's features follow the level, and it hears quiet speech worse.
_RENEW_AFTER = 120 * HEARING_RATE  # A decoder keeps every state of its graph that it has visited.


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: float  # Seconds into the utterance.
    end: float


@dataclass(frozen=True, slots=True)
class VoskGuess:
    words: tuple[Word, ...]
    behind: float = 0.0  # How much less likely than the best guess, as a natural logarithm.

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


Decoder = Callable[[Samples], Sequence[VoskGuess]]  # The best guess comes first, and there is always one.


class KaldiDecoders:
    """Loads a Vosk model, and makes decoders from it."""

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self._folder = folder
        self._takes_grammar = _check_files(folder)
        vosk.SetLogLevel(-2)
        self._model = self._made(vosk.Model, _openable_path(folder))

    def knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) > 0)  # Word 0 is the empty word, which aborts a grammar.

    def free(self) -> Decoder:
        return _Decoder(lambda: self._made(vosk.KaldiRecognizer, self._model, HEARING_RATE))

    def guided(self, sentences: Sequence[str]) -> Decoder | None:
        if not self._takes_grammar:  # A large model's graph is fixed.
            return None
        grammar = json.dumps(sentences, ensure_ascii=False)  # Vosk's parser knows no \u escapes.
        return _Decoder(lambda: self._made(vosk.KaldiRecognizer, self._model, HEARING_RATE, grammar))

    def _made(self, make: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
        try:
            return make(*arguments)
        except Exception as error:  # Vosk raises nothing narrower.
            raise _damaged(self._folder, "cannot be loaded") from error


class _Decoder:
    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        self._renew()

    def _renew(self) -> None:
        self._kaldi = self._make()
        self._kaldi.SetWords(True)
        self._kaldi.SetMaxAlternatives(_GUESSES)
        self._fed = 0

    def __call__(self, speech: Samples) -> list[VoskGuess]:
        if self._fed > _RENEW_AFTER:
            self._renew()
        level = _PEAK / max(float(np.abs(speech).max()), 1e-4)
        # The listener has found the end already, so Vosk's own idea of it is ignored.
        self._kaldi.AcceptWaveform((speech * level).astype(np.int16).tobytes())
        guesses = read_guesses(self._kaldi.FinalResult(), self._fed / HEARING_RATE)
        self._fed += len(speech)
        return guesses


def read_guesses(result: str, began: float) -> list[VoskGuess]:
    """Parse Vosk's result, with times counted from `began`. Vosk's own count all the sound that it was ever fed."""
    alternatives = json.loads(result).get("alternatives") or [{}]  # Vosk leaves out any key that is empty.
    best = max(alternative.get("confidence", 0.0) for alternative in alternatives)
    guesses = [
        VoskGuess(
            tuple(Word(word["word"], word["start"] - began, word["end"] - began) for word in said.get("result", ())),
            best - said.get("confidence", 0.0),
        )
        for said in alternatives
    ]
    return sorted(guesses, key=lambda guess: guess.behind)


def _check_files(folder: Path) -> bool:
    """Raise unless the files that Vosk reads are there, and return whether the model takes a grammar."""
    current = (folder / "am").is_dir()
    graph = "graph/" if current else ""
    fixed = (folder / f"{graph}HCLG.fst").is_file()
    needed = ["am/final.mdl", "conf/mfcc.conf", "conf/model.conf"] if current else ["final.mdl", "mfcc.conf"]
    needed += [graph + name for name in (["HCLG.fst"] if fixed else ["HCLr.fst", "Gr.fst", "disambig_tid.int"])]
    if (folder / "ivector").is_dir():
        needed.append("ivector/final.ie")  # Without it Vosk loads, and fails at the first word.
    for name in needed:
        if not (folder / name).is_file() or not (folder / name).stat().st_size:
            raise _damaged(folder, f"lacks {name}")
    return not fixed


def _damaged(folder: Path, fault: str) -> Problem:
    return Problem(f"The Vosk model in {folder} {fault}. Remove that folder, and unzip or download it again.")


def _openable_path(folder: Path) -> str:
    """Return a path that Vosk can open. On Windows that must be ASCII, as a folder's short 8.3 name is."""
    path = str(folder)
    if sys.platform == "win32" and not path.isascii():
        short = ctypes.create_unicode_buffer(1024)
        ctypes.windll.kernel32.GetShortPathNameW(str(folder.resolve()), short, len(short))
        path = short.value
        if not path or not path.isascii():
            raise Problem(f"Vosk cannot open {folder}. Use --models with a folder named in plain English letters.")
    return path
