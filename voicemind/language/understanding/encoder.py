"""Runs the sentence encoder, which gives sentences of like meaning vectors that lie close together."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from voicemind.errors import Problem
from voicemind.language.understanding.model import VOCABULARY, WEIGHTS

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena, options.log_severity_level = 1, False, 4
        options.add_session_config_entry("session.disable_prepacking", "1")  # 9 MB less, for a millisecond more.
        try:
            pieces = (folder / VOCABULARY).read_text(encoding="utf-8").splitlines()
            self._ids = {piece: number for number, piece in enumerate(pieces)}
            self._ends = self._ids["[CLS]"], self._ids["[SEP]"]
            self._session = onnxruntime.InferenceSession(str(folder / WEIGHTS), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no other base.
            raise Problem(f"{folder} is damaged. `voicemind models remove {folder.name}` clears it away.") from error

    def encode(self, words: Sequence[str]) -> Vectors:
        """Return the unit vector of one sentence. The model scales its numbers by batch, so there are no batches."""
        ids = np.array(
            [[self._ends[0], *(one for word in words for one in self._pieces(word)), self._ends[1]]], np.int64
        )
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    def _pieces(self, word: str) -> Iterator[int]:
        """Yield the word as the longest pieces that the model knows, from its start, as BERT's WordPiece does."""
        mark = ""
        while word:
            end = next((end for end in range(len(word), 0, -1) if mark + word[:end] in self._ids), None)
            yield self._ids[mark + word[:end] if end else "[UNK]"]
            word, mark = word[end or len(word) :], "##"
