"""Reads what a player said or typed as commands, from the phrases of a language file.

The whole text must be phrases, bar a few words such as "okay" and "please". That is what keeps "I had forty-one!" from
laying a card. Text is compared without its spaces, which recognisers and typists put in different places.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from voicemind.commands import Intent, Verb
from voicemind.errors import Problem
from voicemind.language import Language
from voicemind.language.meanings import MEANINGS
from voicemind.rules.progress import CARDS, SETUPS

SLOTS = {"{card}": CARDS, "{players}": range(min(SETUPS), max(SETUPS) + 1)}

_MOST_WORDS = 24
_MOST_CALLS = 4
# "1.5", "10:30", "-5" and "$5" hold no card, so their signs are kept and match nothing. "40.3" is forty-three.
_TOKEN = re.compile(r"[2-9]0(?=[.,][1-9](?![0-9]))|[0-9]+(?:[.,:/][0-9]+)*|[^\W0-9_]+|[$€£¥₩%+=]|(?<!\S)-(?=[0-9])")
_APOSTROPHES = re.compile("['’ʼ`]")


class Phrasebook:
    def __init__(self, language: Language, extra: Mapping[str, Sequence[str]] | None = None) -> None:
        """Read the language's phrases. The user's own in `extra`, by the names in `MEANINGS`, win over them."""
        self.language = language
        hearing = language.data.get("hearing", {})
        self.name: tuple[str, ...] = tuple(self._expand(language.data["phrases"]["wake"]))
        self.before: tuple[str, ...] = (*hearing.get("before", ()), *self.name)
        self.after: tuple[str, ...] = (*hearing.get("after", ()), *self.name)
        self.decoys: tuple[str, ...] = tuple(hearing.get("decoys", ()))
        self.prompt: str = hearing.get("prompt", "")
        self.sound_alikes: Mapping[str, Sequence[str]] = language.data.get("sound_alikes", {})
        self._numbers = {str(card): language.spell(card).replace("-", " ") for card in SLOTS["{card}"]}
        self._extra = dict(self._own_phrases(extra or {}))

    @cached_property
    def phrases(self) -> Mapping[str, Intent]:
        """Every phrase, written out with its numbers in words, and what it means."""
        return self._built_in | self._extra

    @property
    def own_phrases(self) -> list[str]:
        """The phrases that only the user gave."""
        return [phrase for phrase in self._extra if phrase not in self._built_in]

    @cached_property
    def _built_in(self) -> dict[str, Intent]:
        return {
            phrase: intent
            for name, templates in self.language.data["phrases"].items()
            for phrase, intent in self._meanings(name, templates)
        }

    def spellings(self, number: int) -> tuple[str, ...]:
        """Return the ways to say a number, the usual one first."""
        others = self.language.data.get("number_words", {}).get(str(number), ())
        return (self._numbers[str(number)], *others)

    def words(self, text: str) -> list[str]:
        """Return the text as it is compared: lower case, numbers in words, no punctuation."""
        plain = _APOSTROPHES.sub("", unicodedata.normalize("NFKC", text).casefold())
        return " ".join(self._numbers.get(token.removeprefix("0"), token) for token in _TOKEN.findall(plain)).split()

    def parse(self, text: str, *, by_ear: bool = False) -> tuple[Intent, ...]:
        """Return the commands in a text, or none for chatter. `by_ear` also takes the sound-alikes of one phrase."""
        words = self.words(text)
        if len(words) > _MOST_WORDS:
            return ()
        intents = _together(self._split(words))
        if by_ear and not intents:
            words = self._respelled(words)
            said = self._split(words)
            intents = _together(said) if len(set(said)) == 1 else ()
        addressed = any(self._key(name) in "".join(words) for name in self.name)
        return tuple(replace(intent, addressed=addressed) for intent in intents)

    def _split(self, words: list[str]) -> list[Intent]:
        """Return the fewest phrases that make up all the words, so that "forty two" is one card."""
        best: dict[int, list[Intent]] = {0: []}
        for end in range(1, len(words) + 1):
            ways = []
            for start, intents in best.items():
                key = "".join(words[start:end])
                if key in self._keys:
                    ways.append([*intents, self._keys[key]])
                elif (key in self._before and end < len(words)) or (key in self._after and intents):
                    ways.append(intents)
            if ways:
                best[end] = min(ways, key=len)
        return best.get(len(words), [])

    def _respelled(self, words: list[str]) -> list[str]:
        text = f" {' '.join(words)} "
        for spelling, right in self._respellings.items():
            text = text.replace(f" {spelling} ", f" {right} ")
        return self.words(text)

    @cached_property
    def _respellings(self) -> dict[str, str]:
        return {" ".join(self.words(one)): right for right, some in self.sound_alikes.items() for one in some}

    def _key(self, phrase: str) -> str:
        return "".join(self.words(phrase))

    @cached_property
    def _keys(self) -> dict[str, Intent]:
        return {self._key(phrase): intent for phrase, intent in self.phrases.items()}

    @cached_property
    def _before(self) -> set[str]:
        return set(map(self._key, self.before))

    @cached_property
    def _after(self) -> set[str]:
        return set(map(self._key, self.after))

    def _expand(self, templates: Sequence[str]) -> Iterator[str]:
        from hassil import parse_sentence  # Slow to import, and the page must come up first.
        from hassil.sample import sample_sentence

        rules = {name: parse_sentence(rule) for name, rule in self.language.data.get("phrase_rules", {}).items()}
        for template in templates:
            for phrase in sample_sentence(parse_sentence(template), expansion_rules=rules, expand_lists=False):
                yield " ".join(phrase.split())

    def _meanings(self, name: str, templates: Sequence[str]) -> Iterator[tuple[str, Intent]]:
        for phrase in self._expand(templates):
            slot = next((slot for slot in SLOTS if slot in phrase), None)
            if slot is None:
                yield phrase, MEANINGS[name]
                continue
            for number in SLOTS[slot]:
                for spelling in self.spellings(number):
                    yield phrase.replace(slot, spelling), replace(MEANINGS[name], number=number)

    def _own_phrases(self, extra: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Intent]]:
        for name, templates in extra.items():
            if name not in MEANINGS:
                raise Problem(f"There is no command {name!r} to give a phrase. Choose one of: {', '.join(MEANINGS)}.")
            for template in templates:
                yield from self._own_phrase(name, template)

    def _own_phrase(self, name: str, template: str) -> list[tuple[str, Intent]]:
        number = MEANINGS[name].verb.row.number
        slot = number and f"{{{number}}}"
        bad = f"The phrase {template!r} for {name}"
        try:
            written = list(self._expand([template])) if template.strip() else [""]
        except Exception as error:  # hassil raises its own errors, ValueError and AssertionError.
            raise Problem(f"{bad} cannot be read. Close each ( and [ that it opens, and use no < >.") from error
        if any(re.findall(r"\{.*?\}", phrase) not in ([], [slot]) for phrase in written):
            raise Problem(f"{bad} may hold {f'only one {slot}' if slot else 'nothing in { }'}. Take the rest out.")
        if slot == "{card}" and any(slot not in phrase for phrase in written):
            raise Problem(f"{bad} names no card. Put {{card}} where the number goes.")
        if not all(map(self.words, written)):
            raise Problem(f"{bad} has no words that must be said. Add one, or take the phrase out.")
        return list(self._meanings(name, [template]))


def _together(said: list[Intent]) -> tuple[Intent, ...]:
    """Return what several phrases in one breath come to: one command, or a few calls that a "stop" may end."""
    plural = {intent.verb for intent in said if intent.together}
    intents = list(dict.fromkeys(replace(intent, together=intent.verb in plural) for intent in said))
    if len(intents) > 1:
        intents = [intent for intent in intents if intent.verb is not Verb.WAKE]
    if len(intents) <= 1:
        return tuple(intents)
    calls = intents[:-1] if intents[-1].verb is Verb.REFOCUS else intents
    if len(calls) > _MOST_CALLS or any(call.verb is not Verb.CARD for call in calls):
        return ()
    cards = [call.number or 0 for call in calls]
    # "Four two" and "a hundred and one" are one number badly said, not two calls.
    if any(later < min(earlier, 10) for earlier, later in pairwise(cards)):
        return ()
    return tuple(intents)
