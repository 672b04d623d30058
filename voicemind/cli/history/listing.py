"""Reads the history from the games' rows, and sums it up for each team."""

from collections.abc import Sequence
from typing import NamedTuple

from voicemind.storage.rows import PlayedGame, Rows, name_key, team_key, unsealed


class TeamSummary(NamedTuple):
    latest: PlayedGame
    games: int
    best: int
    wins: int


def games(rows: Rows, player: str | None = None) -> list[PlayedGame]:
    """Return the player's games, or everyone's, the latest first. Each one that is damaged is reported instead."""
    query = "SELECT summary, CAST(team AS BLOB) FROM games WHERE ?1 IS NULL OR instr(team, ?1) ORDER BY place DESC"
    found = []
    for summary, team in rows.run(query, (player and name_key(player),)):
        if game := unsealed(summary, PlayedGame):
            found.append(game)
        else:
            rows.report(f"Left out as damaged: a game {_whose(team)}.")
    return found


def teams(played: Sequence[PlayedGame]) -> list[TeamSummary]:
    """Return each team's summary, beginning with the team that played last."""
    by_team: dict[str, list[PlayedGame]] = {}
    for game in played:
        by_team.setdefault(team_key(game), []).append(game)
    return [
        TeamSummary(own[0], len(own), max(game.counted for game in own), sum(map(_is_win, own)))
        for own in by_team.values()
    ]


def _is_win(game: PlayedGame) -> bool:
    return game.outcome == "won" and not game.team_changed


def _whose(team: bytes | None) -> str:
    """Name a game by its team's key, which is all that can be read of it."""
    lines = (team or b"").decode(errors="replace").splitlines()
    names = [line.removeprefix("name ") for line in lines if line.startswith("name ")]
    return f"of {', '.join(names)}" if names else "with real cards"
