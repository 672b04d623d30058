import pytest

from tests.support.history import save, table
from voicemind.cli.history import listing
from voicemind.rules import HouseRule
from voicemind.storage import database
from voicemind.storage.records import Record, Records
from voicemind.table.standing import standing


@pytest.fixture
def records(tmp_path):
    """Ana and Ben's best is level 4."""
    save(tmp_path, table("first", 4, outcome="lost"))
    return Records(tmp_path)


@pytest.fixture
def reach(tmp_path, records):
    """Saves a game as the hub does, and then returns the record that it breaks."""

    def reach(*arguments, **more):
        save(tmp_path, state := table(*arguments, **more))
        return records.broken_by(standing(state.saved_game()))

    return reach


def games(data):
    with database.reading(data / database.FILE_NAME, pytest.fail) as rows:
        return listing.games(rows)


def test_a_name_is_known_once_it_has_played_in_any_case(records):
    assert [records.knows(name) for name in ("Ana", "BEN", "Cy", "An", "%")] == [True, True, False, False, False]


def test_asking_after_a_name_creates_nothing(tmp_path):
    assert not Records(tmp_path).knows("Ana")
    assert not list(tmp_path.iterdir())


def test_a_record_falls_once_a_game_when_the_best_is_passed(reach):
    assert [reach("second", cleared) for cleared in (3, 4, 5, 5, 6)] == [None, None, Record(5, 4, False), None, None]
    assert [reach("third", cleared) for cleared in (6, 7)] == [None, Record(7, 6, won=False)]


def test_a_record_is_not_told_again_after_a_restart(tmp_path, reach):
    assert reach("second", 5)
    assert Records(tmp_path).broken_by(standing(table("second", 6).saved_game())) is None


def test_a_team_that_has_cleared_nothing_has_no_record_to_break(reach):
    reach("a", 0, ("Cy", "Dee"), "lost")
    assert reach("b", 1, ("Cy", "Dee")) is None


def test_an_undo_takes_the_level_back_out_of_the_record(tmp_path, reach):
    reach("second", 5)
    reach("second", 4)
    assert [(team.games, team.best) for team in listing.teams(games(tmp_path))] == [(2, 4)]
    assert reach("second", 5) is None


def test_a_team_is_its_players_in_any_order_and_case(reach):
    assert reach("second", 5, ("ben", "ANA"))


@pytest.mark.parametrize(
    "apart",
    [
        {"players": ("Ana", "Cy")},
        {"players": ("Ana name Ben",)},
        {"bots": 1, "seats": 3},
        {"players": ()},
        {"face_down": True},
        {"house_rules": frozenset({HouseRule.GENTLE})},
        {"mixed": True},
    ],
    ids=lambda fields: "-".join(fields),
)
def test_other_kinds_of_game_stand_apart(reach, apart):
    assert reach("apart", 9, **apart) is None
    assert reach("plain", 5) == Record(5, 4, won=False)


def test_real_cards_have_a_record_for_each_size_of_table(reach):
    reach("a", 3, ())
    assert reach("b", 4, (), seats=3) is None
    assert reach("c", 4, ()) == Record(4, 3, won=False)


def test_levels_cleared_before_the_team_changed_still_count(tmp_path, reach):
    reach("second", 12, outcome="won", mixed=True, cleared_unmixed=6)
    assert [(team.games, team.best, team.wins) for team in listing.teams(games(tmp_path))] == [(2, 6, 0)]
    assert games(tmp_path)[0].cleared == 12


def test_a_game_keeps_the_moment_it_began(tmp_path, reach):
    reach("second", 0)
    began = games(tmp_path)[0].began
    reach("second", 1)
    assert games(tmp_path)[0].began == began


def test_a_name_that_is_mended_during_a_game_is_mended_in_its_record(records, reach):
    reach("second", 1, ("Ana", "Bem"))
    assert reach("second", 5) == Record(5, 4, won=False)
    assert not records.knows("Bem")


def test_a_damaged_file_has_no_records_and_is_left_alone(tmp_path):
    (file := tmp_path / database.FILE_NAME).write_bytes(b"not a database" * 100)
    records = Records(tmp_path)
    assert [records.broken_by(standing(table().saved_game())), records.knows("Ana")] == [None, False]
    assert file.read_bytes() == b"not a database" * 100
