import numpy as np

from voicemind.audio.health import DeviceStatus, MuteDetector
from voicemind.audio.sound import Block

NOTHING, SOUND = np.zeros(160, np.float32), np.full(160, 1e-4, np.float32)


def hear(silence, seconds, near=NOTHING, far=NOTHING):
    for _ in range(seconds * 100):
        silence.hear(Block(near, far, 0))
    return silence.muted


def test_a_fault_and_its_end_are_each_told_once():
    told = []
    condition = DeviceStatus("Mended.", told.append, told.append)
    condition.mend()
    for fault in ("Gone.", "Gone.", "Busy.", "Gone."):
        condition.fail(fault)
    condition.mend()
    condition.mend()
    assert told == ["Gone.", False, "Busy.", "Mended.", True]


def test_a_microphone_is_dead_after_ten_seconds_of_zeros_into_which_the_hub_spoke():
    silence = MuteDetector()
    assert not hear(silence, 600)
    assert not hear(silence, 2, far=SOUND)
    assert not hear(silence, 7)
    assert hear(silence, 1)
    assert not hear(silence, 1, near=SOUND)


def test_a_noise_gate_is_given_longer_each_time():
    silence = MuteDetector()
    assert hear(silence, 10, far=SOUND)
    hear(silence, 1, near=SOUND)
    assert not hear(silence, 39, far=SOUND)
    assert hear(silence, 1)
