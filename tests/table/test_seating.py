import pytest

from tests.support.table import NAMES, Party
from voicemind.commands import Verb
from voicemind.rules import HouseRule
from voicemind.table.events import News
from voicemind.table.messages import Join


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ana \t Maria\n", "Ana Maria"),
        ("민준", "민준"),
        ("<b>{say[yes]}</b>", "<b>{say[yes]}</b>"),
        ("\x1b[31mAna\u202e", "[31mAna"),
        ("Zoe\u0308", "Zo\u00eb"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("x" * 24, "x" * 24),
    ],
)
def test_a_name_is_one_line_of_text_in_any_script(typed, name):
    assert Party(typed).seated() == [name]


@pytest.mark.parametrize("typed", ["", " ", "\u200b\u200d", "\u3164", "\ud800", "x" * 25])
def test_a_name_that_is_blank_or_too_long_is_refused(typed):
    assert Party().join(typed) == "bad_name"


def test_equal_names_are_told_apart():
    assert Party("Ana", "ana", "x" * 24, "x" * 24).seated() == ["Ana", "ana B", "x" * 24, "x" * 22 + " B"]


def test_a_fifth_player_needs_the_big_table():
    party = Party(*NAMES[:4])
    party.join("Eli")
    assert party.view().crowded_out == ("Eli",)
    party.say(Verb.HOUSE_RULE, topic="big_table")
    assert (party.seated(), party.type(Verb.STANDARD_RULES)) == (list(NAMES[:5]), "too_many_seated")


def test_a_bot_or_an_empty_chair_makes_way_for_a_person():
    party = Party("Ana", "Ben", "Cy")
    party.say(Verb.ADD_BOT)
    party.drop("Ben")
    party.join("Dee")
    party.join("Eli")
    assert party.seated() == ["Ana", "Cy", "Dee", "Eli"]


def test_one_player_cannot_start_and_a_watcher_cannot_command():
    party = Party("Ana")
    assert (party.tap("Ana", Verb.START), party.tap(None, Verb.ADD_BOT)) == ("too_few", "no_seat")


def test_a_friend_may_sit_down_until_play_first_opens():
    party = Party("Ana", "Ben")
    party.say(Verb.START)
    party.join("Cy")
    assert (party.view().levels, party.view().lives, len(party.view("Cy").hand)) == (10, 3, 1)
    party.all_ready()
    party.join("Dee")
    view = party.view("Dee")
    assert (view.phase, view.you, view.hand, view.benched, view.waiting) == ("playing", None, (), True, ("Dee",))
    assert party.tap("Dee", Verb.REFOCUS) == "benched"


def test_play_again_keeps_the_seats_and_adds_the_latecomer():
    party = Party.playing([10], [20], lives=1)
    party.join("Cy")
    party.play("Ben", 20)
    party.wait(1)
    party.say(Verb.START)
    assert (party.seated(), party.view("Ana").you) == (["Ana", "Ben", "Cy"], 1)


def test_a_phone_that_slept_through_the_start_is_dealt_in_when_it_wakes():
    party = Party("Ana", "Ben", "Cy")
    party.drop("Cy")
    party.say(Verb.START)
    assert party.seated() == ["Ana", "Ben"]
    party.come_back("Cy")
    assert len(party.view("Cy").hand) == 1


def test_play_stops_for_a_lost_phone_with_cards_and_waits_until_it_is_back_and_ready():
    party = Party.playing([10], [20])
    party.drop("Ben")
    party.say(Verb.READY, together=True)
    party.wait(60)
    assert (party.view().phase, party.news()) == ("focus", [News.AWAY, News.WAITING_FOR_PHONE])
    assert party.come_back("Ben") == party.welcomes["Ben"]
    assert (party.view().phase, party.view("Ben").hand) == ("focus", (20,))
    party.tap("Ben", Verb.READY)
    assert party.view().phase == "playing"


def test_a_lost_phone_with_no_cards_holds_nobody_up():
    party = Party.playing([10, 11], [20, 21], [])
    party.drop("Cy")
    assert party.view().phase == "playing"
    party.tap("Ana", Verb.SHURIKEN)
    party.tap("Ben", Verb.YES)
    party.say(Verb.READY, together=True)
    assert (party.view().phase, party.view().discards) == ("playing", (10, 20))


@pytest.mark.parametrize("token", ["", "guess", "é\ud800"])
def test_an_unknown_token_gets_no_seat(token):
    party = Party("Ana")
    party.say(Verb.ADD_BOT)
    assert party.send(Join(token=token)) == "unknown_token"


