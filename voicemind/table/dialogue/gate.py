"""The one place that decides whether a command counts, whatever its source.

In this order: sleep, an offer, a repeated report, lateness, permission, doubt, held cards, and the count of voices.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from voicemind import rules
from voicemind.commands import Certainty, Command, Heard, Intent, Source, Verb
from voicemind.rules import HouseRule, Refused
from voicemind.table.core import Core, Part, RoundEnded, Signal
from voicemind.table.dialogue.asking import Asking
from voicemind.table.dialogue.lateness import Lateness
from voicemind.table.dialogue.sleep import Depth, Sleep
from voicemind.table.events import Hint, News, Obeyed
from voicemind.table.messages import Refusal
from voicemind.table.permissions import PERMISSIONS, Role, Situation, for_phone, meant, obstacle, situation
from voicemind.table.questions import Question, Subject
from voicemind.table.view import Phase

ECHOES = 5.0  # Seconds into a round in which people may still be saying what ended the last.


class RepeatFilter(Protocol):
    def __call__(self, command: Command, *, allowed: bool) -> str | None:
        """Answer a command that only reports again what has been counted, and return the reason for its refusal."""


class Gate(Part):
    def __init__(
        self, core: Core, sleep: Sleep, asking: Asking, carry_out: Callable[[Command], None], repeat: RepeatFilter
    ) -> None:
        super().__init__(core)
        self._sleep, self._asking, self._lateness = sleep, asking, Lateness(core)
        self._carry_out, self._repeat = carry_out, repeat
        self._deferred: dict[Verb, Command] = {}  # Waiting for the held cards.
        self._say_agains = 0  # Since the last card.

    def on(self, signal: Signal) -> None:
        self._lateness.on(signal)
        if isinstance(signal, RoundEnded | rules.Laid | rules.Discarded):
            self._say_agains = 0

    def obey(self, command: Command) -> Refusal | None:
        core = self._core
        if not self._sleep.lets_in(command):
            return Refusal("asleep")
        role, now = Role.VOICE, situation(core.who, core.offer)
        if not command.spoken:
            role, now = for_phone(core.who, now, command.phone)
        if (intent := meant(now, command.intent)) is not command.intent:
            command = replace(command, intent=intent)
        if command.spoken or self._taps_offer(command, role, now):
            if (answer := self._asking.read_as_answer(command)) is None:
                return None
            command = answer
        hindrance = obstacle(command.intent.verb, role, now) or _hindrance(command.intent, now)
        if reason := self._repeat(command, allowed=hindrance is None):
            return Refusal(reason)
        if self._lateness.is_late(command):
            hindrance = None if self._lateness.counts_anyway(command) else "stale"
        try:
            if hindrance:
                raise Refused(hindrance)
            self._admit(command, now)
        except Refused as refused:
            return self._refuse(command, refused.reason)
        if command.intent.addressed and command.intent.verb is not Verb.CARD:  # An answer would give a held card away.
            core.emit(Obeyed())
        return None

    def puzzle_over(self, heard: Heard) -> Refusal | None:
        """Answer speech that held no command, if it had the hub's name or may have been a card."""
        core, game, refusal = self._core, self._core.state.game, None
        call = Command(Intent(Verb.CARD), Source.MICROPHONE, heard.began)
        if heard.doubtful and self._sleep.is_awake and game and not self._lateness.is_late(call):
            calling = game.real and (game.real.discarding or game.real.turning) and core.state.phase is Phase.FOCUS
            face_up = not game.progress.face_down or (game.real and game.real.turning)
            if calling or (face_up and core.state.phase is Phase.PLAYING):
                self._say_agains += heard.collided  # Asked again, those two would only race again.
                refusal = self._refuse(call, "say_again")
        if heard.addressed:
            self._sleep.depth, core.offer = Depth.AWAKE, None
            core.emit(Hint("not_understood"))
        return refusal

    def tick(self) -> None:
        """Obey what waited for the held cards, once those are settled."""
        core = self._core
        if core.held or not self._deferred:
            return
        deferred, self._deferred = self._deferred, {}
        if shuriken := deferred.get(Verb.SHURIKEN):
            refusal = Refusal("stale") if shuriken.began <= core.dealt_at else self.obey(shuriken)
            # Its sender has long been answered, so only the hub's voice can say that it came to nothing.
            if refusal and shuriken.source is not Source.BOT and Hint(refusal.reason) not in core.events:
                core.emit(Hint(refusal.reason))
        if Verb.REFOCUS in deferred and core.state.phase is Phase.PLAYING:  # Or else play has stopped already.
            self.obey(deferred[Verb.REFOCUS])

    def _taps_offer(self, command: Command, role: Role, now: Situation) -> bool:
        """Return whether a tap answers the offer. The buttons belong first to a question that holds up play."""
        verb = command.intent.verb
        answers = verb in (Verb.YES, Verb.NO) and now.asked is None
        return answers and not (obstacle(verb, role, now) or self._lateness.is_late(command))

    def _admit(self, command: Command, now: Situation) -> None:
        core, intent = self._core, command.intent
        if intent.verb is Verb.SHURIKEN and now.asked:  # To propose one in a vote is to agree.
            command = replace(command, intent=(intent := replace(intent, verb=Verb.YES)))
        if intent.unconfirmed or (intent.guessed and PERMISSIONS[intent.verb].final(now)):
            self._asking.ask_if_meant(intent)
        elif intent.verb in (Verb.REFOCUS, Verb.SHURIKEN) and any(at <= command.began for at in core.held.values()):
            self._deferred.setdefault(intent.verb, replace(command, round=None))
        elif not self._asking.headcount.takes(command):
            self._carry_out(command)
            if intent.verb is Verb.REFOCUS:  # Within a focus no new round begins, which would otherwise do all this.
                core.offer, core.since = None, max(core.since, command.began)
                self._asking.headcount.forget()

    def _refuse(self, command: Command, reason: str) -> Refusal:
        core = self._core
        self._say_agains += reason == "say_again"
        if reason == "say_again" and self._say_agains > 1 and core.state.phase is Phase.PLAYING:
            core.pause()
            core.tell(News.UNCLEAR_CALL)
        # How to join is for the whole room to hear, even when it was a tap that found too few.
        elif (command.spoken or reason == "too_few") and not self._is_talk(command, reason):
            core.emit(Hint(reason))
            if reason == "how_many":
                core.ask(Question(Subject.HOW_MANY, command.intent))
        return Refusal(reason)

    def _is_talk(self, command: Command, reason: str) -> bool:
        """Return whether a refused command was probably said between players, and so should get no answer."""
        core, intent = self._core, command.intent
        read_out = core.reveal is not None and intent.verb.takes_card  # People say the cards as they are turned.
        echoed = intent.verb.row.of_round and command.began < core.since + ECHOES
        usual = reason in PERMISSIONS[intent.verb].unanswered and (echoed or not intent.pointed)
        return command.overheard and (reason == "stale" or read_out or usual or intent.certainty is Certainty.LIKELY)


def _hindrance(intent: Intent, now: Situation) -> str | None:
    """Return a reason that depends on the topic or the certainty, and so has no say in which buttons are shown."""
    if intent.verb is Verb.HOUSE_RULE and now.under_way and intent != Intent(intent.verb, topic=HouseRule.BIG_TABLE):
        return "rules_fixed"
    # A guess at a start with too few players is not worth asking about.
    starts = intent.verb in (Verb.START, Verb.NEW_GAME, Verb.BLIND) and (
        not now.under_way or now.lesson or now.deserted
    )
    return "too_few" if starts and intent.guessed and not now.enough else None
