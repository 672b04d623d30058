"""Runs the sentence encoder, which gives each piece of a word a vector for what it means in its sentence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, models

from voicemind.errors import Problem
from voicemind.trained import Floats


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena, options.log_severity_level = 1, False, 4
        options.add_session_config_entry("session.disable_prepacking", "1")  # 9 MB less, for a millisecond more.
        try:
            self._tokenizer = Tokenizer(models.WordPiece(folder / "vocab.txt")).compile()
            pieces = (folder / "vocab.txt").read_text(encoding="utf-8").splitlines()
            self._ids = {piece: number for number, piece in enumerate(pieces)}
            weights = str(folder / "onnx/model_quantized.onnx")
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self.states(["[CLS]", "[SEP]", "[UNK]"])  # The first run is slow, and shows a damaged vocabulary.
        except Exception as error:  # onnxruntime's errors share no other base.
            raise Problem(f"{folder} is damaged. `voicemind models remove {folder.name}` clears it away.") from error

    def pieces(self, words: Sequence[str]) -> list[str]:
        """Return the words as pieces that the model knows, between the marks of a sentence's start and end."""
        encoded = map(self._tokenizer.encode, ("[CLS]", *words, "[SEP]"))
        return [piece for word in encoded for piece in self._tokenizer.decode_tokens(word)]

    def states(self, pieces: Sequence[str]) -> Floats:
        """Return a vector for each piece. The model scales its numbers by batch, so there are no batches."""
        ids = np.array([[self._ids[piece] for piece in pieces]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, inputs)[0][0])
