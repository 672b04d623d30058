from itertools import combinations

import numpy as np
import pytest

from voicemind.lines import Cue
from voicemind.speaking.cues import compose


def picture(cue):
    """Its energy by pitch and time, of unit size."""
    frames = np.pad(compose(cue), (0, 48_000))[:48_000].reshape(-1, 1200)
    energy = np.abs(np.fft.rfft(frames * np.hanning(1200))).ravel()
    return energy / np.linalg.norm(energy)


@pytest.mark.parametrize("cue", Cue)
def test_a_cue_is_short_and_begins_and_ends_without_a_click(cue):
    sound = compose(cue)
    assert len(sound) <= 2 * 24_000
    assert 0.25 < np.abs(sound).max() <= 0.51
    assert abs(sound[0]) < 0.001
    assert np.abs(sound[-24:]).max() < 0.001


@pytest.mark.parametrize("cue", Cue)
def test_a_cue_is_neither_shrill_nor_too_low_for_a_laptop(cue):
    sound = compose(cue)
    power = np.abs(np.fft.rfft(sound)) ** 2
    hertz = np.fft.rfftfreq(len(sound), 1 / 24_000)
    assert power[(hertz > 200) & (hertz < 4000)].sum() > 0.97 * power.sum()


def test_no_two_cues_are_alike():
    assert {pair for pair in combinations(Cue, 2) if picture(pair[0]) @ picture(pair[1]) > 0.7} == set()
