"""A table with real cards, for tests of the referee."""

from tests.support.table import Party
from voicemind.commands import Verb


def in_focus(level, players=4, start=Verb.START, **options):
    """Before that level, long after the last one. Four players have 4 lives and 2 shurikens at level 3."""
    party = Party(deck=players, **options)
    party.type(start)
    for _ in range(level - 1):
        party.type(Verb.LEVEL_COMPLETE)
        party.wait(30)
    return party


def in_play(level, players=4, start=Verb.START, **options):
    party = in_focus(level, players, start, **options)
    party.type(Verb.READY)
    return party


def turning(level, players):
    party = in_play(level, players, Verb.BLIND)
    party.type(Verb.TURN_OVER)
    return party


def call(party, *cards):
    """Type these cards, and return the answer to the last."""
    return [party.type(Verb.CARD, card) for card in cards][-1]


def count(party):
    view = party.view()
    return view.level, view.lives, view.shurikens


def listed(party):
    return [(entry.report, entry.number) for entry in party.view().ledger]
