"""Takes each command, whatever its source, past sleep, lateness and its preconditions to its handler."""

from dataclasses import replace

from voicemind.commands import Command, Heard, Intent, Source, Verb
from voicemind.rules import Refused
from voicemind.table import late_speech
from voicemind.table.actions import cards
from voicemind.table.actions.permissions import ACTIONS, Role, obstacle, role_of, situation
from voicemind.table.events import Hint
from voicemind.table.live import Live, Sleep
from voicemind.table.messages import Refusal
from voicemind.table.view import Phase


def hear(live: Live, heard: Heard) -> None:
    """Obey each command in an utterance, and answer an unclear number with "say again"."""
    refusals = []
    for intent in heard.intents:
        refusals.append(obey(live, Command(intent, Source.MICROPHONE, heard.began)))
        cards.settle(live)
    if heard.doubtful and not heard.intents and live.sleep is Sleep.AWAKE and live.state.under_way:
        call = Command(Intent(Verb.CARD), Source.MICROPHONE, heard.began)
        if live.kind.takes_calls(live) and not late_speech.is_late(live, call):
            # Asked again, the two who collided would only race again. So theirs counts as the second "say again".
            live.round.say_agains += heard.collided
            refusals.append(_refuse(live, call, "say_again"))
    live.arbiter.heard(heard, live.now, missed=Refusal("say_again") in refusals)


def obey(live: Live, command: Command) -> Refusal | None:
    if not _wake_for(live, command):
        return Refusal("asleep")
    now = situation(live)
    command = replace(command, intent=now.kind.meant(now, command.intent))
    verb = command.intent.verb
    role = Role.VOICE if command.spoken else role_of(live, command.phone)
    try:
        if late_speech.is_late(live, command):
            late_speech.take_late(live, command)
        elif reason := obstacle(verb, role, now):
            raise Refused(reason)
        elif ACTIONS[verb].waits_for_held_cards and any(held.began <= command.began for held in live.arbiter.held):
            live.deferred.setdefault(verb, replace(command, round=None))
        else:
            ACTIONS[verb].handle(live, command)
    except Refused as refused:
        return _refuse(live, command, refused.reason)
    return None


def obey_deferred(live: Live) -> None:
    """Obey what waited for the held cards, once those are settled."""
    if live.arbiter.held or not live.deferred:
        return
    deferred, live.deferred = live.deferred, {}
    if shuriken := deferred.get(Verb.SHURIKEN):
        refusal = Refusal("stale") if shuriken.began <= live.dealt_at else obey(live, shuriken)
        # Its sender has long been answered, so only the hub's voice can say that it came to nothing.
        if refusal and shuriken.source is not Source.BOT and Hint(refusal.reason) not in live.events:
            live.emit(Hint(refusal.reason))
    if Verb.REFOCUS in deferred and live.phase is Phase.PLAYING:  # Or else play has stopped already.
        obey(live, deferred[Verb.REFOCUS])


def _wake_for(live: Live, command: Command) -> bool:
    """Return whether the hub should act on this command, waking it first if the command is one that wakes it."""
    if live.sleep is Sleep.AWAKE or command.source is Source.BOT:
        return True
    roused = live.sleep is Sleep.DOZING and command.source is not Source.MICROPHONE
    if roused or (command.spoken and (command.intent.verb.row.wakes or command.intent.addressed)):
        live.sleep = Sleep.AWAKE
    return live.sleep is Sleep.AWAKE or not command.spoken


def _refuse(live: Live, command: Command, reason: str) -> Refusal:
    ended_in_focus = reason == "say_again" and live.phase is Phase.PLAYING and cards.count_say_again(live)
    overheard = command.source is Source.MICROPHONE and reason in ("stale", *ACTIONS[command.intent.verb].unanswered)
    # How to join is for the whole room to hear, even when it was a tap that found too few.
    if (command.spoken and not overheard and not ended_in_focus) or reason == "too_few":
        live.emit(Hint(reason))
    return Refusal(reason)
