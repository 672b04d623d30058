"""`voicemind history` lists, exports, imports and forgets games. All of it works while a hub runs."""

import json
from contextlib import ExitStack, closing
from difflib import get_close_matches
from pathlib import Path

import click
import filelock

from voicemind.cli import options
from voicemind.cli.history import forgetting, importing, listing, text
from voicemind.errors import Problem
from voicemind.names import folded, plain
from voicemind.storage import database, trouble
from voicemind.storage.rows import Rows

LATEST = 10
PATIENCE = 5.0  # Seconds to wait for a hub that is writing.
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("history", short_help="List, export, import or forget past games.")
@click.option("--player", metavar="NAME", help="Only the games of this player.")
@click.option("--all", "whole", is_flag=True, help=f"Every game and team, and not just the latest {LATEST}.")
@click.option("--json", "as_json", is_flag=True, help="Print every game and team as JSON.")
@click.option("--forget", metavar="NAME", help="Delete this player's name, and every game that they played in.")
@click.option("--forget-all", is_flag=True, help="Delete every game, record and name.")
@click.option("--yes", is_flag=True, help="Forget without asking first.")
@click.option("--import", "source", type=_FILE, metavar="FILE", help="Add the games of another voicemind.db.")
@options.data
def command(
    player: str | None,
    whole: bool,
    as_json: bool,
    forget: str | None,
    forget_all: bool,
    yes: bool,
    source: Path | None,
    data: Path,
) -> None:
    """List past games and each team's best level, export them, add those of a backup, or forget them."""
    if sum((forget is not None, forget_all, source is not None, player is not None or whole or as_json)) > 1:
        raise click.UsageError(
            "Choose one of --forget NAME, --forget-all, --import FILE and the options that list games."
        )
    typed = forget if forget is not None else player
    name = None if typed is None else plain(" ".join(typed.split()))
    if name == "":
        raise click.UsageError("The name is empty.")
    try:
        if source:
            _import(data, source)
        elif forget is not None or forget_all:
            _forget(data, name, asking=not yes)
        else:
            _list(data, name, None if whole else LATEST, as_json=as_json)
    except (BrokenPipeError, Problem):
        raise  # The first comes from `| head`, not from the file, and click ends quietly on it.
    except trouble.FAULTS as error:
        raise Problem(f"Cannot use the history in {data}: {trouble.explain(error, data)}") from None


def _list(data: Path, player: str | None, most: int | None, *, as_json: bool) -> None:
    with database.reading(data / database.FILE_NAME, _warn) as rows:
        games = listing.games(rows, player)
        if player and not games:
            raise Problem(_unknown_player(rows, player))
    teams = listing.teams(games)
    if as_json:
        click.echo(json.dumps(text.export(games, teams)))
    elif games:
        text.show("\n".join([*text.games(games[:most], len(games)), "", *text.teams(teams[:most], len(teams))]))
    else:
        text.show(f"No games have been played yet. They will be kept in {data}.")


def _import(data: Path, source: Path) -> None:
    found = importing.read(source, _warn)
    if not found:
        raise Problem(f"There are no games in {source}.")
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    rows = database.writing(data / database.FILE_NAME, _warn, PATIENCE)
    with closing(rows.connection):
        added, updated = importing.add(rows, found)
    total, known = text.counted(len(found), "game"), len(found) - added - updated
    text.show(f"Of {total} in {source}: {added:,} added, {updated:,} brought up to date, {known:,} here already.")


def _forget(data: Path, player: str | None, *, asking: bool) -> None:
    path = data / database.FILE_NAME
    with database.reading(path, _ignore) as rows:
        traces = forgetting.find(rows, player)
        games = f"{text.counted(len(traces.games), 'game')} of {player or 'every player'}"
        if is_known := bool(traces.games or traces.at_table):
            outcome = f"Forgot {games}."
        else:
            outcome = _unknown_player(rows, player) if player else "There is nothing to forget."
    if path.exists():  # Even a name that is in no row may linger from an earlier save.
        with ExitStack() as held:
            try:
                held.enter_context(filelock.FileLock(data / database.LOCK_NAME, blocking=False))  # No hub may start.
            except filelock.Timeout:
                if traces.at_table or traces.unfinished:
                    raise Problem(
                        f"The running hub still holds {'that name' if player else 'names'}, so nothing was forgotten."
                        " Stop the hub, and run this command again."
                    ) from None
            if is_known and asking:
                unfinished = ", and any unfinished game of theirs" if traces.unfinished else ""
                text.show(f"This deletes {games} for good, with their records{unfinished}.")
                _confirm()
            rows = database.writing(path, _ignore, PATIENCE)
            with closing(rows.connection):
                forgetting.forget(rows, player)
    text.show(outcome)
    for copy in forgetting.copies(data):
        text.show(f"{copy} was left as it is, and may hold names too. Delete it if you do not need it.")


def _confirm() -> None:
    try:
        agreed = click.confirm("Go ahead?")
    except click.Abort:
        agreed = False
    if not agreed:
        raise Problem("Nothing was forgotten. To go ahead without the question, add --yes.")


def _unknown_player(rows: Rows, name: str) -> str:
    near = get_close_matches(folded(name), {folded(one) for game in listing.games(rows) for one in game.players}, n=1)
    advice = f"Did you mean {plain(near[0])}?" if near else "`voicemind history --all` lists the names."
    return f"Nobody called {name} is in the history. {advice}"


def _warn(message: str) -> None:
    click.echo(plain(message), err=True)


def _ignore(_message: str) -> None:
    """Forgetting deletes what is damaged, and must not print the names in it."""
