import io
import subprocess
import sys
import tracemalloc

import av
import numpy as np
import pytest
import soundfile

from voicemind.audio.files import read
from voicemind.errors import Problem


def tone(rate, gain=0.5):
    return gain * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)


def heard(path):
    return np.concatenate(list(read(path)))


def assert_is_the_tone(sound, peak):
    assert sound.dtype == np.float32
    assert len(sound) == pytest.approx(16000, rel=0.1)
    assert np.abs(np.fft.rfft(sound)).argmax() * 16000 / len(sound) == pytest.approx(440, abs=2)
    assert np.percentile(np.abs(sound), 99) == pytest.approx(peak, rel=0.15)


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3"])
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (16000, 1), (44100, 2), (48000, 2)])
def test_any_format_rate_and_channel_count_gives_the_same_sound(tmp_path, kind, rate, channels):
    soundfile.write(tmp_path / f"é.{kind}", np.tile(tone(rate)[:, None], channels), rate)
    assert_is_the_tone(heard(tmp_path / f"é.{kind}"), 0.5)


@pytest.mark.parametrize(("gain", "peak"), [(0.002, 0.25), (300.0, 1.0)])
def test_a_quiet_or_overloud_recording_is_brought_into_range(tmp_path, gain, peak):
    soundfile.write(tmp_path / "a.wav", tone(16000, gain), 16000, "FLOAT")
    assert_is_the_tone(heard(tmp_path / "a.wav"), peak)


@pytest.mark.parametrize(("left", "offset"), [(0, 0), (-1, 0), (0, 0.4), (-1, -0.4), (1, 0.4)])
@pytest.mark.parametrize(("gain", "peak"), [(0.5, 0.5), (0.004, 0.25)])
def test_a_silent_inverted_or_offset_channel_spoils_neither_sound_nor_level(tmp_path, left, offset, gain, peak):
    word = tone(16000, gain) * (np.arange(16000) < 4000)
    soundfile.write(tmp_path / "a.wav", np.column_stack([left * word + offset, word]), 16000)
    sound = heard(tmp_path / "a.wav")
    assert_is_the_tone(sound, peak)
    assert sound[:1600].std() == pytest.approx(peak / 2**0.5, rel=0.05)


@pytest.mark.parametrize("riff", [None, 0, 36, 0xFFFFFFFF])
@pytest.mark.parametrize("data", [0, 0x7FFFFFFF, 0xFFFFFFFF])
@pytest.mark.parametrize(("kind", "subtype"), [("WAV", "PCM_16"), ("WAV", "FLOAT"), ("WAVEX", "PCM_24")])
def test_a_wav_whose_length_was_never_written_is_heard_whole(tmp_path, riff, data, kind, subtype):
    soundfile.write(tmp_path / "whole.wav", tone(16000), 16000, subtype, format=kind)
    riff_part, _, rest = (tmp_path / "whole.wav").read_bytes().partition(b"data")
    if riff is not None:
        riff_part = b"RIFF" + riff.to_bytes(4, "little") + riff_part[8:]
    odd_chunk = b"JUNK\x05\0\0\0data!\0"
    (tmp_path / "a.wav").write_bytes(riff_part + odd_chunk + b"data" + data.to_bytes(4, "little") + rest[4:])
    assert np.array_equal(heard(tmp_path / "a.wav"), heard(tmp_path / "whole.wav"))


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def encoded(sound, rate, container, codec, *, piped=False, layout="mono"):
    file = Pipe() if piped else io.BytesIO()
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, rate, layout=layout)
        if codec == "libmp3lame":
            stream.codec_context.options = {"abr": "1", "b": "96k"}
        frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@pytest.mark.parametrize("name", ["my call.m4a", "concat:my call.wav", "my call.raw", "my call"])
@pytest.mark.parametrize(
    ("container", "codec", "piped"),
    [("ipod", "aac", False), ("webm", "libopus", True), ("adts", "aac", True), ("flac", "flac", True)],
)
def test_what_phones_browsers_and_pipes_write_is_read_whatever_it_is_called(tmp_path, name, container, codec, piped):
    (tmp_path / name).write_bytes(encoded(tone(48000), 48000, container, codec, piped=piped))
    assert_is_the_tone(heard(tmp_path / name), 0.5)


