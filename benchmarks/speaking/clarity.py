"""Measures how clearly a voice calls the hundred cards: python -m benchmarks.speaking.clarity [VOICE]...

Plain whisper-base.en stands in for a player: no prompt, no phrases, and none of the hub's own ear. A card counts if it
is the first number that Whisper writes down. Each is heard clean, and then with reverberation and pink noise.
"""

import argparse
import re
from contextlib import closing

import numpy as np
import soxr

from tests.support.speech import MODELS
from voicemind import language
from voicemind.audio.sound import HEARING_RATE, SPEAKING_RATE, Samples
from voicemind.commands import are_twins
from voicemind.hearing import models
from voicemind.hearing.whisper.model import WhisperModel
from voicemind.rules import CARDS
from voicemind.speaking.voices.choice import Voice

ENGLISH = language.load("en")
_NUMBERS = {ENGLISH.spell(number).replace("-", " "): number for number in range(101)}


class Ear:
    def __init__(self) -> None:
        self._model = WhisperModel(models.WHISPERS["whisper-base.en"].obtain(MODELS), "en")

    def hear(self, sound: Samples) -> str:
        sound = np.pad(soxr.resample(sound, SPEAKING_RATE, HEARING_RATE), (HEARING_RATE // 5, 0))
        encoded = self._model.encode(sound * (0.5 / np.abs(sound).max()), window=10)
        [guess] = self._model.guesses(encoded, prompt="", beams=1, tokens=10)
        return guess.text


def first_number(text: str) -> int | None:
    """Return the first number in digits or words. "1818" is how Whisper may write the hub's "eighteen, one eight"."""
    text = re.sub(r"\b(1[3-9])\1\b", r"\1", text.lower().replace("-", " "))
    found = re.search(rf"\d+|\b(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\b", text)
    return None if found is None else int(found[0]) if found[0].isdigit() else _NUMBERS[found[0]]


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
    parser.add_argument("voices", nargs="*", default=["system", "piper-john"])
    voices, ear = parser.parse_args().voices, Ear()
    print("| Voice | Room | Right, of 100 | A teen for its ten, or the reverse | Missed |\n|---|---|---|---|---|")
    for name in voices:
        with closing(Voice(name, ENGLISH, MODELS, print)) as voice:
            clean = {card: voice.recite(str(card)) for card in CARDS}
        for room, sounds in ("clean", clean), ("kitchen", {card: in_a_kitchen(clean[card], card) for card in CARDS}):
            texts = {card: ear.hear(sound) for card, sound in sounds.items()}
            missed = {card: text for card, text in texts.items() if first_number(text) != card}
            twins = sum(are_twins(card, first_number(text) or 0) for card, text in missed.items())
            print(f"| {name} | {room} | {100 - len(missed)} | {twins} | {missed} |", flush=True)


if __name__ == "__main__":
    main()
