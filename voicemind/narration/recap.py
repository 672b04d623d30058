"""What the hub says in looking back: the best moment, how the table keeps time, and a record that has fallen."""

from collections.abc import Sequence

from voicemind.language.wording import Wording
from voicemind.narration.kinds import lines_of
from voicemind.narration.moments import Moment, hands, moments
from voicemind.narration.tempo import tempo
from voicemind.rules import HouseRule, How
from voicemind.storage.records import Record
from voicemind.table.view import LevelView, Phase, View

LONGEST_RUN = 4  # Of numbers that can be said in one breath.


def highlight(view: View, wording: Wording) -> str | None:
    """Return the best thing about the last level, or about the game once that is over, or None if nothing stood out."""
    if view.last_level is None or view.lesson:
        return None
    levels = view.replay or (view.last_level,)
    # Mistakes can leave no trace with real cards, and in a gentle game, where a lost level is played again.
    unnamed = not (lines_of(view).on_phones and view.players) or _is_gentle(levels, view)
    if view.phase is Phase.WON and not unnamed and not _count(levels, How.MISTAKE):
        return wording.line("recap.best.flawless")
    best = max((moment for level in levels for moment in moments(level)), key=lambda one: one.worth, default=None)
    if best is None:
        return None
    facts = _facts(best, wording)
    if view.replay:
        return wording.line(f"recap.best.{best.kind}", **facts)
    names = {} if unnamed else {player.id: player.name for player in view.players}
    first, last = (names.get(one.seat or 0) for one in (best.cards[0], best.cards[-1]))
    wordings = [key for key in wording.language.data["recap"][best.kind] if key != "named" or (first and last)]
    key = wordings[best.level % len(wordings)]  # So no two levels running get the same words.
    return wording.line(f"recap.{best.kind}.{key}", first=first, last=last, **facts)


def review(levels: Sequence[LevelView], view: View, wording: Wording) -> str:
    """Answer "how did we do?". It never gives a pace in seconds, which would turn the game into counting."""
    if whole := lines_of(view).review(view, wording):
        return whole
    right, early = _count(levels, How.LAID), _count(levels, How.MISTAKE)
    if not early and _is_gentle(levels, view):  # A level that was lost and tried again has left no trace.
        return _timekeeping(levels, view, wording)
    tally = "clean" if not early else "tally" if right > early else "rough"
    opening = wording.line(f"recap.review.{tally}", count=right, early=early)
    return f"{opening} {_timekeeping(levels, view, wording)}"


def record(fallen: Record, view: View, wording: Wording) -> str:
    key = f"{lines_of(view).record}.{'won' if fallen.won else 'level'}"
    return wording.line(key, level=fallen.level, best=fallen.before)


def _timekeeping(levels: Sequence[LevelView], view: View, wording: Wording) -> str:
    people = {player.id: player.name for player in view.players if not player.bot}
    if len(people) < 2:
        return wording.line("recap.review.alone")
    found = tempo(levels, people)
    if found is None:
        return wording.line("recap.review.too_soon")
    fast, slow = found
    if not (fast or slow):
        return wording.line("recap.review.together")
    if _is_gentle(levels, view):
        return wording.line("recap.review.gentle")
    key = "fast_and_slow" if fast and slow else "fast" if fast else "slow"
    return wording.line(f"recap.review.{key}", fast=fast, slow=slow)


def _facts(moment: Moment, wording: Wording) -> dict[str, object]:
    cards = [one.card for one in moment.cards]
    ends = {"low": cards[0], "high": cards[-1]}
    run = ", ".join(map(str, cards)) if len(cards) <= LONGEST_RUN else wording.line("recap.span", **ends)
    counts = {"count": len(cards), "hands": hands(moment.cards), "seconds": moment.seconds}
    return {"level": moment.level, "cards": run, **ends, **counts}


def _count(levels: Sequence[LevelView], how: How) -> int:
    return sum(one.how is how for level in levels for one in level.shown)


def _is_gentle(levels: Sequence[LevelView], view: View) -> bool:
    # Once a game is over, the view has the next one's house rules. A gentle game's slips still have no seat.
    return HouseRule.GENTLE in view.house_rules or any(one.seat is None for level in levels for one in level.shown)
