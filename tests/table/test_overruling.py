"""With real cards the table outranks the hub: it can undo, strike an entry and set a figure."""

from dataclasses import replace
from random import Random

import pytest

from tests.support.referee import call, count, in_focus, in_play, listed, turning
from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Figure, Intent, Verb
from voicemind.rules.levels import in_focus as paused


def strike(party, report, number=None):
    [entry] = (one for one in party.view().ledger if (one.report, one.number) == (report, number))
    return party.tap(None, Verb.STRIKE, entry.id)


def set_by_tap(party, figure, value):
    return party.tap(None, Verb.SET, value, topic=figure)


def test_undo_goes_back_as_often_as_it_is_said_even_into_the_last_level():
    party = in_play(1, players=2)
    call(party, 10, 20)
    talk = Talk(party)
    talk.says("mistake", after=30)
    seen = []
    for _ in range(3):
        talk.says("undo")
        seen.append((party.view().level, party.view().lives, party.view().pile))
    assert seen == [(2, 2, ()), (1, 2, (10,)), (1, 2, ())]
    assert party.type(Verb.UNDO) == "nothing_to_undo"


def test_two_people_who_say_undo_at_once_take_back_one_entry():
    party = in_play(2)
    call(party, 10, 20, 30)
    party.say(Verb.UNDO)
    party.say(Verb.UNDO)
    assert party.view().pile == (10, 20)


def test_the_hub_says_where_the_game_stands_when_a_win_is_taken_back():
    party = in_play(8)
    party.type(Verb.LEVEL_COMPLETE)
    assert Talk(party).says("undo")[-1] == "That makes it level 8, with 5 lives and 3 shurikens."


def test_a_report_counts_at_once_after_it_was_undone():
    party = in_play(2)
    for verb in (Verb.MISTAKE, Verb.UNDO, Verb.MISTAKE):
        party.tap(None, verb)
    assert party.view().lives == 3


def test_a_struck_card_leaves_the_pile_and_play_goes_on():
    party = in_play(2)
    call(party, 10, 20, 30)
    talk = Talk(party)
    strike(party, "card", 20)
    assert (party.view().phase, party.view().pile, talk.lines()) == ("playing", (10, 30), ["I've struck out: 20 laid."])
    assert listed(party) == [("card", 10), ("card", 30)]


def test_a_struck_mistake_or_shuriken_is_given_back():
    party = in_play(3)
    for verb in (Verb.MISTAKE, Verb.SHURIKEN, Verb.YES):
        party.type(verb)
    strike(party, "mistake")
    assert (count(party), party.view().mistake) == ((3, 4, 1), None)
    strike(party, "shuriken")
    assert (count(party), party.view().chore) == ((3, 4, 2), None)


def test_striking_a_stray_card_opens_the_level_that_it_ended():
    party = in_play(2, players=2)
    call(party, 10, 20, 33, 40)
    strike(party, "card", 33)
    assert (count(party), party.view().pile, party.view().cards_left) == ((2, 2, 1), (10, 20, 40), 1)


def test_only_an_entry_of_the_list_can_be_struck():
    party = in_play(2)
    call(party, 10, 20)
    first = party.view().ledger[0].id
    answers = [party.tap(None, Verb.STRIKE, place) for place in (first, first, first - 1, first + 2, -1)]
    assert (answers, party.view().pile) == ([None, *["no_such_entry"] * 4], (20,))


@pytest.mark.parametrize(
    ("words", "question", "after"),
    [
        ("we have two lives", "Shall I make it 2 lives?", (3, 2, 2)),
        ("we have one shuriken", "Shall I make it 1 shuriken?", (3, 4, 1)),
        ("go to level six", "Shall I make it level 6?", (6, 4, 2)),
    ],
)
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_by_voice_the_hub_asks_before_it_sets_a_figure(words, question, after, answer):
    party = in_play(3)
    talk = Talk(party)
    assert (talk.says(words), count(party)) == ([question], (3, 4, 2))
    talk.says(answer)
    assert count(party) == (after if answer == "yes" else (3, 4, 2))


def test_in_korean_too():
    party = in_focus(3)
    talk = Talk(party, "ko")
    for words in ("생명 두 개로 바꿔 줘", "네"):
        talk.says(words)
    assert count(party) == (3, 2, 2)


def test_a_figure_that_the_hub_has_already_is_mere_talk():
    party = in_play(3)
    assert (Talk(party).says("we have four lives"), party.view().offer, listed(party)[1:]) == ([], None, [])


def test_a_tap_sets_a_figure_at_once_and_play_goes_on():
    party = in_play(3)
    call(party, 10)
    talk = Talk(party)
    set_by_tap(party, Figure.LIVES, 2)
    assert talk.lines() == ["That makes it level 3, with 2 lives and 2 shurikens."]
    assert (party.view().phase, party.view().pile) == ("playing", (10,))


@pytest.mark.parametrize(("figure", "value"), [("lives", 1), ("shurikens", 0), ("level", 1), ("players", 2)])
def test_a_figure_that_was_set_can_be_undone(figure, value):
    party = in_play(3)
    call(party, 10)
    set_by_tap(party, figure, value)
    assert (*count(party), party.view().deck) != (3, 4, 2, 4)
    party.tap(None, Verb.UNDO)
    assert (*count(party), party.view().deck, party.view().pile) == (3, 4, 2, 4, (10,))


