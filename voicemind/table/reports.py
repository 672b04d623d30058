"""Counts each thing that happens to real cards once, however many people report it.

A report that is counted opens a *chorus*. Until that has been quiet for a few seconds, the same report from anyone else
is about the same event. Who "else" is can be told only for a tap or a typed line: a second one from the same connection
or keyboard is meant as a second event. The microphone cannot tell who spoke, so a voice has to say "another mistake".
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from voicemind import rules
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.rules.events import Discarded
from voicemind.table.events import Asked, CountedAlready, Event, News, Notice
from voicemind.table.view import Ask, Phase

if TYPE_CHECKING:
    from voicemind.table.live import Live

CHORUS = 5.0  # Seconds after the latest report.
ONCE_PLAY_OPENS = 3.0  # The next mistake can come very soon.
AFTER_COUNTDOWN = 20.0  # People are slow to say "level complete" about a level that the hub has ended itself.
_LAST_CARDS = 30.0  # Seconds in which to lay a card or two, but hardly to shuffle, deal and play a level.
_MIDDLE = 50  # Of the cards.

MISTAKE, LEVEL, SHURIKEN, STOP = map(Intent, (Verb.MISTAKE, Verb.LEVEL_COMPLETE, Verb.SHURIKEN, Verb.REFOCUS))
_PROPOSAL = Intent(Verb.SHURIKEN, on=False)  # It only remembers who proposed one.

_Reporter = tuple[Source, int | None, int | None]


@dataclass(slots=True)
class Chorus:
    since: float
    latest: float
    reporters: set[_Reporter] = field(default_factory=set)  # Those whose next report is a new event.
    lasts: float = CHORUS
    voices: int = 0
    corrected: bool = False  # It is about a card that a correction put right.
    answered: float | None = None  # When the hub said that it had counted this.

    def takes(self, command: Command) -> bool:
        return command.began < self.latest + self.lasts and _reporter(command) not in self.reporters

    def add(self, command: Command) -> None:
        self.latest = max(self.latest, command.began)
        if command.source is Source.MICROPHONE:
            self.voices += 1
        else:
            self.reporters.add(_reporter(command))


def call_of(card: int | None) -> Intent:
    return Intent(Verb.CARD, card)


def is_amid(live: Live, event: Intent, command: Command) -> bool:
    """Return whether the command comes while people are still reporting that event."""
    return event in live.choruses and live.choruses[event].takes(command)


def is_confirmed(live: Live, event: Intent) -> bool:
    """Return whether the hub has told a second reporter that this is counted."""
    return event in live.choruses and live.choruses[event].answered is not None


def may_be_misheard(live: Live, card: int, command: Command) -> bool:
    """Return whether the card was heard just before the command began, from one voice that nobody has seconded."""
    chorus = live.choruses.get(call_of(card))
    if chorus is None or not chorus.since <= command.began < chorus.since + CHORUS:
        return False
    return chorus.voices <= 1 and not chorus.reporters


def was_corrected(live: Live, card: int) -> bool:
    return call_of(card) in live.choruses and live.choruses[call_of(card)].corrected


def is_amid_mistake(live: Live, command: Command) -> bool:
    """Return whether a lower card that is named now belongs to the mistake just counted, in this same level."""
    return is_amid(live, MISTAKE, command) and live.choruses[MISTAKE].since > live.dealt_at


def repeated(live: Live, command: Command) -> Intent | None:
    """Return the event that the command only reports again, if there is one."""
    intent = command.intent
    event = Intent(intent.verb, intent.number)
    if intent.verb is Verb.HAD:
        return MISTAKE if is_amid(live, call_of(intent.number), command) and is_amid(live, MISTAKE, command) else None
    if event == STOP and command.source is Source.MICROPHONE and live.phase is Phase.FOCUS and not live.game.ready:
        return MISTAKE if is_amid(live, MISTAKE, command) else None  # Play has stopped already.
    chorus = live.choruses.get(event)
    answers = (event, live.state.ask) in ((MISTAKE, Ask.SKIPPED), (SHURIKEN, Ask.SHURIKEN))
    if chorus is None or event == STOP or answers:
        return None
    if intent.verb is Verb.CARD and command.source is not Source.MICROPHONE and _may_be_new(live, chorus, intent):
        return None
    if intent.another and not is_amid(live, intent, command):
        # "Oh no, another mistake!" is just how some people report one. It insists only in reply to the hub.
        told = chorus.answered is not None and chorus.answered < command.began
        if told or command.source is not Source.MICROPHONE:
            return None
    unplayed = event == LEVEL and live.phase is Phase.FOCUS and not live.game.played
    lingers = unplayed and live.counted_down is not None and live.now < live.counted_down + AFTER_COUNTDOWN
    return event if lingers or chorus.takes(command) else None


def _may_be_new(live: Live, chorus: Chorus, call: Intent) -> bool:
    """Return whether the number is no card of this level, which one who taps or types can see."""
    return call.number == live.doubted or (live.phase is Phase.PLAYING and chorus.since <= live.dealt_at)


def ended_early(live: Live, command: Command) -> bool:
    """Return whether the card or two called since the hub ended a level were really the last of that level.

    One stray number is enough to count a level down too soon. A new level hardly ever opens with such high cards.
    """
    game = live.game
    if live.counted_down is None or live.now > live.counted_down + _LAST_CARDS or command.intent.another:
        return False
    calls = (live.choruses.get(call_of(one.card)) for one in game.past[-1].played)
    overheard = any(call and call.voices for call in calls)  # A tap or a typed line is never a stray.
    few = bool(game.played) and len(game.level.pile) <= 2
    return overheard and few and all(one.card > _MIDDLE for one in game.played)


def note(live: Live, command: Command, events: Iterable[Event]) -> None:
    """Open a chorus for each thing that the command has brought about."""
    for event in events:
        match event:
            case rules.Laid(card=card) | Discarded(card=card):
                _note_card(live, card, command, laid=isinstance(event, rules.Laid))
            case rules.Completed():
                _open(live, LEVEL, command)
                live.counted_down = None if command.intent.verb is Verb.LEVEL_COMPLETE else live.now
            case CountedAlready():
                _open(live, LEVEL, command).answered, live.counted_down = live.now, None
            case rules.Paused():
                _open(live, STOP, command).reporters.clear()  # Whoever stopped play may go on to say why.
                if is_amid(live, MISTAKE, command):
                    live.choruses[MISTAKE].latest = live.now
            case rules.Thrown():
                proposal = live.choruses.pop(_PROPOSAL, None)
                _open(live, SHURIKEN, command).reporters |= proposal.reporters if proposal else set()
            case _:
                for one in _reported_by(live, event, command):
                    _open(live, one, command)
    if command.intent.another:
        _open(live, command.intent, command)


def _reported_by(live: Live, event: Event, command: Command) -> list[Intent]:
    match event:
        case rules.Mistake(skipped=skipped):
            calls = [call_of(one.card) for one in skipped]  # One that the hub asked about dates from its call.
            return [MISTAKE, *(call for call in calls if not is_amid(live, call, command))]
        case Asked(Ask.SKIPPED):
            return [call_of(live.doubted)]
        case rules.TurnedOver(cost=cost) if cost:
            return [MISTAKE]
        case Notice(News.SAME_MISTAKE):
            return [MISTAKE]
    return [_PROPOSAL] if isinstance(event, rules.Proposed) else []


def note_opening(live: Live) -> None:
    for chorus in live.choruses.values():
        chorus.lasts = ONCE_PLAY_OPENS


def forget_level(live: Live) -> None:
    """Note that the level which had ended is being played again."""
    live.choruses.pop(LEVEL, None)
    live.counted_down = None


def _open(live: Live, event: Intent, command: Command) -> Chorus:
    chorus = live.choruses[event] = Chorus(live.now, live.now)
    if command.intent.verb is not Verb.HAD:  # Whoever says "I had thirty" may well go on to say "mistake".
        chorus.add(command)
    return chorus


def _note_card(live: Live, card: int | None, command: Command, *, laid: bool) -> None:
    chorus = _open(live, call_of(card), command)
    if command.intent.verb is Verb.CORRECT:
        chorus.voices, chorus.corrected = chorus.voices + 1, True  # The misheard call was a report of it too.
        return
    # Play has gone on, and this card may be the cause of the next mistake. Not so while a pile is being turned.
    for event in (MISTAKE, LEVEL, SHURIKEN, STOP) if laid and not live.kind.turns_pile else ():
        if event in live.choruses and live.choruses[event].since <= command.began:
            del live.choruses[event]


def _reporter(command: Command) -> _Reporter:
    return command.source, command.phone, command.connection
