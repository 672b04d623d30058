import numpy as np
import pytest

from voicemind.audio.resampling import resample, resampler

RATES = [(8_000, 16_000), (24_000, 16_000), (44_100, 16_000), (192_000, 16_000), (24_000, 22_050), (24_000, 44_100)]


def tone(pitch, rate):
    return np.sin(2 * np.pi * pitch * np.arange(rate) / rate).astype(np.float32)


@pytest.mark.parametrize(("source", "target"), RATES)
def test_pieces_of_any_size_give_the_same_sound_at_the_same_time(source, target):
    convert, pitch = resampler(source, target), 0.35 * min(source, target)
    pieces = np.split(tone(pitch, source), [0, 1, 2, 9, 9, 450, 891, 5000])
    sound = np.concatenate([convert(piece) for piece in pieces])
    assert sound.dtype == np.float32
    assert np.abs(sound - tone(pitch, target)[: len(sound)])[100:].max() < 0.002


@pytest.mark.parametrize(("source", "target"), RATES)
def test_no_more_than_two_milliseconds_are_ever_held_back(source, target):
    convert = resampler(source, target)
    given = np.cumsum([len(convert(piece)) for piece in np.split(tone(440, source), 100)])
    assert (np.arange(1, 101) * target / 100 - given).max() <= target / 500


@pytest.mark.parametrize("pitch", [8_300, 12_000, 20_000])
def test_what_is_too_high_to_keep_does_not_alias(pitch):
    assert np.abs(resampler(44_100, 16_000)(tone(pitch, 44_100))[100:]).max() < 0.001


def test_silence_after_sound_is_exact_and_keeps_the_count():
    convert = resampler(24_000, 16_000)
    convert(tone(440, 24_000))
    ringing, silence = (convert(np.zeros(240, np.float32)) for _ in range(2))
    assert ringing.any()
    assert list(silence) == [0] * 160


@pytest.mark.parametrize("source", [16_000, 22_050, 24_000, 44_100])
def test_a_whole_sound_keeps_its_length_and_its_pitch(source):
    assert resample(tone(1000, source), source, 24_000)[50:-50] == pytest.approx(tone(1000, 24_000)[50:-50], abs=0.002)
    assert len(resample(np.zeros(0, np.float32), source, 24_000)) == 0
