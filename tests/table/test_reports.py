"""With real cards, each event counts once however many people report it."""

import pytest

from tests.support.referee import call, count, in_play
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Verb

COUNTED = ["I have counted that mistake.", "If there was another, say: another mistake."]


def playing(*calls, level=3, code="en", start=Verb.START):
    """Four players, with 4 lives and 2 shurikens at level 3."""
    party = in_play(level, start=start)
    for card in calls:
        party.wait(10)
        party.say(Verb.CARD, card)
    return party, Talk(party, code)


def report(party, how, verb, **intent):
    return party.tap(None, verb, **intent) if how == "tap" else getattr(party, how)(verb, **intent)


@pytest.mark.parametrize(("verb", "after"), [(Verb.MISTAKE, (3, 3, 2)), (Verb.LEVEL_COMPLETE, (4, 5, 2))])
@pytest.mark.parametrize("apart", [0, 1, 3])
@pytest.mark.parametrize(
    "ways", ["tap tap", "relay relay", "type type", "say tap", "tap say", "type tap", "say type", "tap tap say relay"]
)
def test_a_repeated_report_counts_once_from_any_source(verb, after, apart, ways):
    party, _ = playing()
    answers = []
    for how in ways.split():
        answers.append(report(party, how, verb))
        party.wait(apart)
    assert count(party) == after
    assert answers[-1] == "already_counted" or ways.endswith("say")


def test_a_report_after_five_quiet_seconds_or_after_the_next_card_is_a_new_mistake():
    party, _ = playing(10)
    party.tap(None, Verb.MISTAKE)
    party.wait(5)
    party.tap(None, Verb.MISTAKE)
    party.type(Verb.READY)
    party.type(Verb.CARD, 50)
    party.tap(None, Verb.MISTAKE)
    assert party.view().lives == 1


@pytest.mark.parametrize(("verb", "after"), [(Verb.MISTAKE, (3, 3, 2)), (Verb.LEVEL_COMPLETE, (4, 5, 2))])
def test_a_hasty_ready_does_not_make_a_late_report_a_new_one(verb, after):
    party, _ = playing()
    party.tap(None, verb)
    party.type(Verb.READY)
    party.wait(2.5)
    assert (party.tap(None, verb), count(party)) == ("already_counted", after)


def test_the_hub_says_once_that_it_has_counted_it_and_how_to_add_another():
    party, talk = playing()
    talk.says("mistake")
    assert (talk.says("we made a mistake"), talk.says("stop"), talk.says("mistake")) == (COUNTED, [], [])
    assert talk.types("mistake") == COUNTED, "Whoever types waits for an answer."
    talk.says("another mistake")
    assert party.view().lives == 2
    assert (talk.says("that was another mistake"), party.view().lives) == (COUNTED[:1], 2)


def test_another_mistake_as_a_first_reaction_is_the_same_mistake():
    party, talk = playing()
    talk.says("mistake")
    assert (talk.says("another mistake"), party.view().lives) == (COUNTED, 3)


@pytest.mark.parametrize("how", ["tap", "type", "relay"])
def test_another_always_counts_unless_it_is_said_aloud(how):
    party, _ = playing()
    report(party, how, Verb.MISTAKE)
    answers = [report(party, how, Verb.MISTAKE, another=True) for _ in range(2)]
    assert (answers, party.view().lives) == ([None, None], 1)


def test_a_repeat_that_was_tapped_on_the_old_view_is_counted_already_and_not_stale():
    party, talk = playing()
    before = party.view().round
    party.tap(None, Verb.MISTAKE, round=before)
    talk.lines()
    assert (party.tap(None, Verb.MISTAKE, round=before), talk.lines()) == ("already_counted", COUNTED)
    assert party.view().lives == 3


def test_a_chorus_of_proposals_and_yeses_throws_one_shuriken():
    party, talk = playing()
    for words in ("use shuriken", "yes", "use shuriken", "yes", "use shuriken", "we agree"):
        talk.says(words, after=0.5)
    assert (party.view().shurikens, party.view().phase) == (1, "focus")
    for words in ("use another shuriken", "yes"):
        talk.says(words)
    assert party.view().shurikens == 0


def test_a_card_that_several_call_gets_one_answer_and_stays_out_of_the_next_level():
    party, talk = playing(5, 20, 30, level=1)
    assert talk.says("thirty") == []
    talk.says("ninety")
    talk.says("ready", after=0)
    assert (talk.says("ninety", after=0), party.view().level, party.view().pile) == ([], 2, ())


def test_people_have_longer_to_report_a_level_that_the_hub_has_ended_itself():
    party, talk = playing(5, 20, 33, 70, level=1)
    assert talk.says("level complete", after=15)[0] == "I have counted that level."
    talk.says("ready")
    talk.says("level complete", after=5)
    assert party.view().level == 3


def test_a_level_that_a_correction_has_opened_again_can_be_reported_at_once():
    party, talk = playing(5, 20, 60, 66, level=1)
    for words in ("not sixty-six, sixty", "level complete"):
        talk.says(words)
    assert (party.view().level, party.view().last_level.pile) == (2, (5, 20, 60))


