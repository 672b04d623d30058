"""Takes the answers to the hub's questions, and asks "did you mean…?" about a guess."""

from dataclasses import replace

from voicemind import rules
from voicemind.commands import Certainty, Command, Intent, Source, Verb
from voicemind.rules import Refused
from voicemind.table.core import Core, Handler, Part, Signal
from voicemind.table.dialogue.headcount import Headcount
from voicemind.table.events import Guessed, Hint, News
from voicemind.table.questions import AMID_GREETINGS, TAKE_A_HAND, Question, Subject
from voicemind.table.view import Phase


class Asking(Part):
    def __init__(self, core: Core, headcount: Headcount, carry_out: Handler) -> None:
        super().__init__(core)
        self.handlers = {Verb.YES: self._yes, Verb.NO: self._no}
        self._headcount, self._carry_out = headcount, carry_out
        self._offered_at = self.lapses_at = 0.0

    def on(self, signal: Signal) -> None:
        if isinstance(signal, Question) and signal.subject.lasts:
            self._offered_at, self.lapses_at = self._core.now, self._core.now + signal.subject.lasts

    def due(self) -> float | None:
        return self.lapses_at if self._core.offer else None

    def read_as_answer(self, command: Command) -> Command | None:
        """Return what the command means, given any offer, or None if it only turns the offer down."""
        core, offer, intent = self._core, self._core.offer, command.intent
        if offer is None:
            return command
        early = command.began < self._offered_at + offer.subject.deaf and offer.subject is not Subject.HEADCOUNT
        if early and command.source is Source.MICROPHONE:
            return command
        if intent.verb is Verb.REPEAT:
            self.on(offer)  # It is being asked again.
            return command
        core.offer = None
        if offer.subject is Subject.SENTENCE or (offer.subject in AMID_GREETINGS and intent.guessed):
            return command
        if offer.subject is Subject.HOW_MANY and intent.verb is Verb.CARD:
            return replace(command, intent=replace(intent, verb=Verb.DECK))
        if intent.verb is Verb.YES or (offer.subject is Subject.EVERYONE and intent == Intent(offer.yes.verb)):
            # The answer is no surer than the yes was, so a guessed yes cannot confirm what is final.
            meant = replace(offer.yes, certainty=intent.certainty, addressed=intent.addressed)
            return replace(command, intent=meant, confirmed=meant.verb is Verb.SET)
        if intent.verb is Verb.NO and not core.state.asked:  # Any no still answers a question that holds up play.
            self._headcount.forget()
            if offer.subject is not Subject.HEADCOUNT or not command.overheard:
                core.tell(News.NOTED)
            return None
        return command

    def ask_if_meant(self, intent: Intent) -> None:
        """Ask about a guess. Open play takes no question, so there a sure or addressed one is only told what to say."""
        core = self._core
        if core.state.phase is Phase.PLAYING:
            if intent.addressed or intent.certainty is Certainty.SURE:
                core.emit(Guessed(intent))
        elif intent == Intent(Verb.YES, together=True):  # An unclear answer to "is that everyone?".
            self._headcount.ask_if_everyone()
        elif core.state.asked and intent.verb is not Verb.NO:  # A yes belongs to that, so it can confirm nothing else.
            core.emit(Guessed(Intent(Verb.YES)) if intent.verb is Verb.YES else Hint("answer_first"))
        else:
            core.ask(Question(Subject.MEANT, intent))
            core.emit(Guessed(intent))

    def _yes(self, command: Command) -> None:
        """Obey the command in the question that holds up play, as its asker's. A vote is the answerer's."""
        question = self._core.state.asked
        if question is None:
            raise Refused("nothing_asked")
        if question.subject in TAKE_A_HAND and command.source is Source.RELAYED:
            raise Refused("own_question")  # Whoever asked could have sent it.
        if question.subject is not Subject.SHURIKEN:
            command = replace(command, phone=question.asker)
            self._core.pause()
        self._carry_out(replace(command, intent=question.yes, confirmed=True))

    def _no(self, command: Command) -> None:
        core, question = self._core, self._core.state.question
        if question is None:
            core.move(rules.Decline())
            return
        core.pause()
        core.tell(News.CARRY_ON)
        if question.no:
            self._carry_out(replace(command, intent=question.no, confirmed=True))
