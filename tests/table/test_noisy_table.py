"""A few games of the noisy-table benchmark, and proof that it can fail."""

from collections import Counter

import pytest

from benchmarks.noisy_table.game import ALL_RIGHT, CALLED, EVER_WRONG, Mismatch, RealGame
from voicemind.rules import ledger, levels
from voicemind.table.referee import repeats


def play(games, *, face_down=False, enough=None):
    """Play so many games, or until the players have had to put `enough` of them right."""
    tally = Counter()
    for seed in range(games):
        RealGame(seed, 0.03, tally, face_down=face_down).play()
        if tally[EVER_WRONG] == enough:
            break
    return tally


@pytest.mark.parametrize("face_down", [False, True])
def test_every_game_ends_right_and_few_need_putting_right(face_down):
    tally = play(20, face_down=face_down)
    assert min(tally[kind] for kind in ("Won", "Lost", "Mistakes", "Shurikens", "Corrections")) > 2
    assert tally[EVER_WRONG] <= 2
    assert tally[ALL_RIGHT] > 0.9 * tally[CALLED]


@pytest.mark.parametrize(
    ("owner", "name", "fault", "face_down"),
    [
        (repeats.Repeats, "_repeated", lambda self, command: None, False),
        (repeats.Repeats, "is_amid_mistake", lambda self, command: True, False),
        (ledger.Ledger, "correcting", lambda self, wrong, card: self, False),
        (levels, "pile_cost", lambda game: 0, True),
    ],
)
def test_a_planted_fault_shows_in_how_often_the_count_is_wrong(monkeypatch, owner, name, fault, face_down):
    monkeypatch.setattr(owner, name, fault)
    assert play(20, face_down=face_down, enough=3)[EVER_WRONG] == 3


def test_a_game_ends_wrong_if_the_hub_cannot_be_put_right(monkeypatch):
    monkeypatch.setattr(repeats.Repeats, "_repeated", lambda self, command: None)
    monkeypatch.setattr(ledger, "_overrule", lambda game, figure, value: (game, ()))
    with pytest.raises(Mismatch):
        play(20)
