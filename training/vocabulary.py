"""Spells text in the very tokens that Whisper was trained to write, with the vocabulary of a converted model."""

import json
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, pre_tokenizers

_WORDS = r"""'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"""


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        tokens: list[str] = json.loads((folder / "vocabulary.json").read_bytes())
        self.end = tokens.index("<|endoftext|>")
        self.special = {token[2:-2]: index for index, token in enumerate(tokens[self.end :], self.end)}
        ids = {token: index for index, token in enumerate(tokens[: self.end])}
        # Tokens are numbered in the order in which they were merged.
        halves = ((token[:cut], token[cut:]) for token in ids for cut in range(1, len(token)))
        merges = [(left, right) for left, right in halves if left in ids and right in ids]
        tokenizer = Tokenizer(models.BPE(ids, merges, byte_level=True, ignore_merges=True))
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORDS))
        self._tokenizer = tokenizer.compile()

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)