@pytest.mark.parametrize(
    ("figure", "values"), [("lives", (0, 6)), ("shurikens", (-1, 4)), ("level", (0, 9)), ("players", (1, 5, None))]
)
def test_a_figure_that_this_game_cannot_have_is_refused(figure, values):
    party = in_play(3)
    state = party.table.state
    assert ({set_by_tap(party, figure, value) for value in values}, party.table.state) == ({"no_such_figure"}, state)


def test_on_phones_no_figure_can_be_set():
    assert Party.playing([10], [20]).tap("Ana", Verb.SET, 4, topic="lives") == "not_real_cards"


def lost_at_level_two():
    party = in_play(2, players=2)
    call(party, 10)
    for _ in range(2):
        party.type(Verb.MISTAKE, another=True)
    assert party.view().phase == "lost"
    return party


def test_a_life_brings_a_lost_game_back_where_it_stood():
    party = lost_at_level_two()
    talk = Talk(party)
    for words in ("we have one life", "yes"):
        talk.says(words)
    assert (party.view().phase, count(party), party.view().pile) == ("focus", (2, 1, 1), (10,))


def test_a_lost_level_that_is_set_again_is_dealt_again_and_its_old_cards_are_forgotten():
    party = lost_at_level_two()
    set_by_tap(party, Figure.LEVEL, 2)
    assert (count(party), party.view().chore) == ((2, 1, 1), "deal")
    party.type(Verb.READY)
    call(party, 16)
    party.type(Verb.CORRECT, 10)
    assert (party.view().pile, listed(party)) == ((10,), [("card", 10)])


def test_a_face_down_pile_that_lost_the_game_is_not_charged_again():
    party = turning(2, players=2)
    call(party, 20, 10, 40, 30)
    set_by_tap(party, Figure.LIVES, 1)
    assert count(party) == (3, 1, 2)


def test_with_fewer_players_a_level_has_fewer_cards_and_the_team_is_no_longer_the_same():
    party = in_focus(3)
    talk = Talk(party)
    talk.says("we're two now")
    assert talk.says("yes") == ["I now count cards for 2 players."]
    assert (party.view().deck, party.view().cards_left, count(party)) == (2, 6, (3, 4, 2))
    assert party.table.state.team.mixed


def test_before_anything_has_happened_the_game_begins_as_for_so_many_players():
    party = in_focus(1)
    set_by_tap(party, Figure.PLAYERS, 2)
    team = party.table.state.team
    assert (party.view().levels, party.view().lives, team.seats, team.mixed) == (12, 2, 2, False)
    party.tap(None, Verb.UNDO)
    assert (party.view().levels, party.view().lives, party.table.state.team.seats) == (8, 4, 4)


CARDS = [13, 14, 16, 30, 31, 40, 41, 60, 61, 90]
VERBS = [*[Verb.CARD] * 8, *[Verb.CORRECT, Verb.READY, Verb.YES] * 2, Verb.MISTAKE, Verb.HAD, Verb.NO, Verb.REFOCUS]
VERBS += [Verb.SHURIKEN, Verb.LEVEL_COMPLETE, Verb.TURN_OVER, Verb.UNDO, Verb.STRIKE, Verb.SET]


def do_anything(party, chance):
    verb, began = chance.choice(VERBS), party.now
    party.wait(chance.choice([0, 1, 6]))
    if verb is Verb.STRIKE:
        party.tap(None, verb, chance.choice([0, *(entry.id for entry in party.view().ledger)]))
    elif verb is Verb.SET:
        set_by_tap(party, chance.choice(list(Figure)), chance.randint(0, 4))
    else:
        number = chance.choice(CARDS) if verb.takes_card else None
        wrong = chance.choice([None, *party.view().pile]) if verb is Verb.CORRECT else None
        if chance.random() < 0.2:  # It began before the last command came.
            party.hear(began - 0.1, Intent(verb, number, wrong=wrong))
        else:
            chance.choice([party.say, party.type])(verb, number, wrong=wrong, pointed=True)


def without_focus(game):
    """All of a game that its ledger decides."""
    return replace(game if game.over else paused(game), real=replace(game.real, discarding=None, opened=False))


@pytest.mark.parametrize("seed", range(20, 32))
def test_after_any_commands_the_game_is_its_ledgers_tally_and_undo_and_a_restart_agree(seed):
    chance, party = Random(seed), in_focus(2, start=Verb.BLIND if seed % 3 == 0 else Verb.START)
    undone = 0
    for _ in range(150):
        before = party.table.state
        do_anything(party, chance)
        state, view = party.table.state, party.view()
        assert without_focus(state.game) == without_focus(state.ledger.tally()[0])
        assert view.face_down or list(view.pile) == sorted(set(view.pile) - set(view.discards))
        assert view.question == "shuriken" or bool(view.question) == bool(state.under_way and state.game.real.doubted)
        again = party.restarted(deck=4)
        assert (without_focus(again.game), again.table.state.ledger) == (without_focus(state.game), state.ledger)
        assert (again.view().chore, again.view().about) == (view.chore, view.about) or view.question == "shuriken"
        if state.ledger.entries[:-1] == before.ledger.entries and state.ledger != before.ledger:
            assert again.tap(None, Verb.UNDO) is None
            assert without_focus(again.game) == without_focus(before.game)
            undone += 1
    assert undone > 5
