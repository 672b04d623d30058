"""Measures whether the hub's teens and tens can be confused: python -m benchmarks.speaking.clarity [VOICE]...

Plain whisper-base stands in for a player: no prompt, no phrases. It hears 13 to 19 and 30 to 90 with reverberation and
pink noise, as bare words and as the hub says them. The hub's own recogniser has no part in it.
"""

import argparse
import re
from collections import Counter
from contextlib import closing

import numpy as np
import soxr

from tests.support.speech import MODELS
from voicemind import language
from voicemind.audio.sound import HEARING_RATE, SPEAKING_RATE, Samples
from voicemind.hearing import models
from voicemind.hearing.whisper.model import WhisperModel
from voicemind.speaking.voices import piper
from voicemind.speaking.voices.choice import open_voice, recite

ENGLISH = language.load("en")
PAIRS = {teen: teen % 10 * 10 for teen in range(13, 20)}
TWINS = PAIRS | {ten: teen for teen, ten in PAIRS.items()}
_NUMBERS = {ENGLISH.spell(number): number for number in range(101)}


class Ear:
    def __init__(self) -> None:
        self._model = WhisperModel(models.WHISPERS["whisper-base"].obtain(MODELS), "en")

    def hear(self, sound: Samples) -> str:
        sound = np.pad(soxr.resample(sound, SPEAKING_RATE, HEARING_RATE), (HEARING_RATE // 5, 0))
        encoded = self._model.encode(sound * (0.5 / np.abs(sound).max()), window=10)
        [guess] = self._model.guesses(encoded, prompt="", beams=1, tokens=10)
        return guess.text


def first_number(text: str) -> int | None:
    words = re.findall(r"\d+|[a-z]+(?:-[a-z]+)?", text.lower())
    return next(
        (int(word) if word.isdigit() else _NUMBERS[word] for word in words if word.isdigit() or word in _NUMBERS), None
    )


def understood(text: str) -> int | None:
    """Return the card as heard by a player who knows that "one three" marks a teen, and "exactly" a ten."""
    number = first_number(text)
    if number not in TWINS:
        return number
    teen = min(number, TWINS[number])
    rest = re.sub(r"^\W*\w+", "", text.lower())
    if "exact" in rest:
        return PAIRS[teen]
    return teen if re.search(r"\b(1\d?|one)\b", rest) and first_number(rest) != number else number


def in_a_kitchen(sound: Samples, seed: int, decibels: float = 5) -> Samples:
    """Add 0.4 s of reverberation, and pink noise that far below the speech."""
    chance = np.random.default_rng(seed)
    length = int(0.4 * SPEAKING_RATE)
    walls = chance.normal(size=length) * np.exp(np.linspace(0, -7, length))
    walls *= 0.6 / np.linalg.norm(walls)
    walls[0] = 1
    size = len(sound) + length
    echoed = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(walls, size), size)
    white = np.fft.rfft(chance.normal(size=size))
    noise = np.fft.irfft(white / np.sqrt(np.fft.rfftfreq(size, 1 / SPEAKING_RATE) + 30), size)
    noise *= echoed[: len(sound)].std() / noise.std() * 10 ** (-decibels / 20)
    return np.asarray(echoed + noise, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", nargs="*", default=["system", "piper-ljspeech"])
    parser.add_argument("--rooms", type=int, default=5)
    arguments = parser.parse_args()
    ear = Ear()
    print("| Voice | Said | Right | Taken for its twin | Anything else |\n|---|---|---|---|---|")
    for name in arguments.voices:
        if name in piper.VOICES:
            piper.VOICES[name].obtain(MODELS)
        with closing(open_voice(None if name == "system" else name, ENGLISH, MODELS, print)) as voice:
            for way, word, read in (("bare", ENGLISH.spell, first_number), ("by the hub", str, understood)):
                counts: Counter[str] = Counter()
                for card, twin in TWINS.items():
                    for room in range(arguments.rooms):
                        heard = read(ear.hear(in_a_kitchen(recite(voice, ENGLISH, word(card)), card * 100 + room)))
                        counts["right" if heard == card else "twin" if heard == twin else "other"] += 1
                print(f"| {name} | {way} | {counts['right']} | {counts['twin']} | {counts['other']} |", flush=True)


if __name__ == "__main__":
    main()
