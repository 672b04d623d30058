import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.hearing.tones import detect, word
from tests.support.speech import scene, silence, speak
from voicemind.commands import SpeechBegan
from voicemind.hearing.utterances import Cutter, Ended, MayHaveEnded, Silence


def cut(sound, detector=detect, block=160):
    cutter = Cutter(detector)
    blocks = range(0, len(sound), block)
    return [one for start in blocks for one in cutter.feed(sound[start : start + block], 100 + start / 16000)]


def utterances(cuts):
    return [one.utterance for one in cuts if isinstance(one, Ended)]


def test_a_word_begins_pauses_ends_and_settles():
    began, paused, ended, *silences = cut(scene(1.0, word("two"), 1.0))
    assert began == SpeechBegan(pytest.approx(101.0, abs=0.04))
    assert ended.utterance.ended == pytest.approx(101.4, abs=0.04)
    assert paused == MayHaveEnded(ended.utterance)
    assert silences == list(Silence)


def test_the_pause_is_offered_before_the_end_which_takes_a_fifth_of_a_second():
    assert [type(one) for one in cut(scene(1.0, word("two"), 0.14))] == [SpeechBegan, MayHaveEnded]
    assert [type(one) for one in cut(scene(1.0, word("two"), 0.2))] == [SpeechBegan, MayHaveEnded, Ended]


def test_a_breath_between_words_does_not_end_the_utterance():
    [one] = utterances(cut(scene(1.0, word("forty"), 0.16, word("two"), 1.0)))
    assert one.ended - one.began == pytest.approx(0.96, abs=0.04)


def test_an_utterance_holds_nothing_of_the_one_before():
    _, second = utterances(cut(scene(1.0, word("two", gain=0.5), 0.35, word("two", gain=0.1), 1.0)))
    assert np.abs(second.speech).max() < 0.11


def test_a_click_is_not_speech():
    assert cut(scene(1.0, word("blah", 0.03), 1.0)) == []


def test_long_talk_ends_early_and_is_not_to_be_read():
    [talk] = utterances(cut(scene(1.0, word("blah", 30), 1.0)))
    assert not talk.whole
    assert talk.ended < 112


def test_a_louder_voice_is_cut_out_of_talk_that_never_pauses():
    talk = word("blah", 8, 0.02)
    _, call = utterances(cut(scene(talk, word("two", gain=0.1), talk[: 16_000 // 2])))
    assert call.whole
    assert (call.began, call.ended) == pytest.approx((107.9, 108.5), abs=0.1)


def test_a_much_louder_voice_breaks_into_a_sentence():
    talk, call, _ = utterances(
        cut(scene(1.0, word("blah", 1, 0.02), word("two", gain=0.1), word("blah", 2, 0.02), 1.0))
    )
    assert (talk.whole, call.whole) == (False, True)
    assert (call.began, call.ended) == pytest.approx((101.9, 102.5), abs=0.1)


def test_speech_that_the_stream_broke_off_is_not_to_be_read():
    cutter = Cutter(detect)
    cuts = [*cutter.feed(scene(1.0, word("forty")), 0.0), *cutter.feed(silence(1), 60.0)]
    assert [one.whole for one in utterances(cuts)] == [False]


@settings(deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(0.01, 6), st.sampled_from([0, 0.002, 0.05, 0.9])), min_size=1, max_size=8))
def test_every_beginning_has_one_end(stretches):
    cutter = Cutter(detect)
    sound = scene(*(word("blah", seconds, gain) for seconds, gain in stretches))
    cuts = [one for one in (*cutter.feed(sound, 0.0), *cutter.finish()) if isinstance(one, SpeechBegan | Ended)]
    assert [one.began for one in cuts[::2]] == [one.utterance.began for one in cuts[1::2]]


@pytest.mark.parametrize("block", [1, 511, 50_000])
def test_the_size_of_the_blocks_changes_nothing(block):
    [one] = utterances(cut(scene(0.5, word("two", 0.4), 0.5), block=block))
    assert (one.began, one.ended) == pytest.approx((100.5, 100.9))


@pytest.mark.parametrize("gain", [1.0, 0.02])
def test_the_real_detector_finds_a_loud_or_quiet_word(gain):
    [one] = utterances(cut(scene(1.0, "forty-two", 1.0) * gain, None))
    assert (one.began, one.ended) == pytest.approx((101.0, 101 + len(speak("forty-two")) / 16000), abs=0.15)


def test_the_real_detector_takes_no_knock_hiss_or_hum_for_speech():
    noise = np.random.default_rng(0).standard_normal(16000).astype(np.float32)
    seconds = np.arange(16000, dtype=np.float32) / 16000
    knock = 0.5 * noise * np.exp(-seconds * 40)
    cup = 0.4 * np.sin(2 * np.pi * 2900 * seconds) * np.exp(-seconds * 12)
    hum = 0.1 * np.sin(2 * np.pi * 50 * seconds)
    assert cut(scene(1.0, knock, cup, 0.05 * noise, 0.5, hum, 1.0), None) == []


def test_talk_that_runs_on_is_announced_once_so_that_taps_do_not_keep_waiting_for_it():
    assert sum(isinstance(one, SpeechBegan) for one in cut(scene(1.0, word("blah", 30), 1.0))) == 1


def test_clicks_do_not_put_off_the_silence_that_a_ten_waits_for():
    clicks = [word("blah", 0.04), 0.3] * 3
    assert cut(scene(1.0, word("forty"), 0.3, *clicks))[-1] is Silence.SETTLED


def crowd(seconds):
    talk = "the weather was much better than anybody had expected, and so we all went down to the harbour for lunch"
    voices = ["en-us", "en-us+f3", "en+m3", "en+f1", "en-gb-scotland", "en-029+f4"]
    return sum(np.resize(np.roll(speak(talk, voice), 9000 * n), seconds * 16_000) for n, voice in enumerate(voices))


@pytest.mark.parametrize("text", ["fourteen", "sixty-six"])
@pytest.mark.parametrize(
    "behind", [crowd, lambda seconds: np.resize(speak("and now the news " * 9, "en+f3"), seconds * 16_000)]
)
def test_the_real_detector_cuts_a_call_whole_and_promptly_out_of_a_crowd_or_a_television(text, behind):
    call, noise = speak(text), behind(9)
    sound = noise * (call.std() / noise.std() / 10**0.75)
    sound[96_000 : 96_000 + len(call)] += call
    ends = 106 + len(call) / 16_000
    [one] = [one for one in utterances(cut(sound[: round((ends - 99.4) * 16_000)], None)) if one.began > 105.5]
    assert one.whole
    assert one.began == pytest.approx(106, abs=0.25)
    assert one.began + len(one.speech) / 16_000 - 0.34 >= ends  # The sound holds the last consonant.


def test_a_frame_that_is_not_a_number_does_not_deafen_the_detector():
    sound = scene(1.0, "forty-two", 1.0)
    sound[100], sound[2000] = np.nan, np.inf
    assert len(utterances(cut(sound, None))) == 1
