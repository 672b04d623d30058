"""Only a wish is obeyed. Each rule is tried on every command that it could apply to, through the table where it can."""

import pytest

from tests.support.table import Party
from tests.support.talk import Talk, comprehension
from voicemind.commands import Certainty, Intent, Risk, Verb
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import Reading
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

NAMES = ("Ana", "Bo")
LOBBY, FOCUS, PLAYING = (Context(phase, names=NAMES) for phase in (Phase.LOBBY, Phase.FOCUS, Phase.PLAYING))
REFEREE = Context(Phase.PLAYING, top=34, real_cards=True, names=NAMES)
VOTE = Context(Phase.ASKING, Subject.SHURIKEN, names=NAMES)

ORDERS = {
    "start the game": LOBBY,
    "add a bot": LOBBY,
    "remove the bot": LOBBY,
    "play with real cards": LOBBY,
    "play a short game": LOBBY,
    "start the tutorial": LOBBY,
    "play blind": LOBBY,
    "carry on": FOCUS,
    "use a star": PLAYING,
    "end the game": PLAYING,
    "start over": PLAYING,
    "stop listening": PLAYING,
    "speak louder": PLAYING,
    "undo that": REFEREE,
    "turn the pile over": REFEREE,
}
STATEMENTS = {
    "we're ready": FOCUS,
    "everyone is ready": FOCUS,
    "we lost a life": REFEREE,
    "that was a mistake": REFEREE,
    "no more cards": REFEREE,
    "level complete": REFEREE,
    "we all agree": VOTE,
}
with_and_without_the_reader = pytest.mark.parametrize("reader", [False, pytest.param(True, marks=pytest.mark.slow)])


def understood(text, context, reader=True):
    return comprehension(encoder=reader).typed(text, context).intents


def changes(text, context, reader=True):
    return [one for one in understood(text, context, reader) if one.verb.row.risk is not Risk.NONE]


@pytest.mark.slow
@pytest.mark.parametrize("order", ORDERS)
def test_an_order_that_is_denied_mentioned_put_off_or_taken_back_changes_nothing(order):
    assert changes(order, ORDERS[order])
    frames = [
        "Don't {}",
        "Let's not {}",
        "You have to say {}",
        "I was going to say {}",
        "We can {} later",
        "{}, actually no",
    ]
    assert [text for frame in frames if changes(text := frame.format(order), ORDERS[order])] == []


@pytest.mark.slow
@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_statement_that_is_asked_doubted_or_taken_back_changes_nothing(statement):
    assert changes(statement, STATEMENTS[statement])
    frames = ["{}?", "Are you sure {}?", "Who said {}?", "{}, oh never mind"]
    assert [text for frame in frames if changes(text := frame.format(statement), STATEMENTS[statement])] == []


@pytest.mark.slow
@pytest.mark.parametrize("text", ["I don't think we're ready", "We're ready, no wait"])
def test_play_does_not_open_on_a_doubt(text):
    assert Verb.READY not in [one.verb for one in understood(text, FOCUS)]


@with_and_without_the_reader
@pytest.mark.parametrize(
    ("text", "context"),
    [("All in favour?", VOTE), ("all in favour", VOTE), ("Yes?", VOTE), ("We lost a life?", REFEREE), ("52?", REFEREE)],
)
def test_a_question_spends_nothing(text, context, reader):
    assert all(one.unconfirmed for one in changes(text, context, reader))


@with_and_without_the_reader
@pytest.mark.parametrize(
    ("text", "context", "intent"),
    [
        ("Can we add a bot?", LOBBY, Intent(Verb.ADD_BOT)),
        ("Could you undo that?", REFEREE, Intent(Verb.UNDO)),
        ("Shuriken?", PLAYING, Intent(Verb.SHURIKEN)),
        ("Wait?", PLAYING, Intent(Verb.REFOCUS)),
    ],
)
def test_a_request_in_the_form_of_a_question_is_still_a_wish(text, context, intent, reader):
    [got] = understood(text, context, reader)
    assert (got, got.unconfirmed) == (intent, False)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["Is there a bot?", "is gentle mode on?", "Are we playing the short game?"])
