"""Takes the hub's own voice out of what the microphone heard, so that it can listen while it speaks.

While the hub is silent, sound passes at once and untouched. While its voice may be in the air, sound is held for
about 200 ms: long enough to find an echo before any of it has passed, even the first one ever heard.
"""

from collections.abc import Callable

import numpy as np

from voicemind.audio.sound import HEARING_RATE, Block, Samples
from voicemind.hearing.echo.delay import LONGEST, find_delay
from voicemind.hearing.echo.frames import BINS, FRAME, HOP, Power, Spectra, Tape, blur, power, synthesise
from voicemind.hearing.echo.path import EchoPath
from voicemind.hearing.echo.residue import LEAST_LEAK, Mask, Noise, judge

_STEP = 4  # Frames between looks.
_VIEW = 12  # Frames in each look. The newest are only looked at, and pass on a later one.
_OVERLAP = FRAME - HOP
_RING = HEARING_RATE * 6 // 10  # How long a room rings.
_BEHIND, _CAUGHT_UP = 1.5, 0.2  # Seconds.
_FIT, _GOOD_FIT, _SURE_FIT = 0.3, 3.0, 6.0  # Decibels.


class EchoFilter:
    def __init__(self, feed: Callable[[Samples, float], None]) -> None:
        self._feed = feed
        self._near, self._far = Tape(), Tape()
        self._noise, self._mask = Noise(), Mask()
        self._path: EchoPath | None = None
        self._echoed = 0  # All that was played before this has been heard back.
        self._tail: Power = np.zeros(BINS, np.float32)
        self._change: Samples = np.zeros(_OVERLAP, np.float32)  # What finished frames add to samples not yet passed.
        self._sounded: int | None = None  # Where the hub last made a sound, while that may still be heard.
        self._passed = 0
        self._finished = 0  # Where the next frame to be changed begins.
        self._looked = 0
        self._behind = False  # A machine that cannot keep up is deaf while it speaks, rather than ever later.
        self._now = 0.0  # The time at the end of the tapes.

    @property
    def delay(self) -> float | None:
        """Return the seconds from the loudspeaker to the microphone, once an echo has been found."""
        return self._path.delay / HEARING_RATE if self._path else None

    def hear(self, block: Block) -> None:
        if np.count_nonzero(block.far):  # Far quicker than `any`, and this runs for every block.
            if self._sounded is None:
                self._begin()
            self._sounded = self._far.end + len(block.far)
        self._near.append(block.near)
        self._far.append(block.far)
        self._now = block.at + len(block.near) / HEARING_RATE
        if self._sounded is None:
            self._passed = self._near.end
            self._feed(block.near, block.at)
            return
        self._behind = block.late > (_CAUGHT_UP if self._behind else _BEHIND)
        if self._behind:
            self._passed = self._near.end
            self._start_framing()
        delay = round(self._path.delay) if self._path else HOP
        while self._looked + _STEP * HOP + max(HOP - delay, 0) <= self._near.end:
            self._looked += _STEP * HOP
            self._look(self._looked)
        if self._passed > self._sounded + (delay if self._echoed > self._sounded - _VIEW * HOP else LONGEST) + _RING:
            self._sounded = None
            if self._near.end > self._passed:
                self._pass(np.zeros(self._near.end - self._passed, np.float32))

    def _begin(self) -> None:
        self._start_framing()
        self._tail[:] = 0
        if frames := min(max(self._near.end - _OVERLAP, 0) // HOP, 120):
            self._noise.hear(self._near.spectra(self._near.end, frames))

    def _start_framing(self) -> None:
        self._looked = self._passed
        self._finished = self._passed - _OVERLAP
        self._change[:] = 0

    def _look(self, end: int) -> None:
        heard = self._near.spectra(end, _VIEW)
        first = _VIEW - (end - self._finished - _OVERLAP) // HOP
        due = slice(first, _VIEW if self._fell_quiet(heard) else max(first, _STEP))
        self._follow(heard, end)
        if due.start == due.stop:
            return
        if self._path:
            clean = self._remove(self._path, heard, end, due)
        else:
            clean = heard[due]
            self._noise.hear(clean)
        change = synthesise(clean - heard[due])
        change[:_OVERLAP] += self._change
        self._change = change[-_OVERLAP:]
        start, self._finished = self._finished, self._finished + len(change) - _OVERLAP
        if self._finished > self._passed:
            self._pass(change[self._passed - start : -_OVERLAP])

    def _remove(self, path: EchoPath, heard: Spectra, end: int, due: slice) -> Spectra:
        """Return the frames that are due, without their echo. The path learns from them only afterwards."""
        noise = self._noise.level
        residue = judge(heard, path.expect(end, _VIEW), noise, self._tail)
        if residue.misled:
            path.loosen(min(float(np.median(residue.leak)), 0.5))
            residue = judge(heard, path.expect(end, _VIEW), noise, self._tail)
        self._tail = residue.tail[_STEP - 1]
        if (residue.level[due] + residue.left[due]).sum() > noise.sum():
            unexplained = noise + LEAST_LEAK * residue.level[due] + residue.tail[due]
            path.learn(heard[due], end - (_VIEW - due.stop) * HOP, unexplained, float(np.median(residue.leak)))
        self._noise.hear(residue.rest[due], echoing=True)
        return self._mask.apply(residue, noise, due)

    def _fell_quiet(self, heard: Spectra) -> bool:
        """Return whether the newest frames are quiet, so that the end of a call can go to the recogniser at once."""
        loudness = power(heard).sum(axis=1)
        return bool(loudness[-_STEP:].max() < 2 * self._noise.level.sum() + 0.01 * loudness.max())

    def _follow(self, heard: Spectra, end: int) -> None:
        """Update the path's delay to match the echo, and start a path when the first echo is found."""
        path, noise, fit = self._path, self._noise.level, 0.0
        before = path.delay if path else None
        if path:
            path.delay, fit = path.align(heard, end, noise, path.delay)
        if fit < _SURE_FIT and (found := find_delay(self._near, self._far, end, self._echoed)) is not None:
            path = self._path = path or EchoPath(self._far, found)
            delay, moved = path.align(heard, end, noise, found)
            if moved > max(fit, 0) + _FIT:
                path.delay, fit = delay, moved
            elif fit < _FIT:
                if abs(found - path.delay) > HOP:
                    path.delay = found
                path.forget(heard, end)
        if path and before is not None and abs(path.delay - before) > 2:
            # The room still rings with what came by the old delay.
            self._tail = np.maximum(self._tail, 2 * blur(power(heard[: 2 * _STEP]).max(axis=0), 2))
        if path and fit > _GOOD_FIT:
            self._echoed = end - round(path.delay) - _VIEW * HOP

    def _pass(self, change: Samples) -> None:
        start, self._passed = self._passed, self._passed + len(change)
        self._feed(self._near.read(start, self._passed) + change, self._now - (self._near.end - start) / HEARING_RATE)
