"""Draws sentences with their meanings: the written ones, and their denials, mentions, retractions and pairs."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from training.corpus import Split
from training.prompts import phrasebook
from training.steps import Random, pick
from voicemind.commands import Risk, Verb
from voicemind.hearing.context import Context
from voicemind.language.meanings import MEANINGS
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

TALK = "talk"

_FOLDER = Path(__file__).with_name("sentences")
FRAMES: Mapping[str, list[str]] = tomllib.loads((_FOLDER / "frames.toml").read_text("utf-8"))

_VOTE, _QUIT = (Context(Phase.ASKING, subject) for subject in (Subject.SHURIKEN, Subject.QUIT))
_MOMENTS = (
    *(Context(phase) for phase in (Phase.LOBBY, Phase.LOBBY, Phase.FOCUS, Phase.PLAYING, Phase.WON, Phase.LOST)),
    *(Context(phase, real_cards=True) for phase in (Phase.FOCUS, Phase.PLAYING)),
    Context(Phase.FOCUS, rare=frozenset({Verb.SKIP, Verb.FRESH_TABLE, Verb.DEAL_IN, Verb.BRING_BACK})),
    _VOTE,
    _QUIT,
)
_REFUSED_AT = {"shuriken": _VOTE, "quit": _QUIT}  # There, to deny it is to say no.
_STATED = ("ready", "mistake", "level_complete", "yes")
_FOR_TUNING = 16  # One written sentence in so many.
_SLOTS = {"{card}": (1, 100), "{players}": (2, 6), "{count}": (1, 4), "{figure}": (1, 9)}


@dataclass(frozen=True)
class Text:
    words: str  # In lower case, with {name} for a seated player.
    wishes: tuple[str, ...]  # By the names in `MEANINGS`, in order.
    moment: Context
    needs_its_mark: bool = False  # Without its question mark it would mean something else.


def is_question(words: str) -> bool:
    """Return whether the order of the words makes a question, so that it needs no mark to be one."""
    return any(f"{words} ".startswith(f"{opening} ") for opening in FRAMES["question_words"])


def marked(words: str) -> str:
    return f"{words}?" if is_question(words) and not words.endswith("?") else words


class Texts:
    def __init__(self, split: Split, more_talk: Iterable[str] = ()) -> None:
        self.written: dict[str, list[str]] = defaultdict(list)
        for name, words in _written():
            if (sha256(words.strip("?").encode()).digest()[0] % _FOR_TUNING == 0) == (split is Split.TUNING):
                self.written[name].append(marked(words))
        self._more_talk = list(more_talk) or self.written[TALK]
        self._listed = _listed()
        self._deeds = {
            name: found for name, some in self.written.items() if (found := _deeds(some + self._listed[name]))
        }
        # A meaning with few sentences gets more than its share.
        self._turns = [
            name for name, some in self.written.items() for _ in range(round(len(some) ** 0.7)) if name != TALK
        ]
        self._changing = [name for name in self._turns if MEANINGS[name].verb.row.risk is not Risk.NONE]

    def draw(self, random: Random) -> Text:
        kinds: tuple[tuple[int, Callable[[Random], Text]], ...] = (
            (35, self._wish),
            (4, self._reworded),
            (24, self._talk),
            (5, self._overheard),
            (1, self._broken_off),
            (7, self._unwished),
            (5, self._mention),
            (3, self._statement),
            (3, self._retraction),
            (3, self._replacement),
            (7, self._pair),
            (3, self._amid_talk),
        )
        text = kinds[random.choice(len(kinds), p=[percent / 100 for percent, _ in kinds])][1](random)
        needs_its_mark = not (text.wishes or is_question(text.words))
        return replace(text, words=_with_numbers(random, _dressed(random, text)), needs_its_mark=needs_its_mark)

    def _wish(self, random: Random, name: str | None = None) -> Text:
        name = name or pick(random, self._turns)
        listed = self._listed[name] and random.random() < 0.15
        words = pick(random, self._listed[name] if listed else self.written[name])
        return Text(words, (name,), pick(random, _moments_for(name)))

    def _talk(self, random: Random) -> Text:
        text = _at_any_moment(random, pick(random, self.written[TALK]))
        # To a referee, "I had the twelve" is a report.
        reports = re.search(r"\b(had|have|got)\b", text.words) and len(words := phrasebook().words(text.words)) < 7
        return (
            replace(text, moment=Context(Phase.PLAYING)) if reports and phrasebook().numbers.cards_in(words) else text
        )

    def _overheard(self, random: Random) -> Text:
        """Return a few words in a row of talk that has nothing to do with the game."""
        words = pick(random, self._more_talk).split()
        start = random.integers(max(1, len(words) - 3)) if len(words) > 10 else 0
        return _at_any_moment(random, marked(" ".join(words[start : start + random.integers(4, 13)])))

    def _broken_off(self, random: Random) -> Text:
        """Return the start of a sentence, up to a word that leaves it open, as a pause may cut it."""
        while True:
            text = pick(random, (self._wish, self._talk))(random)
            if found := re.match(rf"(.* )(?:{'|'.join(FRAMES['open_ends'])})(?= )", text.words):
                return Text(marked(found[0]), (), text.moment)

    def _reworded(self, random: Random) -> Text:
        name = TALK if random.random() < 0.2 else pick(random, [one for one in self._changing if one in self._deeds])
        words = pick(random, FRAMES["wishes"]).replace("{do}", pick(random, self._deeds[name]))
        return _at_any_moment(random, words) if name == TALK else Text(words, (name,), pick(random, _moments_for(name)))

    def _unwished(self, random: Random) -> Text:
        name = pick(random, [one for one in self._changing if one in self._deeds and one not in ("yes", "no")])
        kind = pick(random, ("denials", "remarks"))
        words = pick(random, FRAMES[kind]).replace("{do}", pick(random, self._deeds[name]))
        if kind == "denials" and name in _REFUSED_AT and random.random() < 0.4:
            return Text(words, ("no",), _REFUSED_AT[name])
        return Text(words, (), pick(random, _moments_for(name)))

    def _mention(self, random: Random) -> Text:
        wish = self._short_wish(random, pick(random, self._changing))
        return Text(pick(random, FRAMES["mentions"]).replace("{said}", wish.words.strip("?")), (), wish.moment)

    def _statement(self, random: Random) -> Text:
        """Return a statement that is doubted or asked, and so is talk, or one that is believed."""
        while (wish := self._short_wish(random, pick(random, _STATED))).words.split()[0] not in FRAMES[
            "statement_words"
        ]:
            if wish.wishes != ("yes",) and wish.words in self._listed[wish.wishes[0]]:
                return Text(f"{wish.words}?", (), wish.moment)
        kind = "doubts" if random.random() < 0.8 else "beliefs"
        words = pick(random, FRAMES[kind]).replace("{said}", wish.words.strip("?"))
        return Text(words, () if kind == "doubts" else wish.wishes, wish.moment)

    def _retraction(self, random: Random) -> Text:
        wish = self._short_wish(random, pick(random, [one for one in self._changing if one not in ("no", "refocus")]))
        return Text(f"{wish.words.strip('?')}, {pick(random, FRAMES['retractions'])}", (), wish.moment)

    def _replacement(self, random: Random) -> Text:
        first, second = self._two_wishes(random, self._changing)
        return replace(second, words=f"{first.words.strip('?')}, {pick(random, FRAMES['replacements'])} {second.words}")

    def _pair(self, random: Random) -> Text:
        first, second = self._two_wishes(random, [one for one in self._turns if one not in ("yes", "no")])
        joint = pick(random, FRAMES["joints"])
        if second.moment.phase is Phase.PLAYING and second.wishes != ("refocus",) and random.random() < 0.5:
            first, joint = (
                Text(pick(random, FRAMES["stops"]), ("refocus",), second.moment),
                pick(random, ("", "", joint)),
            )
        words = " ".join(f"{first.words.strip('?')}, {joint} {second.words}".split())
        return Text(words, first.wishes + second.wishes, second.moment)

    def _amid_talk(self, random: Random) -> Text:
        """Return a long sentence in which the hub's name marks the part that is meant for it, or one without."""
        text = self._wish(random) if random.random() < 0.7 else self._talk(random)
        named = random.random() < (0.85 if text.wishes else 0.3)
        words = pick(random, ("voice mind, {}", "voice mind, {}", "{}, voice mind")) if named else "{}"
        before, after = (random.integers(3), random.integers(2)) if named else (1, 0)
        parts = [self._talk(random).words.strip("?") for _ in range(before + after)]
        if named and random.random() < 0.3:
            return replace(text, words=", ".join(["voice mind", *parts, text.words]))
        return replace(text, words=", ".join([*parts[:before], words.format(text.words), *parts[before:]]))

    def _short_wish(self, random: Random, name: str) -> Text:
        if self._listed[name] and random.random() < 0.4:
            return Text(pick(random, self._listed[name]), (name,), pick(random, _moments_for(name)))
        return min((self._wish(random, name) for _ in range(3)), key=lambda text: len(text.words))

    def _two_wishes(self, random: Random, names: list[str]) -> tuple[Text, Text]:
        second = self._short_wish(random, pick(random, names))
        others = [one for one in names if second.moment in _moments_for(one) and (one,) != second.wishes]
        return self._short_wish(random, pick(random, others)), second