def test_a_question_about_the_table_is_answered_and_changes_nothing(text):
    talk = Talk(Party("Ana", "Ben"), encoder=True)
    assert talk.says(text) == ["At the table: Ana and Ben. There is no bot. No house rule is on."]


def test_the_answer_names_the_bots_and_the_house_rules_in_a_game_too():
    talk = Talk(Party("Ana", "Ben"))
    talk.says("add a bot and then a short game")
    talk.says("start game")
    [answer] = talk.says("who is playing?")
    assert answer == "At the table: Ana, Ben and Bot. Bot is a bot. Unofficial house rules: Short game."


@with_and_without_the_reader
@pytest.mark.parametrize(
    ("text", "context", "intent"),
    [
        ("real cards for three, no four", LOBBY, Intent(Verb.DECK, 4)),
        ("add three bots, sorry, two", LOBBY, Intent(Verb.ADD_BOT, 2)),
        ("add two bots, no wait, three bots", LOBBY, Intent(Verb.ADD_BOT, 3)),
        ("Seventy-five… I mean… seventy-nine", REFEREE, Intent(Verb.CARD, 79)),
        ("I play 56, no, 57", REFEREE, Intent(Verb.CARD, 57)),
        ("forty-two, uh, forty-three", REFEREE, Intent(Verb.CARD, 43)),
        ("we have two lives, no three", REFEREE, Intent(Verb.SET, 3, topic="lives")),
    ],
)
def test_of_two_numbers_the_last_stands(text, context, intent, reader):
    assert understood(text, context, reader) == (intent,)


@with_and_without_the_reader
@pytest.mark.parametrize(
    "text", ["No one", "oh, no one", "wait one", "fifty fifty", "seventh", "7th", "forty um two", "45, no one"]
)
def test_a_saying_with_a_number_in_it_lays_no_card_and_costs_no_life(text, reader):
    assert {one.verb for one in changes(text, REFEREE, reader)} <= {Verb.REFOCUS}


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("no, one hundred", [Intent(Verb.CORRECT, 100)]),
        ("no, I said one", [Intent(Verb.CORRECT, 1)]),
        ("fifty, fifty-two", [Intent(Verb.CARD, 50), Intent(Verb.CARD, 52)]),
    ],
)
def test_a_call_that_only_looks_like_a_saying_still_counts(text, intents):
    assert list(understood(text, REFEREE, reader=False)) == intents


@with_and_without_the_reader
@pytest.mark.parametrize(
    ("text", "context", "verbs"),
    [
        ("Stop, how many lives?", PLAYING, [Verb.REFOCUS, Verb.STATUS]),
        ("add a bot and start the game", LOBBY, [Verb.ADD_BOT, Verb.START]),
        ("mistake, how many lives do we have?", REFEREE, [Verb.MISTAKE, Verb.STATUS]),
        ("wait, how many stars do we have?", VOTE, [Verb.STATUS]),
        ("fine, how many stars do we have?", VOTE, None),
    ],
)
def test_two_wishes_are_met_in_order(text, context, verbs, reader):
    got = [one.verb for one in understood(text, context, reader) if not one.unconfirmed]
    assert got == verbs if verbs else Verb.YES not in got


@pytest.mark.slow
def test_two_wishes_may_be_in_any_words():
    got = understood("stick a robot in and then let's get going", LOBBY)
    assert [(one.verb, one.unconfirmed) for one in got] == [(Verb.ADD_BOT, False), (Verb.START, False)]


@pytest.mark.slow
def test_one_wish_does_not_lend_the_other_its_words():
    got = understood("put the short game on and take the robot off", LOBBY)
    assert got == (Intent(Verb.HOUSE_RULE, topic="short_game"), Intent(Verb.REMOVE_BOT))
    assert understood("you have to say add a bot and start the game", LOBBY) == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runner_up", "context", "wanted"),
    [
        ("how many lives have we got?", FOCUS, [(Verb.STATUS, False)]),
        ("now start the game", LOBBY, [(Verb.START, True)]),
        ("we lost a life", REFEREE, []),
    ],
)
def test_the_decoders_runner_up_may_be_answered_or_asked_about_but_is_never_obeyed(runner_up, context, wanted):
    reading = Reading(text="the kettle has boiled", trust=1, runners_up=(runner_up,))
    got = comprehension(encoder=True).spoken(reading, context).intents
    assert [(one.verb, one.unconfirmed) for one in got] == wanted


