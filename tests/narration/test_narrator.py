import re
from pathlib import Path

import pytest

import voicemind
from tests.support.narration import beats, narrator, said
from tests.support.table import Party
from voicemind import language
from voicemind.commands import Adjustment, Fact, Verb
from voicemind.language.phrases import Phrasebook
from voicemind.lines import Cue, Hush, Line, Manner
from voicemind.rules import HouseRule
from voicemind.table.events import News, Notice
from voicemind.table.permissions import PERMISSIONS

ENGLISH = language.load()


class Remembers:
    def __init__(self, *names):
        self.knows = set(names).__contains__

    def broken_by(self, standing):
        return None


def test_a_card_is_a_tick_and_then_its_number():
    party = Party.playing([10, 50], [20])
    party.play("Ana", 10)
    assert beats(party) == [Cue.CARD, Line("10", Manner.NUMBER)]


def test_a_face_down_card_is_only_a_tick():
    party = Party.playing([10, 50], [20], face_down=True)
    party.play("Ana", 10)
    assert beats(party) == [Cue.CARD]


def test_nothing_is_said_while_the_team_waits():
    party = Party.playing([10, 50], [20])
    party.wait(3600)
    assert beats(party) == []


def test_a_mistake_cuts_all_speech_and_says_which_cards_and_whose():
    party = Party.playing([34, 80], [26, 30], [31], close_call=0)
    party.play("Ana", 34)
    assert beats(party)[2:6] == [
        Hush(),
        Cue.MISTAKE,
        Line("Oh! 34 came too soon. Ben had 26 and 30. Cy had 31."),
        Line("That costs a life. 2 lives left."),
    ]


def test_a_long_list_of_skipped_cards_is_captioned_whole_and_spoken_short():
    party = Party.playing([50, 80], [1, 2, 3, 4], close_call=0)
    party.play("Ana", 50)
    assert beats(party)[4] == Line(
        "Oh! 50 came too soon. Ben had 1, 2, 3 and 4.", spoken="Oh! 50 came too soon. Ben had 4 lower cards."
    )


def test_a_gentle_game_names_nobody_in_a_mistake():
    party = Party.playing([34], [26], close_call=0, house_rules=frozenset({HouseRule.GENTLE}))
    party.play("Ana", 34)
    assert not re.search("Ana|Ben", " ".join(said(party)))


def test_lines_are_shorter_after_their_first_use():
    party = Party.playing([10], [20])
    party.say(Verb.REFOCUS)
    party.say(Verb.REFOCUS)
    assert said(party) == ["Refocus. Take a breath, and get ready again.", "Refocus. Ready when you are."]


def test_a_reward_is_announced():
    party = Party.playing([10], [], level=3)
    party.play("Ana", 10)
    assert said(party)[1:] == ["Level 3 complete! You earn a life, and now have 3 lives.", "Level 4."]


def test_nobody_is_named_for_a_no():
    party = Party.playing([10], [20])
    party.tap("Ana", Verb.SHURIKEN)
    party.tap("Ben", Verb.NO)
    assert not re.search("Ana|Ben", " ".join(said(party)))


def test_a_name_stays_text():
    assert said(Party("{say[quit]} {0}")) == ["Welcome, {say[quit]} {0}."]


def test_start_game_with_too_few_explains_how_to_join_slowly():
    party = Party()
    party.say(Verb.START)
    slow = [beat for beat in beats(party) if isinstance(beat, Line) and beat.slowly]
    assert [line.text for line in slow] == [
        "On this Wi-Fi, open 127.0.0.1:8484 in your phone's browser.",
        "The table code is tiger-lemon.",
    ]


def test_the_lesson_is_offered_only_to_someone_new():
    assert said(Party("Ana"), narrator(memory=Remembers("Ana"))) == ["Welcome, Ana."]
    assert said(Party("Ben"), narrator(memory=Remembers("Ana"))) == ["Welcome, Ben.", "New to the game? Say: teach us."]


