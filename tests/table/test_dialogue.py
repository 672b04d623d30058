"""The hub as a host, with listed words alone. tests/language/test_guesses.py has what the encoder adds."""

from types import SimpleNamespace

import pytest

from tests.support.table import Party
from tests.support.talk import Talk
from voicemind.commands import Certainty, Verb

THREE = ([10, 40], [20, 50], [30, 60])
EVERYONE = ["Is that everyone?"]


def vote(*hands):
    talk = Talk(Party.playing(*hands))
    talk.says("use a shuriken")
    return talk, talk.party


def real_game(*sentences):
    talk = Talk(Party(deck=3))
    for sentence in ("start game", *sentences):
        talk.says(sentence)
    return talk, talk.party


def guess(talk, verb, certainty=Certainty.LIKELY, **intent):
    talk.lines()
    talk.party.say(verb, certainty=certainty, **intent)
    return talk.lines()


def readies(party):
    return [player.ready for player in party.view().players]


def test_a_likely_command_is_asked_about_and_changes_nothing_until_a_yes():
    talk = Talk(party := Party("Ana", "Ben"))
    before = party.view("Ana")
    assert guess(talk, Verb.START) == ["Did you mean: start game?"]
    after = party.view("Ana")
    assert (after.phase, after.question, after.round) == ("lobby", None, before.round)
    assert set(after.can) == {*before.can, "yes", "no"}
    talk.says("yeah, go on then")
    assert party.view().phase == "focus"


@pytest.mark.parametrize(
    "instead", [lambda t: t.says("nah"), lambda t: t.waits(15), lambda t: t.says("status")], ids=["no", "time", "other"]
)
def test_the_question_ends_with_a_no_by_itself_or_with_another_command(instead):
    talk = Talk(party := Party("Ana", "Ben"))
    guess(talk, Verb.START)
    instead(talk)
    assert (party.view().offer, talk.says("yes"), party.view().phase) == (None, [], "lobby")


def test_the_question_can_be_repeated():
    talk = Talk(party := Party("Ana", "Ben"))
    guess(talk, Verb.ADD_BOT, number=2)
    assert talk.says("say that again", after=10) == ["Did you mean: add 2 bots?"]
    talk.says("yes", after=10)
    assert len(party.view().players) == 4


def test_nothing_is_asked_in_open_play():
    talk, party = real_game("ready")
    assert guess(talk, Verb.SHURIKEN) == []
    assert guess(talk, Verb.SHURIKEN, addressed=True) == ["For that, say: use shuriken."]
    assert guess(talk, Verb.MISTAKE, Certainty.SURE) == ["For that, say: mistake."]
    assert (talk.says("yes"), party.view().phase, party.view().lives) == ([], "playing", 3)


def test_a_sure_guess_at_something_final_waits_for_a_plain_yes():
    talk, party = real_game()
    assert guess(talk, Verb.MISTAKE, Certainty.SURE) == ["Did you mean: mistake?"]
    assert (guess(talk, Verb.YES, Certainty.SURE), party.view().lives) == (["Did you mean: mistake?"], 3)
    talk.says("yes")
    assert party.view().lives == 2


@pytest.mark.parametrize("verb", [Verb.YES, Verb.SHURIKEN])
def test_a_guess_does_not_spend_a_shuriken(verb):
    talk, party = real_game("use shuriken")
    talk.waits(2)
    assert (guess(talk, verb, Certainty.SURE), party.view().shurikens) == (["Did you mean: yes?"], 1)
    talk.says("yes")
    assert party.view().shurikens == 0


def test_a_guessed_no_is_confirmed_by_a_yes():
    talk, party = real_game("use shuriken")
    assert guess(talk, Verb.NO) == ["Did you mean: no?"]
    talk.says("yes")
    assert (party.view().phase, party.view().shurikens) == ("focus", 1)


@pytest.mark.parametrize("verb", [Verb.START, Verb.NEW_GAME, Verb.QUIT, Verb.SKIP, Verb.DECK, Verb.BLIND])
def test_a_guess_does_not_end_even_a_lesson(verb):
    talk = Talk(party := Party("Ana", "Ben"))
    talk.says("teach us")
    [line] = guess(talk, verb, Certainty.SURE)
    assert (line.startswith("Did you mean"), party.view().lesson) == (True, "card")


def test_a_guess_does_not_wake_the_hub_but_its_name_does():
    talk = Talk(party := Party("Ana", "Ben", appliance=True))
    talk.types("go to sleep")
    assert (guess(talk, Verb.START, Certainty.SURE), party.view().asleep) == ([], True)
    assert (talk.says("voice mind, what is love")[0][:21], party.view().asleep) == ("I don't know that one", False)


@pytest.mark.parametrize(
    "sentence",
    ["yes", "no", "wait", "ready", "forty-two", "mistake", "who is coming to dinner", "고마워", "la " * 1000],
)
@pytest.mark.parametrize("moment", [lambda: Party("Ana"), lambda: Party.dealt(*THREE), lambda: Party.playing(*THREE)])
def test_the_hub_is_never_silent_when_named(moment, sentence):
    assert Talk(moment()).says(f"voice mind {sentence}")


