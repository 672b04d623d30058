import pytest

from tests.support.referee import call, count, in_focus, in_play, turning
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Intent, Verb


def at_level(level, players=2, **options):
    return in_play(level, players, **options)


def test_three_phrases_run_a_whole_game():
    party = Party(deck=4)
    for verb in (Verb.START, Verb.MISTAKE, Verb.SHURIKEN, Verb.YES, *[Verb.LEVEL_COMPLETE] * 8):
        assert party.type(verb) is None
        party.wait(10)
    view = party.view()
    assert (view.phase, view.lives, view.shurikens, view.deck) == ("won", 5, 3, 4)


def test_it_can_be_started_by_voice_and_played_again():
    party = Party()
    assert (party.type(Verb.DECK), party.type(Verb.DECK, 5)) == ("how_many", "too_many")
    party.type(Verb.DECK, 3)
    for _ in range(3):
        party.type(Verb.MISTAKE, another=True)
    assert party.view().phase == "lost"
    party.type(Verb.START)
    assert (party.view().deck, party.view().levels, party.view().lives) == (3, 10, 3)


def test_a_client_with_no_seat_may_referee():
    party = Party(deck=2)
    for verb in (Verb.START, Verb.READY):
        party.tap(None, verb)
    party.tap(None, Verb.CARD, 7)
    assert party.view().pile == (7,)


def test_calls_count_the_level_down():
    party = at_level(2)
    call(party, 5, 20, 41)
    assert party.view().cards_left == 1
    call(party, 90)
    assert (party.view().level, party.view().phase, party.view().shurikens) == (3, "focus", 2)


def test_level_complete_after_the_countdown_is_not_counted_twice():
    party = at_level(1)
    call(party, 5, 20)
    assert (party.type(Verb.LEVEL_COMPLETE), party.view().level) == ("already_counted", 2)


@pytest.mark.parametrize(("verb", "level", "lives"), [(Verb.MISTAKE, 1, 1), (Verb.LEVEL_COMPLETE, 2, 2)])
def test_two_people_saying_the_same_thing_count_once(verb, level, lives):
    party = at_level(1)
    party.say(verb)
    party.say(verb)
    assert (party.view().level, party.view().lives) == (level, lives)


@pytest.mark.parametrize(
    ("answer", "lives", "discards"), [(Verb.YES, 1, (13,)), (Verb.MISTAKE, 1, (13,)), (Verb.NO, 2, ())]
)
def test_a_number_below_the_pile_asks_whether_it_was_skipped(answer, lives, discards):
    party = at_level(2)
    call(party, 40, 13)
    assert (party.view().question, party.view().about) == ("skipped", ("13",))
    party.type(answer)
    view = party.view()
    assert (view.phase, view.lives, view.pile, view.discards) == ("focus", lives, (40,), discards)


def test_a_skipped_card_may_be_called_after_a_stop():
    party = at_level(2)
    call(party, 40)
    party.type(Verb.REFOCUS)
    call(party, 13)
    assert party.view().question == "skipped"


@pytest.mark.parametrize("stop", [[Verb.MISTAKE], [Verb.SHURIKEN, Verb.YES]])
def test_numbers_in_the_focus_after_a_mistake_or_shuriken_are_free_discards(stop):
    party = at_level(3)
    call(party, 40)
    for verb in stop:
        party.type(verb)
    lives = party.view().lives
    call(party, 13, 77)
    party.type(Verb.READY)
    call(party, 50)
    view = party.view()
    assert (view.lives, view.pile, view.discards, view.cards_left) == (lives, (40, 50), (13, 77), 2)


def test_no_thirteen_corrects_the_last_card():
    party = at_level(2)
    call(party, 5, 30)
    party.type(Verb.CORRECT, 13)
    assert (party.view().phase, party.view().pile) == ("playing", (5, 13))


def test_a_correction_may_answer_the_skipped_question():
    party = at_level(2)
    call(party, 20, 13)
    party.type(Verb.CORRECT, 30)
    assert (party.view().phase, party.view().pile, party.view().lives) == ("playing", (20, 30), 2)


def test_the_card_that_ended_a_level_can_be_corrected():
    party = at_level(1)
    call(party, 5, 30)
    party.type(Verb.CORRECT, 13)
    assert (party.view().level, party.view().last_level.pile) == (2, (5, 13))


@pytest.mark.parametrize(
    ("card", "wrong", "reason"), [(30, None, "already_called"), (60, 16, "not_called"), (101, None, "no_such_card")]
)
def test_a_correction_that_is_refused_keeps_the_card(card, wrong, reason):
    party = at_level(2)
    call(party, 5, 30)
    assert (party.type(Verb.CORRECT, card, wrong=wrong), party.view().pile) == (reason, (5, 30))


def test_undo_and_a_new_call_correct_it_too():
    party = at_level(2)
    call(party, 5, 30)
    party.type(Verb.UNDO)
    assert (party.view().phase, party.view().pile) == ("focus", (5,))
    party.say(Verb.CARD, 13)
    assert (party.view().phase, party.view().pile) == ("playing", (5, 13))


def test_undo_gives_back_the_life_of_a_misheard_mistake():
    party = at_level(2)
    party.say(Verb.MISTAKE)
    party.say(Verb.UNDO)
    assert party.view().lives == 2


def test_a_number_already_called_changes_nothing():
    party = at_level(2)
    call(party, 5, 30)
    state = party.table.state
    assert (call(party, 5), call(party, 30), party.table.state) == ("already_called", "already_called", state)


def test_a_card_called_just_before_the_chime_counts():
    party = at_level(2, voiced=True)
    call(party, 1)
    assert party.view().pile == (1,)


