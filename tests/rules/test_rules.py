import doctest
from dataclasses import replace
from random import Random

import pytest

from voicemind import rules
from voicemind.rules import (
    Agree,
    Completed,
    Decline,
    Game,
    HouseRule,
    Laid,
    Lay,
    LayTogether,
    Lost,
    Open,
    Progress,
    Propose,
    Ready,
    Refocus,
    Refused,
    Reward,
    Stage,
    Withdraw,
    Won,
    new_game,
    play_blind,
    seat_view,
    try_again,
)


def playing(*hands, level=4, levels=12, lives=3, shurikens=1, face_down=False, house_rules=()):
    progress = Progress(level, levels, lives, shurikens, face_down, frozenset(house_rules))
    return Game(progress, {seat: tuple(hand) for seat, hand in enumerate(hands, 1)}, Stage.PLAYING)


def after(game, *moves):
    events = ()
    for move in moves:
        game, events = rules.apply(game, move, Random(1))
    return game, events


def refusal(game, *moves):
    with pytest.raises(Refused) as refused:
        after(game, *moves)
    return refused.value.reason


def turned(pile, **keywords):
    """One seat a card, so that they can be laid face down in any order."""
    game = playing(*([card] for card in pile), face_down=True, **keywords)
    return after(game, *(Lay(seat, card) for seat, card in enumerate(pile, 1)))


def test_the_example_in_the_package_runs():
    assert doctest.testmod(rules) == (0, 7)


@pytest.mark.parametrize(("players", "levels", "lives"), [(2, 12, 2), (3, 10, 3), (4, 8, 4)])
def test_the_table_size_sets_levels_and_lives(players, levels, lives):
    game = new_game(range(players), Random(1))
    assert game.progress == Progress(1, levels, lives, 1)
    assert [len(hand) for hand in game.hands.values()] == [1] * players


@pytest.mark.parametrize(("players", "house_rules"), [(1, ()), (5, ()), (7, [HouseRule.BIG_TABLE])])
def test_other_table_sizes_are_refused(players, house_rules):
    with pytest.raises(Refused):
        new_game(range(players), Random(1), house_rules)


def test_play_opens_only_when_everyone_is_ready():
    game = new_game([1, 2], Random(1))
    assert refusal(game, Ready(1), Open()) == "not_ready"
    assert refusal(game, Ready(1), Ready(2), Lay(1, game.hands[1][0])) == "not_open"
    assert after(game, Ready(1), Ready(2), Open())[0].stage is Stage.PLAYING


def test_refocus_clears_every_ready():
    assert after(new_game([1, 2], Random(1)), Ready(1), Refocus())[0].ready == set()


@pytest.mark.parametrize(
    "move", [Lay(1, 20), Lay(1, 15), Lay(1, 99), LayTogether(frozenset({20})), LayTogether(frozenset())]
)
def test_only_your_own_lowest_card_can_be_laid(move):
    assert refusal(playing([10, 20], [15]), move) == "not_lowest"


def test_a_card_in_order_lands_and_play_goes_on():
    game, events = after(playing([10, 20], [15]), Lay(1, 10))
    assert (game.stage, game.level.pile, events) == (Stage.PLAYING, (10,), (Laid(1, 10),))


def test_skipping_three_cards_costs_one_life():
    game, _ = after(playing([34, 80], [26, 30, 90], [31]), Lay(1, 34))
    assert (game.progress.lives, game.stage) == (2, Stage.FOCUS)
    assert (game.level.pile, game.level.discards) == ((34,), (26, 30, 31))
    assert game.hands == {1: (80,), 2: (90,), 3: ()}


def test_cards_laid_together_land_in_rising_order_for_one_life():
    game, _ = after(playing([36, 37, 80], [30, 40], [45]), LayTogether(frozenset({45, 36, 37})))
    assert (game.level.pile, game.level.discards, game.progress.lives) == ((36, 37, 45), (30, 40), 2)


