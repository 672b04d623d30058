"""The one place that decides whether a command counts, whatever its source.

In this order: sleep, an offer, a repeated report, lateness, permission, doubt, held cards, and the headcount.
"""

from collections.abc import Callable
from dataclasses import replace

from voicemind import rules
from voicemind.commands import Certainty, Command, Heard, Intent, Source, Verb
from voicemind.rules import HouseRule, Refused
from voicemind.table.core import NEVER, Core, Handler, Part, RoundEnded, Signal
from voicemind.table.dialogue.asking import Asking
from voicemind.table.dialogue.attention import LEFT_AFTER, Attention
from voicemind.table.dialogue.headcount import Headcount
from voicemind.table.dialogue.lateness import counts_anyway, is_late
from voicemind.table.events import Hint, News, Obeyed, Requested
from voicemind.table.messages import Refusal
from voicemind.table.permissions import PERMISSIONS, Situation, for_phone, meant, obstacle, situation
from voicemind.table.questions import Question, Subject
from voicemind.table.view import Phase
from voicemind.table.views.shown import levels_so_far

ECHOES = 5.0  # Seconds into a round in which people may still be saying what ended the last.
_REQUESTS = (Verb.STATUS, Verb.REPEAT, Verb.HELP, Verb.RULES, Verb.HOW_TO_JOIN, Verb.VOICE, Verb.REVIEW)


class Dialogue(Part):
    def __init__(self, core: Core, carry_out: Handler, repeat: Callable[..., str | None]) -> None:
        """`carry_out` hands a command to its part. `repeat` is the referee's filter, which may refuse a report."""
        self.attention, self._headcount = Attention(core), Headcount(core)
        self._asking = Asking(core, self._headcount, carry_out)
        super().__init__(core, self._headcount, self._asking, self.attention)
        self.handlers |= dict.fromkeys(_REQUESTS, self._request)
        self._carry_out, self._repeat = carry_out, repeat
        self._deferred: dict[Verb, Command] = {}  # Waiting for the held cards.
        self._say_agains = 0  # Since the last card.
        self._vote_ended = NEVER

    def on(self, signal: Signal) -> None:
        super().on(signal)
        if isinstance(signal, RoundEnded | rules.Laid | rules.Discarded):
            self._say_agains = 0
        if isinstance(signal, RoundEnded) and signal.before.subject is Subject.SHURIKEN:
            self._vote_ended = self._core.now

    def catch_up(self) -> None:
        """End what has run out since the last step, before the next message is read."""
        core = self._core
        core.offer = core.offer if core.now < self._asking.lapses_at else None
        if not (core.present or core.state.resumed) and core.now >= self.attention.last_used + LEFT_AFTER:
            core.change(resumed=True)

    def obey(self, command: Command) -> Refusal | None:
        core = self._core
        if not self.attention.lets_in(command):
            return Refusal("asleep")
        now = situation(core.who, core.offer)
        now = now if command.spoken else for_phone(core.who, now, command.phone)
        if (intent := meant(now, command.intent)) is not command.intent:
            command = replace(command, intent=intent)
        late, verb = is_late(core, command, self._vote_ended), command.intent.verb
        # Yes and No on a page belong first to a question that holds up play.
        if command.spoken or (verb in (Verb.YES, Verb.NO) and not (core.state.asked or late or obstacle(verb, now))):
            if (answer := self._asking.read_as_answer(command)) is None:
                return None
            command, late = answer, is_late(core, answer, self._vote_ended)
        hindrance = obstacle(command.intent.verb, now) or _hindrance(command.intent, now)
        if reason := self._repeat(command, allowed=hindrance is None):
            return Refusal(reason)
        if late:
            hindrance = None if counts_anyway(core, command) else "stale"
        if hindrance:
            return self._refuse(command, hindrance)
        try:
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
        if heard.doubtful and game and not (self.attention.sleep or is_late(core, call, NEVER)):
            read_out = game.turning or (game.real and game.real.discarding)
            in_play = core.state.phase is Phase.PLAYING and not game.progress.face_down
            if in_play or (read_out and core.state.phase in (Phase.FOCUS, Phase.PLAYING)):
                self._say_agains += heard.collided  # Asked again, those two would only race again.
                refusal = self._refuse(call, "say_again")
        if heard.addressed:
            self.attention.sleep = core.offer = None
            core.emit(Hint("not_understood"))
        return refusal

    def tick(self) -> None:
        """Obey what waited for the held cards, once those are settled."""
        core = self._core
        if not core.held and (shuriken := self._deferred.pop(Verb.SHURIKEN, None)):
            refusal = Refusal("stale") if shuriken.began <= core.dealt_at else self.obey(shuriken)
            # Its sender has long been answered, so only the hub's voice can say that it came to nothing.
            if refusal and shuriken.source is not Source.BOT and Hint(refusal.reason) not in core.events:
                core.emit(Hint(refusal.reason))
        if not core.held and (refocus := self._deferred.pop(Verb.REFOCUS, None)) and core.state.phase is Phase.PLAYING:
            self.obey(refocus)  # In any other phase, play has stopped already.
        super().tick()

    def _request(self, command: Command) -> None:
        """Leave the answer to the narrator."""
        game, awaited = self._core.state.game, tuple(seat.name for seat in self._core.who.awaited())
        self._core.emit(Requested(command.intent, awaited, levels_so_far(game) if game else ()))

    def _admit(self, command: Command, now: Situation) -> None:
        core, intent = self._core, command.intent
        if intent.verb is Verb.SHURIKEN and core.state.asked:  # To propose one in a vote is to agree.
            command = replace(command, intent=(intent := replace(intent, verb=Verb.YES)))
        if intent.unconfirmed or (intent.guessed and PERMISSIONS[intent.verb].final in now):
            self._asking.ask_if_meant(intent)
        elif intent.verb in (Verb.REFOCUS, Verb.SHURIKEN) and any(at <= command.began for at in core.held.values()):
            self._deferred.setdefault(intent.verb, replace(command, round=None))
        elif not self._headcount.takes(command):
            self._carry_out(command)
            if intent.verb is Verb.REFOCUS:  # Within a focus no new round begins, which would otherwise do all this.
                core.offer, core.since = None, max(core.since, command.began)
                self._headcount.forget()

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
        usual = reason in PERMISSIONS[intent.verb].unanswered.split() and (echoed or not intent.pointed)
        return command.overheard and (reason == "stale" or read_out or usual or intent.certainty is Certainty.LIKELY)


def _hindrance(intent: Intent, now: Situation) -> str | None:
    """Return a reason that depends on the topic or the certainty, and so has no say in which buttons are shown."""
    in_a_game = intent.verb is Verb.HOUSE_RULE and "under_way" in now
    if in_a_game and (intent.topic != HouseRule.BIG_TABLE or not intent.on):
        return "rules_fixed"
    # A guess at a start with too few players is not worth asking about.
    starts = intent.verb in (Verb.START, Verb.NEW_GAME, Verb.BLIND) and "under_way/with_players" not in now
    return "too_few" if starts and intent.guessed and "too_few" in now else None
