"""The short game and the start at level five, and what a level really earns."""

import pytest

from tests.support.table import NAMES, Party
from tests.support.talk import Talk
from voicemind.commands import Verb
from voicemind.rules import HouseRule
from voicemind.table.events import Standing

SHORT, FIVE = "a short game", "start at level five"


def started(players, *sentences):
    party = Party(*NAMES[:players], house_rules=frozenset({HouseRule.BIG_TABLE} if players > 4 else ()))
    talk = Talk(party)
    for sentence in sentences:
        talk.types(sentence)
    return party, talk, talk.types("start game")


@pytest.mark.parametrize(
    ("players", "sentences", "expected"),
    [
        (2, [SHORT], (1, 6, 2, 1)),
        (3, [SHORT], (1, 5, 2, 1)),
        (4, [SHORT], (1, 4, 3, 1)),
        (6, [SHORT], (1, 4, 4, 1)),
        (2, [FIVE], (5, 12, 3, 2)),
        (4, [FIVE], (5, 8, 5, 2)),
        (6, [FIVE], (5, 7, 5, 2)),
        (2, [SHORT, FIVE], (5, 8, 2, 2)),
        (4, [FIVE, SHORT], (5, 6, 4, 2)),
        (2, [SHORT, FIVE, "a full game", "start at level one"], (1, 12, 2, 1)),
    ],
)
def test_the_levels_lives_and_shurikens_suit_the_game(players, sentences, expected):
    view = started(players, *sentences)[0].view("Ana")
    assert (view.level, view.levels, view.lives, view.shurikens) == expected
    assert (view.first_level, len(view.hand)) == (view.level, view.level)
    assert all(view.level <= level <= view.levels for level in view.rewards)


def test_a_game_from_level_five_is_told_truly_from_start_to_win_and_goes_on_blind_from_five():
    party, talk, opening = started(4, FIVE)
    assert opening[0] == "Ana, Ben, Cy and Dee: levels 5 to 8, with 5 lives and 2 shurikens."
    assert opening[-2:] == ["Level 5.", "Look at your cards. Then rest a finger on Ready, or say: we're ready."]
    assert talk.types("how many levels are there") == ["This game goes from level 5 to level 8."]
    for _level in range(4):
        party.play_level()
    assert "You have won! All 4 levels, as one mind." in talk.lines()
    party.type(Verb.BLIND)
    assert (party.view().level, party.view().face_down) == (5, True)


@pytest.mark.parametrize(("sentence", "rule", "cleared"), [(SHORT, "short_game", [0, 1]), (FIVE, "level_five", [0, 5])])
def test_their_records_stand_apart_and_count_no_level_that_was_left_out(sentence, rule, cleared):
    party = started(2, sentence)[0]
    party.play_level()
    assert [(one.house_rules, one.cleared) for one in party.seen(Standing)] == [((rule,), level) for level in cleared]


def test_real_cards_are_dealt_for_level_five():
    talk = Talk(Party(deck=3))
    talk.types(FIVE)
    assert "Level 5. Shuffle, and deal 5 cards each." in talk.types("start game")


def test_the_lesson_keeps_to_one_card():
    party = Party("Ana", "Ben", house_rules=frozenset({HouseRule.LEVEL_FIVE}))
    party.type(Verb.TEACH)
    assert (party.view().level, party.view().cards_left) == (1, 2)


@pytest.mark.parametrize(
    ("level", "lives", "shurikens", "earned"),
    [(3, 4, 1, "life"), (3, 5, 1, None), (2, 2, 2, "shuriken"), (2, 2, 3, None), (4, 2, 1, None)],
)
def test_a_level_earned_only_what_the_team_had_room_for(level, lives, shurikens, earned):
    party = Party.dealt([10], [20], level=level, lives=lives, shurikens=shurikens)
    party.play_level()
    assert party.view().last_level.earned == party.restarted().view().last_level.earned == earned


def test_a_lost_level_earned_nothing():
    party = Party.playing([10], [20], level=3, lives=1)
    party.play("Ben", 20)
    party.wait(1)
    assert (party.view().phase, party.view().last_level.earned) == ("lost", None)


def test_a_new_length_after_a_gentle_loss_is_a_new_game_and_no_retry():
    party = Party.playing([10], [20], lives=1, house_rules=frozenset({HouseRule.GENTLE}))
    party.play("Ben", 20)
    party.wait(1)
    talk = Talk(party)
    for sentence in (FIVE, "start game"):
        talk.types(sentence)
    assert party.view().level == 5


@pytest.mark.parametrize(
    ("sentence", "rules"),
    [
        ("could we make this a short one", ("level_five", "short_game")),
        ("we've only got time for a quick game", ("level_five", "short_game")),
        ("I'd like a short game", ("level_five", "short_game")),
        ("that was a quick game", ("level_five",)),
        ("what are the house rules", ("level_five",)),
        ("I don't want a short game", ("level_five",)),
        ("we'd rather play the easy levels too", ()),
    ],
)
def test_a_wish_switches_a_rule_and_a_question_or_a_no_does_not(sentence, rules):
    party = Party("Ana", "Ben", house_rules=frozenset({HouseRule.LEVEL_FIVE}))
    talk = Talk(party, encoder=True)
    if "Did you mean" in " ".join(talk.says(sentence)):
        talk.says("yes")
    assert party.view().house_rules == rules


def test_the_lobby_answers_for_the_game_that_was_chosen():
    talk = Talk(Party("Ana", "Ben", house_rules=frozenset({HouseRule.SHORT_GAME})))
    assert talk.types("when do we get a life") == ["You earn a life at level 3 and 6, and a shuriken at level 2 and 5."]
    assert talk.types("status") == ["At the table: Ana and Ben. Unofficial house rules: Short game."]
