"""Takes each command, whatever its source, to the code that carries it out."""

from collections.abc import Callable
from dataclasses import replace

from voicemind.commands import Command, Heard, Intent, Source, Verb
from voicemind.rules import Refused
from voicemind.table import permissions
from voicemind.table.actions import cards, focus, games, lesson, questions, refereeing, seating
from voicemind.table.events import Hint, News, Requested
from voicemind.table.live import Live, Sleep, ask_of
from voicemind.table.messages import Refusal
from voicemind.table.permissions import Role
from voicemind.table.view import Phase

_WAKING = {Verb.START, Verb.DECK, Verb.WAKE}
_WAITS_FOR_HELD_CARDS = {Verb.REFOCUS, Verb.SHURIKEN}
_OF_ITS_ROUND = {Verb.CARD, Verb.READY, Verb.YES, Verb.NO}  # Speech that began before the round does not count.
# People say "yes", "ready" and "wait" to each other all the time. The hub does not answer those back.
_NOT_FOR_THE_HUB = {
    "nothing_asked": set(Verb),
    "already_open": set(Verb),
    "no_game": {Verb.CARD, Verb.REFOCUS, Verb.MISTAKE},
    "game_over": {Verb.CARD, Verb.REFOCUS, Verb.MISTAKE},
    "not_real_cards": {Verb.MISTAKE, Verb.CORRECT, Verb.LEVEL_COMPLETE},
}


def hear(live: Live, heard: Heard) -> None:
    late = heard.began < live.round.since
    refusals = []
    for intent in heard.intents:
        on_the_table = intent.verb is Verb.CARD and live.state.real and _takes_calls(live)  # Whenever it was said.
        if on_the_table or not (late and intent.verb in _OF_ITS_ROUND):
            refusals.append(obey(live, Command(intent, Source.MICROPHONE, heard.began)))
            cards.settle(live)
    if heard.doubtful and not heard.intents and not late and _takes_calls(live):
        refusals.append(_refuse(live, Command(Intent(Verb.CARD), Source.MICROPHONE, heard.began), "say_again"))
    live.arbiter.heard(heard, live.now, missed=Refusal("say_again") in refusals)


def _takes_calls(live: Live) -> bool:
    if live.sleep is not Sleep.AWAKE or not live.state.under_way:
        return False
    game = live.game
    if game.real and (game.real.discarding or game.real.turning):
        return live.phase is not Phase.ASKING
    return live.phase is Phase.PLAYING and not game.progress.face_down


def obey(live: Live, command: Command) -> Refusal | None:
    if not _gets_through(live, command):
        return Refusal("asleep")
    command = replace(command, intent=_meant(live, command.intent))
    verb = command.intent.verb
    role = Role.VOICE if command.spoken else permissions.role_of(live, command.phone)
    try:
        if command.round not in (None, live.state.round):
            raise Refused("stale")
        if reason := permissions.obstacle(verb, role, permissions.situation(live)):
            raise Refused(reason)
        if verb in _WAITS_FOR_HELD_CARDS and any(held.began <= command.began for held in live.arbiter.held):
            live.deferred.setdefault(verb, replace(command, round=None))
        else:
            _HANDLERS.get(verb, _request)(live, command)
    except Refused as refused:
        return _refuse(live, command, refused.reason)
    return None


def obey_deferred(live: Live) -> None:
    """Once the held cards are settled. If that stopped play there is nothing left to stop, but a vote still holds."""
    if live.arbiter.held or not live.deferred:
        return
    deferred, live.deferred = live.deferred, {}
    if Verb.SHURIKEN in deferred and live.state.under_way and live.game.played:
        obey(live, deferred[Verb.SHURIKEN])
    elif live.phase is Phase.PLAYING:
        obey(live, deferred[Verb.REFOCUS])


def _gets_through(live: Live, command: Command) -> bool:
    """Wake the hub if this command does that. Whether it is then heard."""
    intent = command.intent
    if live.sleep is Sleep.AWAKE or command.source is Source.BOT or intent.verb is Verb.WAKE:
        return True
    roused = live.sleep is Sleep.DOZING and command.source is not Source.MICROPHONE
    if roused or (command.spoken and (intent.verb in _WAKING or intent.addressed)):
        live.sleep = Sleep.AWAKE
    return live.sleep is Sleep.AWAKE or not command.spoken


def _meant(live: Live, intent: Intent) -> Intent:
    """With phones, "no, thirteen" can only take back the card that the hub misheard."""
    if intent.verb is not Verb.CORRECT or live.state.real:
        return intent
    return Intent(Verb.NO) if ask_of(live.state) else Intent(Verb.UNDO) if live.state.undo else intent


def _refuse(live: Live, command: Command, reason: str) -> Refusal:
    ended_in_focus = reason == "say_again" and live.phase is Phase.PLAYING and cards.count_say_again(live)
    overheard = command.source is Source.MICROPHONE and command.intent.verb in _NOT_FOR_THE_HUB.get(reason, ())
    # How to join is for the whole room to hear, even when it was a tap that found too few.
    if (command.spoken and not overheard and not ended_in_focus) or reason == "too_few":
        live.emit(Hint(reason))
    return Refusal(reason)


def _request(live: Live, command: Command) -> None:
    live.emit(Requested(command.intent, permissions.possible(Role.VOICE, permissions.situation(live))))


def _card(live: Live, command: Command) -> None:
    (refereeing.call if live.state.real else cards.lay)(live, command)


def _teach(live: Live, command: Command) -> None:
    """The lesson is hands-on, so with no phones there are only the rules to tell."""
    if live.options.deck or (live.state.real and not live.present):
        _request(live, replace(command, intent=Intent(Verb.RULES)))
    else:
        games.teach(live, command)


def _sleep(live: Live, _command: Command) -> None:
    live.sleep = Sleep.ASLEEP
    live.tell(News.ASLEEP)


def _wake(live: Live, _command: Command) -> None:
    live.sleep = Sleep.AWAKE
    live.tell(News.AWAKE)


_HANDLERS: dict[Verb, Callable[[Live, Command], None]] = {
    Verb.START: games.start,
    Verb.BLIND: games.blind,
    Verb.NEW_GAME: games.new_game,
    Verb.QUIT: games.quit_game,
    Verb.DECK: games.deck,
    Verb.HOUSE_RULE: games.house_rule,
    Verb.STANDARD_RULES: games.standard_rules,
    Verb.READY: focus.ready,
    Verb.REFOCUS: focus.refocus,
    Verb.SHURIKEN: questions.shuriken,
    Verb.YES: questions.yes,
    Verb.NO: questions.no,
    Verb.CARD: _card,
    Verb.UNDO: cards.undo,
    Verb.MISTAKE: refereeing.mistake,
    Verb.LEVEL_COMPLETE: refereeing.level_complete,
    Verb.TURN_OVER: refereeing.turn_over,
    Verb.CORRECT: refereeing.correct,
    Verb.TEACH: _teach,
    Verb.SKIP: lesson.skip,
    Verb.ADD_BOT: seating.add_bot,
    Verb.REMOVE_BOT: seating.remove_bot,
    Verb.GO_ON: seating.go_on,
    Verb.LEAVE: seating.leave,
    Verb.CLAIM: seating.claim,
    Verb.EYES_FREE: seating.set_eyes_free,
    Verb.SLEEP: _sleep,
    Verb.WAKE: _wake,
}
