"""Defines the networks in PyTorch. The hub runs them with NumPy, from the weights that `export` writes."""

from pathlib import Path

import torch
from safetensors.numpy import save
from torch import Tensor, nn
from torch.nn import functional

from voicemind.hearing.detector import FEATURES
from voicemind.hearing.phonemes.dictionary import PHONEMES
from voicemind.language.understanding.reader import Lexicon
from voicemind.trained import FORMAT


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.across = nn.Conv1d(width, width, 7, padding="same", groups=width)
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        # As an image with its channels last, which PyTorch convolves many times faster on a CPU.
        image = x.unsqueeze(1).permute(0, 3, 1, 2)
        mixed = functional.conv2d(
            image, self.across.weight.unsqueeze(2), self.across.bias, padding=(0, 3), groups=x.shape[2]
        )
        mixed = functional.layer_norm(mixed.squeeze(2).transpose(1, 2), x.shape[2:])
        return x + _dropped(self.narrow(self.widen(mixed).relu()), 0.1 * self.training)


class HeadNetwork(nn.Module):
    def __init__(self, inputs: int = 512, width: int = 256) -> None:
        super().__init__()
        self.enter = nn.Linear(2 * inputs, width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(5))
        self.leave = nn.Linear(width, len(PHONEMES) + 1)

    def forward(self, encodings: Tensor) -> tuple[Tensor, Tensor]:
        """Return the phonemes' log probabilities, and the log odds of a collision."""
        x = self.enter(_dropped(encodings, 0.1 * self.training).reshape(len(encodings), encodings.shape[1] // 2, -1))
        for block in self.blocks:
            x = block(x)
        scores = self.leave(functional.layer_norm(x, x.shape[2:]))
        return scores[:, :, :-1].log_softmax(2), scores[:, :, -1].mean(1)


class ReaderNetwork(nn.Module):
    def __init__(self, lexicon: Lexicon, inputs: int = 384, width: int = 176) -> None:
        super().__init__()
        self.enter = nn.Linear(inputs, width)
        self.pieces = nn.Embedding(len(lexicon.pieces) + 1, width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(3))
        self.attend = nn.Linear(width, 2)
        self.leave = nn.Linear(width + inputs, len(lexicon.meanings) + 1)
        self.alone = nn.Linear(width, 1)
        nn.init.normal_(self.pieces.weight, std=0.05)

    def forward(self, states: Tensor, rows: Tensor, present: Tensor) -> Tensor:
        """Return the scores of a first and a second wish. `present` is 0 for padding."""
        states = _dropped(states, 0.2 * self.training)
        x = self.enter(states) + self.pieces(rows * (torch.rand(rows.shape) >= 0.2 * self.training))
        for block in self.blocks:
            x = block(x * present)
        x = _dropped(functional.layer_norm(x, x.shape[2:]), 0.15 * self.training)
        shares = self.attend(x).masked_fill(~present, -torch.inf).softmax(1)
        scores: Tensor = self.leave(shares.transpose(1, 2) @ torch.cat([x, states], 2))
        scores[:, 1, :1] = self.alone(x.masked_fill(~present, -torch.inf).amax(1))
        return scores


class DetectorNetwork(nn.Module):
    """Each layer looks at the present and twice as far back as the one before, so together they recall 2.5 s."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.enter = nn.Linear(FEATURES, width)
        self.layers = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(7))
        self.leave = nn.Linear(width, 1)

    def forward(self, features: Tensor) -> Tensor:
        x = self.enter(features).relu()
        for depth, layer in enumerate(self.layers):
            past = functional.pad(x, (0, 0, 2**depth, 0))[:, : x.shape[1]]
            x = x + layer(torch.cat([x, past], 2)).relu()
        scores: Tensor = self.leave(x)
        return scores[:, :, 0]


def _dropped(x: Tensor, share: float) -> Tensor:
    """Zero a share of the channels for the whole of each example."""
    return x * ((torch.rand(len(x), 1, x.shape[2]) >= share) / (1 - share)) if share else x


def export(network: nn.Module, file: Path) -> None:
    weights = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    file.write_bytes(save(weights, {"format": FORMAT}))