def test_with_real_cards_the_team_is_told_how_many_to_deal():
    party = Party(deck=3)
    party.type(Verb.START)
    party.type(Verb.LEVEL_COMPLETE)
    assert said(party)[-1] == "Level 2. Shuffle, and deal 2 cards each."


@pytest.mark.parametrize(
    ("topic", "answer"),
    [
        (Fact.LEVEL, "Level 2 of 12."),
        (Fact.LIVES, "You have 2 lives."),
        (Fact.SHURIKENS, "You have 1 shuriken."),
        (Fact.LAST_CARD, "The last card was 10."),
        (Fact.NOT_READY, "We are waiting for Ben."),
        (Fact.CARDS_LEFT, "3 cards still to play. Ana has 1 and Ben has 2."),
        (None, "Level 2 of 12. You have 2 lives and 1 shuriken. The last card was 10. We are waiting for Ben."),
    ],
)
def test_the_table_answers_questions(topic, answer):
    party = Party.playing([10, 50], [20, 60])
    party.play("Ana", 10)
    party.say(Verb.REFOCUS)
    party.tap("Ana", Verb.READY)
    party.say(Verb.STATUS, topic=topic)
    assert said(party)[-1] == answer


def test_the_last_card_of_a_face_down_pile_is_not_told():
    party = Party.playing([10, 50], [20], face_down=True)
    party.play("Ana", 10)
    party.say(Verb.STATUS, topic=Fact.LAST_CARD)
    assert said(party) == ["The pile is face down, with 1 card."]


def test_repeat_says_the_last_thing_again():
    party = Party.playing([10, 50], [20])
    party.play("Ana", 10)
    party.say(Verb.REPEAT)
    assert said(party) == ["10", "10"]


def test_the_rules_wait_for_a_pause():
    party = Party.playing([10], [20])
    party.say(Verb.RULES)
    promise, *rules = beats(party)
    assert (promise, {line.manner for line in rules}) == (Line("I'll tell you when play stops."), {Manner.EXPLANATION})


def test_the_voice_is_adjusted_before_it_answers():
    party = Party()
    party.say(Verb.VOICE, topic="slower")
    assert beats(party) == [Hush(), Adjustment.SLOWER, Line("Slower, like this.")]


def test_a_sleeping_appliance_says_nothing():
    party = Party(appliance=True)
    party.send(Notice(News.MICROPHONE_LOST))
    assert (narrator().greeting(party.view()), beats(party)) == ([], [])


def voting():
    party = Party.playing([10], [20])
    party.type(Verb.SHURIKEN)
    return party


def refereeing():
    party = Party(deck=2)
    party.type(Verb.START)
    return party


@pytest.mark.parametrize(
    "table", [lambda: Party("Ana", "Ben"), lambda: Party.dealt([10], [20], shurikens=0), voting, refereeing]
)
def test_everything_that_help_lists_can_be_said_now(table):
    party = table()
    party.say(Verb.HELP)
    phrases = re.split(", | or ", said(party)[-1].removeprefix("You can say: "))
    assert len(phrases) >= 4
    for phrase in phrases:
        (intent,) = Phrasebook(ENGLISH).parse(phrase)
        assert table().type(intent.verb, together=intent.together) is None, phrase


def test_every_refusal_and_every_notice_has_its_line():
    source = "".join(file.read_text() for file in (Path(voicemind.__file__).parent / "table").rglob("*.py"))
    reasons = set(re.findall(r'(?:Refused|Refusal|Hint)\("(\w+)"', source))
    reasons |= {fact.partition("/")[0] for one in PERMISSIONS.values() for fact in one.hindrances.split()}
    assert len(reasons) > 30
    assert reasons <= ENGLISH.data["refused"].keys()
    assert set(News) == ENGLISH.data["news"].keys()


def test_the_lesson_is_not_offered_twice_running():
    lines = said(Party("Ana", "Ben"), narrator(memory=Remembers()))
    assert lines.count("New to the game? Say: teach us.") == 1
