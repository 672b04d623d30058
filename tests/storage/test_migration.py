"""Format 1 opens whole. `saves/` has it as two commits wrote it, each beside the export that format 1 gave for it."""

import json
import sqlite3
import tomllib
from contextlib import closing

import msgspec
import pytest
from click.testing import CliRunner

from tests.support.history import SAVES, ids, load, old_folder, save
from tests.support.store import no_room_on_the_disk, posix, spoil
from voicemind.cli.main import main
from voicemind.storage.store import Store

NAMES = sorted(f"{file.parent.name}/{file.stem}" for file in SAVES.glob("*/*.sql"))
NEVER_OPENED = "025b413f8a9a021e"  # A deal on the old shelf, which the old history did not list.
every_save = pytest.mark.parametrize("name", NAMES)


def stored(data, table):
    with closing(sqlite3.connect(data / "voicemind.db")) as connection:
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
            return []
        return json.loads(connection.execute(f"SELECT state FROM {table}").fetchone()[0])


def cut_to(old, new):
    """Return `new` with only the keys that `old` has, at every depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key]) for key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def export(data):
    return json.loads(CliRunner().invoke(main, ["history", "--json", "--data", str(data)]).output)


def test_both_commits_have_saves():
    assert {name.split("/")[0] for name in NAMES} == {"67d7f67", "50d6cdf"}


@every_save
def test_the_table_and_the_shelf_open_whole(tmp_path, name):
    old_folder(tmp_path, name)
    old = stored(tmp_path, "game") | {"shelf": stored(tmp_path, "shelf"), "question": None}
    if old["game"]["real"]:
        old["undo"] = None
    state = load(tmp_path)
    assert cut_to(old, json.loads(msgspec.json.encode(state))) == old
    for game in (state, *state.shelf):
        assert (game.ledger and game.ledger.tally()[0]) == (game.game if game.game.real else None)
    save(tmp_path, state)
    assert load(tmp_path) == state


@every_save
def test_the_history_is_exported_as_it_was_before_and_after_a_hub_has_opened_it(tmp_path, name):
    old_folder(tmp_path, name)
    old, file = json.loads((SAVES / f"{name}.json").read_text()), (tmp_path / "voicemind.db").read_bytes()
    exports = [export(tmp_path)]
    assert (tmp_path / "voicemind.db").read_bytes() == file
    load(tmp_path)
    for new in (*exports, export(tmp_path)):
        assert [game for game in new["games"] if game["id"] != NEVER_OPENED] == old["games"]
        assert new["teams"] == old["teams"] or name == "50d6cdf/shelf"
        assert [team["best"] for team in new["teams"]] == [team["best"] for team in old["teams"]]


def test_the_settings_of_the_first_release_keep_their_values():
    file = SAVES / "67d7f67/settings.toml"
    values = main.make_context("voicemind", ["--settings", str(file)]).params
    stored = {key.replace("-", "_"): value for key, value in tomllib.loads(file.read_text(encoding="utf-8")).items()}
    plain = {key: value for key, value in stored.items() if key not in ("data", "models", "phrases")}
    assert {key: values[key] for key in plain} == plain | {"house_rule": ("gentle", "one_life")}


def test_the_phrases_of_the_first_release_still_give_their_commands(start_hub):
    hub = start_hub("--settings", SAVES / "67d7f67/phrases.toml", "--deck", 2)
    for phrase in ("deal us in", "kindly ready", "down goes sixteen", "make that sixty"):
        hub.type(phrase)
    hub.says("60, not 16")
    assert hub.phone().view["pile"] == [60]


def test_a_team_that_had_changed_keeps_the_levels_that_counted(tmp_path):
    old_folder(tmp_path, "50d6cdf/shelf")
    assert [saved.team.cleared_unmixed for saved in load(tmp_path).shelf if saved.team.mixed] == [1]


def test_one_damaged_character_on_the_old_shelf_loses_that_game_only_and_names_it(tmp_path):
    old_folder(tmp_path, "50d6cdf/shelf")
    games = [saved["team"]["game"] for saved in stored(tmp_path, "shelf")]
    spoil(tmp_path, b'"mixed":true', b'"mixed";true')
    reports = []
    assert ids(load(tmp_path, reports.append).shelf) == [games[0], games[2]]
    [report] = reports
    assert "The game of Ana, Ben, Cy" in report


@posix
def test_an_old_save_opens_on_a_full_disk_and_is_migrated_once_there_is_room(tmp_path):
    old_folder(tmp_path, "50d6cdf/shelf")
    with closing(Store(tmp_path, lambda _report: None)) as store:
        with no_room_on_the_disk():
            state = store.load()
        assert store.save(state) is None
    assert (len(state.shelf), load(tmp_path), len(export(tmp_path)["games"])) == (3, state, 5)


@pytest.mark.parametrize("name", ["67d7f67/phones", "67d7f67/real-cards", "50d6cdf/shelf", "50d6cdf/real-cards"])
def test_a_real_hub_takes_up_the_old_game_with_its_hands_and_house_rules(tmp_path, start_hub, name):
    old_folder(data := tmp_path / "data", name)
    old = stored(data, "game")
    hub, game = start_hub(), old["game"]
    view = hub.phone(token=None if game["real"] else "token-of-ben").view
    assert (view["level"], view["lives"]) == (game["progress"]["level"], game["progress"]["lives"])
    assert (view["hand"] or [], view["house_rules"]) == (game["hands"]["2"], old["house_rules"])
    assert (hub.stop(), hub.warnings) == (0, [])
