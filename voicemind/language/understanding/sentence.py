"""Takes the hub's name out of a sentence, and finds the ways in which it may speak of the seated players."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from anyascii import anyascii

from voicemind.language.phonetics import Phonetics
from voicemind.language.phrases import Phrasebook

NAME = "_"  # No word has this sign.

# In letters. Only a sentence with the hub's name is worth reading at the greater length, which takes about 15 s to say.
_LONGEST, _LONGEST_NAMED = 100, 240
_MOST_WAYS = 8
_MISSPELLED = 0.4  # The share of its sounds in which a word that is no everyday one may differ from a name.


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[str, ...]  # Empty if it is too long to be a command.
    named_at: int | None  # Where among them the hub's name stood.
    asks: bool  # It has a question mark, and is no polite request.
    marked: bool  # It has a question mark.
    addressed: bool
    names: tuple[str, ...] = ()  # The seated players for whom `NAME` stands.


class Sentences:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self._book = phrasebook
        self._phonetics = Phonetics(phrasebook.language)
        data = phrasebook.language.data["understanding"]
        self._endings: Sequence[str] = ("", *data["name_endings"])
        self.requests = list(phrasebook.expand(data.get("requests", ())))
        self._own = {"".join(phrasebook.words(phrase)) for phrase in phrasebook.own_phrases}
        spellings = [one for name in phrasebook.name for one in (name, *phrasebook.sound_alikes.get(name, ()))]
        self._own_names = {"".join(phrasebook.words(name)) for name in spellings}

    def written(self, template: str) -> list[str]:
        """Return the words of a text from the language file, in which {name} stands for any seated player."""
        first, *others = map(self._book.words, template.split("{name}"))
        return [*first, *(word for part in others for word in (NAME, *part))]

    def read(self, text: str) -> Sentence:
        return self.of(self._book.words(text), marked="?" in text)

    def of(self, said: list[str], *, marked: bool) -> Sentence:
        words, at = self._without_own_name(said)
        if sum(map(len, words)) > (_LONGEST if at is None else _LONGEST_NAMED):
            words = []
        requests = any(f" {one} " in f" {' '.join(words)} " for one in self.requests) or "".join(words) in self._own
        return Sentence(tuple(self._book.numbers.repaired(words)), at, marked and not requests, marked, at is not None)

    def for_the_reader(self, sentence: Sentence) -> list[str]:
        """Return the words as the reader is given them, with one name for every player and one sign for the hub's."""
        words = ["sam" if word == NAME else word for word in sentence.words]
        at = sentence.named_at or 0
        return [*words[:at], *["@"] * sentence.addressed, *words[at:], *["?"] * sentence.marked]

    def with_names(
        self, sentence: Sentence, seated: Sequence[str], is_everyday: Callable[[str], bool] = lambda _word: True
    ) -> list[Sentence]:
        """Return the ways to read the sentence. A player called Will may be meant by "will", and may not be."""
        ways = [sentence]
        for name in sorted(seated, key=len, reverse=True):  # So that "Ana B" is not taken for "Ana".
            ways = [one for way in ways for one in self._marked(way, name, is_everyday)][:_MOST_WAYS]
        return [replace(way, names=tuple(name for name in seated if name in way.names)) for way in ways]

    def _without_own_name(self, words: list[str]) -> tuple[list[str], int | None]:
        for start in range(len(words)):
            for end in range(start + 1, start + 5):
                if "".join(words[start:end]) in self._own_names:
                    return words[:start] + words[end:], start
        return words, None

    def _marked(self, sentence: Sentence, name: str, is_everyday: Callable[[str], bool]) -> list[Sentence]:
        """Return the sentence with the sign at each place that may be the name, and unchanged if none must be."""
        ways, words = [sentence], sentence.words
        for start, end, ending, everyday in self._places(words, name, is_everyday):
            marked = (*words[:start], NAME, *filter(None, [ending]), *words[end:])
            ways.append(replace(sentence, words=marked, names=(*sentence.names, name)))
            if not everyday:
                return ways[-1:]
        return ways

    def _places(
        self, words: Sequence[str], name: str, is_everyday: Callable[[str], bool]
    ) -> Iterator[tuple[int, int, str, bool]]:
        """Yield where the name may be said. It is compared by sound, in Latin letters: "Zoe" is Zoë, "Dasha" Даша."""
        wanted = self._book.words(anyascii(name))
        for start in range(len(words) - len(wanted) + 1) if wanted else ():
            end = start + len(wanted)
            everyday = all(map(is_everyday, words[start:end]))
            for ending in filter(words[end - 1].endswith, self._endings):
                said = self._book.words(anyascii(" ".join(words[start:end]).removesuffix(ending)))
                if said and self._phonetics.distance(said, wanted) <= (0 if everyday else _MISSPELLED):
                    yield start, end, ending, everyday
                    break
