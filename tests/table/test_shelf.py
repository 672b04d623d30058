"""Nothing that replaces an unfinished game loses it, and a new group starts clean."""

from contextlib import closing

import pytest

from tests.support.narration import said
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Verb
from voicemind.rules import HouseRule
from voicemind.storage.store import Store
from voicemind.table.standing import Standing

WEEK = 7 * 24 * 3600


def half_played(**options):
    party = Party.playing([10, 30], [20, 40], **options)
    party.play("Ana", 10)
    return party


def deserted(**options):
    party = half_played(**options)
    party.drop("Ana")
    party.drop("Ben")
    party.forget()
    return party


def is_as_it_was(party):
    for name in ("Ana", "Ben"):
        party.come_back(name)
    view = party.view("Ana")
    return (view.phase, view.level, view.pile, view.hand, party.view("Ben").hand) == (
        "focus",
        2,
        (10,),
        (30,),
        (20, 40),
    )


def levels(party):
    return [game.level for game in party.view().shelf]


@pytest.mark.parametrize("verb", [Verb.TEACH, Verb.START, Verb.NEW_GAME, Verb.FRESH_TABLE])
@pytest.mark.parametrize("latecomers", [["Cy"], ["Cy", "Dee"]])
def test_a_latecomers_tap_on_a_sleeping_table_can_be_taken_back(verb, latecomers):
    party = deserted()
    for name in latecomers:
        party.join(name)
    assert (party.tap("Cy", verb), party.seated()[: len(latecomers)], levels(party)) == (None, latecomers, [2])
    party.come_back("Ana")
    assert "bring_back" in party.view("Ana").can
    party.tap("Ana", Verb.BRING_BACK)
    assert is_as_it_was(party) and party.view().waiting == tuple(latecomers)


@pytest.mark.parametrize("command", [(Verb.QUIT,), (Verb.NEW_GAME,)])
def test_a_game_that_was_given_up_on_purpose_is_kept_too(command):
    party = half_played()
    party.type(*command)
    party.type(Verb.YES)
    assert "I've kept the game of Ana and Ben, at level 2. To return to it, say: bring back our game." in said(party)
    Talk(party).says("bring back our game")
    assert is_as_it_was(party)


def test_a_hub_that_is_started_once_with_real_cards_keeps_the_game():
    party = half_played().restarted(deck=3)
    party.type(Verb.START)
    party.type(Verb.READY)
    party = party.restarted()
    party.come_back("Ana")
    party.tap("Ana", Verb.BRING_BACK)
    assert is_as_it_was(party) and party.view().shelf[0].players == ()


def test_a_game_with_real_cards_comes_back_with_its_pile():
    party = Party(deck=3)
    for command in [(Verb.START,), (Verb.READY,), (Verb.CARD, 12), (Verb.QUIT,), (Verb.YES,), (Verb.BRING_BACK,)]:
        assert party.type(*command) is None
    assert (party.view().deck, party.view().pile, party.view().shelf) == (3, (12,), ())


def test_a_lesson_a_finished_game_and_a_second_deal_take_no_place_on_the_shelf():
    party = Party.playing([10], [20], lives=1, close_call=0)
    party.play("Ben", 20)
    for verb in (Verb.TEACH, Verb.START, Verb.ADD_BOT):
        assert party.type(verb) is None
    party.join("Cy")
    assert (levels(party), party.type(Verb.BRING_BACK)) == ([], "shelf_empty")


def shelved(count):
    """Games that were given up at levels 1, 2 and so on, and a new one on the table."""
    party = Party.dealt([1], [2])
    for level in range(count):
        for _ in range(level):
            party.play_level()
        party.all_ready()
        party.type(Verb.NEW_GAME)
        party.type(Verb.YES)
    return party


def test_every_game_that_opened_is_kept_and_no_deal_that_did_not():
    party = shelved(7)
    for _ in range(6):
        party.tap("Ana", Verb.NEW_GAME)
        assert party.tap("Ana", Verb.YES) is None
    assert levels(party) == [7, 6, 5, 4, 3, 2, 1]


@pytest.fixture
def crowded_shelf(tmp_path):
    """A hub that starts on a database in which 45 games of Cy and Dee are newer than that of Ana and Ben."""
    party = half_played(seed=7)
    with closing(Store(tmp_path, print)) as store:
        for name in ("Ana", "Ben"):
            party.drop(name)
        store.save(party.table.state)
        party.join("Cy")
        party.join("Dee")
        for _ in range(45):
            party.type(Verb.NEW_GAME)
            party.type(Verb.YES)
            party.all_ready()
            store.save(party.table.state)
    with closing(Store(tmp_path, print)) as store:
        again = Party(state=store.load(), recall=store.recall)
        again.welcomes = party.welcomes
        yield again


def test_the_view_lists_twenty_games_and_an_old_phone_finds_an_older_one(crowded_shelf):
    party = crowded_shelf
    assert [game.players for game in party.view().shelf] == [("Cy", "Dee")] * 20
    party.come_back("Ana")
    assert "bring back our game" in " ".join(said(party))
    Talk(party).says("bring back our game")
    assert is_as_it_was(party) and len(party.view().shelf) == 20


