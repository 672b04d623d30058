"""How far a game has come, as the history and the records need it."""

from typing import Literal

from msgspec import Struct

from voicemind.rules import HouseRule, Stage, most_players
from voicemind.table.state import SavedGame


class Standing(Struct, frozen=True):
    """The table publishes one whenever it changes. A later one with the same `id` replaces it."""

    id: str
    players: tuple[str, ...]  # Who sat down at its start. Empty with real cards.
    bots: int  # How many of the seats were bots at its start.
    seats: int
    team_changed: bool  # A seat was added, given up or passed to a bot on the way.
    face_down: bool
    house_rules: tuple[str, ...]  # Those that made a difference.
    cleared: int  # The highest level that was cleared, or 0.
    levels: int
    lives: int
    outcome: Literal["won", "lost", "unfinished"]
    counted: int  # The highest level that counts for the team's record: one cleared before any change of the team.


def standing(saved: SavedGame) -> Standing:
    game, team, progress = saved.game, saved.team, saved.game.progress
    idle = {
        HouseRule.ONE_LIFE: not progress.face_down,
        HouseRule.BIG_TABLE: team.seats <= most_players(frozenset()),
        HouseRule.BLIND_START: team.earned_blind,
    }
    return Standing(
        id=team.game,
        players=team.players,
        bots=team.bots,
        seats=team.seats,
        team_changed=team.mixed,
        face_down=progress.face_down,
        house_rules=tuple(sorted(rule for rule in progress.house_rules if not idle.get(rule))),
        cleared=game.cleared,
        levels=progress.levels,
        lives=progress.lives,
        outcome="won" if game.stage is Stage.WON else "lost" if game.stage is Stage.LOST else "unfinished",
        counted=min(game.cleared, team.cleared_unmixed) if team.mixed else game.cleared,
    )