def test_face_down_too_a_card_between_two_reports_makes_them_two_events():
    party, _ = playing(start=Verb.BLIND)
    for verb in (Verb.LEVEL_COMPLETE, Verb.TURN_OVER):
        party.type(verb)
    call(party, 10)
    assert (party.type(Verb.LEVEL_COMPLETE), party.view().level) == (None, 5)


def test_face_down_a_mistake_is_reported_once_around_the_call_of_its_card():
    party, talk = playing(start=Verb.BLIND)
    for words in ("turn over", "ninety-six", "mistake", "ninety-eight", "mistake"):
        talk.says(words)
    assert party.view().lives == 3


def test_a_tap_may_lay_the_last_levels_last_card_at_once():
    party, _ = playing(level=1)
    for card in (5, 20, 30, 60):
        party.tap(None, Verb.CARD, card)
    party.tap(None, Verb.READY)
    assert (party.tap(None, Verb.CARD, 60), party.view().pile) == (None, (60,))


def test_a_mistake_in_a_turned_pile_is_not_counted_again_in_the_next_level():
    party, talk = playing(level=1, start=Verb.BLIND)
    for words in ("turn over", "ten", "twenty", "forty", "thirty", "mistake"):
        talk.says(words)
    assert count(party) == (2, 3, 1)


@pytest.mark.parametrize(
    "words",
    [
        ["Stop, I had thirty"],
        ["Wait, I have the 30!"],
        ["Oh no, hang on, I've still got a thirty"],
        ["I had thirty, stop!"],
        ["mistake, I had thirty"],
        ["stop, thirty!"],
        ["whoa, wait, I was holding the thirty, sorry"],
        ["stop, I had thirty and forty"],
        ["oops, my card was thirty", "yes"],
        ["stop", "I had thirty", "yes"],
        ["I had thirty", "stop", "yes"],
        ["thirty", "Stop, I had thirty"],
        ["mistake", "Stop, I had thirty"],
        ["Stop, I had thirty", "Stop, I had thirty", "mistake", "thirty", "yes"],
    ],
)
def test_stop_i_had_thirty_after_fifty_costs_one_life_and_discards_thirty(words):
    party, talk = playing(50)
    answers = [talk.says(one) for one in words]
    view = party.view()
    assert (view.phase, view.lives, view.pile, view.discards) == ("focus", 3, (50,), (30,))
    assert answers[0]


def test_in_korean_too():
    party, talk = playing(50, code="ko")
    talk.says("잠깐 나 삼십 있었어")
    assert (party.view().lives, party.view().discards) == (3, (30,))


def test_two_people_with_lower_cards_cost_one_life_even_when_typed():
    party, talk = playing(50)
    for words in ("Stop, I had thirty", "Stop, I had forty"):
        talk.types(words)
    assert (party.view().lives, party.view().discards) == (3, (30, 40))


@pytest.mark.parametrize("calls", [(), (20,)])
def test_when_the_pile_does_not_show_the_mistake_the_hub_stops_and_asks(calls):
    party, talk = playing(*calls)
    assert talk.says("Stop, I had thirty") == ["Was 30 skipped? Yes or no?"]
    assert talk.says("yes")[0] == "A mistake. 30 is out."
    assert (party.view().lives, party.view().pile, party.view().discards) == (3, calls, (30,))


@pytest.mark.parametrize(("words", "card"), [("wait, I had to", "2"), ("wait, fifteen", "15")])
def test_what_may_be_talk_or_a_correction_costs_no_life_unasked(words, card):
    party, talk = playing(50)
    talk.says(words)
    assert (party.view().about, party.view().lives) == ((card,), 4)


def test_a_second_lower_card_answers_the_question_about_the_first():
    party, talk = playing(50)
    for words in ("thirty", "stop, I had forty"):
        talk.says(words)
    assert (party.view().lives, sorted(party.view().discards)) == (3, [30, 40])


@pytest.mark.parametrize("words", ["I had ninety", "I had fifty", "who had thirty", "I had thirty last time"])
def test_talk_about_a_card_that_was_not_skipped_gets_no_answer(words):
    party, talk = playing(50)
    state = party.table.state
    assert (talk.says(words, after=10), party.table.state) == ([], state)


def test_a_card_overlooked_after_a_mistake_costs_no_second_life():
    party, talk = playing(50)
    for words in ("mistake", "ready", "thirty", "yes"):
        talk.says(words, after=10)
    assert (party.view().lives, party.view().discards) == (3, (30,))
    for words in ("ready", "seventy", "sixty", "yes"):
        talk.says(words, after=10)
    assert party.view().lives == 2


def test_on_phones_or_face_down_it_only_stops_play():
    for party in (Party.playing([30], [50]), playing(start=Verb.BLIND)[0]):
        lives = party.view().lives
        Talk(party).says("Stop, I had thirty")
        assert (party.view().phase, party.view().lives, party.view().discards) == ("focus", lives, ())
