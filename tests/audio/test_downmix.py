import numpy as np
import pytest

from voicemind.audio.downmix import Downmix

RATE = 16_000
TIME = np.arange(6 * RATE) / RATE
WORDS = 0.02 * np.sin(2 * np.pi * 440 * TIME) * np.clip(np.sin(2 * np.pi * (TIME - 0.45)), 0, 1)  # One a second.
HUM = 0.3 * np.sin(2 * np.pi * 50.1 * TIME) + 0.1 * np.sin(2 * np.pi * 150.3 * TIME)
NOTHING = np.zeros_like(TIME)


def hiss(seed, level=1e-4):
    return level * np.random.default_rng(seed).standard_normal(len(TIME))


def mixed(*channels, block=160):
    """Return the sound, and each source that was used in turn."""
    frames = np.column_stack(channels).astype(np.float32)
    downmix, blocks, sources = Downmix(RATE, len(channels)), [], [None]
    for start in range(0, len(frames), block):
        blocks.append(downmix.mix(frames[start : start + block]))
        sources += [downmix.channel] * (downmix.channel != sources[-1])
    return np.concatenate(blocks), sources


@pytest.mark.parametrize(
    "channels",
    [
        pytest.param([WORDS + 0.9], id="an offset far above the speech"),
        pytest.param([WORDS + 0.5, WORDS - 0.2], id="two offsets"),
        pytest.param([WORDS, -WORDS], id="out of phase"),
        pytest.param([-0.7 * WORDS + 0.4, WORDS], id="unequal and out of phase"),
        pytest.param([NOTHING, WORDS], id="dead"),
        pytest.param([NOTHING + 0.8, WORDS], id="only an offset"),
        pytest.param([HUM, WORDS], id="only hum"),
        pytest.param([hiss(9, 0.05), WORDS], id="only hiss"),
        pytest.param([WORDS, -WORDS, WORDS, -WORDS], id="four that cancel"),
        pytest.param([NOTHING, HUM, NOTHING, NOTHING + 0.3, WORDS, NOTHING], id="one good of six"),
    ],
)
def test_the_words_come_through_after_one_change_of_source_at_most(channels):
    sound, sources = mixed(*(channel + hiss(seed) for seed, channel in enumerate(channels)))
    settled = TIME > 0.7
    assert min(np.abs(sound - sign * WORDS)[settled].max() for sign in (1, -1)) < 0.001
    assert len(sources) <= 2


def test_channels_that_agree_are_averaged():
    sound, sources = mixed(WORDS + hiss(0), 0.5 * WORDS + hiss(1))
    assert sound == pytest.approx(0.75 * WORDS, abs=0.001)
    assert sources == [None]


def test_noise_that_cancels_shows_the_fault_before_the_first_word():
    sound, _ = mixed(WORDS + hiss(0), -WORDS - hiss(0))
    assert sound == pytest.approx(WORDS, abs=0.001)


def test_the_first_word_out_of_phase_is_whole_even_after_a_pop_that_was_in_phase():
    pop = 0.1 * (TIME == 0.15)
    sound, _ = mixed(WORDS + pop + hiss(0), -WORDS + pop + hiss(1))
    assert np.abs(np.abs(sound) - np.abs(WORDS))[TIME > 0.47].max() < 0.001


def test_players_on_either_side_do_not_make_the_source_flap():
    left = np.where(TIME % 4 < 2, 1, 0.1)
    _, sources = mixed(left * WORDS + hiss(0), (left - 1.1) * WORDS + hiss(1))
    assert sources == [None, 0]


def test_a_pop_on_a_dead_channel_does_not_win_it_the_place():
    _, sources = mixed(hiss(0) + (TIME == 3.25), WORDS + hiss(1))
    assert sources == [None, 1]


def test_a_channel_that_dies_gives_way():
    _, sources = mixed(WORDS * (TIME < 1) + hiss(0), -0.8 * WORDS + hiss(1))
    assert sources == [None, 0, 1]


@pytest.mark.parametrize("zeros", [0, 160, 1000])
def test_an_offset_begins_without_a_thump_even_after_a_drivers_zeros(zeros):
    sound, _ = mixed((0.8 + hiss(0)) * (np.arange(len(TIME)) >= zeros))
    assert np.abs(sound).max() < 0.001


def test_an_offset_that_drifts_is_followed():
    sound, _ = mixed(WORDS + 0.02 * TIME)
    assert sound == pytest.approx(WORDS, abs=0.001)


def test_exact_zeros_stay_exact_even_straight_after_sound():
    muted = (TIME < 1) | (TIME >= 2)
    sound, _ = mixed(np.where(muted, 0, WORDS + 0.5), np.where(muted, 0, HUM))
    assert sound[~muted].any()
    assert not sound[muted].any()


def test_a_microphone_that_is_stuck_at_one_value_gives_exact_silence():
    assert not mixed(NOTHING + 0.3)[0].any()


@pytest.mark.parametrize("block", [441, 32_768])
def test_the_size_of_the_blocks_does_not_matter(block):
    channels = WORDS + 0.3, 0.8 * WORDS
    assert mixed(*channels, block=block)[0] == pytest.approx(mixed(*channels)[0], abs=1e-6)


def test_no_frames_give_no_samples():
    assert Downmix(RATE, 2).mix(np.zeros((0, 2), np.float32)).shape == (0,)
