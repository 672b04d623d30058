"""Works out from the table's permissions what a voice might be allowed, when only the public moment is known."""

from functools import cache

from voicemind.commands import Intent, Verb
from voicemind.table.permissions import PERMISSIONS, Situation, meant, obstacle, public_facts
from voicemind.table.questions import HOLDING, Subject
from voicemind.table.view import Phase

_NO_LESSON = {"no_lesson", "no_lesson/nor_just_now"}
_PLAYED_ON = {"under_way/with_players", "under_way/played_on", "under_way/not_abandoned"}


@cache
def might_be_allowed(phase: Phase, asked: Subject | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return the spoken commands that some table in this phase would take. While asking, None is any question."""
    return _allowed(_certain(phase, asked, real_cards=real_cards))


@cache
def usually_allowed(phase: Phase, asked: Subject | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return those of them that need nothing rare, such as a lesson or a restart: "let's go" in a focus is no start."""
    certain = _certain(phase, asked, real_cards=real_cards)
    usual = {*_NO_LESSON, "nobody_waiting", "shelf_empty", *(_PLAYED_ON if "under_way" in certain[0] else ())}
    usual |= {"answer_first/with_players"} if phase is Phase.ASKING else set()
    return _allowed([now | usual for now in certain])


@cache
def always_final(phase: Phase, asked: Subject | None, *, real_cards: bool) -> frozenset[Verb]:
    """Return the commands that are `final` at every table in this phase."""
    certain = _certain(phase, asked, real_cards=real_cards)
    return frozenset(verb for verb in Verb if all(PERMISSIONS[verb].final in now for now in certain))


def _allowed(situations: list[Situation]) -> frozenset[Verb]:
    return frozenset(verb for verb in Verb for now in situations if not obstacle(meant(now, Intent(verb)).verb, now))


def _certain(phase: Phase, asked: Subject | None, *, real_cards: bool) -> list[Situation]:
    """Return the facts that hold at every such table, once for each question that may be open.

    An offer and a crowded bench are left out of account: each allows a command or two, which the view then names.
    """
    under_way, lobby = phase in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING), phase is Phase.LOBBY
    implied = {
        **dict.fromkeys(_NO_LESSON, real_cards or not under_way),
        **dict.fromkeys(("nothing_to_undo", "nothing_to_undo/no_card", "nothing_to_review"), lobby),
        "nothing_asked": phase is not Phase.ASKING,
        "nobody_away": real_cards,
        "mid_level": phase is not Phase.FOCUS,
        "rules_fixed/all_fit": under_way,
        "unguarded/quit": not under_way,
        "under_way/with_players": under_way and real_cards,
        "answer_first/with_players": phase is Phase.ASKING and real_cards,
    }
    subjects = [None] if phase is not Phase.ASKING else [asked] if asked else HOLDING
    tables = (public_facts(phase, subject, real_cards=real_cards) | implied for subject in subjects)
    return [frozenset(fact for fact, holds in facts.items() if holds) for facts in tables]
