import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voicemind.commands import Intent, Verb
from voicemind.web.protocol import TYPES, Heartbeat, Joining, ProbeAnswer, Speak, Tap, Unreadable, parse

thorough = settings(max_examples=300)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 103) | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
FIELDS = [
    "round",
    "card",
    "players",
    "seat",
    "topic",
    "on",
    "name",
    "token",
    "probes",
    "id",
    "text",
    "game",
    "count",
    "wrong",
    "entry",
    "lives",
    "level",
]


@pytest.mark.parametrize(
    ("message", "meaning"),
    [
        ('{"type": "play", "card": 42, "round": 7}', Tap("play", Intent(Verb.CARD, 42), 7)),
        ('{"type": "ready", "round": null, "colour": "red"}', Tap("ready", Intent(Verb.READY), None)),
        ('{"type": "yes", "together": true, "card": 3, "on": false}', Tap("yes", Intent(Verb.YES), None)),
        ('{"type": "deck"}', Tap("deck", Intent(Verb.DECK), None)),
        ('{"type": "deck", "players": 3}', Tap("deck", Intent(Verb.DECK, 3), None)),
        ('{"type": "claim", "seat": 2}', Tap("claim", Intent(Verb.CLAIM, 2), None)),
        ('{"type": "status", "topic": "lives"}', Tap("status", Intent(Verb.STATUS, topic="lives"), None)),
        (
            '{"type": "house_rule", "topic": "gentle", "on": false}',
            Tap("house_rule", Intent(Verb.HOUSE_RULE, topic="gentle", on=False), None),
        ),
        ('{"type": "join", "name": "아나"}', Joining("아나", probes=False)),
        ('{"type": "join", "token": "abc", "probes": true}', Joining(token="abc", probes=True)),
        ('{"type": "join", "name": "Eli", "colour": "red"}', Joining("Eli")),
        ('{"type": "rename", "name": "Ana"}', Tap("rename", Intent(Verb.RENAME, names=("Ana",)), None)),
        ('{"type": "bring_back", "game": 5}', Tap("bring_back", Intent(Verb.BRING_BACK, 5), None)),
        ('{"type": "start", "game": "the mind", "name": 7}', Tap("start", Intent(Verb.START), None)),
        ('{"type": "set", "shurikens": 0}', Tap("set", Intent(Verb.SET, 0, "shurikens"), None)),
        ('{"type": "correct", "card": 60, "wrong": 16}', Tap("correct", Intent(Verb.CORRECT, 60, wrong=16), None)),
        ('{"type": "strike", "entry": 0}', Tap("strike", Intent(Verb.STRIKE, 0), None)),
        ('{"type": "go_on", "seat": 4, "level": "mine"}', Tap("go_on", Intent(Verb.GO_ON, 4), None)),
        ('{"type": "awake", "id": 3}', ProbeAnswer(3)),
        ('{"type": "ping"}', Heartbeat()),
        ('{"type": "speak", "text": "42"}', Speak("42")),
    ],
)
def test_a_message_has_one_meaning(message, meaning):
    assert parse(message.encode()) == meaning


@pytest.mark.parametrize(
    "message",
    [b"", b"ready", b"[]", b"null", b"{}", b'{"type": 1}', b'{"type": "card", "card": 4}', b'{"type": "\xff"}'],
)
def test_what_has_no_known_type_is_unreadable(message):
    assert parse(message) == Unreadable(None)


@pytest.mark.parametrize(
    "message",
    [
        *({"type": "play", "card": card} for card in (None, 0, 101, "42", 42.5, True, [42], 10**30)),
        {"type": "ready", "round": "7"},
        {"type": "join"},
        {"type": "join", "name": 7},
        {"type": "claim"},
        {"type": "set", "topic": "lives"},
        {"type": "set", "lives": 3, "level": 4},
        {"type": "set", "lives": -1},
        {"type": "correct", "card": 60, "wrong": 0},
        {"type": "strike"},
        {"type": "voice"},
        {"type": "status", "topic": "hands"},
        {"type": "house_rule", "topic": "anything_goes"},
        {"type": "awake"},
        {"type": "speak", "text": " "},
        {"type": "speak", "text": "a" * 201},
    ],
    ids=lambda message: str(message)[:50],
)
def test_a_wrong_or_missing_field_is_unreadable(message):
    assert parse(json.dumps(message).encode()) == Unreadable(message["type"])


def test_half_a_character_and_deep_nesting_are_unreadable():
    assert isinstance(parse(b'{"type": "join", "name": "\\ud800"}'), Unreadable)
    assert isinstance(parse(b'{"type": "ready", "x": ' + b"[" * 4000), Unreadable)


@thorough
@given(st.binary())
def test_noise_is_unreadable(noise):
    assert parse(noise) == Unreadable(None)


@thorough
@given(st.sampled_from(sorted(TYPES)), st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_whatever_the_fields_a_tap_is_well_formed_and_speaks_for_one_seat(kind, fields):
    request = parse(json.dumps({"type": kind, **fields}).encode())
    if isinstance(request, Tap):
        assert request.type == kind
        assert not request.intent.together
        assert request.round is None or type(request.round) is int
        assert request.intent.number is None or type(request.intent.number) is int
        assert kind != "play" or 1 <= request.intent.number == fields["card"] <= 100
    elif isinstance(request, Unreadable):
        assert request.type in (kind, None)
    else:
        assert kind in ("join", "awake", "ping", "speak")


@thorough
@given(st.integers(1, 100), st.data())
def test_a_tap_that_is_cut_short_lays_nothing(card, data):
    whole = json.dumps({"type": "play", "card": card}).encode()
    assert parse(whole).intent == Intent(Verb.CARD, card)
    assert isinstance(parse(whole[: data.draw(st.integers(0, len(whole) - 1))]), Unreadable)


def test_no_card_or_token_shows_when_a_request_is_logged():
    messages = [b'{"type":"play","card":42}', b'{"type":"join","token":"42"}', b'{"type":"speak","text":"42"}']
    assert "42" not in repr([parse(message) for message in messages])


@pytest.mark.parametrize("number", ["-1", "1.5", "1e999", str(2**53), "9" * 4000])
@pytest.mark.parametrize(
    ("kind", "field"),
    [("ready", "round"), ("awake", "id"), *((verb.message_type, verb.row.number) for verb in Verb if verb.row.number)],
)
def test_every_number_has_a_limit(kind, field, number):
    assert isinstance(parse(f'{{"type": "{kind}", "{field}": {number}}}'), Unreadable)
