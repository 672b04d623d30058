"""Takes each command, whatever its source, past sleep, offers, repeats, lateness, needs and doubt to its handler."""

from dataclasses import replace

from voicemind.commands import Certainty, Command, Heard, Intent, Source, Verb
from voicemind.rules import Refused
from voicemind.table import late_speech, offers, reports, shelf
from voicemind.table.actions import cards
from voicemind.table.actions.permissions import ACTIONS, Role, obstacle, role_of, situation
from voicemind.table.events import CountedAlready, Hint, Obeyed
from voicemind.table.live import Live, Sleep
from voicemind.table.messages import Refusal
from voicemind.table.view import Awaited, Phase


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
    if heard.addressed and not heard.intents:
        live.sleep, live.round.offer = Sleep.AWAKE, None
        live.emit(Hint("not_understood"))
    live.arbiter.heard(heard, live.now, missed=Refusal("say_again") in refusals)


def obey(live: Live, command: Command) -> Refusal | None:
    if not _wake_for(live, command):
        return Refusal("asleep")
    now = situation(live, command.phone)
    command = replace(command, intent=now.kind.meant(now, command.intent))
    if (intent := offers.take_answer(live, command)) is None:
        return None
    command, verb = replace(command, intent=intent), intent.verb
    role = Role.VOICE if command.spoken else role_of(live, command.phone)
    if now.kind.is_reported and (event := reports.repeated(live, command)):
        return _refuse_repeat(live, command, event)
    earlier = len(live.events)
    try:
        if late_speech.is_late(live, command):
            late_speech.take_late(live, command)
        elif reason := obstacle(verb, role, now) or ACTIONS[verb].intent_need(now, intent):
            raise Refused(reason)
        elif intent.unconfirmed or (intent.guessed and ACTIONS[verb].final(now)):
            offers.ask_if_meant(live, intent)
        elif ACTIONS[verb].waits_for_held_cards and any(held.began <= command.began for held in live.arbiter.held):
            live.deferred.setdefault(verb, replace(command, round=None))
        else:
            before = live.state
            ACTIONS[verb].handle(live, command)
            shelf.keep(live, before)
    except Refused as refused:
        return _refuse(live, command, refused.reason)
    if now.kind.is_reported:
        reports.note(live, command, live.events[earlier:])
    if intent.addressed and verb is not Verb.CARD:  # An answer to a card that is held would give that away.
        live.emit(Obeyed())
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
    intent = command.intent
    if roused or (command.spoken and (intent.addressed or (intent.verb.row.wakes and not intent.guessed))):
        live.sleep = Sleep.AWAKE
    return live.sleep is Sleep.AWAKE or not command.spoken


def _refuse(live: Live, command: Command, reason: str) -> Refusal:
    ended_in_focus = reason == "say_again" and live.phase is Phase.PLAYING and cards.count_say_again(live)
    # How to join is for the whole room to hear, even when it was a tap that found too few.
    if (command.spoken or reason == "too_few") and not _is_overheard(live, command, reason) and not ended_in_focus:
        live.emit(Hint(reason))
        if reason == "how_many":
            live.offer(Awaited.HOW_MANY, command.intent)
    return Refusal(reason)


def _refuse_repeat(live: Live, command: Command, event: Intent) -> Refusal:
    """Say that the event is counted: once for the whole chorus, and to whoever waits for an answer."""
    chorus, verb = live.choruses[event], event.verb
    reason = "already_counted" if verb.row.reported else "already_called"
    if command.round in (None, live.state.round):
        chorus.add(command)
    else:
        reason = "stale"  # As the interface promises. Its sender is not told that it counted, so may well try again.
    awaited = command.source is Source.TYPED or command.intent.addressed
    if verb.row.reported and (awaited or chorus.answered is None):
        chorus.answered = chorus.answered or live.now
        insisted = reports.is_amid(live, replace(event, another=True), command)
        live.emit(CountedAlready(verb, not insisted and obstacle(verb, Role.VOICE, situation(live)) is None))
    elif awaited:
        live.emit(Hint(reason))
    return Refusal(reason)


def _is_overheard(live: Live, command: Command, reason: str) -> bool:
    """Return whether a refused command was probably said between players, and so should get no answer."""
    intent = command.intent
    if command.source is not Source.MICROPHONE or intent.addressed:
        return False
    read_out = live.reveal is not None and intent.verb.takes_card  # People say the cards as they are turned.
    if reason == "stale" or read_out or intent.certainty is Certainty.LIKELY:
        return True
    echoed = intent.verb.row.of_round and command.began < live.round.since + reports.CHORUS
    return reason in ACTIONS[intent.verb].unanswered and (echoed or not intent.pointed)
