"""The rules of The Mind, with no I/O, clock or threads: `apply(game, move, chance)` gives the next game and its events.

Every name that is imported here is public.

Invariants:

- A `Game` never changes. A move that the rules forbid raises `Refused`, and the game before it still stands.
- Every card dealt for a level is in exactly one hand or once in `Game.played`. Hands ascend.
- Lives stay from 0 to 5 and shurikens from 0 to 3. The game is lost exactly when no life is left.
- Only `Game` holds secrets. An event or a `SeatView` has no card but those shown to all, and the seat's own.

>>> from random import Random
>>> chance = Random(1)
>>> game = new_game([1, 2], chance)
>>> for move in Ready(1), Ready(2), Open():
...     game, events = apply(game, move, chance)
>>> card = seat_view(game, 1).hand[0]
>>> game, events = apply(game, Lay(1, card), chance)
>>> events[0] == Laid(seat=1, card=card)
True
"""

from voicemind.rules.events import (
    Completed,
    Dealt,
    Declined,
    Discarded,
    Ending,
    Event,
    Laid,
    Lost,
    Mistake,
    Opened,
    Paused,
    Proposed,
    Thrown,
    TurnedOver,
    Withdrew,
    Won,
)
from voicemind.rules.game import Game, How, Level, Played, RealCards, Refused, Stage
from voicemind.rules.lesson import Step
from voicemind.rules.levels import deal, dealt_to, in_focus, new_game, play_blind, try_again, turned_down, walk
from voicemind.rules.moves import Agree, Decline, Lay, LayTogether, Move, Open, Propose, Ready, Refocus, Withdraw, apply
from voicemind.rules.progress import (
    CARDS,
    FEWEST_PLAYERS,
    MOST_SHURIKENS,
    REWARDS,
    HouseRule,
    Progress,
    Reward,
    fitting,
    most_players,
)
from voicemind.rules.view import SeatView, hand_of, seat_view
