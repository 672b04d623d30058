"""Fits the networks to their examples, saving after each pass so that a stopped run loses one pass at most."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training import steps
from training.adapter import AdapterNetwork
from training.examples import Example
from training.lessons import Lesson
from training.networks import DetectorNetwork, HeadNetwork, ReaderNetwork
from training.scenes import Scene
from training.steps import Random
from training.vocabulary import Vocabulary
from voicemind.language.understanding.reader import Lexicon

_EAR_BATCH = 5000  # Frames of spectrogram.
_SHARDS_A_PASS = 10
_READER_BATCH = 96
_DETECTOR_BATCH = 16
_WARM_UP = 0.05

# One pass, given its number: each batch's loss, and the share that is done.
Losses = Callable[[Random, int], Iterator[tuple[Tensor, float]]]


def fit_ear(shards: Sequence[Path], whisper: Path, checkpoint: Path, seed: int, passes: int) -> nn.ModuleDict:
    """Fit the adapter and the head together. A pass takes the next few shards, so that a stopped run loses little."""
    torch.manual_seed(seed)
    adapter, vocabulary = AdapterNetwork(whisper), Vocabulary(whisper)
    head = HeadNetwork(adapter.width)

    def losses(random: Random, turn: int) -> Iterator[tuple[Tensor, float]]:
        files = {shards[(turn * _SHARDS_A_PASS + one) % len(shards)] for one in range(_SHARDS_A_PASS)}
        examples: list[Example] = [one for file in sorted(files) for one in steps.load(file)]
        examples.sort(key=lambda one: len(one.frames) + random.random())
        places = np.cumsum([len(one.frames) for one in examples]) // _EAR_BATCH
        for done, place in enumerate(random.permutation(found := np.unique(places))):
            batch = [examples[one] for one in np.flatnonzero(places == place)]
            frames = adapter.encode(_spectrograms(batch, random))
            # A head that knows nothing yet would only pull the encoder astray.
            spelling = _head_loss(head, frames.detach() if turn == 0 and done < len(found) / 2 else frames, batch)
            yield spelling + _writing_loss(adapter, frames, batch, vocabulary), done / len(found)

    _fit(network := nn.ModuleDict({"adapter": adapter, "head": head}), losses, checkpoint, seed, passes, rate=1.2e-3)
    return network


def fit_reader(
    lessons: Sequence[Lesson], unseen: Sequence[Lesson], lexicon: Lexicon, checkpoint: Path, seed: int, passes: int
) -> ReaderNetwork:
    """Fit the reader, and then scale its scores so that its probabilities come true on the `unseen` sentences."""
    torch.manual_seed(seed)
    network = ReaderNetwork(lexicon)

    def losses(random: Random, _turn: int) -> Iterator[tuple[Tensor, float]]:
        for batch, done in _batches(lessons, random):
            yield _reader_loss(*_read(network, batch)), done

    _fit(network, losses, checkpoint, seed, passes, rate=3e-3)
    with torch.no_grad():
        read = [_read(network, batch) for batch, _ in _batches(unseen, steps.chance(seed))]
        scores, priors, wishes = map(torch.cat, zip(*read, strict=True))
        scale = min(
            np.linspace(0.4, 1.2, 33).tolist(), key=lambda one: float(_reader_loss(one * scores, priors, wishes))
        )
        for parameter in (*network.leave.parameters(), *network.alone.parameters()):
            parameter.mul_(scale)
    right = ((scale * scores + priors).argmax(2) == wishes).all(1).float().mean()
    print(
        f"The reader's likeliest reading is right for {right:.1%} of the tuning sentences, at a scale of {scale:.2f}."
    )
    return network


def fit_detector(scenes: Sequence[Scene], checkpoint: Path, seed: int, passes: int) -> DetectorNetwork:
    torch.manual_seed(seed)
    network = DetectorNetwork()

    def losses(random: Random, _turn: int) -> Iterator[tuple[Tensor, float]]:
        batches = np.array_split(random.permutation(len(scenes)), max(1, len(scenes) // _DETECTOR_BATCH))
        for done, batch in enumerate(batches):
            features, voiced, weights = (
                torch.from_numpy(np.stack(part)).float() for part in zip(*(scenes[one] for one in batch), strict=True)
            )
            yield functional.binary_cross_entropy_with_logits(network(features), voiced, weights), done / len(batches)

    _fit(network, losses, checkpoint, seed, passes, rate=4e-3)
    return network


def _batches(lessons: Sequence[Lesson], random: Random) -> Iterator[tuple[list[Lesson], float]]:
    """Yield each batch and the share that is done. Lessons of about one length share one, to waste little padding."""
    order = np.argsort([len(one.encoding) for one in lessons] * random.uniform(0.9, 1.1, len(lessons)))
    batches = np.array_split(order, max(1, len(order) // _READER_BATCH))
    for done, index in enumerate(random.permutation(len(batches))):
        yield [lessons[one] for one in batches[index]], done / len(batches)


def _padded(rows: Sequence[NDArray[Any]]) -> tuple[Tensor, Tensor]:
    """Return the sequences at one length, and which of their steps are no padding."""
    padded = nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True)
    return padded, torch.arange(padded.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]


def _read(network: ReaderNetwork, batch: Sequence[Lesson]) -> tuple[Tensor, Tensor, Tensor]:
    (states, present), (rows, _) = _padded([one.encoding for one in batch]), _padded([one.rows for one in batch])
    priors = torch.from_numpy(np.stack([one.prior for one in batch]))
    return (
        network(states.float(), rows, present[:, :, None]),
        priors[:, None],
        torch.tensor([one.wishes for one in batch]),
    )


def _reader_loss(scores: Tensor, priors: Tensor, wishes: Tensor) -> Tensor:
    return functional.cross_entropy((scores + priors).flatten(0, 1), wishes.flatten())


def _spectrograms(batch: Sequence[Example], random: Random) -> Tensor:
    """Return them at one length, by more of their final silence, and with a few bands and moments hidden."""
    length = max(len(one.frames) for one in batch)
    length += -length % 8  # Each new shape makes PyTorch build new kernels.
    whole = np.stack([np.pad(one.frames, ((0, length - len(one.frames)), (0, 0)), "edge").T for one in batch])
    for one in whole:
        one[random.integers(len(one)) :][: random.integers(8)] = one.mean(dtype=np.float32)
        for start in random.integers(length, size=random.poisson(length / 200)):
            one[:, start : start + random.integers(7)] = one.mean(dtype=np.float32)
    return torch.from_numpy(whole)


def _head_loss(network: HeadNetwork, frames: Tensor, batch: Sequence[Example]) -> Tensor:
    sounds = torch.tensor([sound for one in batch for sound in one.sounds or ()], dtype=torch.long)
    lengths, counts = torch.tensor([(len(one.frames) // 4, len(one.sounds or ())) for one in batch]).T
    spelled, collisions = torch.tensor([(one.sounds is not None, one.collision) for one in batch]).float().T
    scores, odds = network(frames.float())
    spelling = functional.ctc_loss(
        scores.transpose(0, 1), sounds, lengths, counts, reduction="none", zero_infinity=True
    )
    colliding = functional.binary_cross_entropy_with_logits(odds, collisions)
    loss: Tensor = (spelled * spelling / (counts + 4)).mean() + 0.3 * colliding
    return loss


def _writing_loss(network: AdapterNetwork, frames: Tensor, batch: Sequence[Example], vocabulary: Vocabulary) -> Tensor:
    start = [vocabulary.special["startoftranscript"], vocabulary.special["notimestamps"]]
    tokens, written = _padded([np.array([*start, *(one.tokens or ()), vocabulary.end]) for one in batch])
    taught = written[:, 2:] & torch.tensor([one.tokens is not None for one in batch])[:, None]
    states = network.decode(tokens[:, :-1], frames)[:, 1:]
    return network.loss(states[taught], tokens[:, 2:][taught]) if taught.any() else torch.zeros(())


def _fit(network: nn.Module, losses: Losses, checkpoint: Path, seed: int, passes: int, rate: float) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), weight_decay=0.1, fused=True)
    first = 0
    if checkpoint.exists():
        first, weights, moments = steps.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for turn in range(first, passes):
        began, seen = time.monotonic(), []
        random = steps.chance(seed, checkpoint.stem, turn)
        torch.manual_seed(random.integers(2**31))
        for loss, done in losses(random, turn):
            progress = (turn + done) / passes
            optimiser.param_groups[0]["lr"] = rate * min(0.01 + progress / _WARM_UP, 1 - progress)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            seen.append(loss.item())
        took = time.monotonic() - began
        steps.save(checkpoint, (turn + 1, network.state_dict(), optimiser.state_dict()))
        print(
            f"{checkpoint.stem}: pass {turn + 1} of {passes}, loss {np.mean(seen):.4f}, {took:.0f} s",
            flush=True,
        )
    network.eval()
