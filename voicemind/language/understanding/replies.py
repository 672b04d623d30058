"""Reads plain replies: words that are listed for just one moment, such as "go on then" after a question.

Every word of the sentence must be a filler or part of a listed wording, and all those must mean the same. Nothing is
guessed, so a reply may spend or end something. It never lays a card.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from voicemind.commands import Intent, Risk, Verb
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.sentence import Sentences

_TWO_WISHES = 16  # Words.

_Keys = Mapping[str, Intent]  # By wording, without its spaces.
_Spans = dict[tuple[int, int], Intent]  # By the words that each takes up.


def numbered(
    phrasebook: Phrasebook, name: str, entry: Sequence[str] | Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, Intent]]:
    """Yield the phrases of a command's templates, which may be grouped by the number that they give, or `any`."""
    for number, templates in entry.items() if isinstance(entry, Mapping) else [("any", entry)]:
        for phrase, intent in phrasebook.meanings(name, templates):
            yield phrase, intent if number == "any" else replace(intent, number=int(number))


class Replies:
    def __init__(self, phrasebook: Phrasebook, sentences: Sentences) -> None:
        word = cache(sentences.written)  # Thousands of wordings share a few hundred words.

        def key(phrase: str) -> str:
            return "".join(chain.from_iterable(map(word, phrase.split())))

        data = phrasebook.language.data
        self._fillers, self._joints, self._beside_a_mistake, self._groans = (
            set(map(key, phrasebook.expand(data["understanding"].get(kind, ()))))
            for kind in ("fillers", "joints", "beside_a_mistake", "groans")
        )
        self._fillers |= {*map(key, (*phrasebook.before, *phrasebook.after, *sentences.requests)), *self._joints}
        self._has_idiom = phrasebook.numbers.has_idiom
        self._listed = {one: intent for one, intent in phrasebook.keys.items() if not intent.verb.takes_card}
        self._by_moment = {
            moment: {
                key(phrase): replace(intent, pointed=False)  # At any other moment these are talk.
                for name, templates in replies.items()
                for phrase, intent in numbered(phrasebook, name, templates)
            }
            for moment, replies in data["replies"].items()
        }

    def read(self, words: Sequence[str], moments: Sequence[str]) -> tuple[Intent, ...]:
        """Return the one command that the words make up, or two if the second cannot be taking back the first."""
        if whole := self._one(words, moments):
            return (whole,)
        for cut in range(1, len(words) if len(words) <= _TWO_WISHES else 0):
            if (first := self._one(words[:cut], moments)) and (second := self._one(words[cut:], moments)):
                joined = not self._joints.isdisjoint(words[cut - 1 : cut + 1])
                answers = {first.verb, second.verb} & {Verb.YES, Verb.NO}  # "Okay, what level is it" agrees to nothing.
                if (joined or first.verb is Verb.REFOCUS or second.verb.row.risk is Risk.NONE) and not answers:
                    return first, second
        return ()

    def _one(self, words: Sequence[str], moments: Sequence[str]) -> Intent | None:
        """Return the one command that the words make up. A moment's replies win over the phrases of any moment."""
        tables = [*(self._by_moment.get(moment, {}) for moment in (*moments, "always")), self._listed]
        spans = {span: one for span, one in self._spans(words, tables) if not (one.number and self._has_idiom(words))}
        whole = []
        for gist in {replace(intent, together=False) for intent in spans.values()}:
            own = {span: intent for span, intent in spans.items() if replace(intent, together=False) == gist}
            if gist.verb in (Verb.HAD, Verb.MISTAKE):
                own = self._with_beside(words, own, spans)
            if self._covers(words, own):
                together = any(intent.together for intent in own.values())
                whole.append(replace(gist, together=together, pointed=any(intent.pointed for intent in own.values())))
        # "We're two now" answers "how many are playing?" if that was asked, and only otherwise overrules the hub.
        whole = [intent for intent in whole if intent.verb is not Verb.SET] or whole
        return whole[0] if len(whole) == 1 else None

    def _with_beside(self, words: Sequence[str], own: _Spans, spans: _Spans) -> _Spans:
        """Add the spans that may stand beside a mistake. A groan, a stop or a "mistake" makes "I had" a report."""
        (_, end), had = min(own.items(), key=lambda item: item[0])
        asides, groans = (
            dict(self._spans(words, [dict.fromkeys(some, had)])) for some in (self._beside_a_mistake, self._groans)
        )
        # "No mistake" denies one, and "I had thirty, no wait" takes it back.
        if had.verb is Verb.MISTAKE or any(one.verb is Verb.NO and span[0] >= end for span, one in spans.items()):
            return dict.fromkeys((*own, *asides, *groans), had)
        more = (span for span, one in spans.items() if one.verb is Verb.NO or (one.verb is Verb.HAD and span[0] >= end))
        stops = (span for span, one in spans.items() if one.verb in (Verb.REFOCUS, Verb.MISTAKE))
        return dict.fromkeys((*own, *asides, *more), had) | dict.fromkeys((*stops, *groans), replace(had, pointed=True))

    @staticmethod
    def _spans(words: Sequence[str], tables: Sequence[_Keys]) -> Iterator[tuple[tuple[int, int], Intent]]:
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                key = "".join(words[start:end])
                if intent := next((table[key] for table in tables if key in table), None):
                    yield (start, end), intent

    def _covers(self, words: Sequence[str], spans: Collection[tuple[int, int]]) -> bool:
        """Return whether fillers and at least one of the spans can make up all the words."""
        reached = {(0, False)}  # How many words are made up, and whether a span is among them.
        for end in range(1, len(words) + 1):
            for start, meant in list(reached):
                if (start, end) in spans:
                    reached.add((end, True))
                elif "".join(words[start:end]) in self._fillers:
                    reached.add((end, meant))
        return (len(words), True) in reached
