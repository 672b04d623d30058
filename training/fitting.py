"""Fits the networks to their examples, saving after each pass so that a stopped run loses one pass at most."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import steps
from training.examples import Example
from training.networks import DetectorNetwork, HeadNetwork
from training.scenes import Scene
from training.steps import Random

_HEAD_BATCH = 48
_DETECTOR_BATCH = 16
_WARM_UP = 0.05

Losses = Callable[[Random], Iterator[tuple[Tensor, float]]]  # One pass: each batch's loss, and the share that is done.


def fit_head(examples: Sequence[Example], checkpoint: Path, seed: int, passes: int) -> HeadNetwork:
    torch.manual_seed(seed)
    network = HeadNetwork(examples[0].encoding.shape[1])
    lengths = np.array([len(example.encoding) for example in examples])

    def losses(random: Random) -> Iterator[tuple[Tensor, float]]:
        # Examples of about one length share a batch, which wastes little on padding.
        order = np.argsort(lengths * random.uniform(0.9, 1.1, len(lengths)))
        batches = np.array_split(order, max(1, len(order) // _HEAD_BATCH))
        for done, index in enumerate(random.permutation(len(batches))):
            yield _head_loss(network, [examples[one] for one in batches[index]], random), done / len(batches)

    _fit(network, losses, checkpoint, seed, passes, rate=2e-3)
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


def _head_loss(network: HeadNetwork, batch: Sequence[Example], random: Random) -> Tensor:
    encodings = nn.utils.rnn.pad_sequence([torch.from_numpy(one.encoding) for one in batch], batch_first=True)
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
