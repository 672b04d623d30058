"""Works out from the table's permissions what a voice might be allowed, when only part of the situation is known."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from voicemind.commands import Intent, Verb
from voicemind.table.permissions import PERMISSIONS, Role, Situation, meant
from voicemind.table.questions import HOLDING, Subject
from voicemind.table.view import Phase


@cache
def might_be_allowed(phase: Phase, asked: Subject | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return the spoken commands that some table in this phase would take. While asking, None is any question."""
    return _allowed(list(_extremes(phase, asked, real_cards=real_cards)))


@cache
def usually_allowed(phase: Phase, asked: Subject | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return those of them that need nothing rare, such as a lesson or a restart: "let's go" in a focus is no start."""
    return _allowed(
        [
            now._replace(lesson=False, deserted=False, abandoned=False, resumed=False, latecomers=False, shelved=False)
            for now in _extremes(phase, asked, real_cards=real_cards)
        ]
    )


@cache
def always_final(phase: Phase, asked: Subject | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return the commands that are `final` at every table in this phase."""
    situations = list(_extremes(phase, asked, real_cards=real_cards))
    return frozenset(verb for verb in Verb if all(map(PERMISSIONS[verb].final, situations)))


def _allowed(situations: list[Situation]) -> frozenset[Verb]:
    allowed = {
        verb
        for verb, permission in PERMISSIONS.items()
        if any(permission.who(Role.VOICE, now) for now in situations)
        and all(any(map(is_met, situations)) for is_met, _reason in permission.needs)
    }
    return frozenset(verb for verb in Verb if any(meant(now, Intent(verb)).verb in allowed for now in situations))


def _extremes(phase: Phase, asked: Subject | None, *, real_cards: bool) -> Iterator[Situation]:
    """Yield the situations in which all that is unknown is true, and those in which it is all false.

    They stand in for thousands of mixtures, because no single need asks for one unknown to be true and another false.
    An offer and a crowded bench are left out: each allows one or two commands, which the view names.
    """
    game = phase is not Phase.LOBBY
    under_way = phase in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING)
    subjects = [None] if phase is not Phase.ASKING else [asked] if asked else HOLDING
    for subject, unknown in product(subjects, (False, True)):
        on_phones, reported = unknown and not real_cards, unknown and real_cards and game
        yield Situation(
            phase=phase,
            under_way=under_way,
            asked=subject,
            real=real_cards,
            face_down=unknown,
            turning=reported,
            lesson=on_phones and under_way,
            shurikens=unknown and game,
            undo=unknown and game,
            called=reported,
            listed=reported,
            away=on_phones,
            missed=on_phones,
            deserted=on_phones,
            abandoned=unknown and under_way,
            resumed=unknown,
            between_levels=unknown and phase is Phase.FOCUS,
            latecomers=on_phones,
            bots=unknown,
            enough=unknown,
            room=unknown,
            reviewable=unknown and game,
            house_rules=unknown,
            shelved=unknown,
        )
