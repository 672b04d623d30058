"""Fits the networks to their examples, saving after each pass so that a stopped run loses one pass at most."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training import steps
from training.decoder import AdapterNetwork
from training.dictation import Dictation
from training.examples import Example
from training.lessons import Lesson
from training.networks import DetectorNetwork, HeadNetwork, ReaderNetwork
from training.scenes import Scene
from training.steps import Random
from voicemind.hearing.whisper.vocabulary import Vocabulary
from voicemind.language.understanding.reader import Lexicon

_HEAD_BATCH = 48
_ADAPTER_BATCH = 32
_READER_BATCH = 96
_DETECTOR_BATCH = 16
_WARM_UP = 0.05

T = TypeVar("T", Example, Dictation, Lesson)
Losses = Callable[[Random], Iterator[tuple[Tensor, float]]]  # One pass: each batch's loss, and the share that is done.


def fit_head(examples: Sequence[Example], checkpoint: Path, seed: int, passes: int) -> HeadNetwork:
    torch.manual_seed(seed)
    network = HeadNetwork(examples[0].encoding.shape[1])

    def losses(random: Random) -> Iterator[tuple[Tensor, float]]:
        for batch, done in _batches(examples, _HEAD_BATCH, random):
            yield _head_loss(network, batch, random), done

    _fit(network, losses, checkpoint, seed, passes, rate=2e-3)
    return network


def fit_adapter(dictations: Sequence[Dictation], model: Path, checkpoint: Path, seed: int, passes: int) -> nn.Module:
    torch.manual_seed(seed)
    network, vocabulary = AdapterNetwork(model), Vocabulary(model)
    start = [vocabulary.special["startoftranscript"], vocabulary.special["notimestamps"]]

    def losses(random: Random) -> Iterator[tuple[Tensor, float]]:
        for batch, done in _batches(dictations, _ADAPTER_BATCH, random):
            tokens, written = _padded([np.array(start + one.tokens) for one in batch])
            frames, heard = _padded([one.encoding for one in batch])
            heard[:, 1:] &= torch.rand(heard[:, 1:].shape) > 0.1  # So that no clip can be learned by heart.
            states = network(tokens, written, frames.float(), heard)[written.nonzero()[:, 1] > 0]
            yield (
                network.loss(states, torch.tensor([one for its in batch for one in (*its.tokens, vocabulary.end)])),
                done,
            )

    _fit(network, losses, checkpoint, seed, passes, rate=1.5e-3)
    return network


def fit_reader(
    lessons: Sequence[Lesson], unseen: Sequence[Lesson], lexicon: Lexicon, checkpoint: Path, seed: int, passes: int
) -> ReaderNetwork:
    """Fit the reader, and then scale its scores so that its probabilities come true on the `unseen` sentences."""
    torch.manual_seed(seed)
    network = ReaderNetwork(lexicon)

    def losses(random: Random) -> Iterator[tuple[Tensor, float]]:
        for batch, done in _batches(lessons, _READER_BATCH, random):
            yield _reader_loss(*_read(network, batch)), done

    _fit(network, losses, checkpoint, seed, passes, rate=3e-3)
    with torch.no_grad():
        read = [_read(network, batch) for batch, _ in _batches(unseen, _READER_BATCH, steps.chance(seed))]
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

    def losses(random: Random) -> Iterator[tuple[Tensor, float]]:
        batches = np.array_split(random.permutation(len(scenes)), max(1, len(scenes) // _DETECTOR_BATCH))
        for done, batch in enumerate(batches):
            features, voiced, weights = (
                torch.from_numpy(np.stack(part)).float() for part in zip(*(scenes[one] for one in batch), strict=True)
            )
            yield functional.binary_cross_entropy_with_logits(network(features), voiced, weights), done / len(batches)

    _fit(network, losses, checkpoint, seed, passes, rate=4e-3)
    return network


def _batches(examples: Sequence[T], size: int, random: Random) -> Iterator[tuple[list[T], float]]:
    """Yield each batch and the share that is done. Examples of about one length share one, to waste little padding."""
    order = np.argsort([len(one.encoding) for one in examples] * random.uniform(0.9, 1.1, len(examples)))
    batches = np.array_split(order, max(1, len(order) // size))
    for done, index in enumerate(random.permutation(len(batches))):
        yield [examples[one] for one in batches[index]], done / len(batches)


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


def _head_loss(network: HeadNetwork, batch: Sequence[Example], random: Random) -> Tensor:
    encodings, _ = _padded([one.encoding for one in batch])
    lengths = torch.tensor([len(one.encoding) // 2 for one in batch])
    for row, length in enumerate(lengths):  # A moment is hidden, as a clatter would hide it.
        start = random.integers(2 * int(length))
        encodings[row, start : start + random.integers(5)] = 0
    present = (torch.arange(int(lengths.max())) < lengths[:, None]).unsqueeze(2)
    # Lengths are rounded up, because each new shape makes PyTorch build new kernels.
    extra = -present.shape[1] % 4
    encodings, present = functional.pad(encodings, (0, 0, 0, 2 * extra)), functional.pad(present, (0, 0, 0, extra))
    sounds = torch.tensor([sound for one in batch for sound in one.sounds or ()], dtype=torch.long)
    counts = torch.tensor([len(one.sounds or ()) for one in batch])
    spelled, collisions = torch.tensor([(one.sounds is not None, one.collision) for one in batch]).float().T
    scores, odds = network(encodings.float(), present)
    spelling = functional.ctc_loss(
        scores.transpose(0, 1), sounds, lengths, counts, reduction="none", zero_infinity=True
    )
    colliding = functional.binary_cross_entropy_with_logits(odds, collisions)
    loss: Tensor = (spelled * spelling / (counts + 4)).mean() + 0.3 * colliding
    return loss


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
        for loss, done in losses(random):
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
