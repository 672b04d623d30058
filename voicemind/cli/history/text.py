"""Formats the history as lines for a terminal, and as JSON."""

import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from voicemind.cli.history.listing import TeamSummary
from voicemind.names import plain
from voicemind.storage.rows import PlayedGame

EXPORT_FORMAT = 1


def games(latest: Sequence[PlayedGame], total: int) -> Iterator[str]:
    yield _heading("Games", len(latest), total)
    yield f"  {'Began':16}  {'Result':10}  {'Levels':>8}  Team"
    for game in latest:
        began = datetime.fromtimestamp(game.began, UTC).astimezone()
        changed = ["team changed"] if game.team_changed else []
        levels = f"{game.cleared} of {game.levels}"
        yield f"  {began:%Y-%m-%d %H:%M}  {game.outcome:10}  {levels:>8}  {_team(game, *changed)}"


def teams(latest: Sequence[TeamSummary], total: int) -> Iterator[str]:
    yield _heading("Records", len(latest), total)
    yield f"  {'Best':>8}  {'Games':>5}  {'Wins':>5}  Team"
    for team in latest:
        best = f"{team.best} of {team.latest.levels}"
        yield f"  {best:>8}  {team.games:5}  {team.wins:5}  {_team(team.latest)}"


def export(played: Sequence[PlayedGame], records: Sequence[TeamSummary]) -> dict[str, Any]:
    """Return the history for JSON. Programs rely on its keys, so change none within one `EXPORT_FORMAT`."""
    return {
        "format": EXPORT_FORMAT,
        "games": [
            {
                "id": game.id,
                "began": datetime.fromtimestamp(game.began, UTC).isoformat(timespec="seconds"),
                **_team_keys(game),
                "team_changed": game.team_changed,
                "outcome": game.outcome,
                "cleared": game.cleared,
                "lives": game.lives,
            }
            for game in played
        ],
        "teams": [
            {**_team_keys(team.latest), "best": team.best, "games": team.games, "wins": team.wins} for team in records
        ],
    }


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def show(text: str) -> None:
    """Print the text, escaping the letters that the output's code page lacks, as a file's may on Windows."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def _heading(title: str, shown: int, total: int) -> str:
    return f"{title}:" if shown == total else f"{title}, the latest {shown:,} of {total:,} (--all lists them all):"


def _team(game: PlayedGame, *remarks: str) -> str:
    """Describe who played. Put this last in a line, where wide or right-to-left letters cannot upset the columns."""
    members = [*map(plain, game.players), *([counted(game.bots, "bot")] if game.bots else [])]
    notes = [
        *(["face down"] if game.face_down else []),
        *(rule.replace("_", " ") for rule in game.house_rules),
        *remarks,
    ]
    who = ", ".join(members) if game.players else f"{game.seats} with real cards"
    return f"{who} ({plain(', '.join(notes))})" if notes else who


def _team_keys(game: PlayedGame) -> dict[str, Any]:
    return {
        "players": game.players,
        "bots": game.bots,
        "seats": game.seats,
        "real_cards": not game.players,
        "face_down": game.face_down,
        "house_rules": game.house_rules,
        "levels": game.levels,
    }