@with_and_without_the_reader
@pytest.mark.parametrize(("text", "card"), [("Argh no I had the twenty-eight", 28), ("stop, Ana had thirty", 30)])
def test_a_cry_that_names_a_skipped_card_reports_the_mistake(text, card, reader):
    [got] = understood(text, REFEREE, reader)
    assert (got, got.pointed, got.guessed) == (Intent(Verb.HAD, card), True, False)


@with_and_without_the_reader
@pytest.mark.parametrize("text", ["no mistake", "mistake, no, sorry", "mistake, no wait", "I had thirty, no wait"])
def test_a_mistake_that_is_denied_or_taken_back_is_not_reported(text, reader):
    assert all(one.guessed or one.verb is Verb.REFOCUS for one in changes(text, REFEREE, reader))


@pytest.mark.slow
def test_any_other_word_of_a_skipped_card_is_a_guess_and_on_phones_is_talk():
    [got] = understood("you went right past my nineteen", REFEREE)
    assert (got, got.guessed) == (Intent(Verb.HAD, 19), True)
    assert understood("you went right past my nineteen", PLAYING) == ()


@with_and_without_the_reader
def test_we_did_it_completes_a_level_only_when_the_hub_is_told(reader):
    [got] = understood("Voice mind, we did it", REFEREE, reader)
    assert (got, got.guessed) == (Intent(Verb.LEVEL_COMPLETE), False)
    assert all(one.unconfirmed for one in understood("we did it", REFEREE, reader))


@pytest.mark.slow
@pytest.mark.parametrize("text", ["we messed up the order there", "voice mind every last card is on the pile now"])
def test_an_unsure_guess_never_suggests_what_would_cost_something(text):
    def heard(trust):
        return comprehension(encoder=True).spoken(Reading(text=text, trust=trust), REFEREE).intents

    assert [one.certainty for one in heard(1)] == [Certainty.SURE]
    assert heard(0.45) == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "phase", "intent"),
    [
        ("is it time for a star", Phase.PLAYING, Intent(Verb.SHURIKEN)),
        ("will you start the game", Phase.LOBBY, Intent(Verb.START)),
        ("we're good to go", Phase.FOCUS, Intent(Verb.READY, together=True)),
        ("have we got any stars left", Phase.FOCUS, Intent(Verb.STATUS, topic="shurikens")),
        ("Will is ready", Phase.FOCUS, Intent(Verb.READY, names=("Will",))),
        ("go on without Go", Phase.FOCUS, Intent(Verb.GO_ON, names=("Go",))),
    ],
)
def test_a_name_that_is_a_word_does_not_hide_the_word(text, phase, intent):
    assert understood(text, Context(phase, names=("Star", "Will", "Go"))) == (intent,)


@with_and_without_the_reader
@pytest.mark.parametrize(
    ("said", "name"), [("Zoe", "Zoë"), ("Zoë", "Zoe"), ("Dasha", "Даша"), ("Soren", "Søren"), ("Anna", "Ana")]
)
def test_a_name_is_found_however_it_is_spelled(said, name, reader):
    got = understood(f"{said} is ready", Context(Phase.FOCUS, names=(name, "Bo")), reader)
    assert got == (Intent(Verb.READY, names=(name,)),)


@pytest.mark.slow
def test_a_long_sentence_is_read_only_with_the_hubs_name():
    story = "I have no idea where the evening has gone and my tea has been sitting there getting cold for ages, "
    story += "{}how many lives have we got left"
    assert understood(story.format("so voice mind, "), FOCUS) == (Intent(Verb.STATUS, topic="lives"),)
    assert understood(story.format("and I keep wondering "), FOCUS) == ()
