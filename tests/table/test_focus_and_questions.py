import pytest

from tests.support.table import Party
from voicemind import rules
from voicemind.commands import Intent, Verb
from voicemind.table.events import AwaitingQuiet, Hint, News, Standing
from voicemind.table.messages import Quiet


def readies(party):
    return [player.ready for player in party.view().players]


def test_the_chime_waits_for_the_end_of_the_hubs_line():
    party = Party.dealt([10], [20], voiced=True)
    party.all_ready()
    assert party.view().phase == "focus"
    party.send(Quiet(party.seen(AwaitingQuiet)[0].id))
    assert party.view().phase == "playing"


def test_the_chime_waits_three_seconds_at_most():
    party = Party.dealt([10], [20], voiced=True)
    party.all_ready()
    party.wait(2.9)
    assert party.view().phase == "focus"
    party.wait(0.2)
    assert party.view().phase == "playing"


def test_wait_before_the_chime_clears_every_ready():
    party = Party.dealt([10], [20], voiced=True)
    party.all_ready()
    party.say(Verb.REFOCUS)
    party.send(Quiet(party.seen(AwaitingQuiet)[0].id))
    party.wait(5)
    assert (party.view().phase, readies(party)) == ("focus", [False, False])


def test_among_several_phones_only_the_plural_speaks_for_the_table():
    party = Party.dealt([10], [20])
    assert (party.type(Verb.READY), readies(party)) == (None, [False, False])
    party.type(Verb.READY, together=True)
    party.type(Verb.SHURIKEN)
    assert (party.type(Verb.YES), party.view().phase) == (None, "asking")
    party.type(Verb.YES, together=True)
    assert party.view().last_level.discards == (10, 20)


def test_alone_with_a_bot_the_bare_word_is_enough():
    party = Party("Ana")
    for verb in (Verb.ADD_BOT, Verb.START, Verb.READY, Verb.SHURIKEN, Verb.YES):
        assert party.type(verb) is None
    assert party.view().level == 2


def test_no_voice_can_make_an_eyes_free_seat_ready():
    party = Party.dealt([10], [20])
    party.tap("Ben", Verb.EYES_FREE)
    party.say(Verb.READY, together=True)
    assert (readies(party), party.news()) == ([True, False], [News.WAITING_FOR_TAP])


def test_whoever_proposes_a_shuriken_by_tap_has_agreed_and_only_they_see_it():
    party = Party.playing([10, 30], [20, 40])
    party.tap("Ana", Verb.SHURIKEN)
    assert [party.view(name).agreed for name in ("Ana", "Ben", None)] == [True, False, False]
    party.tap("Ben", Verb.YES)
    assert (party.view().phase, party.view().discards, party.view().shurikens) == ("focus", (10, 20), 0)


@pytest.mark.parametrize(
    "cancel", [lambda p: p.say(Verb.NO), lambda p: p.tap("Ben", Verb.REFOCUS), lambda p: p.drop("Ben")]
)
def test_a_no_a_refocus_or_a_lost_phone_cancels_the_vote(cancel):
    party = Party.playing([10, 30], [20, 40])
    party.tap("Ana", Verb.SHURIKEN)
    cancel(party)
    assert (party.view().phase, party.view().shurikens) == ("focus", 1)


def test_speech_that_began_before_the_question_is_no_answer():
    party = Party.playing([10, 30], [20, 40])
    began = party.begin_speaking()
    party.wait(0.1)
    party.tap("Ana", Verb.SHURIKEN)
    party.hear(began, Intent(Verb.NO))
    assert party.view().question == "shuriken"


def test_one_question_is_open_at_a_time():
    party = Party.playing([10], [20])
    party.type(Verb.SHURIKEN)
    assert party.type(Verb.QUIT) == "answer_first"


@pytest.mark.parametrize(("verb", "phase", "level"), [(Verb.NEW_GAME, "focus", 1), (Verb.QUIT, "lobby", 0)])
def test_whatever_destroys_a_game_asks_first(verb, phase, level):
    party = Party.playing([10, 30], [20, 40])
    party.say(verb)
    party.say(Verb.NO)
    assert (party.view().phase, party.view("Ana").hand) == ("focus", (10, 30))
    party.say(verb)
    party.say(Verb.YES)
    assert (party.view().phase, party.view().level) == (phase, level)


@pytest.mark.parametrize("verb", [Verb.START, Verb.BLIND, Verb.TEACH])
def test_a_game_in_progress_is_not_started_over(verb):
    assert Party.playing([10], [20]).type(verb) == "under_way"


@pytest.mark.parametrize("verb", [Verb.YES, Verb.NO, Verb.READY, Verb.MISTAKE])
def test_words_that_friends_say_to_each_other_get_no_answer_in_play(verb):
    party = Party.playing([10], [20])
    party.say(verb)
    assert party.events == []


def test_the_round_rises_with_each_change_of_phase_or_level():
    party = Party.dealt([10], [20])
    rounds = [party.view().round]
    for step in (
        lambda: party.tap("Ana", Verb.READY),
        party.all_ready,
        lambda: party.play("Ana", 10),
        party.play_level,
    ):
        step()
        rounds.append(party.view().round)
    assert [later - rounds[0] for later in rounds] == [0, 0, 1, 1, 2]


