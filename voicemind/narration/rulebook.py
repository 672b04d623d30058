"""Tells the rules: all of them, or one as it stands in this game."""

from collections.abc import Iterator

from voicemind.commands import Rule
from voicemind.language.wording import Wording
from voicemind.lines import Line, Manner
from voicemind.rules import HouseRule, Reward
from voicemind.rules.progress import MOST_LIVES, MOST_SHURIKENS, REWARDS, SETUPS, first_level, most_players, setup
from voicemind.table.view import Phase, View


def rules(words: Wording) -> list[Line]:
    return [Line(text, Manner.EXPLANATION) for text in words.lines("answer.rules")]


def rule(topic: str, view: View, words: Wording) -> str:
    in_a_game = view.phase in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING) and not view.lesson
    chosen = frozenset(map(HouseRule, view.house_rules))
    if topic == Rule.REWARDS and in_a_game:
        return " ".join(_next_rewards(view, words))
    if topic == Rule.REWARDS:
        levels = [level for level in REWARDS if first_level(chosen) <= level <= setup(min(SETUPS), chosen).levels]
        lives, shurikens = (words.listing([level for level in levels if REWARDS[level] is one]) for one in Reward)
        return words.line("rule.rewards", lives=lives, shurikens=shurikens)
    if topic == Rule.LEVELS and not in_a_game:
        return _levels_by_table(chosen, words)
    if topic == Rule.LEVELS and view.first_level > 1:
        return words.line("rule.late_levels", first=view.first_level, levels=view.levels)
    return words.line(f"rule.{topic}", levels=view.levels)


def _levels_by_table(house_rules: frozenset[HouseRule], words: Wording) -> str:
    sizes, skipped = [size for size in SETUPS if size <= most_players(house_rules)], first_level(house_rules) - 1
    levels = {size: setup(size, house_rules).levels - skipped for size in sizes}
    tables = [words.line("rule.table", levels=count, players=size) for size, count in levels.items()]
    return words.line("rule.levels_by_table", tables=words.listing(tables))


def _next_rewards(view: View, words: Wording) -> Iterator[str]:
    supplies = {Reward.LIFE: (view.lives, MOST_LIVES), Reward.SHURIKEN: (view.shurikens, MOST_SHURIKENS)}
    for reward, (held, most) in supplies.items():
        coming = [level for level, one in view.rewards.items() if one == reward and level >= view.level]
        level = min(coming, default=None)
        yield words.line(f"rule.next_{reward}" if level else f"rule.no_{reward}", level=level)
        if level and held == most:
            yield words.line(f"rule.most_{reward}", count=most)
