from dataclasses import replace

import pytest

from benchmarks import bots
from benchmarks.simulation import Manner, interval
from tests.support.table import Party
from voicemind import rules
from voicemind.commands import Verb
from voicemind.rules import HouseRule, Step
from voicemind.table.play.bots.bot import Bot
from voicemind.table.play.bots.pace import Pace
from voicemind.table.questions import Subject
from voicemind.table.view import Phase
from voicemind.table.waits import CardWait


def dealt(people, machines, *, priors=(), shurikens=0, face_down=False, lives=5, level=4, **options):
    """In a focus, with Ana and Ben holding the first hands, and bots the others."""
    party = Party(*["Ana", "Ben"][: len(people)], **options)
    priors = iter(priors)
    party.table._play.bots._new_bot = lambda: Bot(next(priors, None))
    for _ in machines:
        party.type(Verb.ADD_BOT)
    party.type(Verb.START)
    deal(party, *people, *machines, shurikens=shurikens, face_down=face_down, lives=lives, level=level)
    return party


def deal(party, *hands, **progress):
    game = party.game
    hands = dict(zip(game.hands, map(tuple, hands), strict=True))
    party.table._core.change(game=replace(game, hands=hands, progress=replace(game.progress, **progress)))
    party.send(None)


def playing(*hands, **options):
    party = dealt(*hands, **options)
    party.all_ready()
    return party


def next_card(party):
    """Waits for it, and gives the seconds that took."""
    began, laid = party.now, len(party.seen(rules.Laid))
    while len(party.seen(rules.Laid)) == laid:
        party.wait(party.table.next_deadline() - party.now + 1e-9)
    return round(party.now - began, 2)


def paces(party):
    return [bot.pace for bot in party.table._play.bots._bots.values()]


def test_a_bot_gets_ready_by_itself_and_again_after_a_refocus():
    party = dealt([[90]], [[50]])
    party.tap("Ana", Verb.REFOCUS)
    assert [player.ready for player in party.view().players] == [False, True]


@pytest.mark.parametrize(("card", "seconds"), [(10, 11.5), (20, 22.5), (40, 44.5)])
def test_it_waits_in_proportion_to_the_gap(card, seconds):
    assert next_card(playing([[99]], [[card]])) == seconds


def test_it_counts_again_from_each_card_that_lands():
    party = playing([[10, 99]], [[20]])
    party.wait(11.5)
    party.play("Ana", 10)
    assert next_card(party) == pytest.approx(11.5, abs=0.2)


def test_a_phone_that_only_joins_does_not_restart_its_count():
    party = playing([[99]], [[10]])
    party.wait(6)
    party.join("Cy")
    assert next_card(party) == 5.5


def test_it_leaves_a_second_even_on_a_gap_of_one():
    party = playing([[99]], [[1, 2]])
    assert [next_card(party), next_card(party)] == [1.0, 1.0]


def test_at_the_fastest_pace_someone_who_must_hear_the_number_gets_longer():
    def seconds(eyes_free):
        party = dealt([[99]], [[2]], priors=[bots.Fixed(0.25)])
        party.tap("Ana", Verb.EYES_FREE, on=eyes_free)
        party.all_ready()
        return next_card(party)

    assert [seconds(False), seconds(True)] == [1.4, 2.4]


@pytest.mark.parametrize("face_down", [False, True])
def test_it_hurries_when_it_alone_holds_cards(face_down):
    party = playing([[3]], [[60, 95]], face_down=face_down)
    party.play("Ana", 3)
    assert [next_card(party), next_card(party)] == [1.0, 1.0]


@pytest.mark.parametrize("face_down", [False, True])
def test_bots_left_among_themselves_hurry_and_keep_their_order(face_down):
    party = playing([[3]], [[60, 62, 95], [61, 64, 94]], face_down=face_down)
    party.play("Ana", 3)
    party.wait(16)
    assert party.view().last_level.pile == (3, 60, 61, 62, 64, 94, 95)
    assert party.view().lives == 5


def test_while_its_card_is_held_it_lays_no_other():
    party = dealt([[5, 99]], [[10, 11]])
    party.all_ready()
    party.stalled.add("Ana")
    party.wait(13)
    assert [*party.table._core.held] == [10]


def test_face_down_it_counts_from_the_start_of_play():
    party = playing([[5, 99]], [[20, 30]], face_down=True)
    party.wait(6)
    party.play("Ana", 5)
    assert [next_card(party), next_card(party)] == [16.5, 11.0]


def test_face_down_a_pause_takes_its_count_back_to_the_last_card():
    party = playing([[99]], [[20, 30]], face_down=True)
    next_card(party)
    party.wait(5)
    party.tap("Ana", Verb.REFOCUS)
    party.wait(60)
    party.all_ready()
    assert next_card(party) == 11.0


def test_face_down_a_bot_that_takes_over_joins_the_count_part_way():
    party = Party.playing([10, 20, 99], [30, 70], face_down=True)
    for name, card in ("Ana", 10), ("Ana", 20), ("Ben", 30):
        party.play(name, card)
    party.drop("Ben")
    party.type(Verb.ADD_BOT)
    party.type(Verb.YES)
    party.tap("Ana", Verb.READY)
    assert next_card(party) == 22.5


def test_one_quick_card_speeds_it_up_within_the_level():
    party = playing([[20, 99]], [[60]])
    party.wait(10)
    party.play("Ana", 20)
    assert 20 < next_card(party) < 28


@pytest.mark.parametrize("house_rules", [(), (HouseRule.GENTLE,)])
@pytest.mark.parametrize("rest", [[], [99]])
def test_skipping_a_persons_card_slows_it_down(house_rules, rest):
    party = playing([[30, *rest]], [[50]], house_rules=frozenset(house_rules))
    next_card(party)
    assert paces(party)[0] > 1.5


