"""A `Party` that is talked to in words, as the hub is: with its reader, its narrator and its own questions."""

from functools import cache

from tests.support.narration import narrator
from tests.support.speech import MODELS
from voicemind import language
from voicemind.commands import Command, Heard, Source, Verb
from voicemind.hearing.comprehension import Comprehension
from voicemind.hearing.context import Context
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.model import load_reader
from voicemind.lines import Line
from voicemind.table.questions import Question, Subject


@cache
def comprehension(code="en", encoder=False):
    book = Phrasebook(language.load(code))
    reader = load_reader(language.load(code), MODELS) if encoder else None
    return Comprehension(book, lambda _may_wait: reader)


class Talk:
    def __init__(self, party, code="en", *, encoder=False, memory=None):
        self.party, self.host, self.comprehension = party, narrator(code, memory), comprehension(code, encoder)
        self.first_lines = self.lines()

    def lines(self):
        """What the hub has said since it was last asked."""
        said = []
        while self.party.updates:
            events, views = self.party.updates.pop(0)
            for line in (beat for beat in self.host.narrate(events, views[None]) if isinstance(beat, Line)):
                said.append(line.text)
                if line.invites:
                    subject = Subject.LESSON if line.invites.verb is Verb.TEACH else Subject.NUDGE
                    self.party.send(Question(subject, line.invites, round=views[None].round))
        return said

    def says(self, text, after=1.5):
        """Say it aloud, so many seconds from now, and return the hub's answer."""
        party = self.party
        self.waits(after)
        began = party.begin_speaking()
        party.wait(0.6)
        intents, addressed = self.comprehension.transcribed(text, Context.of(party.view()))
        party.send(Heard(began, party.now, intents, addressed=addressed))
        return self.lines()

    def types(self, text):
        self.lines()
        for intent in self.comprehension.typed(text, Context.of(self.party.view())).intents:
            self.party.send(Command(intent, Source.TYPED, self.party.now))
        return self.lines()

    def waits(self, seconds):
        """Return what the hub says meanwhile."""
        said = self.lines()
        for _ in range(round(seconds * 2)):
            self.party.wait(0.5)
            said += self.lines()
        return said
