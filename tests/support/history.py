"""Stored games, built by hand or as older commits saved them."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from voicemind.rules import Game, Progress, Stage
from voicemind.rules.game import RealCards
from voicemind.rules.ledger import Ledger
from voicemind.storage.store import Store
from voicemind.table.state import Seat, State, Team

SAVES = Path(__file__).parents[1] / "storage" / "saves"
_STAGES = {"won": Stage.WON, "lost": Stage.LOST, "unfinished": Stage.PLAYING}


def table(game="a", cleared=2, players=("Ana", "Ben"), outcome="unfinished", hand=(42,), **more):
    """A table with this game on it. With no players it has real cards. `more` changes its `Team` or its `Progress`."""
    of_progress = {key: more.pop(key) for key in ("levels", "lives", "face_down", "house_rules") if key in more}
    team = Team(game, players, **{"bots": 0, "seats": max(2, len(players)), **more})
    progress = replace(Progress(cleared + (outcome != "won"), 12, 2, 1), **of_progress)
    seats = tuple(Seat(number, name, number, f"token-of-{name.lower()}") for number, name in enumerate(players, 1))
    hands = dict.fromkeys(range(1, team.seats + 1), ()) | ({1: hand} if players else {})
    played = Game(progress, hands, _STAGES[outcome], real=None if players else RealCards())
    return State("tiger", seats, next_id=9, game=played, team=team, ledger=None if players else Ledger(played))


def save(data, *states):
    with closing(Store(data, pytest.fail)) as store:
        for state in states:
            assert store.save(state) is None


def load(data, report=pytest.fail):
    with closing(Store(data, report)) as store:
        return store.load()


def old_folder(data, name):
    """Fill the folder with a save of format 1, as that commit left it."""
    data.mkdir(exist_ok=True)
    with closing(sqlite3.connect(data / "voicemind.db")) as connection:
        connection.executescript("PRAGMA journal_mode = WAL;" + (SAVES / f"{name}.sql").read_text(encoding="utf-8"))


def ids(games):
    return [saved.team.game for saved in games]
