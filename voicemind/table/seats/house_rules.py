"""The house rules, which belong to the group that chose them. Strangers get those of the command line."""

from voicemind import names
from voicemind.commands import Command
from voicemind.rules import HouseRule, Refused, fitting, most_players
from voicemind.table.core import Core
from voicemind.table.events import RulesChanged
from voicemind.table.seats import chairs
from voicemind.table.state import Group


def choose(core: Core, command: Command) -> None:
    """Switch one rule on or off. With no topic, go back to the standard rules."""
    topic, chosen = command.intent.topic, core.state.house_rules
    if command.intent.verb.row.topics and topic not in set(HouseRule):
        raise Refused("no_such_rule")
    rule, on = HouseRule(topic) if topic else None, bool(topic) and command.intent.on
    chosen = frozenset() if rule is None else chosen | {rule} if on else chosen - {rule}
    if len(core.state.seats) > most_players(chosen):
        raise Refused("too_many_seated")
    adopt(core, chosen)
    core.emit(RulesChanged(rule, on))
    if rule is HouseRule.BIG_TABLE and not core.state.under_way:
        chairs.seat_waiting(core)


def adopt(core: Core, chosen: frozenset[HouseRule], *members: str) -> None:
    """Make these the rules of those who are here, and of these others."""
    here = (seat.name for seat in core.who.for_next_game() if not seat.bot)
    group = Group(chosen, tuple(dict.fromkeys((*members, *here))))
    core.change(house_rules=fitting(chosen, len(core.state.seats)), group=group)


def follow_group(core: Core) -> None:
    """Between games, apply the group's rules if one of it is here, and else the command line's."""
    group = core.state.group
    if group is None or core.state.under_way:
        return
    here = [seat.name for seat in core.who.for_next_game() if not seat.bot]
    if not group.names or any(names.same(member, name) for member in group.names for name in here):
        adopt(core, group.house_rules, *group.names)
    else:
        core.change(house_rules=fitting(core.options.house_rules, len(core.state.seats)))


def follow_options(core: Core) -> None:
    """Keep what the table chose, except where the hub has been started with other rules than last time."""
    state, given = core.state, core.options.house_rules
    group = state.group or Group(state.house_rules, tuple(seat.name for seat in core.who.people))
    if given != state.given_rules:
        group = Group((group.house_rules - state.given_rules) | given, group.names)
        core.change(house_rules=fitting((state.house_rules - state.given_rules) | given, len(state.seats)))
    core.change(group=group, given_rules=given)
