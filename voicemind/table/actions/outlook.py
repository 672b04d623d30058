"""Works out from the actions' preconditions what a voice might be allowed, when only part of the situation is known."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from voicemind.commands import Intent, Verb
from voicemind.table.actions.permissions import ACTIONS, Role, Situation
from voicemind.table.kinds import face_up_and_down
from voicemind.table.view import Ask, Phase


@cache
def might_be_allowed(phase: Phase, ask: Ask | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return the spoken commands that some table in this phase would take. While asking, None is any question."""
    return _allowed(_situations(phase, ask, real_cards=real_cards))


@cache
def usually_allowed(phase: Phase, ask: Ask | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return those of them that need nothing rare, such as a lesson or a restart: "let's go" in a focus is no start."""
    situations = _situations(phase, ask, real_cards=real_cards)
    rare = ("lesson", "deserted", "abandoned", "resumed", "latecomers", "shelved")
    return _allowed([now._replace(**dict.fromkeys(rare, False)) for now in situations])  # type: ignore[arg-type]


@cache
def always_final(phase: Phase, ask: Ask | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return the commands whose action is `final` at every table in this phase."""
    situations = _situations(phase, ask, real_cards=real_cards)
    return frozenset(verb for verb in Verb if all(map(ACTIONS[verb].final, situations)))


def _situations(phase: Phase, ask: Ask | None, *, real_cards: bool) -> list[Situation]:
    asks: list[Ask | None] = [None] if phase is not Phase.ASKING else [ask] if ask else [*Ask]
    return [now for one in asks for now in _extremes(phase, one, real_cards=real_cards)]


def _allowed(situations: list[Situation]) -> frozenset[Verb]:
    allowed = {verb for verb in Verb if _each_need_can_be_met(verb, situations)}
    return frozenset(
        verb for verb in Verb if any(now.kind.meant(now, Intent(verb)).verb in allowed for now in situations)
    )


def _each_need_can_be_met(verb: Verb, situations: list[Situation]) -> bool:
    action = ACTIONS[verb]
    return any(action.who(Role.VOICE, now) for now in situations) and all(
        any(need(now, verb) is None for now in situations) for need in action.needs
    )


def _extremes(phase: Phase, ask: Ask | None, *, real_cards: bool) -> Iterator[Situation]:
    """Yield the situations in which all that is unknown is true, and those in which it is all false.

    They stand in for thousands of mixtures, because no single need asks for one unknown to be true and another false.
    """
    game = phase is not Phase.LOBBY
    under_way = phase in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING)
    for kind, unknown in product(face_up_and_down(real_cards=real_cards), (False, True)):
        on_phones = unknown and not real_cards
        yield Situation(
            phase=phase,
            under_way=under_way,
            ask=ask,
            kind=kind,
            turning=unknown and real_cards,
            lesson=on_phones and under_way,
            lesson_just_over=False,  # It lasts only as long as an offer.
            shurikens=unknown and game,
            undo=unknown and game,
            called=unknown and game and real_cards,
            away=on_phones,
            missed=on_phones,
            deserted=on_phones,
            abandoned=unknown and under_way,
            resumed=unknown,
            between_levels=unknown and phase is Phase.FOCUS,
            latecomers=on_phones,
            crowded=False,  # It opens a game to one house rule alone, which is no reason to listen for them all.
            bots=unknown,
            enough=unknown,
            room=unknown,
            reviewable=unknown and game,
            house_rules=unknown,
            shelved=unknown,
        )
