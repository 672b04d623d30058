"""Keeps the result of each piece of work in a file, so that a run which was stopped goes on where it was."""

import os
import pickle
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Random = np.random.Generator

_MOST_PROCESSES = 6  # Each holds all the speech, which is 2 GB.


def chance(seed: int, *purpose: object) -> Random:
    """Return a generator of its own for each purpose, so that no result depends on what was done before it."""
    return np.random.default_rng([seed, *repr(purpose).encode()])


def pick(random: Random, choices: "list[T] | tuple[T, ...]") -> T:
    return choices[random.integers(len(choices))]


def load(file: Path) -> Any:  # noqa: ANN401
    return pickle.loads(file.read_bytes())


def save(file: Path, result: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".draft")
    draft.write_bytes(pickle.dumps(result))
    draft.replace(file)


def make(title: str, jobs: Mapping[Path, Callable[[], object]]) -> list[Path]:
    """Run each job whose file is missing, one to a core, and return all the files."""
    began = time.monotonic()
    missing = {file: job for file, job in jobs.items() if not file.exists()}
    with ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_PROCESSES), get_context("spawn"), _use_one_core) as pool:
        for done, _ in enumerate(pool.map(_run, missing, missing.values()), 1):
            print(f"{title}: {done} of {len(missing)}, {time.monotonic() - began:.0f} s", flush=True)
    return list(jobs)


def _use_one_core() -> None:
    from threadpoolctl import threadpool_limits

    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)


def _run(file: Path, job: Callable[[], object]) -> None:
    save(file, job())