def test_a_vbr_mp3_with_no_xing_header_is_heard_to_its_end(tmp_path):
    loud_then_plain = np.concatenate(
        [np.random.default_rng(0).uniform(-0.5, 0.5, 44100), np.zeros(441000), tone(44100)]
    )
    content = encoded(loud_then_plain, 44100, "mp3", "libmp3lame", piped=True)
    assert b"Xing" not in content
    (tmp_path / "a.mp3").write_bytes(content)
    sound = heard(tmp_path / "a.mp3")
    assert len(sound) == pytest.approx(12 * 16000, rel=0.01)
    assert_is_the_tone(sound[-16000:], 0.5)


@pytest.mark.parametrize(("kind", "rate", "channels"), [("mp3", 44100, 1), ("mp3", 22050, 2), ("ogg", 44100, 1)])
def test_files_that_were_joined_are_heard_whole(tmp_path, kind, rate, channels):
    soundfile.write(tmp_path / f"a.{kind}", np.zeros(44100), 44100)
    soundfile.write(tmp_path / f"b.{kind}", np.tile(tone(rate)[:, None], channels), rate)
    (tmp_path / "both").write_bytes(b"".join((tmp_path / f"{part}.{kind}").read_bytes() for part in "ab"))
    sound = heard(tmp_path / "both")
    assert len(sound) == pytest.approx(32000, rel=0.1)
    assert_is_the_tone(sound[-16000:], 0.5)


def test_a_playlist_opens_no_other_file(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(16000), 16000)
    (tmp_path / "list").write_text("ffconcat version 1.0\nfile a.wav\n")
    with pytest.raises(Problem, match="no sound"):
        heard(tmp_path / "list")


def test_samples_that_are_not_numbers_are_silence(tmp_path):
    sound = tone(16000)
    sound[[5, 6]] = np.nan, np.inf
    soundfile.write(tmp_path / "a.wav", sound, 16000, "FLOAT")
    assert_is_the_tone(heard(tmp_path / "a.wav"), 0.5)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "cannot be opened"),
        (lambda path: path.mkdir(), "cannot be opened"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("not a sound " * 50), "is empty or damaged"),
        (lambda path: soundfile.write(path, np.zeros(0), 16000, format="WAV"), "holds no sound"),
    ],
)
@pytest.mark.parametrize("name", ["bad.wav", "bad.m4a"])
def test_a_bad_file_is_named_with_its_fault(tmp_path, make, cause, name):
    make(tmp_path / name)
    with pytest.raises(Problem, match=f"{name} {cause}"):
        heard(tmp_path / name)


@pytest.mark.skipif(sys.platform == "win32", reason="Its pipes have no path.")
def test_a_pipe_is_read_as_a_file_is(tmp_path):
    soundfile.write(tmp_path / "tone.wav", tone(16000), 16000)
    with subprocess.Popen(["cat", tmp_path / "tone.wav"], stdout=subprocess.PIPE) as cat:
        assert np.array_equal(heard(f"/dev/fd/{cat.stdout.fileno()}"), heard(tmp_path / "tone.wav"))


def test_a_long_file_streams(tmp_path):
    with soundfile.SoundFile(tmp_path / "long.wav", "w", 16000, 1) as file:
        for _ in range(600):
            file.write(tone(16000))
    tracemalloc.start()
    samples = sum(map(len, read(tmp_path / "long.wav")))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert samples == 600 * 16000
    assert peak < 3_000_000


@pytest.mark.parametrize("rate", [1, 2_000_000_000])
def test_an_absurd_sample_rate_is_refused(tmp_path, rate):
    soundfile.write(tmp_path / "odd.wav", tone(16000), rate, "PCM_U8")
    with pytest.raises(Problem, match=r"Record.* it again"):
        heard(tmp_path / "odd.wav")