def test_face_down_the_pile_is_called_as_it_is_turned_over():
    party = at_level(2, players=3, start=Verb.BLIND)
    assert call(party, 20) == "turn_over_first"
    party.type(Verb.TURN_OVER)
    call(party, 20, 10, 40, 30, 50, 60)
    assert (party.view().level, party.view().lives) == (3, 1)


def test_face_down_a_mistake_that_is_both_confessed_and_called_costs_one_life():
    party = at_level(2, start=Verb.BLIND)
    party.type(Verb.TURN_OVER)
    call(party, 20, 10)
    party.type(Verb.MISTAKE)
    party.type(Verb.LEVEL_COMPLETE)
    assert (party.view().level, party.view().lives) == (3, 1)


def test_a_saved_game_with_phones_does_not_block_real_cards():
    again = Party(state=Party.playing([10], [20]).table.state, deck=3)
    again.type(Verb.START)
    assert (again.view().deck, again.view().levels) == (3, 10)


def test_a_saved_game_with_real_cards_does_not_block_phones():
    again = Party("Ana", "Ben", state=at_level(2).table.state)
    again.tap("Ana", Verb.START)
    again.tap("Ana", Verb.YES)
    assert (again.view().deck, len(again.view("Ana").hand)) == (None, 1)


def test_a_discard_called_right_behind_the_word_mistake_counts():
    party = at_level(2)
    began = party.begin_speaking()
    party.wait(0.3)
    party.type(Verb.MISTAKE)
    party.hear(began, Intent(Verb.CARD, 13))
    assert party.view().discards == (13,)


def test_once_the_team_is_ready_a_number_is_no_longer_a_discard():
    party = at_level(3, voiced=True)
    call(party, 40)
    party.type(Verb.MISTAKE)
    party.type(Verb.READY)
    call(party, 50)
    assert (party.view().pile, party.view().discards) == ((40, 50), ())


def test_face_down_the_verdict_names_how_many_cards_were_not_called():
    party = turning(2, players=3)
    call(party, 10, 20)
    lines = Talk(party).says("level complete")
    assert lines[0] == "4 cards were not called, so I could not check them."
    assert "Every card is in order!" not in lines


@pytest.mark.parametrize("restart", [False, True])
def test_face_down_a_mistake_that_the_turned_cards_show_is_already_counted(restart):
    party = turning(2, players=3)
    call(party, 10, 50, 20)
    assert party.tap(None, Verb.MISTAKE) == "already_counted"
    party.wait(6)
    call(party, 30)
    party = party.restarted(deck=3) if restart else party
    party.wait(6)
    assert party.tap(None, Verb.MISTAKE) == "already_counted"
    call(party, 60, 70)
    assert count(party) == (3, 2, 2)


def test_face_down_the_table_may_insist_on_a_mistake_that_the_turned_cards_do_not_show():
    party = turning(2, players=3)
    call(party, 10, 50, 20, 70)
    talk = Talk(party)
    assert talk.says("mistake", after=10)[0] == "I have counted that mistake."
    talk.says("another mistake")
    call(party, 60, 80)
    assert count(party) == (3, 1, 2)


def test_face_down_the_calls_go_on_after_a_stop():
    party = turning(2, players=3)
    talk = Talk(party)
    for words in ("ten", "stop", "twenty"):
        talk.says(words)
    assert party.view().reveal.pile == (10, 20)


def test_after_a_bare_mistake_there_is_no_card_to_correct():
    party = at_level(2)
    party.say(Verb.MISTAKE)
    assert ("correct" in party.view().can, "undo" in party.view().can) == (False, True)


@pytest.mark.parametrize("make", [in_focus, in_play])
def test_after_a_mistake_the_chore_is_to_discard_even_if_no_card_was_called(make):
    party = make(2)
    party.tap(None, Verb.MISTAKE)
    assert party.view().chore == "discard"
    party.tap(None, Verb.READY)
    party.tap(None, Verb.REFOCUS)
    assert party.view().chore is None


def test_the_chore_is_to_deal_only_before_a_new_level():
    party = at_level(2)
    party.tap(None, Verb.LEVEL_COMPLETE)
    assert party.view().chore == "deal"
    party.tap(None, Verb.UNDO)
    assert (party.view().level, party.view().chore) == (2, None)


def test_a_card_that_is_tapped_or_typed_before_ready_counts_but_an_overheard_one_does_not():
    tapped, typed, overheard = (in_focus(2) for _ in range(3))
    tapped.tap(None, Verb.CARD, 7)
    typed.type(Verb.CARD, 7)
    overheard.say(Verb.CARD, 7)
    ends = [(party.view().phase, party.view().pile) for party in (tapped, typed, overheard)]
    assert ends == [("playing", (7,)), ("playing", (7,)), ("focus", ())]


def test_a_card_tapped_just_after_level_complete_does_not_open_the_next_level():
    party = at_level(2)
    party.tap(None, Verb.LEVEL_COMPLETE)
    party.wait(1)
    assert party.tap(None, Verb.CARD, 95) == "not_open"
    assert (party.tap(None, Verb.LEVEL_COMPLETE), party.view().level) == ("already_counted", 3)


def test_a_discard_tapped_again_after_the_hub_has_ended_the_level_does_not_open_the_next():
    party = at_level(1)
    call(party, 82)
    party.tap(None, Verb.HAD, 49)
    party.wait(7)
    assert (party.tap(None, Verb.CARD, 49), party.view().pile) == ("not_open", ())


def test_was_it_skipped_is_asked_again_after_a_restart():
    party = at_level(2)
    call(party, 40, 13)
    again = party.restarted(deck=2)
    assert Talk(again).first_lines[-1] == "13 is below the pile. Was it skipped? Yes or no?"
    again.type(Verb.YES)
    assert (again.view().lives, again.view().discards) == (1, (13,))