def _written() -> Iterator[tuple[str, str]]:
    for file in sorted(_FOLDER.glob("*.txt")):
        _, *sections = re.split(r"^\[(\w+)\]$", file.read_text("utf-8"), flags=re.MULTILINE)
        for name, lines in zip(sections[::2], sections[1::2], strict=True):
            yield from ((name, line) for line in lines.splitlines() if line)


def _listed() -> dict[str, list[str]]:
    """Return the language file's phrases and replies, with no plural told apart, since words decide that."""
    data = phrasebook().language.data
    found: dict[str, list[str]] = defaultdict(list)
    replies = (data["replies"][moment] for moment in ("yes_or_no", "focus", "playing", "real_cards"))
    for section in (data["phrases"], *replies):
        for name, templates in section.items():
            for template in templates:  # A template with many choices must not crowd out the others.
                phrases = sorted(map(str.lower, phrasebook().expand([template])), key=len)
                found[name.removesuffix("_together")] += phrases[:: 1 + len(phrases) // 8]
    return found


def _deeds(sentences: Iterable[str]) -> list[str]:
    """Return what the sentences ask for, as it would follow "don't" or "can we"."""
    opening = re.compile(
        rf"(?:{'|'.join(FRAMES['openings'])}) (?!not |don't |you |we |can |could )((?:[^ ?]+ ?){{1,6}})\??"
    )
    return [found[1].removesuffix(" please") for words in sentences if (found := opening.fullmatch(words))]


@cache
def _moments_for(name: str) -> list[Context]:
    return [moment for moment in _MOMENTS if MEANINGS[name].verb in moment.occasion().expected]


def _at_any_moment(random: Random, words: str) -> Text:
    return Text(words, (), pick(random, _MOMENTS))


def _dressed(random: Random, text: Text) -> str:
    """Return the words, now and then with fillers, an aside or the hub's name, which talk has less often."""
    words, mark = text.words.replace("?", ""), "?" * ("?" in text.words)
    if words.count(" ") < 8 and random.random() < 0.08:
        words = pick(random, ("{0}, {1}", "{0}, {1}", "{1}, {0}")).format(words, pick(random, FRAMES["asides"]))
    elif random.random() < 0.08:
        words = f"{words} {pick(random, FRAMES['after'])}"
    if text.wishes and text.wishes[-1] not in _STATED and random.random() < (0.3 if "please" in words else 0.03):
        mark = "?"
    if "voice mind" not in words and random.random() < (0.13 if text.wishes else 0.03):
        words = f"voice mind, {words}" if random.random() < 0.8 else f"{words}, voice mind"
    if random.random() < 0.16:
        words = f"{pick(random, FRAMES['before'])}{pick(random, (' ', ', '))}{words}"
    return words + mark


def _with_numbers(random: Random, words: str) -> str:
    for slot, (least, most) in _SLOTS.items():
        words = words.replace(slot, phrasebook().spellings(int(random.integers(least, most + 1)))[0])
    return words
