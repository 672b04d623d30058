"""The history, as queries over the games' rows. A `player` of None is everyone."""

from typing import NamedTuple

from voicemind.storage.rows import PlayedGame, Rows, unsealed
from voicemind.table.names import folded


class TeamSummary(NamedTuple):
    latest: PlayedGame
    games: int
    best: int
    wins: int


def count(rows: Rows, player: str | None) -> int:
    return int(rows.run(f"SELECT count(*) FROM games WHERE {_of(player)}", _key(player)).fetchone()[0])


def games(rows: Rows, player: str | None, most: int | None = None) -> list[PlayedGame | None]:
    """Return the games, latest first, with None for each one that is damaged."""
    query = f"SELECT summary FROM games WHERE {_of(player)} ORDER BY place DESC LIMIT {most or -1}"
    return [unsealed(summary, PlayedGame) for (summary,) in rows.run(query, _key(player))]


def teams(rows: Rows, player: str | None) -> list[TeamSummary]:
    """Return each team's summary, beginning with the team that played last."""
    totals = f"SELECT max(place) latest, count(*) n, max(counted) best, sum(won) wins FROM games WHERE {_of(player)}"
    query = f"SELECT summary, n, best, wins FROM games JOIN ({totals} GROUP BY team) ON place = latest ORDER BY place DESC"
    found = rows.run(query, _key(player))
    return [TeamSummary(game, *figures) for summary, *figures in found if (game := unsealed(summary, PlayedGame))]


def _of(player: str | None) -> str:
    return "team IS NOT NULL" + (" AND place IN (SELECT place FROM lookup WHERE key = ?)" if player else "")


def _key(player: str | None) -> list[str]:
    return [f"player:{folded(player)}"] if player else []
