"""The echo filter in simulated rooms. The hub speaks in espeak-ng's usual voice, and a player in another."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.echo.room import PLAYER, Acoustics, blocks, filtered, loudness, microphone
from tests.support.speech import measured_model, scene, speak
from voicemind import language
from voicemind.commands import Heard, Intent, Verb
from voicemind.hearing.echo.filter import EchoFilter
from voicemind.hearing.listener import Listener
from voicemind.hearing.phonemes.recognizer import PhonemeRecognizer
from voicemind.language.phrases import Phrasebook

RATE = 16_000
PLAYER_VOICE = "en-us+m3"
TALK = "Level three is complete, and you earn a life. Ready when you are."

ROOMS = {
    "twice as loud as a player": Acoustics(),
    "a perfect loop": Acoustics(delay=0.005, reverberation=0, noise=-120),
    "loud and distorting": Acoustics(echo=15, reverberation=0.6, distortion=1),
    "a second and a half late": Acoustics(delay=1.5),
    "streams that start again": Acoustics(delay=0.1, slip=0.8),
    "drifting clocks": Acoustics(drift=150),
    "moved about": Acoustics(moved=True),
}


def player(far, text, at, voice=PLAYER_VOICE):
    track, words = np.zeros_like(far), speak(text, voice)
    track[round(at * RATE) :][: len(words)] = words * (PLAYER / loudness(words))
    return track


def pieces(near, far):
    """Each piece that was passed on, its time, and the time at which it was passed."""
    passed = []
    echo = EchoFilter(lambda samples, at: passed.append((samples, at, block.at + 0.01)))
    for block in blocks(near, far):
        echo.hear(block)
    return passed


def test_while_the_hub_is_silent_sound_passes_untouched_and_at_once():
    far = scene(0.5, "ready", 4.0)
    near = microphone(far, player(far, "forty-two", 3.0), Acoustics())
    quiet = [(samples, at, when) for samples, at, when in pieces(near, far) if not 0.49 < at < 2.5]
    assert len(quiet) > 250
    for samples, at, when in quiet:
        assert np.array_equal(samples, near[round(at * RATE) :][:160])
        assert when - at == pytest.approx(0.01)


def test_no_sample_is_lost_doubled_or_held_for_over_300_ms():
    far = scene(0.5, TALK, 1.5, "seven", 3.0)
    position = 0
    for samples, at, when in pieces(microphone(far, far * 0, Acoustics()), far):
        assert at == pytest.approx(position / RATE)
        assert when - at < 0.3
        position += len(samples)
    assert position == len(far) // 160 * 160


def test_a_speakerphone_that_gives_no_echo_loses_nothing_of_a_player():
    far = scene(0.5, TALK, 3.0)
    near = microphone(far, player(far, "forty-two", 1.0, "en-us+f3"), Acoustics(echo=None))
    passed = filtered(near, far)
    assert np.allclose(passed, near[: len(passed)], atol=1e-6)


@pytest.mark.parametrize("delay", [0.0, 0.12, 1.5])
def test_the_delay_is_found_to_a_millisecond(delay):
    far = scene(0.5, "forty-two", 2.0)
    echo = EchoFilter(lambda samples, at: None)
    assert echo.delay is None
    for block in blocks(microphone(far, far * 0, Acoustics(delay=delay)), far):
        echo.hear(block)
    assert echo.delay == pytest.approx(delay, abs=0.001)


def test_an_echo_that_seems_to_come_before_its_cause_is_hidden_too():
    far = scene(0.5, TALK, 2.0)
    near = microphone(far, far * 0, Acoustics(delay=0))[320:]
    assert filtered(near, far)[RATE:].std() < PLAYER / 20


def test_a_player_under_a_louder_echo_comes_out_nearly_as_they_went_in():
    far = scene(0.5, TALK, 1.0, TALK, 2.0)
    words, room, during = player(far, "sixty-five", 6.5), Acoustics(echo=6), slice(104_000, 120_000)
    alone = microphone(far, words, replace(room, echo=None))[during]
    assert (filtered(microphone(far, words, room), far)[during] - alone).std() < alone.std() / 4


def test_a_machine_that_falls_behind_drops_sound_while_it_speaks_until_it_has_caught_up():
    far = scene(0.5, TALK, 0.3, TALK, 2.0)
    passed = []
    echo = EchoFilter(lambda samples, at: passed.append((at, samples)))
    for block in blocks(microphone(far, far * 0, Acoustics()), far):
        echo.hear(replace(block, late=2 * (4 - block.at) if 3 <= block.at < 4 else 0))
    assert not [at for at, _ in passed if 3 < at < 3.88]
    assert max(samples.std() for _, samples in passed) < PLAYER / 10
    assert passed[-1][0] > 9


def test_half_a_minute_of_perfect_echo_does_not_upset_the_arithmetic():
    far = scene(*[0.7, TALK] * 6, 2.0)
    assert np.abs(filtered(far, far)).max() < 0.005


@pytest.fixture(scope="module")
def listen():
    whisper = PhonemeRecognizer(measured_model(), Phrasebook(language.load()))

    def listen(near, far):
        sent = []
        listener = Listener(whisper, sent.append)
        echo = EchoFilter(listener.feed)
        for block in blocks(near, far):
            echo.hear(block)
        listener.close()
        return sent

    return listen


@pytest.mark.slow
class TestThroughWhisper:
    def test_the_hub_would_obey_itself_if_it_did_not_know_what_it_had_played(self, listen):
        far = scene(0.5, "forty-two", 2.0)
        assert intents(listen(microphone(far, far * 0, Acoustics()), far * 0)) == [Intent(Verb.CARD, 42)]

    @pytest.mark.parametrize("room", ROOMS)
    def test_from_its_first_word_the_hubs_voice_is_not_even_speech(self, listen, room):
        far = scene(0.1, "forty-two", 1.0, "ready", 0.4, TALK, 1.2, "stop", 1.0, "yes", 2.5)
        assert listen(microphone(far, far * 0, ROOMS[room]), far) == []

    @pytest.mark.parametrize("room", ["twice as loud as a player", "a perfect loop", "drifting clocks"])
    @pytest.mark.parametrize(("text", "intent"), [("seven", Intent(Verb.CARD, 7)), ("stop", Intent(Verb.REFOCUS))])
    def test_a_player_is_heard_over_the_hub_and_timed_from_their_first_sound(self, listen, room, text, intent):
        far = scene(0.5, TALK, 1.0, TALK, 2.0)
        sent = listen(microphone(far, player(far, text, 6.5), ROOMS[room]), far)
        assert intents(sent) == [intent]
        assert sent[0].began == pytest.approx(6.5, abs=0.2)

    def test_a_player_may_repeat_the_hubs_words_even_in_its_voice(self, listen):
        far = scene(0.5, TALK, 0.3, "start game", 3.0)
        near = microphone(far, player(far, "start game", len(far) / RATE - 2.7, "en-us"), ROOMS["a perfect loop"])
        assert intents(listen(near, far)) == [Intent(Verb.START)]

    def test_a_clatter_does_not_let_the_hubs_words_through(self, listen):
        far = scene(0.5, TALK, *[1.0, "forty-two"] * 4, 2.0)
        random = np.random.default_rng(0)
        clatter = random.normal(size=len(far)) * np.exp(-(np.arange(len(far)) % 7000) / 700) * 4 * PLAYER
        assert intents(listen(microphone(far, clatter.astype(np.float32), Acoustics()), far)) == []


def intents(sent):
    return [intent for message in sent if isinstance(message, Heard) for intent in message.intents]