def test_the_sentence_after_the_name_alone_is_meant_for_the_hub():
    talk = Talk(Party("Ana"))
    assert talk.says("voice mind") == ["I'm listening."]
    assert talk.says("make me a sandwich")
    assert talk.says("make me a sandwich") == []


@pytest.mark.parametrize(
    ("sentence", "answer"),
    [
        ("let's refocus", ["There is no game yet. Say: start game."]),
        ("I play forty-two", ["There is no game yet. Say: start game."]),
        ("we agree", ["There is no question to answer."]),
        ("wait", []),
        ("forty-two", []),
        ("yes", []),
        ("go on then", []),
    ],
)
def test_a_command_at_the_wrong_moment_is_told_why_not_unless_friends_say_it_to_each_other(sentence, answer):
    assert Talk(Party("Ana", "Ben")).says(sentence, after=6) == answer


@pytest.mark.parametrize("remark", ["we lost a life", "we messed up", "I agree", "next level"])
def test_a_remark_that_would_be_a_command_with_real_cards_gets_no_answer_on_phones(remark):
    assert Talk(Party.playing(*THREE)).says(remark, after=6) == []


def test_a_second_we_are_ready_does_not_break_the_silence():
    talk = Talk(Party.dealt(*THREE))
    talk.says("we're ready")
    assert talk.says("we're ready") == []
    assert talk.says("we're ready", after=6) == ["Play is open already. To stop it, say: refocus."]


@pytest.mark.parametrize("answer", ["three", "3", "three of us", "um, there's three of us tonight", "three players"])
@pytest.mark.parametrize("way", [Talk.says, Talk.types])
def test_it_hears_how_many_are_playing(way, answer):
    talk = Talk(party := Party())
    assert way(talk, "real cards") == ["How many are playing? It takes 2 or more."]
    way(talk, answer)
    assert (party.view().phase, party.view().deck) == ("focus", 3)


def test_three_of_us_is_talk_unless_it_was_asked():
    talk = Talk(party := Party("Ana"))
    assert (talk.says("three of us"), talk.says("three"), party.view().phase) == ([], [], "lobby")


def test_a_newcomer_may_answer_the_offer_of_a_lesson():
    party = Party("Ana")
    talk = Talk(party, memory=SimpleNamespace(knows=lambda _name: False, broken_by=lambda _standing: None))
    assert talk.first_lines[-1] == "New to the game? Say: teach us."
    assert [talk.says("yes!", after=0.5), talk.says("okay"), talk.says("I'm in")] == [[], [], []]
    talk.says("yes, I am")
    assert party.view().lesson == "card"


@pytest.mark.parametrize(
    ("request_", "answer", "phase"),
    [
        ("quit", "yes, end the game", "lobby"),
        ("quit", "sure", "lobby"),
        ("quit", "no, keep playing", "focus"),
        ("quit", "carry on", "focus"),
        ("quit", "okay, no", "focus"),
        ("quit", "not sure", "asking"),
        ("quit", "yes, no", "asking"),
        ("quit", "sure it was raining", "asking"),
        ("new game", "oh, never mind", "focus"),
    ],
)
def test_a_question_takes_a_plain_answer_in_many_words(request_, answer, phase):
    talk = Talk(party := Party.dealt(*THREE))
    talk.says(request_)
    talk.says(answer)
    assert party.view().phase == phase


def test_a_vote_is_answered_one_by_one_and_the_proposal_is_no_vote():
    talk, party = vote(*THREE)
    assert [talk.says(answer) for answer in ("yes", "yeah", "go on then")] == [[], [], EVERYONE]
    assert (party.view().question, party.view().shurikens) == ("shuriken", 1)
    talk.says("that's everyone")
    assert party.view().discards == (10, 20, 30)


def test_a_yes_that_began_before_the_question_was_heard_is_only_one_more_voice():
    talk, party = vote([10, 40], [20, 50])
    talk.says("yes")
    assert (talk.says("yes"), talk.says("yes", after=0), party.view().shurikens) == (EVERYONE, [], 1)
    talk.says("yes")
    assert party.view().shurikens == 0


def test_it_asks_only_once():
    talk, party = vote([10, 40], [20, 50])
    talk.says("yes")
    talk.says("yes")
    assert talk.says("yes", after=16) == ["If you all agree, say: we agree. Or each tap Yes."]
    assert party.view().shurikens == 1


def test_any_no_still_ends_the_vote():
    talk, party = vote([10, 40], [20, 50])
    for answer in ("yes", "yes", "no"):
        talk.says(answer)
    assert (party.view().phase, party.view().shurikens) == ("focus", 1)


def test_taps_and_voices_add_up():
    talk, party = vote(*THREE)
    talk.says("yes")
    party.tap("Ana", Verb.YES)
    assert talk.lines() == []
    party.tap("Ben", Verb.YES)
    assert talk.lines() == EVERYONE


