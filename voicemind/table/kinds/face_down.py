"""Blind mode, which combines with phones or real cards: nobody sees a card until the pile is turned over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from voicemind import rules
from voicemind.commands import Command
from voicemind.table.kinds.kind import Kind
from voicemind.table.state import Seat

if TYPE_CHECKING:
    from voicemind.table.live import Live


class FaceDown(Kind):
    turns_pile = True
    unused_rules = frozenset()

    def takes_calls(self, live: Live) -> bool:
        return False

    def put_down(self, live: Live, seat: Seat, card: int, command: Command) -> None:
        live.move(rules.Lay(seat.id, card, live.stamp, live.arbiter.lay_face_down(card, seat, live.now)))