def test_new_phones_find_an_older_game_by_name(crowded_shelf):
    party = crowded_shelf
    party.join("Ana")
    party.join("Ben")
    party.tap("Ben", Verb.BRING_BACK)
    assert (party.view("Ana").hand, party.view("Ben").hand) == ((30,), (20, 40))


def test_asking_again_and_again_reaches_the_oldest_game(crowded_shelf):
    for _ in range(45):
        crowded_shelf.type(Verb.BRING_BACK)
    assert is_as_it_was(crowded_shelf)


def test_asking_again_goes_through_them_all_and_back_to_the_start():
    party, seen = shelved(5), []
    party.all_ready()
    party.tap("Ana", Verb.REFOCUS)
    start = party.game
    party.tap("Ana", Verb.BRING_BACK)
    party.tap("Ana", Verb.YES)
    seen.append(party.view().level)
    for _ in range(5):
        party.tap("Ana", Verb.BRING_BACK)
        seen.append(party.view().level)
    assert (seen, party.game) == ([5, 4, 3, 2, 1, 1], start)


def test_a_game_can_be_chosen_by_its_place():
    party = shelved(3)
    assert (party.tap("Ana", Verb.BRING_BACK, 4), party.tap("Ana", Verb.BRING_BACK, 2)) == ("not_on_shelf", None)
    assert (party.view().level, levels(party)) == (2, [3, 1])


def test_each_group_gets_its_own_game_back_even_from_the_bench():
    party = deserted()
    for group in (("Cy", "Dee"), ("Eli", "Flo")):
        for name in group:
            party.join(name)
        party.tap(group[0], Verb.START)
        party.all_ready()
        for name in group if "Cy" in group else ():
            party.drop(name)
    party.join("Gus")
    assert party.tap("Gus", Verb.BRING_BACK) == "benched"
    party.come_back("Ana")
    party.tap("Ana", Verb.BRING_BACK)
    party.tap("Flo", Verb.YES)
    assert is_as_it_was(party)
    party.tap("Eli", Verb.BRING_BACK)
    party.tap("Ben", Verb.YES)
    assert party.seated() == ["Eli", "Flo"]


def test_players_who_wake_to_find_their_game_gone_are_told_once_where_it_is():
    party = deserted()
    party.join("Cy")
    party.tap("Cy", Verb.TEACH)
    party.forget()
    party.come_back("Ana")
    party.come_back("Ben")
    assert sum("bring back our game" in line for line in said(party)) == 1


def test_a_game_that_comes_back_keeps_its_place_in_the_history():
    party = half_played()
    name = party.table.state.team.game
    for verb in (Verb.QUIT, Verb.YES, Verb.BRING_BACK):
        party.type(verb)
    party.forget()
    party.play_level()
    assert [(one.id, one.cleared, one.team_changed) for one in party.seen(Standing)] == [(name, 2, False)]


def test_a_player_whose_leaving_ends_the_game_gets_it_back_by_name_but_not_by_token():
    party = Party("Ana")
    party.type(Verb.ADD_BOT)
    party.type(Verb.START)
    party.all_ready()
    hand = party.view("Ana").hand
    party.tap("Ana", Verb.LEAVE)
    assert (party.come_back("Ana"), party.join("Ana") is not None) == ("unknown_token", True)
    party.tap("Ana", Verb.BRING_BACK)
    assert party.view("Ana").hand == hand


def test_strangers_are_offered_a_fresh_table_without_the_last_groups_bots_and_rules():
    party = Party("Ana", "Ben")
    for verb, topic in ((Verb.HOUSE_RULE, "gentle"), (Verb.ADD_BOT, None), (Verb.START, None)):
        party.type(verb, topic=topic)
    party.all_ready()
    party = party.restarted()
    talk = Talk(party)
    party.join("Cy")
    party.join("Dee")
    assert talk.lines() == [
        "The game of Ana and Ben is waiting here, at level 1. Shall I put it aside, and start fresh?"
    ]
    assert (party.view().phase, party.view().question, party.view().offer) == ("focus", None, "fresh_table")
    talk.says("yes please", after=5)
    assert (party.view().phase, party.seated(), party.view().house_rules) == ("lobby", ["Cy", "Dee"], ())
    party.tap("Cy", Verb.BRING_BACK)
    assert party.view().house_rules == ("gentle",)


@pytest.mark.parametrize(("text", "after"), [("okay", 5), ("yes", 1), ("yes", 20)])
def test_talk_at_the_door_does_not_accept_the_fresh_table(text, after):
    party = deserted()
    talk = Talk(party)
    party.join("Cy")
    talk.says(text, after)
    assert party.view().level == 2


def test_a_fresh_table_cannot_be_had_once_a_player_is_back():
    party = deserted()
    party.join("Cy")
    party.come_back("Ana")
    assert (party.tap("Cy", Verb.FRESH_TABLE), party.type(Verb.FRESH_TABLE)) == ("benched", "under_way")