def test_a_new_phone_gets_the_seat_only_once_the_table_agrees():
    party = Party.playing([10], [20])
    party.drop("Ben")
    party.join("ben", called="new")
    assert (party.view().question, party.view("new").hand, party.tap("new", Verb.YES)) == ("claim", (), "benched")
    party.tap("Ana", Verb.NO)
    assert party.view("new").hand == ()
    party.tap("new", Verb.CLAIM, 2)
    party.say(Verb.YES)
    assert (party.view("new").you, party.view("new").hand, party.come_back("Ben")) == (2, (20,), "unknown_token")


def test_a_seat_that_is_here_cannot_be_claimed_and_its_return_ends_the_question():
    party = Party.playing([10], [20])
    party.drop("Ben")
    party.join("Cy")
    assert party.tap("Cy", Verb.CLAIM, 1) == "seat_taken"
    party.tap("Cy", Verb.CLAIM, 2)
    party.come_back("Ben")
    assert (party.view().question, party.view("Ben").hand) == (None, (20,))


def test_in_the_lobby_a_name_gets_its_empty_chair_back():
    party = Party("Ana", "Ben")
    party.drop("Ben")
    party.join("Ben")
    assert (party.seated(), party.view("Ben").you) == (["Ana", "Ben"], 2)


@pytest.mark.parametrize("how", ["leave", "go on"])
def test_a_player_who_leaves_for_good_costs_nothing(how):
    party = Party.playing([10, 60], [20, 30], [50, 70])
    if how == "leave":
        party.tap("Ben", Verb.LEAVE)
    else:
        party.drop("Ben")
        party.say(Verb.GO_ON)
        party.say(Verb.YES)
    assert (party.seated(), party.view().discards, party.view().lives) == (["Ana", "Cy"], (20, 30), 3)
    party.play_level()
    assert party.view().level == 3


def test_a_bot_fills_a_seat_that_was_given_up_from_the_next_level():
    party = Party.playing([90], [2], [], level=1)
    assert party.type(Verb.ADD_BOT) == "no_room_for_bot"
    party.tap("Ben", Verb.LEAVE)
    party.say(Verb.ADD_BOT)
    party.all_ready()
    party.play("Ana", 90)
    assert [player.cards for player in party.view().players] == [2, 2, 2]


def test_a_restarted_hub_resumes_at_a_focus_with_the_same_seats_and_cards():
    party = Party.playing([10, 30], [20, 40])
    party.play("Ana", 10)
    party.tap("Ana", Verb.SHURIKEN)
    again = party.restarted()
    again.come_back("Ben")
    view = again.view("Ben")
    assert (view.phase, view.pile, view.hand, view.shurikens) == ("focus", (10,), (20, 40), 1)
    assert view.round > party.view().round


@pytest.mark.parametrize("names", [("Cy", "Dee"), ("Ana", "Ben")])
def test_an_old_unfinished_game_never_blocks_a_new_one(names):
    again = Party.playing([10, 30], [20, 40]).restarted()
    for name in names:
        again.join(name)
    again.tap(names[0], Verb.START)
    assert (again.seated(), again.view().level, again.view().phase) == (list(names), 1, "focus")
    assert len(again.view(names[1]).hand) == 1


def test_start_game_asks_before_it_replaces_a_resumed_game_whose_players_are_back():
    again = Party.playing([10, 30], [20, 40]).restarted()
    again.come_back("Ana")
    again.say(Verb.START)
    assert again.view().question == "new_game"


def test_a_new_evening_does_not_begin_with_the_last_ones_seats():
    party = Party.playing([10], [20], lives=1, close_call=0)
    party.play("Ben", 20)
    again = party.restarted()
    again.join("Cy")
    assert (again.view().phase, again.seated()) == ("lobby", ["Cy"])


def test_the_bench_stays_small_however_many_come_and_go():
    party = Party.playing([10], [20])
    for number in range(100):
        party.join(f"Guest {number}", called="guest")
        party.drop("guest")
    assert len(party.table.state.bench) == 16


@pytest.mark.parametrize("players", [7, 10**7, 2**53 - 1])
@pytest.mark.parametrize("under_way", [False, True])
def test_too_many_players_are_refused_before_a_seat_is_made_for_each(players, under_way):
    party = Party.playing([10], [20]).restarted() if under_way else Party("Ana")
    party.come_back("Ana")
    assert party.tap("Ana", Verb.DECK, players) == "too_many"


def test_a_bot_cannot_fill_a_fifth_seat_once_the_hub_is_started_without_the_big_table():
    party = Party.playing([1], [2], [3], [4], [5], house_rules=frozenset({HouseRule.BIG_TABLE}))
    party.tap("Eli", Verb.LEAVE)
    party = party.restarted()
    for name in NAMES[:4]:
        party.come_back(name)
    assert party.type(Verb.ADD_BOT) == "no_room_for_bot"
