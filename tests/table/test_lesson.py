import pytest

from tests.support.table import NAMES, Party
from tests.support.talk import Talk
from voicemind import rules
from voicemind.commands import Verb
from voicemind.table.events import Requested, Standing, Taught


def play_when_lowest(party):
    """The people wait for the bots, and for each other."""
    party.all_ready()
    while party.view().phase == "playing":
        card, seat = min((hand[0], seat) for seat, hand in party.game.hands.items() if hand)
        (player,) = (player for player in party.view().players if player.id == seat)
        if player.bot:
            party.wait(1)
        else:
            party.play(player.name, card)


@pytest.mark.parametrize("players", [1, 2, 4])
def test_the_lesson_goes_through_a_card_a_mistake_and_a_shuriken(players):
    party = Party(*NAMES[:players])
    party.say(Verb.TEACH)
    lives = party.view().lives
    play_when_lowest(party)
    hasty = party.seen(Taught)[-1].name
    party.all_ready()
    party.play(hasty, party.view(hasty).hand[0])
    party.wait(1)
    assert (len(party.seen(rules.Mistake)), party.view().lesson, party.view().lives) == (1, "shuriken", lives)
    party.say(Verb.SHURIKEN)
    party.say(Verb.YES, together=True)
    assert [taught.step for taught in party.seen(Taught)] == ["card", "mistake", "shuriken", "done"]
    assert (party.view().phase, len(party.view().players), party.seen(Standing)) == ("lobby", players, [])


@pytest.mark.parametrize(("verb", "phase"), [(Verb.SKIP, "lobby"), (Verb.QUIT, "lobby"), (Verb.START, "focus")])
def test_the_lesson_can_be_left_at_any_time(verb, phase):
    party = Party("Ana", "Ben")
    party.say(Verb.TEACH)
    party.all_ready()
    party.say(verb)
    assert (party.view().phase, party.view().lesson) == (phase, None)


def test_a_newcomer_joins_the_lesson():
    party = Party("Ana", "Ben")
    party.say(Verb.TEACH)
    party.join("Cy")
    assert (party.view("Cy").lesson, len(party.view("Cy").hand)) == ("card", 1)


def test_with_real_cards_the_rules_are_told_instead():
    party = Party(deck=3)
    party.say(Verb.TEACH)
    assert party.seen(Requested)[0].intent.verb is Verb.RULES


def blunder(party):
    party.all_ready()
    card, name = max((party.view(name).hand[0], name) for name in party.welcomes)
    party.play(name, card)
    party.wait(1)


def throw(party):
    party.type(Verb.SHURIKEN)
    party.type(Verb.YES, together=True)


GOALS = {"card": play_when_lowest, "mistake": blunder, "shuriken": throw}


def lesson_at(step, *names):
    party = Party(*names or ("Ana", "Ben"))
    party.type(Verb.TEACH)
    while party.view().lesson != step:
        GOALS[party.view().lesson](party)
    return party, Talk(party)


@pytest.mark.parametrize(
    ("step", "do", "seen", "following"),
    [
        ("card", blunder, "the longer you wait", "mistake"),
        ("card", throw, "nobody had to wait", "mistake"),
        ("mistake", play_when_lowest, "came in order, so there was no mistake", "shuriken"),
        ("mistake", throw, "The shuriken saved you", "shuriken"),
        ("shuriken", play_when_lowest, "with no shuriken", None),
        ("shuriken", blunder, "nearly impossible to time", None),
    ],
)
def test_a_step_that_goes_otherwise_is_remarked_on_and_dealt_once_more(step, do, seen, following):
    party, talk = lesson_at(step)
    do(party)
    said = " ".join(talk.lines())
    assert (seen in said, "new cards" in said, party.view().lesson, party.view().lives) == (True, True, step, 2)
    do(party)
    assert party.view().lesson == following


def test_a_step_that_goes_well_is_praised_with_its_own_cards():
    party, talk = lesson_at("card")
    low, high = sorted(party.view(name).hand[0] for name in ("Ana", "Ben"))
    play_when_lowest(party)
    assert f"{low} and {high}, in order and without a word. That's the heart of it!" in talk.lines()


@pytest.mark.parametrize(
    "words", ["try that step again", "let's try that again", "can we do it again", "one more time"]
)
def test_the_step_that_was_just_played_can_be_asked_for_again(words):
    party, talk = lesson_at("mistake")
    assert talk.says(words) == ["Let's try that again, with new cards. Get ready, and lay them in order."]
    play_when_lowest(party)
    assert party.view().lesson == "mistake"


@pytest.mark.parametrize(
    ("names", "question", "phase", "players"),
    [
        (("Ana", "Ben"), "Shall we play a real game?", "focus", 2),
        (("Ana",), "A real game takes 2. Shall I add a bot for you?", "lobby", 2),
    ],
)
def test_the_lesson_ends_with_an_offer_that_outlasts_the_hubs_speech(names, question, phase, players):
    party, talk = lesson_at("shuriken", *names)
    throw(party)
    assert (talk.lines()[-1], party.view().phase) == (question, "lobby")
    talk.says("yeah, go on", after=25)
    assert (party.view().phase, party.view().lesson, len(party.view().players)) == (phase, None, players)


def test_a_straggling_yes_to_the_shuriken_starts_no_game():
    party, talk = lesson_at("shuriken")
    throw(party)
    talk.says("yes", after=1)
    assert (party.view().phase, party.view().offer) == ("lobby", "real_game")


def test_the_last_step_can_be_tried_again_too():
    party, talk = lesson_at("shuriken", "Ana")
    throw(party)
    talk.says("try again", after=15)
    assert (party.view().lesson, len(party.view().players)) == ("shuriken", 2)
