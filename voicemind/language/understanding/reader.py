"""Runs the trained reader, which says what a sentence wishes for, or that it is talk.

It reads the frozen encoder's state for each piece of a word, in order, so it sees a "not" or a "you have to say".
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from voicemind.language.understanding.encoder import Encoder
from voicemind.trained import EAR, Floats, Network, damaged, softmax


class Lexicon(msgspec.Struct, frozen=True):
    version: int
    meanings: list[str]  # By the names under [phrases]. Talk comes before them.
    pieces: list[str]  # Those of everyday words. Each has a vector of its own, after one that all others share.


class Reader:
    def __init__(self, encoder: Path, ear: Path = EAR) -> None:
        self._encoder = Encoder(encoder)
        self._network = Network(ear / "reader.safetensors")
        try:
            lexicon = msgspec.json.decode((ear / "reader.json").read_bytes(), type=Lexicon)
        except (OSError, msgspec.DecodeError) as error:
            raise damaged(ear / "reader.json", error) from error
        self.meanings = lexicon.meanings
        self._rows = {piece: row for row, piece in enumerate(lexicon.pieces, 1)}

    def is_everyday(self, word: str) -> bool:
        return all(piece in self._rows for piece in self._encoder.pieces([word]))

    def probabilities(self, words: Sequence[str]) -> Floats:
        """Return those of talk and of each meaning: a row for the first wish, and a row for a second."""
        network, pieces = self._network, self._encoder.pieces(words)
        states = self._encoder.states(pieces)
        own = network.weights["pieces.weight"][[self._rows.get(piece, 0) for piece in pieces]]
        mixed = network.mixed(network.linear("enter", states) + own)
        wishes = softmax(network.linear("attend", mixed).T) @ np.hstack([mixed, states])
        scores = network.linear("leave", wishes)
        scores[1, 0] = network.linear("alone", mixed.max(axis=0))[0]
        return softmax(scores)