def test_undo_puts_a_called_card_back_and_leads_to_a_focus():
    party = Party.playing([10, 30], [20, 40])
    party.say(Verb.CARD, 10)
    party.say(Verb.UNDO)
    assert (party.view().phase, party.view().pile, party.view("Ana").hand) == ("focus", (), (10, 30))


def test_undo_deals_again_if_other_cards_were_shown():
    party = Party.playing([10, 30], [20, 40])
    party.say(Verb.CARD, 20)
    party.wait(1)
    party.say(Verb.UNDO)
    view = party.view("Ana")
    assert (view.lives, view.level, view.discards, view.mistake, view.cards_left) == (2, 2, (), None, 4)
    assert view.hand != (10, 30)


def test_undo_takes_back_a_call_that_ended_the_level_and_its_reward():
    party = Party.playing([10], [], level=2)
    party.say(Verb.CARD, 10)
    party.say(Verb.UNDO)
    assert (party.view().level, party.view().shurikens, party.view("Ana").hand) == (2, 1, (10,))


def test_undo_takes_back_a_call_that_lost_the_game():
    party = Party.playing([10], [20], lives=1)
    party.say(Verb.CARD, 20)
    party.wait(1)
    party.say(Verb.UNDO)
    assert (party.view().phase, party.view().lives) == ("focus", 1)
    assert [standing.outcome for standing in party.seen(Standing)] == ["lost", "unfinished"]


def test_a_tap_cannot_be_undone_nor_a_call_after_the_next_card_or_ready():
    party = Party.playing([10, 30], [20, 40])
    party.say(Verb.CARD, 10)
    party.play("Ben", 20)
    assert party.type(Verb.UNDO) == "nothing_to_undo"
    party.say(Verb.CARD, 30)
    party.say(Verb.REFOCUS)
    party.tap("Ana", Verb.READY)
    assert party.type(Verb.UNDO) == "nothing_to_undo"


def test_blind_mode_after_a_win_keeps_lives_and_shurikens():
    party = Party.playing([10], [], level=12, lives=4, shurikens=3)
    party.play("Ana", 10)
    party.say(Verb.BLIND)
    view = party.view()
    assert (view.level, view.lives, view.shurikens, view.face_down, view.house_rules) == (1, 4, 3, True, ())


def test_blind_mode_from_the_lobby_is_a_house_rule_for_that_game():
    party = Party("Ana", "Ben")
    party.say(Verb.BLIND)
    assert (party.view().face_down, party.view().house_rules) == (True, ("blind_start",))


def test_a_gentle_game_names_nobody_and_tries_a_lost_level_again():
    party = Party.playing([10], [20], level=4, lives=1, house_rules=frozenset({rules.HouseRule.GENTLE}))
    party.play("Ben", 20)
    party.wait(1)
    assert {shown.seat for shown in (*party.view().last_level.shown, *party.view().mistake.skipped)} == {None}
    party.say(Verb.START)
    assert (party.view().level, party.view().lives) == (4, 2)


def test_house_rules_are_chosen_between_games():
    party = Party("Ana", "Ben")
    party.tap("Ana", Verb.HOUSE_RULE, topic="gentle")
    party.say(Verb.HOUSE_RULE, topic="one_life")
    party.say(Verb.HOUSE_RULE, topic="gentle", on=False)
    assert party.tap("Ana", Verb.HOUSE_RULE, topic="cheat") == "no_such_rule"
    party.say(Verb.START)
    assert (party.view().house_rules, party.type(Verb.STANDARD_RULES)) == (("one_life",), "rules_fixed")


def test_asleep_the_hub_hears_only_start_game_and_its_name():
    party = Party("Ana", "Ben")
    party.say(Verb.SLEEP)
    party.events.clear()
    for verb in (Verb.HELP, Verb.TEACH, Verb.ADD_BOT):
        party.say(verb)
    assert party.events == []
    party.say(Verb.START)
    assert (party.view().asleep, party.view().phase) == (False, "focus")
    party.say(Verb.SLEEP)
    party.all_ready()
    assert (party.view().asleep, party.view().phase) == (True, "playing")
    party.say(Verb.REFOCUS, addressed=True)
    assert (party.view().asleep, party.view().phase) == (False, "focus")


def test_an_appliance_starts_asleep_and_dozes_off_when_nobody_plays():
    party = Party(appliance=True)
    party.say(Verb.HELP)
    assert party.events == []
    party.say(Verb.START)
    assert party.seen(Hint) == [Hint("too_few")]
    party.wait(590)
    party.say(Verb.YES)
    assert not party.view().asleep
    party.wait(10)
    assert party.view().asleep
    party.join("Ana")
    assert not party.view().asleep


def test_a_dozing_appliance_keeps_quiet_as_forgotten_phones_come_and_go():
    party = Party.playing([10], [20], appliance=True)
    party.wait(600)
    party.drop("Ben")
    party.come_back("Ben")
    assert party.news() == []


def test_a_call_that_ended_the_game_stands_once_someone_new_has_sat_down():
    party = Party.playing([10], [], level=12)
    party.say(Verb.CARD, 10)
    party.join("Cy")
    assert party.type(Verb.UNDO) == "nothing_to_undo"


def test_quit_asks_even_while_every_phone_is_locked():
    party = Party.playing([10], [20])
    party.drop("Ana")
    party.drop("Ben")
    party.say(Verb.QUIT)
    assert party.view().question == "quit"
