"""A seat moves only when asked, and its player can always come back to it."""

import pytest

from tests.support.narration import said
from tests.support.table import Party
from voicemind.commands import Verb
from voicemind.table.events import Standing


def new_phones(*hands):
    return Party.playing(*hands).restarted()


@pytest.mark.parametrize("order", [("Ana", "Ben", "Cy"), ("Cy", "ana", "BEN")])
def test_a_whole_team_on_new_phones_gets_the_same_hands(order):
    party = new_phones([10], [20], [30])
    for name in order:
        party.join(name, called=name.title())
    assert [party.view(name).hand for name in ("Ana", "Ben", "Cy")] == [(10,), (20,), (30,)]
    assert (party.view().phase, party.seated()) == ("focus", ["Ana", "Ben", "Cy"])


def test_with_part_of_the_team_back_the_hub_is_told_of_the_first_who_then_vouches_for_the_next():
    party = new_phones([10], [20], [30])
    party.join("Ana")
    party.join("Ben")
    assert (party.view().about, party.view("Ana").hand) == (("Ana",), ())
    assert (party.tap("Ana", Verb.YES), party.tap("Ben", Verb.YES)) == ("own_question", "own_question")
    party.say(Verb.YES)
    assert (party.view().about, party.view("Ana").hand, party.tap("Ben", Verb.YES)) == (("Ben",), (10,), "benched")
    party.tap("Ana", Verb.YES)
    assert party.view("Ben").hand == (20,)


def test_a_stranger_of_the_same_name_says_no_and_is_offered_a_fresh_table():
    party = new_phones([10], [20])
    party.join("Ana")
    party.tap("Ana", Verb.NO)
    assert party.view().offer == "fresh_table"
    party.join("Ben")
    assert (party.view("Ana").hand, party.view("Ben").hand) == ((), ())


def test_a_seat_that_nobody_vouched_for_goes_back_to_its_old_phone():
    party = new_phones([10], [20])
    party.join("Ana", called="stranger")
    party.tap("stranger", Verb.YES)
    party.come_back("Ana")
    assert (party.view("Ana").hand, party.view("stranger").hand, party.view("stranger").benched) == ((10,), (), True)


def test_a_borrower_cannot_give_the_seat_up():
    party = new_phones([10], [20])
    party.join("Ana", called="stranger")
    party.tap("stranger", Verb.YES)
    party.tap("stranger", Verb.LEAVE)
    party.come_back("Ana")
    assert (party.view("Ana").hand, party.come_back("stranger")) == ((10,), "unknown_token")


def test_once_play_has_opened_the_old_phones_open_nothing():
    party = new_phones([10], [20])
    for name in ("Ana", "Ben"):
        party.join(name, called=f"new {name}")
    party.all_ready()
    assert (party.view().phase, party.come_back("Ana")) == ("playing", "unknown_token")


def test_a_team_on_new_phones_gets_its_hands_back_from_the_shelf_too():
    party = new_phones([10], [20])
    party.type(Verb.FRESH_TABLE)
    party.forget()
    party.join("Ben")
    assert "bring back our game" in said(party)[-1]
    party.join("Ana")
    party.tap("Ben", Verb.BRING_BACK)
    assert (party.view("Ana").hand, party.view("Ben").hand) == ((10,), (20,))


def locked():
    party = Party.playing([90], [2, 95], bot_names=("Cog",))
    party.drop("Ben")
    party.type(Verb.ADD_BOT)
    return party


def test_a_bot_does_not_take_a_hand_without_a_yes():
    party = locked()
    assert (party.view().question, party.view().about, party.seated()) == ("stand_in", ("Ben",), ["Ana", "Ben"])
    party.come_back("Ben")
    assert (party.view().question, party.view("Ben").hand) == (None, (2, 95))


def test_a_bot_plays_the_hand_and_gives_the_rest_back_at_a_focus():
    party = locked()
    party.type(Verb.YES)
    party.tap("Ana", Verb.READY)
    party.wait(20)
    assert (party.seated(), party.view().pile) == (["Ana", "Cog"], (2,))
    party = party.restarted()
    party.come_back("Ben")
    assert (party.seated(), party.view("Ben").hand, party.view().waiting) == (["Ana", "Ben"], (95,), ())


def test_a_new_phone_gets_the_seat_back_from_the_bot_by_name_and_a_yes():
    party = locked()
    party.type(Verb.YES)
    party.join("Ben")
    assert (party.view().question, party.view().about) == ("claim", ("Ben",))
    party.tap("Ana", Verb.YES)
    assert (party.seated(), party.view("Ben").hand) == (["Ana", "Ben"], (2, 95))