def test_a_hub_that_was_left_on_for_a_week_with_real_cards_offers_a_fresh_table_too():
    party = Party()
    party.type(Verb.DECK, 3)
    party.type(Verb.READY)
    party.wait(WEEK)
    party.join("Cy")
    assert party.view().offer == "fresh_table"
    party.tap("Cy", Verb.FRESH_TABLE)
    assert (party.view().deck, party.seated(), levels(party)) == (None, ["Cy"], [1])


def rules(*names):
    return frozenset(map(HouseRule, names))


@pytest.mark.parametrize(
    ("first", "then", "kept"),
    [
        ((), (), ("gentle",)),
        (("one_life",), ("one_life",), ("gentle",)),
        (("one_life",), (), ("gentle",)),
        (("blind_start",), (), ("gentle",)),
        ((), ("big_table",), ("big_table", "gentle")),
    ],
)
def test_rules_chosen_in_the_lobby_survive_a_restart_and_a_changed_option_counts(first, then, kept):
    party = Party("Ana", house_rules=rules(*first))
    party.type(Verb.HOUSE_RULE, topic="gentle")
    party.type(Verb.HOUSE_RULE, topic="one_life", on=False)
    party = party.restarted(house_rules=rules(*then))
    party.join("Ana")
    assert party.view().house_rules == kept


@pytest.mark.parametrize("given", [(), ("one_life",)])
@pytest.mark.parametrize("ending", ["lobby", "lost", "unfinished"])
def test_a_wholly_new_group_gets_the_rules_of_the_command_line(given, ending):
    party = Party("Ana", "Ben", house_rules=rules(*given), close_call=0)
    party.type(Verb.HOUSE_RULE, topic="short_game")
    if ending != "lobby":
        party.type(Verb.START)
        party.all_ready()
    while ending == "lost" and party.view().phase != "lost":
        party.all_ready()
        party.type(Verb.CARD, max(hand[0] for hand in party.game.hands.values() if hand))
    party.drop("Ana")
    party.drop("Ben")
    party.join("Cy")
    party.join("Dee")
    party.tap("Cy", Verb.START)
    assert (party.seated(), party.view().house_rules) == (["Cy", "Dee"], given)


def test_a_group_keeps_its_rules_though_a_new_friend_is_the_first_to_come():
    party = Party("Ana")
    party.type(Verb.HOUSE_RULE, topic="gentle")
    party = party.restarted()
    party.join("Cy")
    party.come_back("Ana")
    assert party.view().house_rules == ("gentle",)


@pytest.mark.parametrize("answer", [lambda party: party.tap("Ana", Verb.YES), lambda party: party.type(Verb.YES)])
@pytest.mark.parametrize("restart", [False, True])
def test_last_weeks_host_comes_first_and_two_new_friends_bring_an_offer_to_start_fresh(answer, restart):
    party = Party.playing([10], [20], [30], [40])
    for name in party.welcomes:
        party.drop(name)
    party.wait(WEEK)
    party = party.restarted() if restart else party
    party.come_back("Ana")
    party.tap("Ana", Verb.READY)
    party.forget()
    party.join("Eli")
    party.join("Flo")
    assert said(party) == [
        "The game of Ana, Ben, Cy and Dee is waiting here, at level 1. Shall I put it aside, and start fresh?"
    ]
    assert (party.tap("Eli", Verb.YES), answer(party)) == ("benched", None)
    assert (party.view().phase, party.seated(), levels(party)) == ("lobby", ["Ana", "Eli", "Flo"], [1])


def test_a_latecomer_who_brings_back_a_game_needs_a_yes_from_those_who_are_playing():
    party = deserted()
    for name in ("Cy", "Dee"):
        party.join(name)
    party.tap("Cy", Verb.START)
    party.all_ready()
    party.come_back("Ana")
    party.forget()
    party.tap("Ana", Verb.BRING_BACK)
    assert said(party) == ["Put this game aside, and bring back an earlier one? Yes or no?"]
    assert (party.tap("Ana", Verb.YES), party.tap("Dee", Verb.NO), party.seated()) == ("benched", None, ["Cy", "Dee"])
    party.tap("Ana", Verb.BRING_BACK)
    party.tap("Cy", Verb.YES)
    assert is_as_it_was(party)


def test_a_newcomer_who_starts_alone_plays_with_the_last_groups_bot():
    party = Party("Ana")
    party.type(Verb.ADD_BOT)
    party.type(Verb.START)
    party.type(Verb.READY)
    party.drop("Ana")
    party.join("Cy")
    party.tap("Cy", Verb.START)
    assert (sorted(party.seated()), len(party.view("Cy").hand), levels(party)) == (["Bot", "Cy"], 1, [1])


def test_a_friend_who_joins_a_game_that_was_just_brought_back_is_not_asked_to_put_it_away():
    party = Party(deck=3)
    for verb in (Verb.START, Verb.READY, Verb.QUIT, Verb.YES, Verb.BRING_BACK):
        assert party.type(verb) is None
    party.join("Cy")
    assert party.view().offer is None
