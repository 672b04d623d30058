import io
import wave
from contextlib import closing

import numpy as np
import pytest

from voicemind import language
from voicemind.commands import Adjustment
from voicemind.lines import Cue, Line, Manner
from voicemind.speaking import cache
from voicemind.speaking.cues import compose
from voicemind.speaking.speaker import Speaker


def lay(table, card):
    table.speaker.cue(Cue.CARD)
    table.speaker.say(Line(str(card), Manner.NUMBER))


def explanation(text):
    return Line(text, Manner.EXPLANATION)


def test_with_nothing_to_say_it_is_silent(table):
    assert not table.hear(2).any()


def test_a_card_gets_a_tick_at_once_and_then_its_number(table):
    lay(table, 42)
    sound = table.hear(1, settled=False)
    assert np.abs(sound[:120]).max() > 0.1
    [(words, began, _)] = table.spans()
    assert words == "forty two."
    assert 0.04 < began < 0.1


def test_a_number_needs_nothing_of_the_voice_in_play(table):
    table.voice.may_go_on.clear()
    lay(table, 100)
    table.hear(1, settled=False)
    assert table.said() == ["one hundred."]


def test_the_newest_number_cuts_the_last_and_is_spoken_whole(table):
    for card in (41, 42, 43):
        lay(table, card)
        table.hear(0.3)
    table.hear(2)
    lengths = {words: round(ended - began, 1) for words, began, ended in table.spans()}
    assert lengths == {"forty one.": 0.2, "forty two.": 0.2, "forty three.": 0.5}


def test_of_cards_that_land_together_only_the_last_is_spoken(table):
    lay(table, 36)
    lay(table, 37)
    table.hear(3)
    assert table.said() == ["thirty seven."]


def test_a_number_cuts_the_news_being_spoken_and_the_rest_follows_it(table):
    table.speaker.say(Line("First. Still the first."))
    table.speaker.say(Line("Second."))
    table.hear(0.2)
    lay(table, 7)
    table.hear(3)
    assert table.said() == ["First.", "seven.", "Second."]


def test_the_level_cue_and_its_news_wait_for_the_last_cards_number(table):
    lay(table, 99)
    table.speaker.cue(Cue.LEVEL)
    table.speaker.say(Line("Well done."))
    table.hear(3)
    (number, began, ended), (news, news_began, _) = table.spans()
    assert (number, news) == ("ninety nine.", "Well done.")
    assert ended - began > 0.5
    assert news_began - ended > 0.75


def test_news_waits_until_the_mistake_cue_is_clear(table):
    table.speaker.cue(Cue.MISTAKE)
    table.speaker.say(Line("Oh no."))
    sound = table.hear(2)
    assert np.array_equal(sound[:12_000], compose(Cue.MISTAKE)[:12_000])
    assert table.said() == ["Oh no."]


def test_hush_cuts_all_speech_without_a_click(table):
    table.speaker.say(Line("One. Two."))
    table.speaker.say(explanation("Three."))
    table.hear(0.2)
    table.speaker.hush()
    after = table.hear(3)
    assert table.said() == ["One."]
    assert not after[480:].any()
    assert np.abs(np.diff(table.sound[100:])).max() < 0.001


def test_an_explanation_waits_for_a_pause_but_news_does_not(table):
    table.speaker.set_playing(True)
    table.speaker.say(explanation("Why."))
    table.speaker.say(Line("What."))
    table.hear(5)
    assert table.said() == ["What."]
    table.speaker.set_playing(False)
    table.hear(2)
    assert table.said() == ["What.", "Why."]


@pytest.mark.parametrize("hush_first", [True, False])
def test_a_held_explanation_outlives_the_hush_of_a_mistake_and_follows_its_news(table, hush_first):
    table.speaker.set_playing(True)
    table.speaker.say(explanation("Why."))
    steps = [table.speaker.hush, lambda: table.speaker.set_playing(False)]
    for step in steps if hush_first else reversed(steps):
        step()
        table.hear(0.02)
    table.speaker.say(Line("Mistake."))
    table.hear(3)
    assert table.said() == ["Mistake.", "Why."]


def test_play_opening_cuts_an_explanation_and_holds_the_next(table):
    table.speaker.say(explanation("Begun. And more."))
    table.speaker.say(explanation("Next."))
    table.hear(0.2)
    table.speaker.set_playing(True)
    assert not table.hear(3)[480:].any()
    table.speaker.set_playing(False)
    table.hear(3)
    assert table.said() == ["Begun.", "Next."]


def test_an_interruption_drops_the_explanations_and_keeps_the_news(table):
    for line in (explanation("Begun. And more."), explanation("Next."), Line("News.")):
        table.speaker.say(line)
    table.hear(0.2)
    table.speaker.stop_explaining()
    table.hear(3)
    assert table.said() == ["Begun.", "News."]


def test_the_backlog_keeps_the_newest_twelve_and_drops_explanations_first(table):
    names = "ABCDEFGHIJKLM"
    table.speaker.say(Line("Line A."))
    table.speaker.say(explanation("Why."))
    for name in names[1:]:
        table.speaker.say(Line(f"Line {name}."))
    table.hear(15)
    assert table.said() == [f"Line {name}." for name in names[1:]]


def test_a_line_asked_for_many_times_over_is_said_once(table):
    for _ in range(1000):
        table.speaker.say(Line("Status."))
    table.hear(3)
    assert table.said() == ["Status."]


def test_what_is_spoken_can_differ_from_the_caption(table):
    table.speaker.say(Line("Caption.", spoken="Speech."))
    table.speaker.say(Line("Caption only.", spoken=""))
    table.hear(2)
    assert table.said() == ["Speech."]


