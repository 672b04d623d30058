import threading
from dataclasses import replace
from queue import SimpleQueue

import pytest

from tests.hearing.tones import ToneRecognizer, detect, word
from tests.support.speech import scene, silence
from voicemind.commands import Certainty, Heard, Intent, SpeechBegan, Verb
from voicemind.hearing import listener as listening
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.interpreter import Interpreter
from voicemind.hearing.listener import Listener, listen_to
from voicemind.hearing.recognizer import Reading
from voicemind.hearing.utterances import Cutter
from voicemind.table.view import Phase

PHONES, REAL_CARDS = (Context(Phase.PLAYING, top=30, real_cards=real) for real in (False, True))


def card(number):
    return Intent(Verb.CARD, number)


def hear(*parts, context=ANY_MOMENT):
    sound = scene(1.0, *(word(part) if isinstance(part, str) else part for part in parts), 1.0)
    return list(listen_to([sound], ToneRecognizer(), detect, context))


def intents(*parts, context=ANY_MOMENT):
    return [intent for heard in hear(*parts, context=context) for intent in heard.intents]


def test_a_call_counts_from_when_it_began():
    [heard] = hear("forty-two")
    assert heard == Heard(pytest.approx(1.0, abs=0.04), pytest.approx(1.4, abs=0.04), (card(42),))


@pytest.mark.parametrize("pause", [0.05, 0.2, 0.4, 0.7])
def test_forty_then_two_is_one_card_that_counts_from_the_forty(pause):
    first, *rest = hear("forty", pause, "two")
    assert (first.began, first.intents) == (pytest.approx(1.0, abs=0.04), (card(42),))
    assert not any(heard.intents or heard.doubtful for heard in rest)


@pytest.mark.parametrize(
    ("text", "top", "lands"), [("forty", 30, True), ("forty", 41, False), ("two", 0, True), ("two", 5, False)]
)
def test_a_ten_or_a_digit_waits_less_if_it_is_above_the_pile(text, top, lands):
    sent = []
    interpreter = Interpreter(ToneRecognizer().recognize, sent.append, lambda: Context(Phase.PLAYING, top=top))
    for cut in Cutter(detect).feed(scene(1.0, word(text), 0.44), 0.0):
        interpreter.take(cut)
    assert bool(sent) == lands


def test_units_that_come_after_the_ten_has_landed_put_it_right():
    assert intents("forty", 0.3, "two", context=REAL_CARDS) == [card(42)]
    assert intents("forty", 0.6, "two", context=REAL_CARDS) == [card(40), Intent(Verb.CORRECT, 42, wrong=40)]
    assert intents("forty", 0.6, "two", context=PHONES) == [card(40), card(42)]


@pytest.mark.parametrize("pause", [0.3, 0.7, 1.2])
def test_a_call_that_its_speaker_corrects_is_replaced(pause):
    assert intents("forty-one", pause, "I mean", pause, "forty-two") == [card(41), Intent(Verb.CORRECT, 42)]


@pytest.mark.parametrize("whole", ["41 sorry 42", "voice mind 41 sorry 42"])
def test_a_correction_that_sounds_like_a_call_by_itself_is_read_with_the_call_before_it(whole):
    def as_the_ear_does(reading, _context):
        if reading.text == "mumble forty-two":
            return Reading((card(42),), text="forty two")
        return Reading((card(42),), text=whole) if reading.text == "forty-one mumble forty-two" else reading

    def heard(*parts):
        sound = scene(1.0, word("forty-one"), *parts, word("forty-two"), 1.0)
        return [
            one
            for its in listen_to([sound], ToneRecognizer(), detect, understand=as_the_ear_does)
            for one in its.intents
        ]

    assert heard(0.4, word("mumble")) == [card(41), Intent(Verb.CORRECT, 42)]
    assert heard(0.4) == heard(1.0, word("mumble")) == [card(41), card(42)]


