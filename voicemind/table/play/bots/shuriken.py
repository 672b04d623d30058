"""When a shuriken is worth proposing, from one seat's view."""

from voicemind.rules import CARDS, MOST_SHURIKENS, Reward
from voicemind.table.view import View

MOMENT = 0.7  # Of its own wait. By then the silence has shown that the others' cards are high too.
CLOSE = 0.25  # Two cards this near, as a share of the gap, are hard to put in order.
SHORTEST_GAP = 12
CROWD = 1.5  # How many of the others' cards it must expect that close.
CROWD_WHEN_PRESSED = 1.0  # On the last life, or with a shuriken that would otherwise go to waste.


def is_wise(view: View) -> bool:
    """Return whether to propose one, if nobody has laid a card by `MOMENT`."""
    if not view.shurikens or view.face_down or view.lesson or not view.hand:
        return False
    top = max(view.pile, default=0)
    gap = view.hand[0] - top
    spare = view.level == view.levels or (
        view.shurikens == MOST_SHURIKENS and view.rewards.get(view.level) == Reward.SHURIKEN
    )
    # The others' cards lie evenly between where the silence has got to and the highest card.
    span = CARDS[-1] - top
    share = (min(span, gap * (1 + CLOSE)) - gap * (1 - CLOSE)) / (span - gap * MOMENT)
    crowd = share * (view.cards_left - len(view.hand))
    return gap >= SHORTEST_GAP and crowd >= (CROWD_WHEN_PRESSED if spare or view.lives == 1 else CROWD)
