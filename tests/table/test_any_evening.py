"""Seeded evenings in which anyone does anything at any time."""

import re
from random import Random

import msgspec
import pytest

from tests.support.narration import narrator
from tests.support.table import NAMES, Party
from voicemind import language
from voicemind.commands import Intent, Verb
from voicemind.lines import Line
from voicemind.table.state import State

REFUSALS = language.load().data["refused"]
SMALL = 12  # Lines also count levels, lives and cards, so only higher numbers are surely cards.


def act(party, chance):
    """One thing that someone does, and the reason if it is refused."""
    name = chance.choice(list(party.welcomes))
    hand = party.table.views().get(party.phone(name), party.view()).hand
    verb = chance.choice(list(Verb))
    number = chance.choice([None, chance.randint(0, 7), chance.randint(1, 100), *hand[:1]])
    topics = [None] * verb.row.optional + list(verb.row.topics)
    intent = {"topic": chance.choice(topics or [None]), "on": chance.random() < 0.7}
    spoken = Verb.STATUS if not verb.row.spoken else verb
    hands = party.game.hands.values() if party.game else []
    lowest = min((cards[0] for cards in hands if cards), default=chance.randint(1, 100))
    actions = {
        lambda: party.tap(chance.choice([name, name, None]), verb, number, **intent): 12,
        lambda: party.type(spoken, number, together=True, **intent): 12,
        lambda: party.hear(party.now - chance.random(), Intent(spoken, number, **intent)): 4,
        lambda: party.hear(party.begin_speaking(), doubtful=chance.random() < 0.5): 2,
        lambda: party.type(Verb.READY, together=True): 14,
        lambda: party.tap(name, Verb.READY): 6,
        lambda: party.type(Verb.CARD, lowest): 25,
        lambda: party.play(name, (*hand, 0)[0]): 6,
        lambda: party.type(chance.choice([Verb.YES, Verb.NO, Verb.START, Verb.WAKE]), together=True): 8,
        lambda: party.join(chance.choice(NAMES)): 2,
        lambda: party.drop(name): 1,
        lambda: party.come_back(name): 5,
        lambda: party.wait(chance.choice([0.1, 0.3, 3, 30])): 8,
    }
    answer = chance.choices(list(actions), list(actions.values()))[0]()
    return answer if isinstance(answer, str) else None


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
