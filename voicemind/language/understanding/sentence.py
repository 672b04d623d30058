"""Takes the hub's name out of a sentence, and puts one sign in place of each seated player's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from voicemind.language.phonetics import Phonetics
from voicemind.language.phrases import Phrasebook

NAME = "_"  # No word has this sign.
LONGEST = 160  # Letters. Nobody asks for anything at such length.


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[str, ...]  # Empty if it is too long to be a command.
    names: tuple[str, ...]  # The seated players that it speaks of.
    addressed: bool


class Sentences:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self._book = phrasebook
        self._phonetics = Phonetics(phrasebook.language)
        self._endings: Sequence[str] = ("", *phrasebook.language.data["understanding"]["name_endings"])
        spellings = [one for name in phrasebook.name for one in (name, *phrasebook.sound_alikes.get(name, ()))]
        self._own_names = {"".join(phrasebook.words(name)) for name in spellings}
        self._everyday = set(phrasebook.words(" ".join(chain(*phrasebook.language.data.get("examples", {}).values()))))

    def written(self, template: str) -> list[str]:
        """Return the words of a text from the language file, in which {name} stands for any seated player."""
        first, *others = map(self._book.words, template.split("{name}"))
        return [*first, *(word for part in others for word in (NAME, *part))]

    def read(self, text: str, seated: Sequence[str]) -> Sentence:
        said = self._book.words(text)
        words = self._without_own_name(said)
        addressed = len(words) < len(said)
        if sum(map(len, words)) > LONGEST:
            return Sentence((), (), addressed)
        names = []
        # The longest first, so that "Ana B" is not taken for "Ana".
        for name in sorted(seated, key=len, reverse=True):
            if (marked := self._marked(words, self._book.words(name))) != words:
                names.append(name)
                words = marked
        return Sentence(tuple(words), tuple(name for name in seated if name in names), addressed)

    def all_everyday(self, words: Sequence[str]) -> bool:
        """Return whether the examples have every one of the words, so that none is likely to be a stranger's name."""
        return self._everyday.issuperset(words)

    def _without_own_name(self, words: list[str]) -> list[str]:
        for start in range(len(words)):
            for end in range(start + 1, start + 5):
                if "".join(words[start:end]) in self._own_names:
                    return words[:start] + words[end:]
        return words

    def _marked(self, words: list[str], name: list[str]) -> list[str]:
        """Return the words with the sign for the name, which a recogniser may have spelled its own way: "Anna's".

        An everyday word must be spelled as the name is, so that "all set" says nothing of Al.
        """
        sound = self._phonetics.of(name)
        for start in range(len(words) - len(name) + 1) if sound else ():
            end = start + len(name)
            for ending in filter(words[end - 1].endswith, self._endings):
                said = [*words[start : end - 1], words[end - 1].removesuffix(ending)]
                if said == name or (words[end - 1] not in self._everyday and self._phonetics.of(said) == sound):
                    return [*words[:start], NAME, *filter(None, [ending]), *words[end:]]
        return words
