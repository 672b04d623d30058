"""What the hub knows of the game, and how much it says."""

import pytest

from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Verb


def after_a_mistake(**options):
    talk = Talk(party := Party.playing([10, 40, 70], [20, 50, 80], **options))
    party.play("Ben", 20)
    return talk, talk.waits(3)


def test_a_mistake_in_the_level_being_played_counts_in_how_did_we_do():
    talk = Talk(party := Party.dealt([10], [20]))
    party.play_level()
    party.all_ready()
    name = max(("Ana", "Ben"), key=lambda name: party.view(name).hand[0])
    party.play(name, party.view(name).hand[0])
    talk.waits(3)
    assert (party.view().level, talk.says("how did we do")[0][:34]) == (2, "2 cards in order, and 1 too soon. ")


def test_a_vote_waits_for_those_who_have_yet_to_answer():
    talk = Talk(party := Party.playing([10], [20], [30]))
    party.tap("Ben", Verb.SHURIKEN)
    assert talk.says("who are we waiting for") == ["We are waiting for an answer from Ana and Cy."]


def test_real_cards_go_on_after_a_quit_until_a_phone_sits_down():
    talk = Talk(party := Party())
    for sentence in ("real cards for three", "quit", "yes", "start game"):
        said = talk.says(sentence)
    assert (party.view().deck, said[0][:24]) == (3, "Real cards for 3 players")
    talk.says("quit")
    talk.says("yes")
    party.join("Ana")
    assert talk.says("start game")[0] == "We need at least 2 players."


def test_bots_come_and_go_by_number_as_far_as_there_is_room():
    talk = Talk(party := Party("Ana"))
    talk.says("add two bots")
    assert len(party.view().players) == 3
    assert (talk.says("add two more robots")[-1], len(party.view().players)) == (
        "There is no free seat for a bot just now.",
        4,
    )
    talk.says("remove two bots")
    assert len(party.view().players) == 2


def test_seats_that_change_together_are_dealt_to_once():
    talk = Talk(party := Party.dealt([10], [20], [30], [40]))
    party.drop("Cy")
    party.drop("Dee")
    talk.says("go on without them")
    assert [line for line in talk.says("yes") if "levels" in line] == [
        "Ana and Ben: 12 levels to clear, with 2 lives and 1 shuriken."
    ]


def test_a_start_is_not_suggested_to_too_few():
    assert Talk(Party("Ana")).types("refocus") == [
        "There is no game yet. A game needs 2 players, so ask me: how do I join?"
    ]


def test_what_just_happened_tells_of_the_last_thing_in_the_game():
    assert Talk(Party("Ana")).says("what happened") == ["Nothing has happened yet."]
    talk, _ = after_a_mistake()
    talk.says("how many lives")
    assert talk.says("what just happened") == ["20 came too soon. Ana had 10. That cost a life."]
    talk.party.play_level()
    assert talk.says("what just happened") == ["80 was laid. You completed level 3, and earned a life."]


def test_what_just_happened_tells_of_no_face_down_card():
    talk = Talk(party := Party.playing([10, 40], [20, 50], face_down=True))
    party.play("Ben", 20)
    assert talk.says("what just happened") == ["A card was laid face down."]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what does a shuriken do", "If you all agree to a shuriken, everyone discards their lowest card, face up."),
        ("how many levels are there", "This game has 12 levels."),
        (
            "when do we get another life",
            "The next life comes when you clear level 6. The next shuriken comes when you clear level 5.",
        ),
    ],
)
def test_a_question_about_one_rule_gets_that_rule_alone_even_in_play(question, answer):
    assert Talk(Party.playing([10], [20], level=4)).says(question) == [answer]


def test_the_rewards_are_told_truly_at_their_limits_and_before_a_game():
    assert Talk(Party.dealt([10], [20], level=9, lives=5)).says("when do we get another life") == [
        "The next life comes when you clear level 9. But you can hold only 5 lives. "
        "There are no more shurikens to earn."
    ]
    lobby = Talk(Party())
    assert lobby.says("when do we get a star") == [
        "You earn a life at level 3, 6 and 9, and a shuriken at level 2, 5 and 8."
    ]
    assert lobby.says("how many levels are there") == [
        "There are 12 levels for 2 players, 10 levels for 3 players and 8 levels for 4 players."
    ]


def test_talk_less_leaves_the_numbers_mistakes_and_levels_until_talk_more():
    talk = Talk(party := Party.playing([10, 40], [20, 50]))
    talk.says("talk less")
    party.play("Ben", 20)
    assert talk.waits(3) == ["20", "20 came too soon. Ana had 10.", "1 life left."]
    party.tap("Ana", Verb.READY)
    assert talk.waits(60) == []
    party.play_level()
    assert talk.lines() == [
        "Play is open.",
        "40",
        "50",
        "Level 2 complete! You earn a shuriken, and now have 2 of them.",
        "Level 3.",
    ]
    assert (talk.says("refocus"), talk.says("how many lives")) == ([], ["You have 1 life."])
    assert talk.says("voice mind, refocus") == ["Okay."]
    talk.says("talk more")
    assert talk.says("refocus") == ["Refocus. Ready when you are."]
