"""Defines Whisper in PyTorch, frozen at the converted model's weights, with a low-rank adapter to train."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from voicemind.hearing.whisper.adapter import variables

_RANK = 16
_COMMON, _SAMPLED = 3000, 3000  # Tokens.
# A processor that has 16-bit arithmetic multiplies matrices five times as fast with it. Others only emulate it.
_NUMBERS = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class AdapterNetwork(nn.Module):
    """Its parameters are the adapter's alone, under the names that the converted model gives its matrices."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        model = {name: np.array(array) for name, array in variables(folder).items()}
        for name in [name for name in model if f"{name}_scale" in model]:
            model[name] = model[name] / model[f"{name}_scale"][:, None]
        self._frozen = {name: torch.from_numpy(array).to(_NUMBERS) for name, array in model.items()}
        self._heads, self.width = int(model["decoder/num_heads"]), len(model["encoder/conv1/bias"])
        self._layers = sorted({name.removesuffix("/ffn/linear_0/bias") for name in model if "ffn/linear_0/b" in name})
        for name in (name.removesuffix("/weight") for name in model if "/linear_" in name and name.endswith("/weight")):
            height, width = model[f"{name}/weight"].shape
            self.register_parameter(f"{name}/down", nn.Parameter(torch.randn(_RANK, width) / (3 * width) ** 0.5))
            self.register_parameter(f"{name}/up", nn.Parameter(torch.zeros(height, _RANK)))

    def encode(self, spectrograms: Tensor) -> Tensor:
        x = spectrograms.to(_NUMBERS)
        for name, stride in (("encoder/conv1", 1), ("encoder/conv2", 2)):
            x = functional.gelu(functional.conv1d(x, *self._of(name, "weight", "bias"), stride, padding=1))
        x = x.transpose(1, 2).contiguous() + self._frozen["encoder/position_encodings/encodings"][: x.shape[2]]
        return self._through(x)

    def decode(self, tokens: Tensor, frames: Tensor) -> Tensor:
        """Return the state after each token."""
        x = self._frozen["decoder/embeddings/weight"][tokens]
        return self._through(x + self._frozen["decoder/position_encodings/encodings"][: x.shape[1]], frames)

    def loss(self, states: Tensor, wanted: Tensor) -> Tensor:
        """Return the cross entropy. A sample stands for the rare tokens, which would cost as much as the decoder."""
        table = self._frozen["decoder/embeddings/weight"]
        exact = torch.unique(torch.cat([torch.arange(_COMMON), wanted]))
        sampled = torch.randint(_COMMON, len(table), (_SAMPLED,))
        sampled = sampled[~torch.isin(sampled, exact)]
        weights = functional.pad(torch.full(sampled.shape, np.log(len(table) / _SAMPLED)), (len(exact), 0))
        scores = functional.linear(states.float(), table[torch.cat([exact, sampled])].float(), weights)
        return functional.cross_entropy(scores, torch.searchsorted(exact, wanted))

    def _through(self, x: Tensor, frames: Tensor | None = None) -> Tensor:
        half = "encoder" if frames is None else "decoder"
        for layer in (name for name in self._layers if name.startswith(half)):
            own = self._linear(f"{layer}/self_attention/linear_0", self._norm(f"{layer}/self_attention", x))
            x = x + self._linear(f"{layer}/self_attention/linear_1", self._seen(own.chunk(3, 2), half == "decoder"))
            if frames is not None:
                asked = self._linear(f"{layer}/attention/linear_0", self._norm(f"{layer}/attention", x))
                sound = self._linear(f"{layer}/attention/linear_1", frames)
                x = x + self._linear(f"{layer}/attention/linear_2", self._seen((asked, *sound.chunk(2, 2))))
            wide = functional.gelu(self._linear(f"{layer}/ffn/linear_0", self._norm(f"{layer}/ffn", x)))
            x = x + self._linear(f"{layer}/ffn/linear_1", wide)
        return self._norm(half, x)

    def _seen(self, parts: Sequence[Tensor], causal: bool = False) -> Tensor:
        queries, keys, values = (part.view(*part.shape[:2], self._heads, -1).transpose(1, 2) for part in parts)
        # PyTorch's own attention is slower in 16 bits.
        seen = functional.scaled_dot_product_attention(queries.float(), keys.float(), values.float(), is_causal=causal)
        return seen.to(_NUMBERS).transpose(1, 2).flatten(2)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        down, up = (self.get_parameter(f"{name}/{part}").to(_NUMBERS) for part in ("down", "up"))
        rows = x.flatten(0, 1)
        plain = functional.linear(rows, *self._of(name, "weight", "bias"))
        return plain.addmm_(rows @ down.T, up.T).view(*x.shape[:2], -1)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[2:], *self._of(f"{name}/layer_norm", "gamma", "beta"))

    def _of(self, name: str, first: str, second: str) -> tuple[Tensor, Tensor]:
        return self._frozen[f"{name}/{first}"], self._frozen[f"{name}/{second}"]