def test_no_voice_votes_for_an_eyes_free_seat():
    talk, party = vote([10, 40], [20, 50])
    party.tap("Ben", Verb.EYES_FREE)
    assert (talk.says("sure"), talk.says("yes")) == (EVERYONE, ["Ben, tap your own answer."])
    assert party.view().shurikens == 1
    party.tap("Ben", Verb.YES)
    assert party.view().shurikens == 0


def test_ready_is_answered_one_by_one():
    talk = Talk(party := Party.dealt(*THREE))
    assert talk.says("yeah") == []  # Nobody has asked.
    assert [talk.says(answer) for answer in ("ready?", "yep", "I'm ready")] == [[], [], EVERYONE]
    assert readies(party) == [False] * 3
    talk.says("yes")
    assert party.view().phase == "playing"


def test_too_few_voices_are_told_once_after_a_lull_and_then_forgotten():
    talk = Talk(Party.dealt(*THREE))
    talk.says("ready")
    assert talk.waits(60) == ["That's 1 of 3.", "Once everyone is set, say: we're ready. Or each tap Ready."]
    assert [talk.says("ready") for _ in range(3)] == [[], [], EVERYONE]


def test_a_refocus_forgets_the_voices():
    talk = Talk(party := Party.dealt([10], [20]))
    talk.says("ready")
    talk.says("ready")
    party.tap("Ben", Verb.REFOCUS)
    talk.says("yes")
    assert party.view().phase == "focus"


@pytest.mark.parametrize(
    ("sentence", "ready"),
    [
        ("Ana is ready", [True, False, False]),
        ("okay, Anna's ready", [True, False, False]),
        ("Cy and Ben are ready", [False, True, True]),
        ("Dave is ready", [False] * 3),
        ("dinner is ready", [False] * 3),
        ("is Ana ready?", [False] * 3),
    ],
)
def test_seated_names_are_understood(sentence, ready):
    talk = Talk(party := Party.dealt(*THREE))
    talk.says(sentence)
    assert readies(party) == ready


def test_after_a_pause_carry_on_goes_on():
    talk = Talk(party := Party.playing(*THREE))
    talk.says("could we hold on, please")
    assert party.view().phase == "focus"
    talk.says("right, carry on then")
    assert party.view().phase == "playing"


def test_a_stuck_lobby_is_nudged_once_and_a_yes_starts_the_game():
    talk = Talk(party := Party("Ana", "Ben"))
    assert (talk.waits(39), talk.waits(2)) == ([], ["Shall we start?"])
    talk.says("why not")
    assert party.view().phase == "focus"
    assert Talk(Party("Ana", "Ben")).waits(600) == ["Shall we start?"]


@pytest.mark.parametrize(
    "table",
    [lambda: Party("Ana"), lambda: Party(deck=3), lambda: Party.dealt(*THREE), lambda: Party.playing([9], [99])],
)
def test_no_nudge_comes_with_too_few_with_several_to_wait_for_or_in_open_play(table):
    assert Talk(table()).waits(600) == []


def test_the_one_person_who_holds_up_a_focus_or_a_vote_is_nudged_once():
    talk = Talk(party := Party.dealt([10, 40], [20, 50]))
    party.tap("Ana", Verb.READY)
    assert talk.waits(31) == ["Ready, Ben?"]
    talk.says("yes")
    assert party.view().phase == "playing"
    party.tap("Ben", Verb.SHURIKEN)
    talk.lines()
    assert talk.waits(600) == ["Ana, a shuriken: yes or no?"]


def test_korean_has_the_dialogue():
    talk = Talk(party := Party("민수", "지아"), "ko")
    talk.says("게임 시작")
    talk.says("민수는 준비 완료")
    assert readies(party) == [True, False]
    talk.says("수리검 사용")
    assert [talk.says("그래"), talk.says("응")] == [[], ["모두 답했나요?"]]
    talk.says("네")
    assert party.view().level == 2
    talk = Talk(party := Party(), "ko")
    talk.says("진짜 카드로 시작")
    talk.says("세 명")
    assert party.view().deck == 3


@pytest.mark.parametrize("wish", ["real cards", "teach us", "blind mode", "a short game", "start game"])
def test_a_wish_that_must_wait_for_the_games_end_is_shown_a_way_that_leads_to_it(wish):
    talk = Talk(Party.playing([10], [20]))
    [refusal] = talk.types(wish)
    for sentence in (refusal.rpartition("say: ")[2], "yes"):
        talk.types(sentence)
    assert talk.types(wish) != [refusal]


@pytest.mark.parametrize(
    ("guessed", "question", "ready"),
    [
        ({"names": ("Ben",)}, "Did you mean: Ben is ready?", [False, True, False]),
        ({}, "Did you mean: ready?", [False, False, False]),
    ],
)
def test_a_yes_to_a_guess_at_ready_speaks_for_no_more_people_than_the_guess_did(guessed, question, ready):
    talk = Talk(party := Party("Ana", "Ben", "Cy"))
    talk.says("start game")
    party.wait(6)
    assert guess(talk, Verb.READY, **guessed) == [question]
    talk.says("yes")
    assert (party.view().phase, readies(party)) == ("focus", ready)