def test_a_dealt_hand_does_not_make_way_for_a_newcomer():
    party = Party.dealt([1], [2], [3], [4])
    party.drop("Dee")
    party.join("Eli")
    party.come_back("Dee")
    assert (party.view("Dee").hand, party.view("Eli").benched) == ((4,), True)


def test_a_mended_name_keeps_the_seat_the_hand_and_the_record():
    party = Party.playing([10], [20])
    party.tap("Ben", Verb.RENAME, names=(" Benji ",))
    assert (party.seated(), party.view("Ben").hand, party.view().phase) == (["Ana", "Benji"], (20,), "playing")
    assert [(one.players, one.team_changed) for one in party.seen(Standing)] == [(("Ana", "Benji"), False)]


@pytest.mark.parametrize(
    ("typed", "refusal", "name"), [("ana", None, "ana B"), ("BEN", None, "BEN"), ("", "bad_name", "Ben")]
)
def test_a_new_name_is_checked_as_a_first_one_is(typed, refusal, name):
    party = Party("Ana", "Ben")
    assert (party.tap("Ben", Verb.RENAME, names=(typed,)), party.view("Ben").name) == (refusal, name)


def test_a_name_that_was_mistyped_on_coming_back_asks_for_the_seat_once_it_is_mended():
    party = Party.playing([10], [20])
    party.drop("Ben")
    party.join("Bem")
    party.tap("Bem", Verb.RENAME, names=("Ben",))
    party.tap("Ana", Verb.YES)
    assert party.view("Bem").hand == (20,)


def test_a_mended_name_does_not_come_back_from_the_shelf():
    party = Party.playing([10], [20])
    party.type(Verb.QUIT)
    party.type(Verb.YES)
    party.tap("Ben", Verb.RENAME, names=("Benji",))
    party.type(Verb.BRING_BACK)
    assert party.seated() == ["Ana", "Benji"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ana", "\u0410na"),
        ("\u0391na", "\u0410na"),
        ("Ian", "\u0406an"),
        ("Ian", "lan"),
        ("Zo\u00eb", "Zo\u0451"),
        ("BO", "\u0412\u041e"),
    ],
)
def test_names_that_look_alike_are_told_apart(one, other):
    assert Party(one, other).seated() == [one, f"{other} B"]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ana", "\u0410\u043d\u0430"), ("Zoe", "Zo\u00eb"), ("민준", "민주"), ("Ali", "All"), ("Ian", "Lan")],
)
def test_names_that_only_resemble_each_other_are_left_alone(one, other):
    assert Party(one, other).seated() == [one, other]


def test_a_name_that_only_looks_like_a_players_does_not_claim_the_seat():
    party = Party.playing([10], [20])
    party.drop("Ana")
    party.join("\u0410na")
    assert (party.view().question, party.view().waiting) == (None, ("\u0410na B",))


def test_removing_a_bot_that_stands_in_leaves_the_hand_to_its_owner():
    party = locked()
    party.type(Verb.YES)
    party.type(Verb.REMOVE_BOT)
    party.come_back("Ben")
    assert (party.view().discards, party.view("Ben").hand) == ((), (2, 95))


def test_a_question_that_its_askers_left_behind_does_not_keep_a_new_phone_out():
    party = Party.playing([10], [20])
    party.tap("Ana", Verb.QUIT)
    party.drop("Ana")
    party.drop("Ben")
    party.join("Ana")
    party.type(Verb.YES)
    assert party.view("Ana").hand == (10,)


def test_a_claim_that_outlasts_the_hands_needs_no_question():
    party = new_phones([10], [20])
    party.come_back("Ana")
    party.tap("Ana", Verb.DECK, 2)
    party.join("Ben")
    party.tap("Ana", Verb.YES)
    assert (party.view().question, party.seated(), party.view("Ben").you) == (None, ["Ana", "Ben"], 2)


def test_a_borrower_who_goes_back_to_the_bench_is_told_apart_from_the_owner():
    party = new_phones([10], [20])
    party.join("Ana", called="stranger")
    party.type(Verb.YES)
    party.tap("stranger", Verb.RENAME, names=("ANA",))
    party.come_back("Ana")
    assert (party.view().waiting, party.table.state.team.players) == (("ANA B",), ("Ana", "Ben"))
