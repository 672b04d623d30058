"""The arbiter, through the whole table."""

import pytest

from tests.support.table import Party
from voicemind import rules
from voicemind.commands import Intent, Verb
from voicemind.table.events import Hint, News, Probe
from voicemind.table.messages import Awake


def seen(party):
    view = party.view()
    return view.phase, view.pile, view.lives


def wake(party, name):
    party.stalled.discard(name)
    for probe in party.seen(Probe):
        party.send(Awake(party.phone(name), probe.id))


def test_a_right_card_lands_at_once():
    party = Party.playing([10, 50], [20])
    party.play("Ana", 10)
    assert seen(party) == ("playing", (10,), 2)


def test_a_held_card_shows_to_nobody_but_its_owner():
    party = Party.playing([36, 90], [35])
    before = party.view(), party.view("Ben")
    party.play("Ana", 36)
    assert (party.view(), party.view("Ben"), party.events) == (*before, [])
    assert party.view("Ana").hand == (90,)


def test_a_lower_card_within_the_window_lands_first_and_37_may_follow_a_held_36():
    party = Party.playing([36, 37, 90], [35])
    party.play("Ana", 36)
    party.play("Ana", 37)
    party.wait(0.24)
    party.play("Ben", 35)
    assert seen(party) == ("playing", (35, 36, 37), 2)


def test_after_the_window_all_held_cards_land_for_one_life():
    party = Party.playing([40, 90], [30], [35])
    party.play("Ana", 40)
    party.wait(0.2)
    party.play("Cy", 35)
    party.wait(0.06)
    assert seen(party) == ("focus", (35, 40), 2)
    assert party.view().discards == (30,)


def test_a_card_held_later_keeps_its_own_window():
    party = Party.playing([20, 90], [10, 30], [40])
    party.play("Ana", 20)
    party.wait(0.2)
    party.play("Cy", 40)
    party.play("Ben", 10)
    party.wait(0.2)
    party.play("Ben", 30)
    assert seen(party) == ("playing", (10, 20, 30, 40), 3)


def test_a_window_of_zero_is_strict_order_of_arrival():
    party = Party.playing([36, 90], [35], close_call=0)
    party.begin_speaking()
    party.play("Ana", 36)
    assert seen(party) == ("focus", (36,), 1)


def test_a_doubled_or_stale_tap_does_nothing():
    party = Party.playing([10, 11], [90])
    party.play("Ana", 10)
    assert party.play("Ana", 10) == "not_lowest"
    assert party.tap("Ana", Verb.CARD, 11, round=party.view().round - 1) == "stale"
    assert party.view().pile == (10,)


def test_a_stalled_phones_tap_is_flushed_before_a_life_is_charged():
    party = Party.playing([36, 90], [35])
    party.stalled.add("Ben")
    party.play("Ana", 36)
    party.wait(2)
    party.play("Ben", 35)
    assert seen(party) == ("playing", (35, 36), 2)


def test_a_phone_that_proves_awake_lets_the_mistake_stand():
    party = Party.playing([36, 90], [35])
    party.stalled.add("Ben")
    party.play("Ana", 36)
    party.wait(1)
    wake(party, "Ben")
    assert seen(party) == ("focus", (36,), 1)


def test_with_no_answer_in_two_seconds_the_held_cards_go_back():
    party = Party.playing([36, 90], [35])
    party.stalled.add("Ben")
    party.play("Ana", 36)
    party.wait(2.26)
    assert (*seen(party), party.view("Ana").hand, party.news()) == ("focus", (), 2, (36, 90), [News.SLOW_PHONE])


def test_only_the_holders_of_skipped_cards_must_answer():
    party = Party.playing([36], [35], [90])
    party.stalled.add("Cy")
    party.play("Ana", 36)
    party.wait(0.26)
    assert party.view().lives == 2


def test_a_phone_that_saw_play_open_late_is_given_that_much_longer():
    party = Party.dealt([36, 90], [35])
    party.stalled.add("Ben")
    party.all_ready()
    party.wait(1.5)
    wake(party, "Ben")
    party.wait(30)
    party.play("Ana", 36)
    party.wait(1.7)
    party.play("Ben", 35)
    assert seen(party) == ("playing", (35, 36), 2)


@pytest.mark.parametrize(("delay", "lives"), [(0.99, 2), (1.01, 1)])
def test_an_eyes_free_seat_has_a_second(delay, lives):
    party = Party.playing([36, 90], [35])
    party.tap("Ben", Verb.EYES_FREE)
    party.play("Ana", 36)
    party.wait(delay)
    party.play("Ben", 35)
    assert party.view().lives == lives


def test_a_lost_phone_sends_held_cards_back():
    party = Party.playing([36, 90], [35])
    party.play("Ana", 36)
    party.drop("Ben")
    party.wait(5)
    assert (*seen(party), party.view("Ana").hand) == ("focus", (), 2, (36, 90))


def test_a_refocus_after_a_held_tap_cannot_rescue_it():
    party = Party.playing([36, 90], [35])
    party.play("Ana", 36)
    party.tap("Ana", Verb.REFOCUS)
    party.wait(0.3)
    assert seen(party) == ("focus", (36,), 1)


def test_a_refocus_that_waited_takes_effect_once_the_held_card_has_landed():
    party = Party.playing([36, 90], [35])
    party.play("Ana", 36)
    party.tap("Ana", Verb.REFOCUS)
    party.play("Ben", 35)
    assert seen(party) == ("focus", (35, 36), 2)