def test_a_mistake_that_empties_every_hand_completes_the_level():
    game, _ = after(playing([50], [40]), Lay(1, 50))
    assert (game.progress.level, game.progress.lives) == (5, 2)
    assert [len(hand) for hand in game.hands.values()] == [5, 5]


def test_losing_the_last_life_loses_before_any_reward():
    game, events = after(playing([50], [40], level=3, lives=1), Lay(1, 50))
    assert (game.stage, game.progress.lives, events[-1]) == (Stage.LOST, 0, Lost())
    assert refusal(game, Refocus()) == "game_over"


@pytest.mark.parametrize(
    ("level", "lives", "shurikens"),
    [(1, 3, 1), (2, 3, 2), (3, 4, 1), (4, 3, 1), (5, 3, 2), (6, 4, 1), (7, 3, 1), (8, 3, 2), (9, 4, 1), (10, 3, 1)],
)
def test_rewards(level, lives, shurikens):
    game, _ = after(playing([1], [], level=level), Lay(1, 1))
    assert (game.progress.lives, game.progress.shurikens) == (lives, shurikens)


@pytest.mark.parametrize("level", [2, 3])
def test_a_team_holds_at_most_five_lives_and_three_shurikens(level):
    game, events = after(playing([1], [], level=level, lives=5, shurikens=3), Lay(1, 1))
    assert (game.progress.lives, game.progress.shurikens, events[1]) == (5, 3, Completed(level, None))


def test_the_last_levels_reward_counts_and_is_carried_into_blind_mode():
    game, events = after(playing([1], [], level=8, levels=8), Lay(1, 1))
    assert events[1:] == (Completed(8, Reward.SHURIKEN), Won())
    assert play_blind(game, Random(1)).progress == Progress(1, 8, 3, 2, face_down=True)


def test_blind_mode_is_only_carried_on_from_a_win():
    with pytest.raises(Refused):
        play_blind(playing([1], [2]), Random(1))


def test_a_shuriken_needs_everyone_even_the_empty_handed():
    game, _ = after(playing([10, 20], [90, 95], []), Propose(), Agree(1), Agree(2))
    assert (game.stage, game.progress.shurikens) == (Stage.VOTING, 1)
    game, _ = after(game, Agree(3))
    assert (game.stage, game.progress.shurikens, game.progress.lives) == (Stage.FOCUS, 0, 3)
    assert (game.level.pile, game.level.discards) == ((), (10, 90))


def test_a_card_below_a_shurikens_discard_is_no_mistake():
    game, _ = after(playing([10, 20], [90, 95]), Propose(), Agree(1), Agree(2), Ready(1), Ready(2), Open(), Lay(1, 20))
    assert (game.stage, game.progress.lives) == (Stage.PLAYING, 3)


def test_a_shuriken_may_complete_the_level():
    assert after(playing([10], [90]), Propose(), Agree(1), Agree(2))[0].progress.level == 5


@pytest.mark.parametrize("move", [Decline(), Refocus()])
def test_a_cancelled_shuriken_is_not_spent(move):
    game, _ = after(playing([10], [90]), Propose(), Agree(1), move)
    assert (game.stage, game.progress.shurikens, game.agreed) == (Stage.FOCUS, 1, set())


def test_no_shuriken_no_vote():
    assert refusal(playing([10], [90], shurikens=0), Propose()) == "no_shuriken"


def test_a_seat_that_leaves_discards_at_no_cost_and_is_dealt_no_more():
    game, _ = after(playing([10, 20], [30], [40]), Withdraw(1))
    assert (game.level.discards, game.progress.lives) == ((10, 20), 3)
    game, _ = after(game, Ready(2), Ready(3), Open(), Lay(2, 30), Lay(3, 40))
    assert list(game.hands) == [2, 3]


@pytest.mark.parametrize(
    ("pile", "cost"), [([10, 20, 30], 0), ([10, 50, 20, 30, 60], 1), ([50, 40, 30], 1), ([20, 10, 40, 30], 2)]
)
def test_the_face_down_pile_is_walked_from_the_bottom(pile, cost):
    game, _ = turned(pile)
    assert (game.progress.lives, game.progress.level) == (3 - cost, 5)
    assert (game.past[-1].pile, game.past[-1].discards) == (tuple(pile), ())


