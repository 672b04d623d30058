import numpy as np
import pytest

from voicemind.audio.blocks import BlockPairer, SampleClock


def tone(rate, seconds):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(round(rate * seconds)) / rate)).astype(np.float32)


def click(rate, at, seconds=3):
    samples = np.zeros(rate * seconds, np.float32)
    samples[round(at * rate)] = 1
    return samples


def delay(blocks):
    near, far = (np.concatenate([getattr(block, side) for block in blocks]) for side in ("near", "far"))
    return (near.argmax() - far.argmax()) / 16_000


@pytest.mark.parametrize("rate", [8_000, 16_000, 22_050, 44_100, 48_000, 96_000])
def test_any_rate_becomes_10_ms_blocks_of_the_same_sound(rate):
    blocks = []
    pairing = BlockPairer(rate, 1, blocks.append)
    for index, chunk in enumerate(np.array_split(tone(rate, 2), 57), 1):
        pairing.heard(chunk[:, None], 100 + index * 2 / 57)
    assert {(len(block.near), len(block.far)) for block in blocks} == {(160, 160)}
    assert np.allclose(
        np.concatenate([block.near for block in blocks])[1600:30_000], tone(16_000, 2)[1600:30_000], atol=0.01
    )
    assert [block.at for block in blocks[:180]] == pytest.approx(100 + np.arange(180) / 100, abs=0.003)


def test_what_a_driver_garbles_is_made_harmless():
    blocks = []
    BlockPairer(16_000, 1, blocks.append).heard(np.array([[-7], [np.nan], [np.inf], [0]] * 40, np.float32), 0)
    assert blocks[0].near[:4] == pytest.approx([-1, 0, 1, 0], abs=0.01)


@pytest.mark.parametrize("lost", [range(0), range(50, 100)])
def test_an_echo_follows_its_cause_even_after_the_microphone_has_lost_half_a_second(lost):
    blocks = []
    pairing = BlockPairer(48_000, 1, blocks.append)
    sides = zip(np.split(click(24_000, 2.0), 300), np.split(click(48_000, 2.1), 300), strict=True)
    for index, (far, near) in enumerate(sides):
        pairing.played(far)
        if index not in lost:
            pairing.heard(near[:, None], index / 100)
    assert delay(blocks) == pytest.approx(0.1, abs=0.03)


def test_sound_that_was_held_up_keeps_the_time_at_which_it_was_heard():
    clock = SampleClock()
    assert [clock.arrived(1, now) for now in (11, 12, 15, 15, 15)] == [0, 0, 2, 1, 0]
    assert clock.start == 10


def test_the_clock_catches_up_with_sound_that_was_lost_for_good():
    clock = SampleClock()
    for now in (11, 12, 18, 19, 20):
        clock.arrived(1, now)
    assert clock.start == 15