@pytest.mark.parametrize("house_rules", [(), (HouseRule.GENTLE,)])
@pytest.mark.parametrize("rest", [[], [99]])
def test_being_skipped_speeds_it_up(house_rules, rest):
    party = playing([[50]], [[30, *rest]], house_rules=frozenset(house_rules))
    party.wait(25)
    party.play("Ana", 50)
    party.wait(1)
    assert paces(party)[0] < 0.7


def test_face_down_it_learns_when_the_pile_is_turned_over():
    party = playing([[20, 40]], [[90]], face_down=True)
    for card in 20, 40:
        party.wait(10)
        party.play("Ana", card)
    assert paces(party) == [1.1]
    party.wait(2)
    assert paces(party)[0] < 0.6


def test_it_learns_nothing_from_bots_nor_from_someone_who_alone_holds_cards():
    party = playing([[80, 99]], [[10, 30], [20, 40]], priors=[None, bots.Fixed(1.5)])
    for _ in range(4):
        next_card(party)
    for card in 80, 99:
        party.wait(2)
        party.play("Ana", card)
    assert party.view().last_level.pile == (10, 20, 30, 40, 80, 99)
    assert paces(party)[0] == 1.1


def test_it_learns_nothing_from_the_first_card_after_a_shuriken():
    party = playing([[40, 50]], [[45, 99]], shurikens=1)
    party.tap("Ana", Verb.SHURIKEN)
    party.all_ready()
    party.wait(8)
    party.play("Ana", 50)
    assert paces(party) == [1.1]
    party.wait(2)
    assert party.view().last_level and paces(party) == [1.1]


def test_it_keeps_the_pace_for_the_next_game_but_not_for_other_people():
    party = playing([[20, 99]], [[60]])
    party.wait(10)
    party.play("Ana", 20)
    party.wait(60)
    party.play("Ana", 99)
    party.type(Verb.QUIT)
    party.type(Verb.YES)
    party.join("Ben")
    assert paces(party)[0] < 0.7
    party.tap("Ana", Verb.LEAVE)
    assert paces(party) == [1.1]


def test_in_the_lesson_it_neither_learns_nor_proposes():
    party = Party("Ana", "Ben")
    party.type(Verb.ADD_BOT)
    party.type(Verb.TEACH)
    while party.view().lesson is not Step.SHURIKEN:
        party.all_ready()
        party.wait(10)
        name = max(party.welcomes, key=lambda name: party.view(name).hand)
        party.play(name, party.view(name).hand[0])
        party.wait(1)
    party.all_ready()
    party.wait(200)
    assert paces(party) == [1.1]
    assert not party.seen(rules.Proposed)


def test_it_agrees_to_a_shuriken():
    party = playing([[40, 50]], [[45, 99]], shurikens=1)
    party.tap("Ana", Verb.SHURIKEN)
    assert party.view().discards == (40, 45)


def test_it_proposes_one_when_a_long_silence_shows_that_the_cards_lie_close():
    party = playing([[82, 90, 95]], [[80, 88, 99]], shurikens=1)
    party.wait(55)
    assert party.view().phase is Phase.PLAYING
    party.wait(10)
    assert party.view().question is Subject.SHURIKEN


@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (([[82, 90, 95]], [[8]]), {"shurikens": 1}),
        (([[82, 90, 95]], [[80]]), {"shurikens": 0}),
        (([[82, 90, 95]], [[80]]), {"shurikens": 1, "face_down": True}),
        (([[]], [[80], [82, 90, 95]]), {"shurikens": 1}),
    ],
)
def test_it_proposes_none_for_a_low_card_with_none_left_face_down_or_among_bots(hands, options):
    party = playing(*hands, **options)
    next_card(party)
    assert not party.seen(rules.Proposed)


def test_after_a_no_no_bot_proposes_again_on_that_level_and_after_two_not_in_that_game():
    party = dealt([[99]], [[80], [85]], shurikens=3)
    asked = []
    for _ in range(3):
        deal(party, [99], [80], [85])
        party.all_ready()
        party.wait(70)
        asked.append(party.tap("Ana", Verb.NO) is None)
        party.all_ready()
        party.wait(200)
        party.play("Ana", 99)
    assert asked == [True, True, False]
    assert party.view().level == 7


def learned(*seconds, gap=20):
    pace = Pace()
    for waited in seconds:
        pace = pace.after(CardWait(1, gap, gap, waited))
    return pace.seconds


def test_the_pace_stays_between_a_quarter_and_two_seconds():
    assert 0.25 <= learned(*[3.5] * 50) < 0.3
    assert 1.9 < learned(*[60] * 50) <= 2


def test_one_wild_wait_hardly_moves_a_settled_pace():
    assert learned(*[20.5] * 6, 400) == pytest.approx(1.0, abs=0.03)
    assert learned(*[20.5] * 6, 0.01) == pytest.approx(1.0, abs=0.03)


def test_it_follows_a_table_that_changes_its_pace():
    assert learned(*[30.5] * 40, *[12.5] * 25) == pytest.approx(0.6, abs=0.05)


@pytest.mark.parametrize("pace", [bots.FAST, bots.SLOW])
def test_a_team_with_the_learning_bot_clears_more_levels_than_with_a_fixed_one(pace):
    learning, fixed, told = bots.compare(1, Manner(pace), games=25)
    ahead, doubt = bots.lead(learning, fixed)
    assert ahead - doubt > 0
    assert interval(learning)[0] > 0.8 * interval(told)[0]