def test_the_one_life_house_rule_caps_a_piles_cost():
    assert turned([20, 10, 40, 30], house_rules=[HouseRule.ONE_LIFE])[0].progress.lives == 2


def test_a_pile_that_costs_the_last_life_loses_before_any_reward():
    game, _ = turned([20, 10, 40, 30], level=3, lives=1)
    assert (game.stage, game.progress.lives) == (Stage.LOST, 0)


def test_face_down_nothing_shows_and_a_mistake_does_not_stop_play():
    game, events = after(playing([50, 60], [10, 20], face_down=True), Lay(1, 50))
    view = seat_view(game, 2)
    assert (game.stage, events, view.pile, view.pile_size) == (Stage.PLAYING, (Laid(1, None),), (), 1)


def test_face_down_shuriken_discards_stay_face_up():
    game, _ = after(playing([50, 60], [10, 20], face_down=True), Propose(), Agree(1), Agree(2))
    assert seat_view(game, None).discards == (10, 50)


def test_a_face_down_card_sinks_only_below_the_higher_cards_that_it_is_given():
    game = playing([70], [60], [30], [40], [99], face_down=True)
    game, _ = after(
        game, Lay(1, 70), Lay(2, 60), Lay(3, 30, under=frozenset({60})), Lay(4, 40, under=frozenset({30, 60}))
    )
    assert game.level.pile == (70, 30, 40, 60)


def test_the_blind_start_house_rule_begins_face_down():
    assert new_game([1, 2], Random(1), [HouseRule.BLIND_START]).progress.face_down


def test_only_a_gentle_game_tries_a_lost_level_again():
    lost, _ = after(playing([50], [40], lives=1, house_rules=[HouseRule.GENTLE]), Lay(1, 50))
    again = try_again(lost, Random(1))
    assert (again.stage, again.progress.level, again.progress.lives, again.cards_left) == (Stage.FOCUS, 4, 2, 8)
    with pytest.raises(Refused):
        try_again(replace(lost, progress=replace(lost.progress, house_rules=frozenset())), Random(1))


def test_printing_a_game_shows_no_hand():
    assert "77" not in repr(playing([77], [78]))


@pytest.mark.parametrize("seed", range(60))
def test_random_games_keep_the_invariants(seed):
    chance = Random(seed)
    house_rules = chance.sample(list(HouseRule), chance.randint(0, 2))
    game = new_game(range(chance.randint(2, 4)), chance, house_rules)
    dealt = {card for hand in game.hands.values() for card in hand}
    while not game.over:
        seat = chance.choice(list(game.hands))
        card, owner = min((hand[0], other) for other, hand in game.hands.items() if hand)
        moves = [Lay(owner, card), Ready(seat), Open(), Agree(seat), Lay(seat, (*game.hands[seat], 0)[0])]
        moves += [Propose(), Decline(), Refocus(), Withdraw(seat)]
        try:
            game, events = rules.apply(game, chance.choices(moves, [60, 60, 30, 30, 2, 1, 1, 1, 0.05])[0], chance)
        except Refused:
            continue
        held = [card for hand in game.hands.values() for card in hand]
        if any(isinstance(event, rules.Dealt) for event in events):
            assert sorted(game.past[-1].pile + game.past[-1].discards) == sorted(dealt)
            assert len(set(held)) == game.progress.level * len(game.hands)
            dealt = set(held)
        assert sorted([*held, *game.level.pile, *game.level.discards]) == sorted(dealt)
        assert all(list(hand) == sorted(hand) for hand in game.hands.values())
        assert 0 <= game.progress.lives <= 5
        assert 0 <= game.progress.shurikens <= 3
        assert (game.progress.lives == 0) == (game.stage is Stage.LOST)
        view = seat_view(game, seat)
        assert set(held) & {*view.hand, *view.pile, *view.discards} == set(game.hands.get(seat, ()))
