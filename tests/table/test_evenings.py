"""The short form of `benchmarks.evenings`, and proof that each of its checks can fail."""

import sys
from collections import Counter

import pytest

from voicemind.table.company import Company
from voicemind.table.dialogue import asking
from voicemind.table.seats import claims, line_up
from voicemind.table.seats.shelf import Shelf
from voicemind.table.views import builder

if sys.platform == "win32":
    pytest.skip("Windows has no limit on file size to fill the disk with", allow_module_level=True)

from benchmarks.evenings.__main__ import play

SEEDS = range(100)


def test_no_game_or_seat_is_lost_and_no_hand_reaches_the_wrong_phone():
    tally = sum(map(play, SEEDS), Counter())
    assert len(tally) == 14, f"Some kind of trouble never came up: {tally}"


def _never_abandoned(who, *arguments, init=Company.__init__):
    init(who, *arguments)
    who.abandoned = who.state.under_way and who.deserted


@pytest.mark.parametrize(
    ("owner", "name", "fault", "complaint"),
    [
        (Shelf, "tick", lambda self: None, "game is gone|lost a token"),
        (line_up, "_ask", lambda core, subject, command, seats: line_up._stand_in(core, seats[0]), "yes|stranger"),
        (claims, "_ask", lambda core, seat, to: claims._pass(core, seat, to, lent=False), "without a yes|taken back"),
        (asking, "TAKE_A_HAND", (), "without a yes|stranger"),
        (Company, "__init__", _never_abandoned, "not offered a fresh table"),
        (builder, "hand_of", lambda game, seat: min(game.hands.values()), "another's hand"),
    ],
)
def test_a_fault_is_caught(monkeypatch, owner, name, fault, complaint):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError, match=complaint):
        list(map(play, SEEDS))