def test_quiet_comes_once_when_the_last_line_ends(table):
    quiet = []
    table.speaker.say(Line("One. Two."))
    table.speaker.when_quiet(lambda: quiet.append(True))
    table.hear(1.2)
    assert quiet == []
    table.hear(0.1)
    assert quiet == [True]
    table.hear(1)
    assert quiet == [True]


def test_quiet_comes_at_once_in_silence_even_with_an_explanation_held(table):
    quiet = []
    table.speaker.set_playing(True)
    table.speaker.say(explanation("Why."))
    table.speaker.when_quiet(lambda: quiet.append(True))
    assert quiet == [True]


def test_a_callback_may_speak_or_fail_and_the_sound_goes_on(table):
    table.speaker.say(Line("One."))
    table.speaker.when_quiet(lambda: 1 / 0)
    table.speaker.when_quiet(lambda: table.speaker.say(Line("Two.")))
    table.hear(0.6)
    table.hear(2)
    assert table.said() == ["One.", "Two."]


def test_with_no_voice_cues_play_quiet_comes_and_it_is_reported_once(table):
    table.voice.broken = True
    quiet = []
    table.speaker.cue(Cue.OPEN)
    table.speaker.say(Line("One. Two."))
    table.speaker.when_quiet(lambda: quiet.append(True))
    assert np.abs(table.hear(1.5)).max() > 0.3
    assert quiet == [True]
    assert table.reports == ["The voice is broken. Until then the hub's lines are captions only."]
    assert table.speaker.render_private("42") is None


def test_a_voice_that_recovers_is_heard_again(table):
    table.voice.broken = True
    table.speaker.say(Line("Lost."))
    table.hear(1)
    table.voice.broken = False
    table.speaker.say(Line("Found."))
    table.hear(1)
    assert table.said() == ["Found."]


def test_a_stuck_voice_blocks_neither_cues_nor_closing(table):
    table.voice.may_go_on.clear()
    table.speaker.say(Line("Stuck."))
    table.speaker.cue(Cue.PAUSE)
    assert np.abs(table.hear(1, settled=False)).max() > 0.2
    table.speaker.close()
    assert table.voice.closed
    assert table.speaker.render_private("42") is None


def test_the_cards_are_rendered_first_and_then_what_follows_a_card(table):
    stock = [words for words, _ in table.stock]
    assert (stock[0], stock[99]) == ("one.", "one hundred.")
    assert {"Oh!", "That costs a life.", "Level twelve complete!", "Level two."} < set(stock[100:])
    assert len(stock) < 200


def test_lines_share_their_sentences(table):
    table.speaker.say(Line("Round 2. Ready?"))
    table.speaker.say(Line("Ready? Round 2."))
    table.settle()
    assert table.voice.asked == [("Round two.", 1.0), ("Ready?", 1.0)]


def test_a_full_cache_forgets_old_lines_and_keeps_the_numbers(table, monkeypatch):
    stock = sum(round(12_000 / speed) for _, speed in table.stock)
    monkeypatch.setattr(cache, "CACHE_SAMPLES", stock + 2 * 12_000)
    for text in ("Old.", "One.", "Two.", "Three.", "Old.", "Three.", "1"):
        table.speaker.say(Line(text))
        table.settle()
    assert [words for words, _ in table.voice.asked] == ["Old.", "One.", "Two.", "Three.", "Old."]


def test_a_new_voice_makes_the_numbers_again(table):
    table.voice.name = "downloaded"
    table.speaker.say(Line("Hello."))
    table.settle()
    assert table.voice.asked.count(("forty two.", 0.9)) == 1


def test_a_private_line_is_a_wav_that_is_neither_played_kept_nor_logged(table, caplog):
    caplog.set_level("DEBUG")
    for _ in range(2):
        with wave.open(io.BytesIO(table.speaker.render_private("You hold 61."))) as file:
            assert (file.getframerate(), file.getnframes()) == (24_000, 12_000)
    assert table.voice.asked == [("You hold sixty one.", 1.0)] * 2
    assert not table.hear(1).any()
    assert caplog.text == ""


def test_slower_makes_the_numbers_again_at_the_new_speed(table):
    assert table.speaker.adjust(Adjustment.SLOWER)
    table.settle()
    assert ("forty two.", 0.783) in table.voice.asked


@pytest.mark.parametrize(
    ("adjustment", "steps"),
    [(Adjustment.LOUDER, 2), (Adjustment.QUIETER, 4), (Adjustment.FASTER, 5), (Adjustment.SLOWER, 5)],
)
def test_each_adjustment_says_when_it_can_go_no_further(table, adjustment, steps):
    assert [table.speaker.adjust(adjustment) for _ in range(steps + 1)] == [True] * steps + [False]


def test_a_last_step_of_speed_that_windows_might_not_make_counts_as_the_limit(level_voice):
    with closing(Speaker(level_voice, language.load("en"), 1.98, pytest.fail)) as speaker:
        assert not speaker.adjust(Adjustment.FASTER)


def test_louder_rises_smoothly_in_mid_line(table):
    table.speaker.say(Line("Hello."))
    before = table.hear(0.1)[-1]
    table.speaker.adjust(Adjustment.LOUDER)
    after = table.hear(0.1)
    assert after[-1] == pytest.approx(before * 1.5)
    assert np.abs(np.diff(table.sound)).max() < 0.001


def test_every_cue_at_once_at_the_loudest_does_not_clip(table):
    for _ in range(2):
        table.speaker.adjust(Adjustment.LOUDER)
    for cue in Cue:
        table.speaker.cue(cue)
    assert 0.9 < np.abs(table.hear(1)).max() <= 1