def test_the_rest_of_a_sentence_does_not_give_its_command_again():
    def guessed(reading, _context):
        return (
            replace(reading, intents=(Intent(Verb.UNDO, certainty=Certainty.SURE),))
            if reading.text == "exactly"
            else reading
        )

    def heard(pause):
        sound = scene(1.0, word("exactly"), pause, word("exactly"), 1.0)
        return [
            one.verb for its in listen_to([sound], ToneRecognizer(), detect, understand=guessed) for one in its.intents
        ]

    assert (heard(0.45), heard(1.0)) == ([Verb.UNDO], [Verb.UNDO, Verb.UNDO])
    assert intents("stop", 0.45, "voicemind") == [Intent(Verb.REFOCUS)]


def test_a_word_between_two_calls_does_not_lose_the_second():
    assert intents("forty-one", 0.7, "blah", 1.0, "forty-two") == [card(41), card(42)]


def test_no_one_corrects_nothing_even_with_a_pause():
    assert intents("no", 0.4, "one") == []


@pytest.mark.parametrize("pause", [0.24, 0.44])
def test_a_command_that_is_taken_back_after_a_comma_leaves_only_the_stop(pause):
    assert intents("level", 0.05, "complete", pause, "stop") == [Intent(Verb.REFOCUS)]


def test_a_command_that_ends_a_sentence_is_part_of_it():
    assert intents("blah", 0.24, "level", 0.05, "complete") == []
    assert intents("blah", 0.44, "level", 0.05, "complete") == []
    assert intents("blah", 0.56, "level", 0.05, "complete") == [Intent(Verb.LEVEL_COMPLETE)]


def test_ten_seconds_of_speech_are_read_whole():
    tones = ToneRecognizer()
    list(listen_to([scene(1.0, word("voicemind"), word("blah", 9.2), word("stop"), 1.0)], tones, detect))
    assert tones.read == ["voicemind blah stop"]


def test_a_sentence_with_the_hubs_name_keeps_it_through_its_pauses():
    def named(reading, _context):
        return replace(reading, addressed="voicemind" in reading.text)

    tones = ToneRecognizer()
    sound = scene(1.0, word("voicemind"), word("blah", 3), 0.4, word("mumble", 3), 0.4, word("stop"), 1.0)
    heard = list(listen_to([sound], tones, detect, understand=named))
    assert tones.read[-1] == "voicemind blah mumble stop"
    assert [one.addressed for one in heard] == [True, False, False]


def test_forty_lands_once_no_units_follow():
    assert intents("forty", 1.2, "two") == [card(40), card(2)]


@pytest.mark.parametrize("pause", [0.05, 0.2, 0.4, 0.7])
def test_calls_in_quick_succession_all_land(pause):
    assert intents("forty", pause, "forty-one", pause, "forty-two") == [card(40), card(41), card(42)]


def test_forty_then_a_mumble_is_doubtful():
    assert [(heard.intents, heard.doubtful) for heard in hear("forty", 0.4, "mumble")] == [((), True), ((), False)]


def test_a_guess_at_a_call_and_what_follows_it_does_not_swallow_the_call():
    def guessing(reading, _context):
        return (
            reading if reading.intents else replace(reading, intents=(Intent(Verb.REFOCUS, certainty=Certainty.SURE),))
        )

    sound = scene(1.0, word("forty"), 0.24, word("blah", 0.95), 1.0)
    heard = listen_to([sound], ToneRecognizer(), detect, understand=guessing)
    assert [intent.verb for one in heard for intent in one.intents] == [Verb.CARD, Verb.REFOCUS]


def test_the_hubs_name_waits_through_a_comma_for_its_sentence():
    [named, rest] = hear("voicemind", 0.4, "forty-two")
    assert (named.intents, named.intents[0].addressed, rest.intents) == ((card(42),), True, ())
    assert intents("voicemind", 1.0, "forty-two") == [Intent(Verb.WAKE), card(42)]


