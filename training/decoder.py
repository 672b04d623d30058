"""Defines Whisper's decoder in PyTorch, frozen at the converted model's weights, with a low-rank adapter to train."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from voicemind.hearing.whisper.adapter import variables

_RANK = 24
_COMMON, _SAMPLED = 3000, 3000  # Tokens.
_MATRICES = (
    *(f"attention/linear_{n}" for n in range(3)),
    *(f"{part}/linear_{n}" for part in ("self_attention", "ffn") for n in range(2)),
)


class AdapterNetwork(nn.Module):
    """Its parameters are the adapter's alone, under the names that the converted model gives its matrices."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        model = {name: np.array(array) for name, array in variables(folder).items() if name.startswith("decoder/")}
        for name in [name for name in model if f"{name}_scale" in model]:
            model[name] = model[name] / model[f"{name}_scale"][:, None]
        self._frozen = {name: torch.from_numpy(array) for name, array in model.items()}
        self._heads = int(model["decoder/num_heads"])
        self._layers = sorted({name.removesuffix("/ffn/linear_0/bias") for name in model if "ffn/linear_0/b" in name})
        for name in (f"{layer}/{matrix}" for layer in self._layers for matrix in _MATRICES):
            height, width = model[f"{name}/weight"].shape
            self.register_parameter(f"{name}/down", nn.Parameter(torch.randn(_RANK, width) / (3 * width) ** 0.5))
            self.register_parameter(f"{name}/up", nn.Parameter(torch.zeros(height, _RANK)))

    def forward(self, tokens: Tensor, written: Tensor, frames: Tensor, heard: Tensor) -> Tensor:
        """Return the state after each token. `written` and `heard` say which tokens and which frames are no padding.

        Only attention sees the padding. All else works on the rows that are left without it, which is a third less.
        """
        x = self._frozen["decoder/embeddings/weight"][tokens]
        x = (x + self._frozen["decoder/position_encodings/encodings"][: tokens.shape[1]])[written]
        for layer in self._layers:
            own = self._linear(f"{layer}/self_attention/linear_0", self._norm(f"{layer}/self_attention", x))
            queries, keys, values = self._by_head(own, written, 3)
            seen = functional.scaled_dot_product_attention(queries, keys, values, is_causal=True)
            x = x + self._linear(f"{layer}/self_attention/linear_1", seen.transpose(1, 2)[written].flatten(1))
            asked = self._linear(f"{layer}/attention/linear_0", self._norm(f"{layer}/attention", x))
            sound = self._linear(f"{layer}/attention/linear_1", frames.flatten(0, 1))
            keys, values = sound.view(*heard.shape, 2, self._heads, -1).permute(2, 0, 3, 1, 4)
            seen = functional.scaled_dot_product_attention(
                self._by_head(asked, written, 1)[0], keys, values, heard[:, None, None]
            )
            x = x + self._linear(f"{layer}/attention/linear_2", seen.transpose(1, 2)[written].flatten(1))
            wide = functional.gelu(self._linear(f"{layer}/ffn/linear_0", self._norm(f"{layer}/ffn", x)))
            x = x + self._linear(f"{layer}/ffn/linear_1", wide)
        return self._norm("decoder", x)

    def loss(self, states: Tensor, wanted: Tensor) -> Tensor:
        """Return the cross entropy. A sample stands for the rare tokens, which would cost as much as the decoder."""
        table = self._frozen["decoder/embeddings/weight"]
        exact = torch.unique(torch.cat([torch.arange(_COMMON), wanted]))
        sampled = torch.randint(_COMMON, len(table), (_SAMPLED,))
        sampled = sampled[~torch.isin(sampled, exact)]
        weights = functional.pad(torch.full(sampled.shape, np.log(len(table) / _SAMPLED)), (len(exact), 0))
        scores = functional.linear(states, table[torch.cat([exact, sampled])], weights)
        return functional.cross_entropy(scores, torch.searchsorted(exact, wanted))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        plain = functional.linear(x, self._frozen[f"{name}/weight"], self._frozen[f"{name}/bias"])
        return plain.addmm_(x @ self.get_parameter(f"{name}/down").T, self.get_parameter(f"{name}/up").T)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        gain, shift = (self._frozen[f"{name}/layer_norm/{part}"] for part in ("gamma", "beta"))
        return functional.layer_norm(x, x.shape[1:], gain, shift)

    def _by_head(self, rows: Tensor, present: Tensor, parts: int) -> Tensor:
        padded = rows.new_zeros(*present.shape, rows.shape[1]).index_put_((present,), rows)
        return padded.view(*present.shape, parts, self._heads, -1).permute(2, 0, 3, 1, 4)
