"""The kinds of game. This is the one place at the table that asks which is being played: all else calls its hooks."""

from voicemind.table.kinds.face_down import FaceDown
from voicemind.table.kinds.kind import Kind
from voicemind.table.kinds.phones import InLesson, WithPhones
from voicemind.table.kinds.real_cards import WithRealCards
from voicemind.table.state import State
from voicemind.table.view import Phase, View


class _PhonesFaceDown(WithPhones, FaceDown):
    pass


class _RealCardsFaceDown(WithRealCards, FaceDown):
    pass


_PHONES = {False: WithPhones(), True: _PhonesFaceDown()}
_REAL_CARDS = {False: WithRealCards(), True: _RealCardsFaceDown()}
_LESSON = InLesson()


def kind_of(state: State, deck: int | None = None) -> Kind:
    """Return the kind of the game on the table. In the lobby it is the next game's, which `--deck` decides."""
    if state.game is None:
        return (_REAL_CARDS if deck else _PHONES)[False]
    return _LESSON if state.lesson else (_REAL_CARDS if state.game.real else _PHONES)[state.game.progress.face_down]


def face_up_and_down(*, real_cards: bool) -> tuple[Kind, ...]:
    """Return the kinds that a game with real cards, or one on phones, may be."""
    return tuple((_REAL_CARDS if real_cards else _PHONES).values())


def calls_follow_pile(view: View) -> bool:
    """Return whether the next number that is called should be the lowest card above the pile.

    Numbers in a focus are discards, in any order. A face-down pile is hidden, or is being read out as it was laid.
    """
    return view.phase is Phase.PLAYING and not view.face_down