def test_forty_then_talk_or_a_faint_noise_is_forty():
    assert intents("forty", 0.4, word("blah", 2.0)) == [card(40)]
    assert intents("forty", 0.4, word("mumble", gain=0.01)) == [card(40)]


def test_forty_lands_while_the_talk_after_it_still_goes_on():
    live = Live()
    live.let.set()
    live.feed(1.0, word("forty"), 0.4, word("blah", 1.2))
    assert [live.sent.get(timeout=30) for _ in range(3)].count(Heard(1.0, pytest.approx(1.4), (card(40),))) == 1
    live.all_sent()


@pytest.mark.parametrize("pause", [0.05, 0.15, 0.24])
def test_two_digits_in_one_breath_are_one_card(pause):
    assert intents("two", pause, "seven") == [card(27)]


@pytest.mark.parametrize("pause", [0.34, 0.46])
def test_two_digits_with_a_comma_between_get_say_again(pause):
    assert [(heard.intents, heard.doubtful) for heard in hear("two", pause, "seven")] == [((), True), ((), False)]


def test_two_digits_well_apart_are_two_calls():
    assert intents("two", 0.7, "seven") == [card(2), card(7)]


@pytest.mark.parametrize("pause", [0.05, 0.24, 0.4])
def test_a_card_said_back_as_the_hub_says_it_lands_once(pause):
    for said, number in ((("thirteen", pause, "one", pause, "three"), 13), (("forty", pause, "exactly"), 40)):
        assert intents(*said) == [card(number)]
        assert not any(heard.doubtful for heard in hear(*said))


def test_the_last_word_of_a_slow_sentence_is_read_with_its_first():
    ear, slowly = ToneRecognizer(), (word("I had"), word("mumble", 1.0), word("level", 1.0))
    list(listen_to([scene(1.0, *slowly, 0.4, word("three"), 1.0)], ear, detect))
    assert ear.read[-1] == "I had mumble level three"


def test_a_card_that_is_called_again_later_is_heard_again():
    assert intents("thirteen", 1.0, "thirteen") == [card(13), card(13)]


def test_a_breath_inside_a_phrase_does_not_lose_it():
    assert intents("level", 0.24, "complete") == [Intent(Verb.LEVEL_COMPLETE)]


@pytest.mark.parametrize("first", ["two", "forty", "stop"])
def test_a_word_that_a_sentence_follows_in_the_same_breath_is_talk(first):
    assert intents(first, 0.24, word("blah", 2.0)) == []


def test_a_number_stays_part_of_a_sentence_that_hesitates_twice():
    assert intents("I had", 0.45, "forty", 0.45, "two") == []


def test_no_then_a_number_is_a_correction():
    assert intents("no", 0.4, "thirteen") == [Intent(Verb.CORRECT, 13)]
    assert intents("no", 0.4, "stop") == [Intent(Verb.NO), Intent(Verb.REFOCUS)]


def test_a_stop_counts_at_once_and_the_card_that_follows_it_is_asked_about():
    stop, had = intents("stop", 0.9, "I had", 0.05, "thirteen")
    assert (stop, had, had.pointed) == (Intent(Verb.REFOCUS), Intent(Verb.HAD, 13), False)
    assert intents("stop", 2.0, "I had", 0.05, "thirteen") == [Intent(Verb.REFOCUS)]


def test_a_number_that_ends_a_hesitant_sentence_is_no_call():
    assert [(heard.intents, heard.doubtful) for heard in hear("I had", 0.45, "forty-one")] == [((), False)] * 2


def test_a_number_that_ends_a_hesitant_call_lands():
    assert intents("I play", 0.45, "forty-one") == [card(41)]


def test_a_call_lands_after_talk_that_is_over_or_much_quieter():
    assert intents("blah", 0.9, "forty-one") == [card(41)]
    assert intents(word("blah", gain=0.02), 0.4, "forty-one") == [card(41)]


def test_the_units_of_an_unclear_ten_are_no_card_of_their_own():
    assert intents("mumble", 0.45, "two") == []


