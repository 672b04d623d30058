"""Gathers the evidence for each command that an utterance may be: from the head, and if asked, from the decoder."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.phonemes.dictionary import Dictionary, Sounds
from voicemind.hearing.phonemes.head import Head, encode, frames
from voicemind.hearing.phonemes.scores import PhraseTree, likeliest_sounds
from voicemind.hearing.recognizer import Meaning, gist
from voicemind.hearing.trained import Floats
from voicemind.hearing.whisper.matcher import Matcher
from voicemind.hearing.whisper.model import WhisperModel, levelled
from voicemind.language.phrases import Phrasebook

_SHORTLIST = 24  # Phrases.
_MOST_LOST = 5  # Phonemes of a phrase that the head may have missed.
_BEAMS = 5
_SOUNDS_A_TOKEN = 2.3
_LEAD, _TAIL, _LEAST_WINDOW = 0.5, 1.5, 4.0  # Seconds. With less silence around the speech, the decoder repeats itself.


@dataclass(frozen=True, slots=True)
class Candidate:
    """One thing that may have been said, and the probabilities that the head and the decoder give it."""

    meaning: Meaning
    text: str = field(repr=False)
    sounds: int
    head: float
    decoder: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    commands: tuple[Candidate, ...]
    unlisted: float  # The head's probability that it was none of the phrases.
    named: float  # The part of that which is a player's name.
    free: float  # Its probability for the phonemes that it likes best, whatever they spell.
    sounds: int  # How many phonemes the head heard.
    collision: float  # The log odds that two calls overlap.
    looks: tuple[Floats, ...] = field(repr=False)  # The head's probabilities of each phoneme at each moment.
    talk: Candidate | None = None  # The decoder's guesses that are no command, once it has been asked.
    transcript: Candidate | None = None  # The likeliest of those, with the probability of all that spell it.


class Witnesses:
    def __init__(self, model: WhisperModel, folder: Path, phrasebook: Phrasebook) -> None:
        self._model = model
        self._book = phrasebook
        self._head = Head(folder)
        self._matcher = Matcher(phrasebook)
        self._dictionary = Dictionary(folder, phrasebook.language)
        spelled = {self._sounds(phrase): (phrase, intent) for phrase, intent in phrasebook.phrases.items()}
        self._phrases = [
            Candidate((intent,), text, len(sounds), 0) for sounds, (text, intent) in spelled.items() if sounds
        ]
        self._tree = PhraseTree(list(filter(None, spelled)))

    def ask_head(self, speech: Samples, names: Sequence[str] = ()) -> Evidence:
        moments, collision = self._head(encode(self._model, speech))
        return self._scored((moments,), collision, names)

    def ask_decoder(
        self, speech: Samples, first: Evidence, names: Sequence[str] = (), *, sentence: bool = False
    ) -> Evidence:
        """Add the decoder's guesses, each checked by the head. They may be sentences that no list holds.

        The decoder needs a wider window. The head reads that too, since it errs differently there, and costs little.
        For a `sentence`, which is like no phrase, it is prompted with the words of table talk and may write more.
        """
        seconds = len(speech) / HEARING_RATE
        sound = np.pad(levelled(speech), (round(_LEAD * HEARING_RATE), 0))
        encoded = self._model.encode(sound, max(_LEAST_WINDOW, np.ceil(_LEAD + seconds + _TAIL)))
        again, _ = self._head(frames(encoded, _LEAD, len(speech)))
        evidence = self._scored((*first.looks, again), first.collision, names)
        tokens = 3 + int(seconds * self._book.language.data["hearing"]["tokens_a_second"])
        prompt = self._book.prompt
        if sentence:
            spelled = (" ".join(self._book.words(name)).title() for name in names if name.isascii())
            prompt = ", ".join([self._book.sentence_prompt, *spelled])
            tokens = max(tokens, 3 + int(evidence.sounds / _SOUNDS_A_TOKEN))
        guesses = self._model.guesses(encoded, prompt, _BEAMS, tokens)
        texts = [self._matcher.once(guess.text) for guess in guesses]
        heads = _mean(PhraseTree([*map(self._sounds, texts)]), evidence.looks)
        written = [
            Candidate(self._book.parse_transcript(text), text, len(self._sounds(text)), head, guess.probability)
            for guess, text, head in zip(guesses, texts, heads, strict=True)
        ]
        pooled = _pooled([*evidence.commands, *written], max)
        talk = next((one for one in pooled if not one.meaning), Candidate((), texts[0], 0, 0))
        commands = tuple(one for one in pooled if one.meaning)
        return replace(evidence, commands=commands, talk=talk, transcript=self._transcript(written))

    def _transcript(self, written: Sequence[Candidate]) -> Candidate | None:
        alike = defaultdict(list)
        for one in (one for one in written if not one.meaning):
            alike["".join(self._book.words(one.text))].append(one)
        pooled = (replace(some[0], decoder=sum(one.decoder for one in some)) for some in alike.values())
        return max(pooled, key=lambda one: one.decoder, default=None)

    def _scored(self, looks: tuple[Floats, ...], collision: float, names: Sequence[str]) -> Evidence:
        heard = [*map(likeliest_sounds, looks)]
        sounds = max(map(len, heard))
        odds = _mean(self._tree, looks, sounds + _MOST_LOST)
        others = _mean(PhraseTree([*heard, *map(self._sounds, names)]), looks)
        likeliest = [replace(self._phrases[index], head=odds[index]) for index in np.argsort(-odds)[:_SHORTLIST]]
        unlisted = max(0.0, 1 - odds.sum())
        named = min(unlisted, others[len(heard) :].sum())
        return Evidence(_pooled(likeliest), unlisted, named, others[: len(heard)].max(), sounds, collision, looks)

    def _sounds(self, text: str) -> Sounds:
        return self._dictionary.sounds(self._book.words(text))


def _mean(tree: PhraseTree, looks: Sequence[Floats], longest: int | None = None) -> NDArray[np.float64]:
    return np.asarray(np.mean([tree.probabilities(moments, longest) for moments in looks], axis=0))


def _pooled(candidates: Sequence[Candidate], heads: Callable[[Iterable[float]], float] = sum) -> tuple[Candidate, ...]:
    """Merge those that mean the same into the one that the head likes best, so "ready" is no rival to "we're ready"."""
    alike = defaultdict(list)
    for candidate in sorted(candidates, key=lambda one: -one.head):
        alike[gist(candidate.meaning)].append(candidate)
    return tuple(
        replace(some[0], head=heads(one.head for one in some), decoder=sum(one.decoder for one in some))
        for some in alike.values()
    )
