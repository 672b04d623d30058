"""Reads what a player said or typed as commands, from the phrases of a language file.

The whole text must be phrases, bar a few words such as "okay" and "please". That is what keeps "I had forty-one!" from
laying a card. Text is compared without its spaces, which recognisers and typists put in different places.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, islice, pairwise, permutations
from typing import TYPE_CHECKING, NamedTuple

from voicemind.commands import Intent, Verb, are_twins
from voicemind.errors import Problem
from voicemind.language import Language
from voicemind.language.meanings import MEANINGS
from voicemind.language.numbers import Numbers
from voicemind.rules.progress import CARDS, SETUPS

if TYPE_CHECKING:
    from hassil.expression import Sentence

SLOTS = {
    "{card}": CARDS,
    "{players}": range(min(SETUPS), max(SETUPS) + 1),
    "{count}": range(1, max(SETUPS)),
    "{figure}": range(1, 16),  # Wider than any game allows, so that the table can say why "six lives" cannot be.
}

_MOST_WORDS = 24
_MOST_CALLS = 4
_MOST_OWN = 50_000  # Sentences from the user's own phrases. A recogniser lists each one when it opens.

_Span = tuple[int, int]  # The start and the end of a run of words.


class _Said(NamedTuple):
    """One phrase among those of a breath."""

    key: str
    intent: Intent


class Phrasebook:
    def __init__(self, language: Language, extra: Mapping[str, Sequence[str]] | None = None) -> None:
        """Read the language's phrases. The user's own in `extra`, by the names in `MEANINGS`, win over them."""
        self.language = language
        hearing = language.data.get("hearing", {})
        self.name: tuple[str, ...] = tuple(self.expand(language.data["phrases"]["wake"]))
        self.before: tuple[str, ...] = (*hearing.get("before", ()), *self.name)
        self.after: tuple[str, ...] = (*hearing.get("after", ()), *self.name)
        self._pointed: Sequence[str] = hearing.get("pointed", ())
        self.decoys: tuple[str, ...] = tuple(hearing.get("decoys", ()))
        self.sound_alikes: Mapping[str, Sequence[str]] = language.data.get("sound_alikes", {})
        self.numbers = Numbers(language)
        self._ways = {card: (*self.numbers.names(card), *self.numbers.spelled_out(card)) for card in CARDS}
        self._counts = {number: self.numbers.counts(number) for number in SLOTS["{figure}"]}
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
            for phrase, intent in self.meanings(name, templates)
            if not self.numbers.has_idiom(phrase.split())
        }

    def spellings(self, number: int) -> tuple[str, ...]:
        """Return a number's own names, the usual one first."""
        return self.numbers.names(number)

    def ways_to_say(self, number: int) -> tuple[str, ...]:
        """Return all that may stand for a number in a phrase: its names, and then the ways to spell it out."""
        return self._ways[number]

    def words(self, text: str) -> list[str]:
        """Return the text as it is compared: lower case, numbers in words, no punctuation."""
        return self.numbers.words(text)

    def parse(self, text: str, *, sound_alikes: bool = False) -> tuple[Intent, ...]:
        """Return the commands in a text, or none for chatter.

        With `sound_alikes`, a text that is one phrase may spell a word as another that sounds like it.
        """
        words = self.words(text)
        if len(words) > _MOST_WORDS:
            return ()
        repaired = self.numbers.repaired(words)
        intents = _together(self._distinct(self._split(repaired, self.keys))) or self._correction(text)
        if sound_alikes and not intents:
            words = self._respelled(words)
            said = self._split(words, self.keys)
            # Digits sound like the commonest words, and "for two" must not lay 42.
            plain = len({one.intent for one in said}) == 1 and not any(map(self._is_digit_by_digit, said))
            intents = _together(self._distinct(said)) if plain else self._correction(" ".join(words))
        if self.numbers.has_idiom(words) and any(intent.number and not intent.wrong for intent in intents):
            return ()
        addressed = any(self._key(name) in "".join(words) for name in self.name)
        return tuple(replace(intent, addressed=addressed) for intent in intents)

    def parse_transcript(self, text: str) -> tuple[Intent, ...]:
        """Return the commands in what a recogniser wrote, which may have spelled a word as another that sounds alike.

        A sound-alike of several words is talk when alone: "use sure I can" is a shuriken, and "sure I can" is not.
        """
        words = self.words(text)
        return self.parse(text, sound_alikes=len(words) == 1 or " ".join(words) not in self._respellings)

    def _correction(self, text: str) -> tuple[Intent, ...]:
        """Return the correction that names both cards, as "not sixteen, sixty" does, if it has just one reading.

        Digits and punctuation choose between readings: "not 42, 7" is not "not forty, two seven". Without them, two
        numbers that make one are one, so "not sixty one" corrects nothing.
        """
        words = self.numbers.pieces(text)
        cards = self._cards(words)
        readings: dict[int, set[Intent]] = {}
        for wrong, right in permutations(cards, 2):
            first, second = sorted((wrong, right))
            if first[1] > second[0] or not self._fits(words, {"{wrong}": wrong, "{card}": right}):
                continue
            ends = self.numbers.clear_ends(text) & {first[1], second[1]}
            if cards[wrong] != cards[right] and (first[1] in ends or (first[0], second[1]) not in cards):
                readings.setdefault(len(ends), set()).add(Intent(Verb.CORRECT, cards[right], wrong=cards[wrong]))
        best = readings[max(readings)] if readings else ()
        return tuple(best) if len(best) == 1 else ()

    def _cards(self, words: list[str]) -> dict[_Span, int]:
        """Return every run of words that says a card, with that card. The runs may overlap."""
        if len(words) > _MOST_WORDS:
            return {}
        runs = {span: "".join(words[slice(*span)]) for span in combinations(range(len(words) + 1), 2)}
        return {span: self._cards_by_key[key] for span, key in runs.items() if key in self._cards_by_key}

    def _fits(self, words: list[str], slots: Mapping[str, _Span]) -> bool:
        """Return whether the words are one of the `corrections`, with its slots at these spans."""
        marked = list(words)
        for slot, span in sorted(slots.items(), key=lambda item: item[1], reverse=True):
            marked[slice(*span)] = [slot]
        return len(self._split(marked, self._corrections)) == 1

    @cached_property
    def _cards_by_key(self) -> dict[str, int]:
        return {self._key(way): card for card, ways in self._ways.items() for way in ways}

    @cached_property
    def _corrections(self) -> dict[str, Intent]:
        key = cache(lambda word: word if word.startswith("{") else self._key(word))
        phrases = self.expand(self.language.data["corrections"]["correction"])
        return {"".join(map(key, phrase.split())): Intent(Verb.CORRECT) for phrase in phrases}

    def _split(self, words: list[str], keys: Mapping[str, Intent]) -> list[_Said]:
        """Return the fewest of the phrases in `keys` that make up all the words, so that "forty two" is one card."""
        best: dict[int, list[_Said]] = {0: []}
        for end in range(1, len(words) + 1):
            ways = []
            for start, said in best.items():
                key = "".join(words[start:end])
                if key in keys:
                    ways.append([*said, _Said(key, keys[key])])
                elif (key in self._before and end < len(words)) or (key in self._after and said):
                    ways.append(said)
            if ways:
                best[end] = min(ways, key=len)
        return best.get(len(words), [])

    def _distinct(self, said: list[_Said]) -> list[Intent]:
        """Return the meanings without a card that is only said again, or none if two numbers run into each other."""
        intents = [one.intent for one in said[:1]]
        for earlier, later in pairwise(said):
            if not (earlier.key.endswith(self._card_keys(earlier)) and later.key.startswith(self._card_keys(later))):
                intents.append(later.intent)
            elif self._run_together(earlier, later):
                return []
            elif later.intent.number != earlier.intent.number:
                intents.append(later.intent)
        return intents

    def _run_together(self, earlier: _Said, later: _Said) -> bool:
        """Return whether two numbers with no word between them may be something other than what they seem.

        A digit beside another number may be counting, a time, a false start or a number that is no card: "one two
        three", "two thirty", "two, twenty-seven", "two hundred". The same card again is safe ("twenty-seven, two
        seven"), unless the digits can be parted in another place ("seven seven seven", "thirty three oh").
        """
        first, second = earlier.intent.number or 0, later.intent.number or 0
        in_digits = [(one.intent.number or 0) < 10 or self._is_digit_by_digit(one) for one in (earlier, later)]
        if first != second:  # "Thirty, thirteen" is far likelier to be one voice correcting itself than two calls.
            return any(in_digits) or are_twins(first, second)
        return self.numbers.said_digit_by_digit and in_digits[1] and (in_digits[0] or first % 10 == 0)

    def _card_keys(self, said: _Said) -> tuple[str, ...]:
        """Return the keys of all the ways to say the phrase's card, or none if it takes no card."""
        card = _card(said.intent)
        return tuple(map(self._key, self.ways_to_say(card))) if card else ()

    def _is_digit_by_digit(self, said: _Said) -> bool:
        card = _card(said.intent)
        if not card or self._key(self.spellings(card)[0]) in said.key:
            return False
        return any(self._key(digits) in said.key for digits in self.numbers.digit_by_digit(card))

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
    def keys(self) -> Mapping[str, Intent]:
        """Every phrase as it is compared, without its spaces, and what it means."""
        key = cache(self._key)  # Thousands of phrases share a few hundred words.
        return {"".join(map(key, phrase.split())): intent for phrase, intent in self.phrases.items()}

    @cached_property
    def _before(self) -> set[str]:
        return set(map(self._key, self.before))

    @cached_property
    def _after(self) -> set[str]:
        return set(map(self._key, self.after))

    def expand(self, templates: Sequence[str]) -> Iterator[str]:
        """Yield every phrase that the templates allow, with its slots still to be filled."""
        from hassil import parse_sentence  # Slow to import, and the page must come up first.
        from hassil.sample import sample_sentence

        for template in templates:
            for phrase in sample_sentence(parse_sentence(template), expansion_rules=self._rules, expand_lists=False):
                yield " ".join(phrase.split())

    @cached_property
    def _rules(self) -> "dict[str, Sentence]":
        from hassil import parse_sentence

        return {name: parse_sentence(rule) for name, rule in self.language.data.get("phrase_rules", {}).items()}

    def meanings(self, name: str, templates: Sequence[str]) -> Iterator[tuple[str, Intent]]:
        """Yield every phrase that the templates of a command allow, with each number, and what it means."""
        for phrase in self.expand(templates):
            slot = next((slot for slot in SLOTS if slot in phrase), None)
            pointed = any(f" {words} " in f" {phrase} " for words in self._pointed)
            if slot is None:
                yield phrase, _intent(name, None, pointed)
                continue
            for number in SLOTS[slot]:
                intent = _intent(name, number, pointed)
                for way in self._counts[number] if slot == "{figure}" else self.ways_to_say(number):
                    yield phrase.replace(slot, way), intent

    def _own_phrases(self, extra: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Intent]]:
        if unknown := [name for name in extra if name not in MEANINGS]:
            raise Problem(f"There is no command {unknown[0]!r} to give a phrase. Choose one of: {', '.join(MEANINGS)}.")
        own = (one for name, templates in extra.items() for each in templates for one in self._own_phrase(name, each))
        yield from islice(own, _MOST_OWN)
        if next(own, None):
            raise Problem(f"The phrases make too many sentences: over {_MOST_OWN:,}. Give fewer choices.")

    def _own_phrase(self, name: str, template: str) -> Iterator[tuple[str, Intent]]:
        slot, bad = _slot(name), f"The phrase {template!r} for {name}"
        try:
            written = list(islice(self.expand([template]), _MOST_OWN + 1)) if template.strip() else [""]
        except Exception as error:  # hassil raises its own errors, ValueError and AssertionError.
            raise Problem(f"{bad} cannot be read. Close each ( and [ that it opens, and use no < >.") from error
        if any(re.findall(r"\{.*?\}", phrase) not in ([], [slot]) for phrase in written):
            raise Problem(f"{bad} may hold {f'only one {slot}' if slot else 'nothing in { }'}. Take the rest out.")
        if slot in ("{card}", "{figure}") and any(slot not in phrase for phrase in written):
            raise Problem(f"{bad} names no {slot[1:-1]}. Put {slot} where the number goes.")
        if not all(map(self.words, written)):
            raise Problem(f"{bad} has no words that must be said. Add one, or take the phrase out.")
        return self.meanings(name, [template])


def _slot(name: str) -> str | None:
    verb = MEANINGS[name].verb
    slot = "{figure}" if verb is Verb.SET else f"{{{verb.row.number}}}"
    return slot if slot in SLOTS else None


@cache
def _intent(name: str, number: int | None, pointed: bool) -> Intent:
    return replace(MEANINGS[name], number=number, pointed=pointed)


def _card(intent: Intent) -> int | None:
    return intent.number if intent.verb.takes_card else None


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
    # Two voices that overlap are a near-tie, and the order in which they were written down must not cost a life.
    calls = [replace(call, place=place) for place, call in enumerate(calls)]
    return (*sorted(calls, key=lambda call: call.number or 0), *intents[len(calls) :])