def test_stop_counts_straight_after_talk():
    assert intents("blah", 0.4, "stop") == [Intent(Verb.REFOCUS)]


class Live:
    """A real `Listener`, with a recogniser that reads only when it is let."""

    name = "held"

    def __init__(self):
        self.tones, self.sent, self.reading = ToneRecognizer(), SimpleQueue(), SimpleQueue()
        self.let = threading.Event()
        self.failing = []
        self.listener = Listener(self, self.sent.put, detect, on_failing=self.failing.append)
        self._at = 0.0

    def recognize(self, speech, context=None):
        self.reading.put(None)
        assert self.let.wait(30)
        reading = self.tones.recognize(speech)
        if reading.text == "mumble":
            raise RuntimeError("a secret forty-two")
        return reading

    def can_hear(self, phrase):
        return True

    def feed(self, *parts):
        sound = scene(*parts)
        self.listener.feed(sound, self._at)
        self._at += len(sound) / 16000

    def all_sent(self):
        self.let.set()
        self.listener.close()
        return [self.sent.get() for _ in range(self.sent.qsize())]


def test_speech_is_announced_before_it_has_ended():
    live = Live()
    live.feed(1.0, word("forty-two", 0.13))
    assert live.sent.get_nowait() == SpeechBegan(pytest.approx(1.0, abs=0.04))
    live.all_sent()


def test_reading_starts_before_the_silence_is_confirmed_and_is_not_done_twice():
    live = Live()
    live.feed(1.0, word("forty-two"), 0.14)
    live.reading.get(timeout=30)
    live.feed(1.0)
    assert live.all_sent()[-1].intents == (card(42),)
    assert live.tones.read == ["forty-two"]


def test_talk_that_outruns_the_recogniser_builds_no_backlog():
    live = Live()
    live.feed(1.0, *[word("blah"), 1.0] * 50, word("forty-two"), 1.0)
    sent = live.all_sent()
    assert len(live.tones.read) <= 4
    assert sent[-1].intents == (card(42),)
    began = [one.began for one in sent if isinstance(one, SpeechBegan)]
    assert len(began) == 51
    assert [one.began for one in sent if isinstance(one, Heard)] == began


def test_a_failing_recogniser_costs_one_utterance_and_logs_none_of_it(caplog):
    live = Live()
    live.feed(1.0, word("mumble"), 1.0, word("two"), 1.0)
    assert [one.intents for one in live.all_sent() if isinstance(one, Heard)] == [(), (card(2),)]
    assert "RuntimeError" in caplog.text
    assert "voicemind doctor" in caplog.text
    assert "secret" not in caplog.text


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("mumble mumble", []),
        ("mumble mumble blah mumble mumble", []),
        ("mumble mumble mumble", [True]),
        ("mumble mumble mumble mumble mumble", [True]),
        ("mumble mumble mumble blah blah", [True, False]),
    ],
)
def test_a_recogniser_is_failing_from_its_third_fault_in_a_row_until_it_reads_again(said, changes):
    live = Live()
    live.let.set()
    for text in said.split():
        live.feed(1.0, word(text), 1.0)
        while not isinstance(live.sent.get(timeout=30), Heard):
            pass
    live.all_sent()
    assert (live.failing, live.listener.failing) == (changes, changes == [True])


def test_a_microphone_that_dies_in_mid_word_lays_nothing_and_leaves_nobody_waiting(monkeypatch):
    monkeypatch.setattr(listening, "_DEAD_MICROPHONE", 0.01)
    live = Live()
    live.feed(1.0, word("forty"))
    began, heard = live.sent.get(timeout=30), live.sent.get(timeout=30)
    assert (heard.began, heard.intents) == (began.began, ())
    live.all_sent()


def test_sound_after_closing_is_ignored():
    live = Live()
    live.all_sent()
    live.feed(silence(1), word("two"), 1.0)
    assert live.sent.empty()
