"""Gathers the evidence for each command that an utterance may be: from the head, and if asked, from the decoder."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from anyascii import anyascii

from voicemind.audio.sound import Samples
from voicemind.hearing.phonemes.dictionary import Dictionary, Sounds
from voicemind.hearing.phonemes.head import Head, window
from voicemind.hearing.phonemes.scores import PhraseTree, likeliest_sounds
from voicemind.hearing.recognizer import Meaning, gist
from voicemind.hearing.whisper.model import WhisperModel, levelled
from voicemind.language.phrases import Phrasebook
from voicemind.trained import Floats

_SHORTLIST = 24  # Phrases.
_MOST_LOST = 5  # Phonemes of a phrase that the head may have missed.
_BEAMS = 4  # They take a sixth longer than one.
_MAY_ASK = 2.0  # In favour of a guess with a question mark. To obey a question is worse than to doubt a wish.
_SOUNDS_A_TOKEN = 1.8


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
    talk: Candidate | None = None  # The decoder's guesses that are no command, once it has been asked.
    written: Sequence[Candidate] = ()  # All its guesses, the best first.


class Witnesses:
    def __init__(self, model: WhisperModel, folder: Path, phrasebook: Phrasebook) -> None:
        self._model = model
        self._book = phrasebook
        self._head = Head(folder)
        self._dictionary = Dictionary(folder, phrasebook.language)
        spelled = {self._sounds(phrase): (phrase, intent) for phrase, intent in phrasebook.phrases.items()}
        self._phrases = [
            Candidate((intent,), text, len(sounds), 0) for sounds, (text, intent) in spelled.items() if sounds
        ]
        self._tree = PhraseTree(list(filter(None, spelled)))

    def evidence(self, speech: Samples, names: Sequence[str] = ()) -> Iterator[Evidence]:
        """Yield the head's evidence, and then, if that is not enough, the same with the decoder's guesses added.

        Those may be sentences that no list holds. The head checks each of them.
        """
        encoded = self._model.encode(levelled(speech), window(speech))
        moments, collision = self._head(np.array(encoded, np.float32)[0])
        yield (first := self._scored(moments, collision, names))
        guesses = self._model.guesses(encoded, _BEAMS, 4 + int(first.sounds / _SOUNDS_A_TOKEN))
        guesses.sort(key=lambda guess: -guess.probability * (_MAY_ASK if "?" in guess.text else 1))
        sounds = [self._sounds(guess.text) for guess in guesses]
        written = [
            Candidate(self._book.parse_transcript(guess.text), guess.text, len(its), head, guess.probability)
            for guess, its, head in zip(guesses, sounds, PhraseTree(sounds).probabilities(moments), strict=True)
        ]
        pooled = _pooled([*first.commands, *written], max)
        talk = next((one for one in pooled if not one.meaning), Candidate((), "", 0, 0))
        yield replace(first, commands=tuple(one for one in pooled if one.meaning), talk=talk, written=written)

    def _scored(self, moments: Floats, collision: float, names: Sequence[str]) -> Evidence:
        heard = likeliest_sounds(moments)
        odds = self._tree.probabilities(moments, len(heard) + _MOST_LOST)
        free, *of_names = PhraseTree([heard, *(self._sounds(anyascii(name)) for name in names)]).probabilities(moments)
        likeliest = [replace(self._phrases[index], head=odds[index]) for index in np.argsort(-odds)[:_SHORTLIST]]
        unlisted = max(0.0, 1 - odds.sum())
        return Evidence(_pooled(likeliest), unlisted, min(unlisted, sum(of_names)), free, len(heard), collision)

    def _sounds(self, text: str) -> Sounds:
        return self._dictionary.sounds(self._book.words(text))


def _pooled(candidates: Sequence[Candidate], heads: Callable[[Iterable[float]], float] = sum) -> tuple[Candidate, ...]:
    """Merge those that mean the same into the one that the head likes best, so "ready" is no rival to "we're ready"."""
    alike = defaultdict(list)
    for candidate in sorted(candidates, key=lambda one: -one.head):
        alike[gist(candidate.meaning)].append(candidate)
    return tuple(
        replace(some[0], head=heads(one.head for one in some), decoder=sum(one.decoder for one in some))
        for some in alike.values()
    )
