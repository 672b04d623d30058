"""Resamples sound with FFmpeg's filter, which holds a live stream back by only a millisecond or two."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from voicemind.audio.sound import Samples

_FILTER = "cutoff=0.88:kaiser_beta=7"  # Its own defaults alias, and an echo that has aliased cannot be subtracted.


def resampler(source: int, target: int) -> Callable[[Samples], Samples]:
    """Return a function that resamples a stream piece by piece."""
    import av.filter  # Not before it is needed, as the page comes first.

    graph: Any = av.filter.Graph()
    entry = graph.add("abuffer", f"sample_rate={source}:sample_fmt=flt:channel_layout=mono")
    graph.link_nodes(entry, graph.add("aresample", f"{target}:{_FILTER}"), graph.add("abuffersink")).configure()

    def convert(samples: Samples) -> Samples:
        if source == target or not len(samples):
            return samples
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None], np.float32), "flt", "mono")
        frame.sample_rate, pieces = source, [np.zeros(0, np.float32)]
        graph.push(frame)
        with suppress(BlockingIOError):  # It has no more to give.
            while True:
                pieces.append(graph.pull().to_ndarray()[0])
        return np.concatenate(pieces)

    return convert


def resample(samples: Samples, source: int, target: int) -> Samples:
    """Return a whole sound at another rate. The silence after it pushes its last samples through the filter."""
    return resampler(source, target)(np.pad(samples, (0, source // 100)))[: round(len(samples) * target / source)]
