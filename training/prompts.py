"""Chooses what the synthetic voices say: calls, commands, and talk that is easily taken for one of those."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import cycle, islice

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from training.lexicon import common_words, pronunciations
from training.steps import Random, pick
from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.language.phrases import Phrasebook


class Saying(StrEnum):
    CALL = "call"
    COMMAND = "command"
    TALK = "talk"
    SENTENCE = "sentence"  # Anything that a table says, which only the adapter learns from.


_AROUND_A_NUMBER = (
    "i had {}", "i have {}", "who had {}", "it was {}", "not {}", "about {}", "was it {}", "{} more", "{} times",
    "{} minutes", "{} of them", "{} is mine", "only {}", "{} already", "like {}", "{} again", "{} cards", "after {}",
)  # fmt: skip
_TURNS = (Saying.CALL,) * 4 + (Saying.COMMAND,) * 3 + (Saying.TALK,) * 3
_MAIN_VERBS = (Verb.START, Verb.READY, Verb.REFOCUS, Verb.SHURIKEN, Verb.YES, Verb.NO, Verb.UNDO, Verb.STATUS)


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook(language.load("en"))


def prompts(random: Random, count: int) -> Iterator[tuple[Saying, str]]:
    for saying in islice(cycle(_TURNS), count):
        yield saying, _prompt(random, saying)


def _prompt(random: Random, saying: Saying) -> str:
    """Return a text in lower case, whose words are all in the dictionary."""
    if saying is Saying.TALK:
        while phrasebook().parse(text := _talk(random), sound_alikes=True):
            pass
        return text
    text = _call(random) if saying is Saying.CALL else _command(random)
    if random.random() < 0.04:
        text = f"{pick(random, phrasebook().before)} {text}"
    return f"{text} {pick(random, phrasebook().after)}" if random.random() < 0.02 else text


def _number(random: Random) -> int:
    """Return a card, with more than their share of those that are most often mistaken: digits, teens and tens."""
    return pick(
        random,
        pick(
            random, (tuple(range(1, 10)), tuple(range(10, 20)), tuple(range(20, 101, 10)), *[tuple(range(1, 101))] * 2)
        ),
    )


def _call(random: Random) -> str:
    card = _number(random)
    if random.random() < 0.85:
        return phrasebook().spellings(card)[0]
    return pick(random, _phrases()[Intent(pick(random, (Verb.CARD, Verb.CARD, Verb.CORRECT)), card)])


def _command(random: Random) -> str:
    wanted = _MAIN_VERBS if random.random() < 0.45 else {verb for verb in Verb if not verb.takes_card}
    ways = _phrases()[pick(random, [intent for intent in _phrases() if intent.verb in wanted])]
    return min(pick(random, ways), pick(random, ways), key=len)  # People prefer the short ways.


def _talk(random: Random) -> str:
    kind = random.random()
    if kind < 0.4:
        return pick(random, _near_misses())
    if kind < 0.7:
        return pick(random, common_words()[:3000])
    if kind < 0.8:
        return pick(random, _AROUND_A_NUMBER).format(phrasebook().spellings(_number(random))[0])
    words = _command(random).split()
    words[random.integers(len(words))] = pick(random, common_words()[:1000])
    return " ".join(words)


@cache
def _phrases() -> dict[Intent, list[str]]:
    ways = defaultdict(list)
    for phrase, intent in phrasebook().phrases.items():
        ways[intent].append(phrase.lower())
    return dict(ways)


@cache
def _near_misses() -> list[str]:
    """Return the common words that are nearest in sound to each command of one word, and sound like no command."""
    commands = [pronunciations()[way].split() for ways in _phrases().values() for way in ways if " " not in way]
    others = {word: sounds for word in common_words() if (sounds := pronunciations()[word].split()) not in commands}
    return [
        word
        for sounds in commands
        for _, _, word in process.extract(
            sounds, others, scorer=Levenshtein.distance, limit=max(6, 36 - 6 * len(sounds))
        )
    ]
