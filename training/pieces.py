"""Cuts calls, commands and talk out of the real recordings, and draws from those and from the synthetic voices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from training import steps
from training.acoustics import Acoustics, level
from training.corpus import Recording, Split
from training.lexicon import pronunciations
from training.prompts import Saying, phrasebook
from training.steps import Random, pick
from training.voices import Piece
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Verb

_MARGIN = HEARING_RATE // 10  # The aligner gives a word's faint ends to the pause beside it.
_FADE = HEARING_RATE // 125
_LEAST_A_SOUND = 0.075 * HEARING_RATE  # Quicker words are slurred, and unlike a word that is said by itself.
_LONGEST_TALK = 2.2 * HEARING_RATE
_TENS = range(20, 100, 10)


@dataclass(frozen=True, slots=True)
class Span:
    """Some words in a row in a recording."""

    recording: Recording
    first: int
    last: int

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.recording.words[self.first : self.last + 1])

    @property
    def length(self) -> int:
        return self.recording.words[self.last].end - self.recording.words[self.first].start

    @property
    def pauses(self) -> tuple[int, int]:
        """The silence before it and after it, in samples."""
        words, first, last = self.recording.words, self.first, self.last
        before = words[first - 1].end if first else 0
        after = words[last + 1].start if last + 1 < len(words) else len(self.recording.samples)
        return words[first].start - before, max(0, after - words[last].end)

    @property
    def is_unhurried(self) -> bool:
        return self.length >= _LEAST_A_SOUND * max(
            3, sum(len(pronunciations()[word].split()) for word in self.text.split())
        )

    def piece(self) -> Piece:
        words, (before, after) = self.recording.words, self.pauses
        start, end = words[self.first].start - min(before, _MARGIN // 2), words[self.last].end + min(after, _MARGIN)
        samples = self.recording.samples[start:end].copy()
        ramp = np.linspace(0, 1, _FADE, dtype=np.float32)
        samples[:_FADE] *= ramp
        samples[-_FADE:] *= ramp[::-1]
        return Piece(self.recording.speaker, self.text, samples)


@dataclass(frozen=True)
class Sources:
    """The files that one split's speech is in. It is small, so that it can be sent to another process."""

    data: Path
    split: Split
    real: tuple[Path, ...]
    synthetic: tuple[Path, ...] = ()


class Speech:
    def __init__(self, sources: Sources) -> None:
        self.recordings: list[Recording] = [one for file in sources.real for one in steps.load(file)]
        self.acoustics = Acoustics(sources.data, sources.split, self.recordings)
        self._synthetic: dict[Saying, list[Piece]] = defaultdict(list)
        for saying, piece in (one for file in sources.synthetic for one in steps.load(file)):
            self._synthetic[saying].append(piece)
        self.voices = {piece.speaker for pieces in self._synthetic.values() for piece in pieces}
        self.spans: dict[Saying, dict[str, list[Span]]] = {saying: defaultdict(list) for saying in Saying}
        for saying, span in (found for recording in self.recordings for found in _short_spans(recording)):
            self.spans[saying][span.text].append(span)
        # A common word gets more turns than a rare one, but far from its full share.
        self._turns = {
            saying: [text for text, spans in by_text.items() for _ in range(round(_weight(spans) ** 0.5))]
            for saying, by_text in self.spans.items()
        }

    def synthetic(self, random: Random, saying: Saying) -> Piece:
        return pick(random, self._synthetic[saying])

    def real(self, random: Random, saying: Saying) -> Piece:
        """Return a call, a command or one other word, preferring those that a pause follows."""
        spans = self.spans[saying][pick(random, self._turns[saying])]
        weights = np.array([_weight([span]) for span in spans])
        return spans[random.choice(len(spans), p=weights / weights.sum())].piece()

    def spliced_call(self, random: Random) -> Piece:
        """Return a ten and a digit that one person said at different times, or any call if they said no digit."""
        calls = self.spans[Saying.CALL]
        tens = calls.get(phrasebook().spellings(pick(random, tuple(_TENS)))[0], [])
        digits = calls.get(phrasebook().spellings(int(random.integers(1, 10)))[0], [])
        ten = pick(random, tens).piece() if tens else None
        digits = [span for span in digits if ten and span.recording.speaker == ten.speaker]
        if not ten or not digits:
            return self.real(random, Saying.CALL)
        return joined(ten, pick(random, digits).piece(), -int(random.integers(_MARGIN // 2)))

    def sentence(self, random: Random, longest: float = _LONGEST_TALK) -> Piece:
        recording = pick(random, self.recordings)
        first = last = int(random.integers(max(1, len(recording.words) - 2)))
        wanted = random.uniform(0.3, 1) * longest
        while last + 1 < len(recording.words) and Span(recording, first, last + 1).length < wanted:
            last += 1
        return Span(recording, first, last).piece()


@cache
def speech_of(sources: Sources) -> Speech:
    return Speech(sources)


def joined(first: Piece, second: Piece, gap: int, gain: float = 1.0) -> Piece:
    """Return one piece after the other, at the same level but for `gain`. A gap below 0 overlaps them."""
    start = max(len(first.samples) + gap, HEARING_RATE // 10)
    samples: Samples = np.zeros(max(len(first.samples), start + len(second.samples)), np.float32)
    samples[: len(first.samples)] = first.samples / level(first.samples)
    samples[start : start + len(second.samples)] += second.samples * (gain / level(second.samples))
    return Piece(first.speaker, f"{first.text} {second.text}", samples)


def _weight(spans: Sequence[Span]) -> float:
    return sum((1, 3)[span.pauses[1] > 0] * (1, 2)[span.pauses[0] > 0] for span in spans)


def _short_spans(recording: Recording) -> Iterator[tuple[Saying, Span]]:
    """Yield each number and each command that is said in the recording, and each other single word."""
    for first in range(len(recording.words)):
        for last in range(first, min(first + 2, len(recording.words))):
            span = Span(recording, first, last)
            if (saying := _saying(span.text)) and span.is_unhurried:
                yield saying, span


@cache
def _saying(text: str) -> Saying | None:
    if intent := phrasebook().phrases.get(text):
        is_number = intent.verb is Verb.CARD and intent.number and text == phrasebook().spellings(intent.number)[0]
        return Saying.CALL if is_number else None if intent.number else Saying.COMMAND
    return None if " " in text or pronunciations()[text] in _command_sounds() else Saying.TALK


@cache
def _command_sounds() -> set[str | None]:
    return {pronunciations().get(phrase) for phrase in phrasebook().phrases}
