"""What an earlier release saved still opens."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.table import Party
from voicemind.commands import Verb
from voicemind.storage.history import History
from voicemind.storage.store import Store
from voicemind.table.messages import Join
from voicemind.table.state import State


@pytest.fixture
def state(tmp_path):
    with closing(sqlite3.connect(tmp_path / "voicemind.db")) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    with closing(Store(tmp_path, State, report=pytest.fail)) as store:
        state = store.load()
        assert store.save(state)
    return state


@pytest.fixture
def party(state):
    party = Party(state=state)
    for name in ("Ana", "Ben", "Cy", "Dee", "Eli"):
        party.welcomes[name] = party.send(Join(token=f"token-of-{name.lower()}"))
    return party


def test_a_format_1_game_resumes_at_a_focus_with_its_code_seats_and_cards(state, party):
    view = party.view("Ben")
    assert state.code == "tiger-lemon"
    assert (view.phase, view.level, view.lives, view.shurikens) == ("focus", 2, 3, 1)
    assert (view.hand, view.pile, view.discards) == ((31, 77), (1, 23), (2,))
    assert view.last_level.pile == (2, 28, 38, 46)
    assert [player.name for player in view.players if player.eyes_free] == ["Ben"]
    assert view.waiting == ("Eli",)


def test_a_format_1_game_plays_on(party):
    party.play_level()
    assert (party.view().level, party.view().lives) == (3, 3)


def test_a_format_1_call_can_still_be_undone(party):
    party.tap("Ana", Verb.UNDO)
    assert party.view().lives == 4


@pytest.mark.usefixtures("state")
def test_a_format_1_history_is_read(tmp_path):
    with closing(sqlite3.connect(tmp_path / "voicemind.db")) as connection:
        [game] = History(connection).games("ana")
    assert (game.players, game.cleared, game.outcome) == (("Ana", "Ben", "Cy", "Dee"), 1, "unfinished")