def test_a_shuriken_after_a_held_tap_is_proposed_after_the_mistake():
    party = Party.playing([36, 90], [35])
    party.play("Ana", 36)
    party.tap("Ben", Verb.SHURIKEN)
    party.wait(0.3)
    assert seen(party) == ("asking", (36,), 1)


def test_a_shuriken_that_waited_does_not_spill_into_the_next_level():
    party = Party.playing([36], [35])
    party.play("Ana", 36)
    party.tap("Ana", Verb.SHURIKEN)
    party.play("Ben", 35)
    assert (party.view().phase, party.view().level) == ("focus", 2)


def test_a_stop_that_began_before_the_tap_sends_it_back():
    party = Party.playing([36, 90], [35])
    began = party.begin_speaking()
    party.wait(0.1)
    party.play("Ana", 36)
    party.wait(0.8)
    party.hear(began, Intent(Verb.REFOCUS))
    assert seen(party) == ("focus", (), 2)


@pytest.mark.parametrize("lead", [0.3, -0.2])
def test_a_call_counts_from_when_it_began(lead):
    party = Party.playing([43, 90], [42])
    if lead > 0:
        began = party.begin_speaking()
        party.wait(lead)
    party.play("Ana", 43)
    if lead < 0:
        party.wait(-lead)
        began = party.begin_speaking()
    party.wait(1)
    party.hear(began, Intent(Verb.CARD, 42))
    assert seen(party) == ("playing", (42, 43), 2)


def test_a_tap_waits_two_seconds_at_most_for_talk():
    party = Party.playing([43, 90], [42])
    party.begin_speaking()
    party.wait(0.1)
    party.play("Ana", 43)
    party.wait(1.99)
    assert party.view().lives == 2
    party.wait(0.02)
    assert party.view().lives == 1


@pytest.mark.parametrize(
    ("length", "intents", "doubtful", "lives"),
    [(0.8, (), False, 2), (0.8, (), True, 2), (0.8, (Intent(Verb.CARD, 52),), False, 2), (1.9, (), False, 1)],
    ids=["nothing", "doubtful", "wrong number", "long talk"],
)
def test_speech_that_may_have_been_a_call_sends_the_held_cards_back(length, intents, doubtful, lives):
    party = Party.playing([43, 90], [42])
    began = party.begin_speaking()
    party.wait(0.1)
    party.play("Ana", 43)
    party.wait(length - 0.1)
    party.hear(began, *intents, doubtful=doubtful)
    assert (party.view().phase, party.view().lives) == ("focus", lives)


def test_a_tap_that_follows_a_misheard_call_costs_no_life():
    party = Party.playing([43, 90], [42])
    party.say(Verb.CARD, 52)
    party.wait(0.5)
    party.play("Ana", 43)
    party.wait(1)
    assert seen(party) == ("focus", (), 2)


@pytest.mark.parametrize("number", [50, 77, None], ids=["held but not lowest", "in no hand", "doubtful"])
def test_every_wrong_call_gets_the_same_say_again_and_a_second_leads_to_a_focus(number):
    party = Party.playing([10, 50], [20])
    for _ in range(2):
        began = party.begin_speaking()
        party.hear(began, *([Intent(Verb.CARD, number)] if number else []), doubtful=number is None)
    assert (party.seen(Hint), party.view().phase) == ([Hint("say_again")], "focus")


def test_two_calls_that_overlap_go_straight_to_a_focus_for_free():
    party = Party.playing([31], [45])
    party.hear(party.begin_speaking(), doubtful=True, collided=True)
    assert (party.seen(Hint), seen(party)) == ([], ("focus", (), 2))


def test_a_card_that_lands_forgives_a_say_again():
    party = Party.playing([10, 50], [20])
    for number in (77, 10, 77):
        party.say(Verb.CARD, number)
    assert seen(party) == ("playing", (10,), 2)


def test_saying_a_card_while_tapping_it_is_no_wrong_call():
    party = Party.playing([10, 50], [20])
    party.play("Ana", 10)
    party.say(Verb.CARD, 10)
    assert party.seen(Hint) == []


def test_a_call_cannot_lay_a_bots_card():
    party = Party("Ana")
    party.type(Verb.ADD_BOT)
    party.type(Verb.START)
    party.all_ready()
    assert party.type(Verb.CARD, party.game.hands[2][0]) == "say_again"


def test_a_number_begun_before_the_chime_lays_nothing():
    party = Party.dealt([10, 50], [20])
    began = party.begin_speaking()
    party.wait(0.2)
    party.all_ready()
    party.hear(began, Intent(Verb.CARD, 10))
    assert seen(party) == ("playing", (), 2)


@pytest.mark.parametrize(("delay", "stalled", "lives"), [(0.2, False, 2), (0.3, False, 1), (3, True, 2)])
def test_face_down_a_card_in_time_sinks_below_a_higher_one(delay, stalled, lives):
    party = Party.playing([36], [35], face_down=True)
    party.stalled = {"Ben"} if stalled else set()
    party.play("Ana", 36)
    assert (party.view().pile, party.view().pile_size) == ((), 1)
    party.wait(delay)
    party.play("Ben", 35)
    assert (party.view().lives, party.view().last_level.pile) == (lives, (35, 36) if lives == 2 else (36, 35))


def test_face_down_numbers_are_not_called():
    party = Party.playing([36], [35], face_down=True)
    assert (party.type(Verb.CARD, 35), party.type(Verb.CARD, 99)) == ("face_down", "face_down")
    assert party.seen(rules.Laid) == []
