"""How far a game has come, as the records need it."""

from voicemind.rules import HouseRule, Stage
from voicemind.rules.progress import most_players
from voicemind.table.events import Standing
from voicemind.table.kinds import kind_of
from voicemind.table.state import State


def standing(state: State) -> Standing | None:
    """Return how far the game has come, or None for a lesson and for a game in which play has not opened."""
    game, team = state.game, state.team
    if game is None or team is None or state.gathering:
        return None
    progress = game.progress
    highest = progress.level if game.stage is Stage.WON else progress.level - 1
    idle = set(kind_of(state).unused_rules)
    if team.seats <= most_players(frozenset()):
        idle.add(HouseRule.BIG_TABLE)
    if team.earned_blind:
        idle.add(HouseRule.BLIND_START)
    return Standing(
        id=team.game,
        players=team.players,
        bots=team.bots,
        seats=team.seats,
        team_changed=team.mixed,
        face_down=progress.face_down,
        house_rules=tuple(sorted(progress.house_rules - idle)),
        cleared=highest if highest >= progress.first_level else 0,
        levels=progress.levels,
        lives=progress.lives,
        outcome="won" if game.stage is Stage.WON else "lost" if game.stage is Stage.LOST else "unfinished",
    )
