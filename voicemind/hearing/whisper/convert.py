"""Turns OpenAI's Whisper weights, as Hugging Face holds them, into a CTranslate2 model, with NumPy alone."""

# ruff: noqa: ANN401  (CTranslate2's specs and safetensors have no types.)

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from voicemind.downloads import install
from voicemind.errors import Problem, importing
from voicemind.hearing.whisper.adapter import quantized

SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")

_ROWS_AT_ONCE = 4096  # The token embedding alone is 100 MB as floats.


def loadable(folder: Path, models: Path) -> Path:
    """Return a folder that CTranslate2 can load, converting published weights once into a copy of their own."""
    weights = (folder / "model.safetensors").resolve()
    if not weights.is_file() or (folder / "vocabulary.json").is_file():
        return folder
    stamp = hashlib.sha256(f"{weights} {weights.stat().st_mtime_ns}".encode()).hexdigest()[:8]
    return install(models / f"{folder.absolute().name}-{stamp}", lambda work: convert(folder, work / "converted"))


def convert(source: Path, target: Path) -> Path:
    """Write the model in `source` as 8-bit weights in the folder `target`, and return that folder."""
    try:
        spec = _spec(source)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise Problem(
            f"{source} holds no Whisper model that can be read ({error}). "
            f"It needs {', '.join(SOURCE_FILES)}: download them again."
        ) from error
    target.mkdir(exist_ok=True)
    spec.save(str(target))
    return target


def _spec(source: Path) -> Any:
    with importing("ctranslate2"):
        from ctranslate2.specs import WhisperSpec  # Only here, as it loads PyTorch if that is installed: 190 MB.

    config, generation, tokenizer = (json.loads((source / name).read_bytes()) for name in SOURCE_FILES[:3])
    weights = _Weights(source / "model.safetensors")
    sizes = (config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)

    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize()
    return spec


def _fill_encoder(encoder: Any, weights: "_Weights") -> None:
    weights.convolution(encoder.conv1, "encoder.conv1")
    weights.convolution(encoder.conv2, "encoder.conv2")
    encoder.position_encodings.encodings = weights.read("encoder.embed_positions.weight")
    weights.norm(encoder.layer_norm, "encoder.layer_norm")
    for index, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layers.{index}")


def _fill_decoder(decoder: Any, weights: "_Weights") -> None:
    embedding = weights.quantized("decoder.embed_tokens.weight")
    decoder.embeddings.weight, decoder.embeddings.weight_scale = embedding
    decoder.projection.weight, decoder.projection.weight_scale = embedding
    decoder.position_encodings.encodings = weights.read("decoder.embed_positions.weight")
    weights.norm(decoder.layer_norm, "decoder.layer_norm")
    for index, layer in enumerate(decoder.layer):
        name = f"decoder.layers.{index}"
        _fill_layer(layer, weights, name)
        weights.norm(layer.attention.layer_norm, f"{name}.encoder_attn_layer_norm")
        for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
            weights.linear(linear, *(f"{name}.encoder_attn.{part}_proj" for part in parts))


def _fill_layer(layer: Any, weights: "_Weights", name: str) -> None:
    weights.norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
    for linear, parts in zip(layer.self_attention.linear, (["q", "k", "v"], ["out"]), strict=True):
        weights.linear(linear, *(f"{name}.self_attn.{part}_proj" for part in parts))
    weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    weights.linear(layer.ffn.linear_0, f"{name}.fc1")
    weights.linear(layer.ffn.linear_1, f"{name}.fc2")


class _Weights:
    """This reads a safetensors file, and opens it afresh each time so that its pages never pile up in memory."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def _open(self) -> Any:
        return safe_open(self._file, framework="numpy")

    def read(self, name: str, rows: slice = slice(None)) -> NDArray[np.float32]:
        with self._open() as tensors:
            return np.array(tensors.get_slice(f"model.{name}")[rows], dtype=np.float32)

    def quantized(self, *names: str) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """Return the named matrices stacked as one 8-bit matrix, and the scale of each of its rows."""
        blocks = []
        for name in names:
            with self._open() as tensors:
                height = tensors.get_slice(f"model.{name}").get_shape()[0]
            for top in range(0, height, _ROWS_AT_ONCE):
                blocks.append(quantized(self.read(name, slice(top, min(top + _ROWS_AT_ONCE, height)))))
        return np.concatenate([rows for rows, _ in blocks]), np.concatenate([scales for _, scales in blocks])

    def linear(self, spec: Any, *names: str) -> None:
        spec.weight, spec.weight_scale = self.quantized(*(f"{name}.weight" for name in names))
        no_bias = np.zeros(len(spec.weight) // len(names), np.float32)  # Whisper's key projections have no bias.
        spec.bias = np.concatenate([no_bias if "k_proj" in name else self.read(f"{name}.bias") for name in names])

    def convolution(self, spec: Any, name: str) -> None:
        spec.weight, spec.bias = self.read(f"{name}.weight"), self.read(f"{name}.bias")

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.read(f"{name}.weight"), self.read(f"{name}.bias")
