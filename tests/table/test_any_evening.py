"""Seeded evenings in which anyone does anything at any time."""

import re
from random import Random

import msgspec
import pytest

from tests.support.evening import act
from tests.support.narration import narrator
from tests.support.table import NAMES, Party
from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.lines import Line
from voicemind.table.state import State

REFUSALS = language.load().data["refused"]
SMALL = 12  # Lines also count levels, lives and cards, so only higher numbers are surely cards.


def numbers(value):
    return {int(number) for number in re.findall(r"(?<![\d.])\d+(?![\d.]\d|\d)", value) if int(number) > SMALL}


def cards_in(view):
    slip = [view.mistake.card, *(one.card for one in view.mistake.skipped)] if view.mistake else []
    of_this_level = slip if view.pile_size else []
    return {*view.hand, *view.pile, *view.discards, *of_this_level}


@pytest.mark.parametrize("seed", range(40))
def test_the_table_keeps_its_promises_whatever_is_done(seed):
    chance = Random(seed)
    options = {"voiced": seed % 3 == 0, "deck": 3 if seed % 8 == 0 else None, "close_call": 0.25 * bool(seed % 5)}
    party, host = Party("Ana", "Ben", seed=seed, **options), narrator()
    for _ in range(500):
        before, party.updates = party.table.state, []
        party.stalled = set(chance.sample(NAMES, 1))
        reason = act(party, chance)
        state, game = party.table.state, party.game
        if reason:
            assert reason in REFUSALS
            assert state == before or reason == "say_again"  # A second one leads to a focus.
        assert msgspec.json.decode(msgspec.json.encode(state), type=State) == state
        assert len({seat.phone for seat in state.seats + state.bench}) == len(state.seats + state.bench)
        assert len({seat.name for seat in state.seats}) == len(state.seats)
        assert state.round >= before.round
        beats = [beat for events, views in party.updates for beat in host.narrate(events, views[None])]
        if game is None or game.real or not state.under_way:
            continue
        assert set(game.hands) == {seat.id for seat in state.seats}
        view = party.view()
        assert view.phase != "playing" or all(one.connected or not one.cards for one in view.players)
        secret = {card for hand in game.hands.values() for card in hand}
        secret |= set(game.level.pile) if game.progress.face_down else set()
        for phone, own in party.table.views().items():
            seat = state.seat_of(phone)
            assert cards_in(own) & secret <= set(game.hands[seat.id] if seat else ())
        # Cards of a level that is over, or of a deal that was taken back, may be in the new hands by chance.
        if before.game and (before.game.past, before.lesson, before.team) == (game.past, state.lesson, state.team):
            kept = secret & {card for hand in before.game.hands.values() for card in hand}
            kept -= {one.card for level in game.past for one in level.played} | {view.cards_left, 100}
            said = " ".join(beat.text for beat in beats if isinstance(beat, Line))
            repeats = any(getattr(event, "intent", None) == Intent(Verb.REPEAT) for event in party.events[-3:])
            assert repeats or not numbers(said) & kept
