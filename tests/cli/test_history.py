import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.support.history import ids, load, old_folder, save, table
from tests.support.hub import open_play, play_level
from voicemind.cli.main import main
from voicemind.rules import HouseRule
from voicemind.storage import database
from voicemind.storage.store import Store
from voicemind.table.state import Group, Seat, State

LOBBY = State("tiger")
NOON = 1_800_014_400  # 2027-01-15 12:00 UTC


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def history(data):
    def run(*arguments, answer=None, status=0, charset="utf-8"):
        result = CliRunner(charset=charset).invoke(main, ["history", "--data", str(data), *arguments], input=answer)
        assert result.exit_code == status, result.output
        assert result.exception is None or isinstance(result.exception, SystemExit)
        return result.output

    return run


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The time at which the next game begins."""
    clock = SimpleNamespace(now=NOON, strftime=time.strftime, localtime=time.localtime)
    clock.time = lambda: clock.now
    monkeypatch.setattr("voicemind.storage.rows.time", clock)
    return clock


@pytest.fixture
def evening(data):
    save(
        data,
        table("a", 4, outcome="lost", lives=0),
        table("b", 12, ("Ben", "Ana"), "won"),
        table("c", 2, ("Zelda",), bots=1, face_down=True, house_rules=frozenset({HouseRule.ONE_LIFE})),
        table("d", 3, (), "lost", seats=3, levels=10),
        LOBBY,
    )


def listed(history):
    return [game["id"] for game in json.loads(history("--json"))["games"]]


def run_sql(data, sql):
    with closing(sqlite3.connect(data / database.FILE_NAME, isolation_level=None)) as connection:
        connection.execute(sql)


def holding(data, name):
    return [file.name for file in data.iterdir() if name.lower().encode() in file.read_bytes().lower()]


def test_it_lists_the_games_and_each_teams_best(history, evening):
    games, records = history().split("\n\n")
    assert [line[20:] for line in games.splitlines()[2:]] == [
        "lost         3 of 10  3 with real cards",
        "unfinished   2 of 12  Zelda, 1 bot (face down, one life)",
        "won         12 of 12  Ben, Ana",
        "lost         4 of 12  Ana, Ben",
    ]
    assert records.splitlines() == [
        "Records:",
        "      Best  Games   Wins  Team",
        "   3 of 10      1      0  3 with real cards",
        "   2 of 12      1      0  Zelda, 1 bot (face down, one life)",
        "  12 of 12      2      1  Ben, Ana",
    ]


def test_a_long_history_is_cut_short_unless_all_is_asked_for(history, data):
    save(data, *(table(str(game), 1, outcome="lost") for game in range(25)))
    assert "the latest 10 of 25" in history()
    assert [history().count("lost"), history("--all").count("lost")] == [10, 25]


def test_it_lists_one_players_games_and_suggests_a_near_name(history, evening):
    assert "Ana" not in history("--player", "zelda")
    assert "Nobody called Zelad is in the history. Did you mean zelda?" in history("--player", "Zelad", status=1)


def test_the_export_has_a_format_and_every_game(history, evening):
    exported = json.loads(history("--json"))
    team = {"players": ["Zelda"], "bots": 1, "seats": 2, "real_cards": False, "face_down": True}
    team |= {"house_rules": ["one_life"], "levels": 12}
    game = {"id": "c", "began": "2027-01-15T12:00:00+00:00", "team_changed": False, "outcome": "unfinished"}
    assert (exported["format"], len(exported["games"])) == (1, 4)
    assert exported["games"][1] == {**team, **game, "cleared": 2, "lives": 2}
    assert exported["teams"][1] == {**team, "best": 2, "games": 1, "wins": 0}


def test_with_no_history_nothing_is_created(history, data):
    assert "No games have been played yet" in history()
    assert json.loads(history("--json")) == {"format": 1, "games": [], "teams": []}
    assert "nothing to forget" in history("--forget-all")
    assert not data.exists()


def test_names_stay_text(history, data):
    names = ("[red]Ana[/]", "\x1b[2J\nBen\u202e", "민준", "'; DROP TABLE history;--")
    save(data, table("a", 1, players=names))
    assert "[red]Ana[/], [2JBen, 민준, '; DROP TABLE history;--\n" in history()
    assert "\\ubbfc\\uc900" in history(charset="cp1252")
    assert json.loads(history("--json", charset="cp1252"))["games"][0]["players"] == list(names)


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_nothing_is_forgotten_without_a_yes(history, evening, answer):
    output = history("--forget", "Ana", answer=answer, status=1)
    assert "This deletes 2 games of Ana" in output and "add --yes" in output
    assert len(json.loads(history("--json"))["games"]) == 4


def test_a_forgotten_player_is_gone_from_every_file_and_other_teams_stay(history, data, evening):
    assert holding(data, "Zelda")
    assert "Forgot 1 game of ZELDA." in history("--forget", "ZELDA", answer="y\n")
    assert not holding(data, "Zelda")
    assert [game["id"] for game in json.loads(history("--json"))["games"]] == ["d", "b", "a"]


def test_forgetting_a_seated_player_ends_the_saved_game_and_keeps_the_code_and_other_seats(history, data):
    state = replace(table(players=("Zelda", "Ben")), group=Group(frozenset({HouseRule.GENTLE}), ("Zelda", "Ben")))
    save(data, state)
    assert "and any unfinished game of theirs" in history("--forget", "Zelda", answer="y\n")
    assert not holding(data, "Zelda")
    again = load(data)
    assert (again.code, again.game, again.shelf, again.seats) == ("tiger", None, (), state.seats[1:])
    assert again.group == replace(state.group, names=("Ben",))


@pytest.mark.parametrize(
    "trace",
    [{"bench": (Seat(7, "Zelda", 7),)}, {"group": Group(frozenset(), ("Zelda",))}],
    ids=lambda fields: "-".join(fields),
)
def test_forgetting_someone_who_is_not_in_the_saved_game_leaves_it(history, data, trace):
    save(data, replace(table(), **trace))
    history("--forget", "Zelda", "--yes")
    assert not holding(data, "Zelda") and load(data).saved_game() == table().saved_game()


def test_a_name_that_only_an_earlier_save_held_is_scrubbed_too_under_a_running_hub(history, data):
    with closing(Store(data, pytest.fail)) as store:
        store.save(State("tiger", (Seat(1, "Zelda", 1),)))
        store.save(table())
        assert "Nobody called Zelda" in history("--forget", "Zelda")
        assert store.save(table(cleared=3)) is None
        assert not holding(data, "Zelda")
    assert load(data) == table(cleared=3)


def test_nothing_is_forgotten_while_a_running_hub_would_save_the_name_again(history, data, evening):
    with closing(Store(data, pytest.fail)):
        assert "Stop the hub" in history("--forget", "Zelda", "--yes", status=1)
        assert "Forgot 2 games" in history("--forget", "Ana", "--yes")
    assert listed(history) == ["d", "c"]


def test_forgetting_deletes_damaged_bytes_as_they_may_hold_the_name(history, data):
    late = replace(table("late"), seats=(*table().seats, Seat(3, "Zelda", 3)))
    save(data, table("a", players=("Zelda", "Ben"), outcome="lost"), table("b"), late)
    run_sql(data, "UPDATE games SET summary = 'x' || summary WHERE id = 'a'")
    run_sql(data, "UPDATE games SET saved = 'x' || saved WHERE id = 'late'")
    run_sql(data, "UPDATE seating SET state = 'x' || state")
    history("--forget", "Zelda", "--yes")
    assert not holding(data, "Zelda")
    assert (listed(history), ids(load(data).shelf)) == (["late", "b"], ["b"])


def test_forgetting_works_on_a_file_of_format_1(history, data):
    old_folder(data, "50d6cdf/shelf")
    history("--forget", "Cy", "--yes")
    assert not holding(data, '"Cy"') + holding(data, "name cy") + holding(data, "of-cy")
    assert len(load(data).shelf) == 2


def test_forgetting_everything_leaves_no_name_and_points_out_old_copies(history, data, evening):
    save(data, replace(table("e", players=("Zelda", "Quentin")), group=Group(frozenset(), ("Quentin",))))
    (data / "voicemind.db.damaged-20270101-1").touch()
    output = history("--forget-all", "--yes")
    assert "Forgot 5 games" in output and output.count("may hold names") == 1 and "damaged-20270101-1" in output
    assert not holding(data, "Zelda") + holding(data, "Quentin")
    assert "No games" in history()


@pytest.mark.parametrize(
    "arguments",
    [
        ("--forget", "Ana", "--forget-all"),
        ("--forget-all", "--player", "Ana"),
        ("--forget", " "),
        ("--forget-all", "--import", __file__),
    ],
)
def test_an_unclear_request_forgets_nothing(history, evening, arguments):
    history(*arguments, "--yes", status=2)
    assert len(json.loads(history("--json"))["games"]) == 4


def test_a_damaged_file_is_named_and_left_as_it_is(history, data):
    data.mkdir()
    (data / database.FILE_NAME).write_bytes(b"not a database" * 100)
    assert "The file is damaged" in history(status=1)
    assert [file.read_bytes() for file in data.iterdir()] == [b"not a database" * 100]


def test_a_damaged_game_is_left_out_and_named(history, data, evening):
    run_sql(data, "UPDATE games SET summary = '{}' WHERE id = 'c'")
    output = history()
    assert "Ben, Ana" in output and "Left out as damaged: a game of zelda." in output


def test_a_real_hub_tells_of_a_record_and_plays_on_while_the_history_is_listed_and_forgotten(history, data, start_hub):
    save(data, table("a", 1, ("Zelda", "Ben"), "lost"), table("b", 1, ("Quentin", "Ben"), "lost"), LOBBY)
    hub = start_hub()
    phones = hub.phone("Zelda"), hub.phone("Ben")
    hub.type("start game")
    play_level(*phones)
    play_level(*phones)
    hub.says("A new record for this team! Your best was level 1.")
    assert "unfinished   2 of 12  Zelda, Ben" in history()
    history("--forget", "Quentin", "--yes")
    assert not holding(data, "Quentin")
    assert "Stop the hub" in history("--forget", "Zelda", answer="y\n", status=1)
    play_level(*phones)
    assert hub.stop() == 0 and not hub.warnings
    assert "unfinished   3 of 12  Zelda, Ben" in history()
    history("--forget", "Zelda", "--yes")
    assert not holding(data, "Zelda")


def test_the_history_says_won_when_a_real_hub_is_killed_as_the_win_shows(history, data, start_hub):
    last = table(cleared=0, levels=1)
    save(data, replace(last, game=replace(last.game, hands={1: (42,), 2: (60,)})))
    hub = start_hub()
    phones = hub.phone(token="token-of-ana"), hub.phone(token="token-of-ben")
    open_play(*phones)
    phones[0].send("play", card=42)
    phones[1].sees(pile=[42])
    phones[1].send("play", card=60)
    phones[1].sees(phase="won")
    hub.kill()
    assert [game["outcome"] for game in json.loads(history("--json"))["games"]] == ["won"]


@pytest.mark.parametrize("seat", [Seat(3, "Zelda", 3), Seat(3, "Pixel", 4, bot=True, owner=Seat(3, "Zelda", 3))])
def test_forgetting_takes_a_game_off_the_shelf_in_which_the_player_had_or_lent_a_seat(history, data, seat):
    save(data, replace(table("a"), seats=(*table().seats, seat)), table("b"), LOBBY)
    history("--forget", "Zelda", "--yes")
    assert not holding(data, "Zelda") and ids(load(data).shelf) == ["b"]


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup" / database.FILE_NAME


def test_an_import_adds_games_by_their_dates_and_behind_the_shelf_and_twice_is_harmless(history, data, backup, clock):
    for folder, game in ((backup.parent, "a"), (data, "b"), (backup.parent, "c"), (data, "d")):
        clock.now += 1
        save(folder, table(game))
    before = backup.read_bytes()
    assert "2 added, 0 brought up to date, 0 here already" in history("--import", str(backup))
    assert "0 added, 0 brought up to date, 2 here already" in history("--import", str(backup))
    state = load(data)
    assert (listed(history), state.team.game, ids(state.shelf)) == (["d", "c", "b", "a"], "d", ["b", "c", "a"])
    assert [file.read_bytes() for file in backup.parent.glob("*.db*")] == [before]


def test_an_import_takes_the_state_that_has_come_further_but_leaves_the_game_on_the_table(history, data, backup):
    save(data, table("ended"), table("further"), table("behind", 5), table("damaged", 5), table("on the table"))
    run_sql(data, "UPDATE games SET saved = 'x' WHERE id = 'damaged'")
    theirs = table("further", 3), table("behind", 4), table("damaged", 4), table("on the table", 9)
    save(backup.parent, table("ended", outcome="lost"), *theirs)
    assert "0 added, 3 brought up to date, 2 here already" in history("--import", str(backup))
    state = load(data)
    assert state.game == table().game
    assert {saved.team.game: saved.game.progress.level for saved in state.shelf} == {
        "further": 4,
        "behind": 6,
        "damaged": 5,
    }


def test_an_import_of_format_1_into_a_new_folder_gives_its_history_and_shelf(history, data, backup):
    old_folder(backup.parent, "50d6cdf/shelf")
    before = backup.read_bytes()
    assert "5 added" in history("--import", str(backup))
    assert backup.read_bytes() == before
    original = load(backup.parent)
    assert load(data).shelf == (original.saved_game(), *original.shelf)


def test_a_running_hub_can_recall_what_is_imported_and_saves_on(history, data, backup):
    save(backup.parent, table("old", players=("Cy", "Dee")))
    with closing(Store(data, pytest.fail)) as store:
        store.save(table())
        history("--import", str(backup))
        assert (store.save(table(cleared=3)), ids(store.recall((), "Cy"))) == (None, ["old"])
    assert sorted(listed(history)) == ["a", "old"]


def test_an_import_takes_the_games_that_come_before_the_damage(history, backup):
    save(backup.parent, *(table(f"game-{game}", outcome="lost") for game in range(100)), LOBBY)
    whole = backup.read_bytes()
    page = whole.index(b'"id":"game-90"') // 4096 * 4096
    backup.write_bytes(whole[:page] + b"\xff" * 4096 + whole[page + 4096 :])
    assert "later games in it cannot be read" in history("--import", str(backup))
    assert 50 < len(listed(history)) <= 90


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"not a database" * 100, "is not a voicemind.db"),
        ("CREATE TABLE recipes (name)", "is not a voicemind.db"),
        ("PRAGMA user_version = 3", "newer voicemind"),
        (b"", "There are no games in"),
    ],
    ids=["junk", "another program's", "newer", "empty"],
)
def test_a_bad_file_is_refused_and_nothing_is_created(history, data, backup, content, words):
    backup.parent.mkdir()
    backup.write_bytes(content) if isinstance(content, bytes) else run_sql(backup.parent, content)
    assert words in history("--import", str(backup), status=1)
    assert not data.exists()


def test_a_missing_file_is_refused(history, backup):
    assert "--import" in history("--import", str(backup), status=2)
