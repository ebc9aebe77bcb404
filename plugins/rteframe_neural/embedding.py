"""The cosine of sentence embeddings."""

import functools
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators
from numpy.typing import NDArray

from rteframe import Pairs, Untracked
from rteframe_neural import models
from rteframe_neural.windows import window_starts


@functools.lru_cache(2)
def load(model: str, version: str, precision: str, device: str) -> Any:
    import torch
    from sentence_transformers import SentenceTransformer

    name, arguments = models.source(model, version)
    with models.loading(model):
        return SentenceTransformer(name, device=models.choose_device(device), **arguments).to(getattr(torch, precision))


def _pieces(encoder: Any, sentence: str) -> list[str]:
    """The sentence, or overlapping windows of it where it is too long."""
    tokenizer = encoder.tokenizer
    # A window that starts inside a word may take a few tokens more when it is split again.
    width = encoder.max_seq_length - tokenizer.num_special_tokens_to_add()
    offsets = tokenizer(sentence, add_special_tokens=False, return_offsets_mapping=True, verbose=False)[
        "offset_mapping"
    ]
    if len(offsets) <= width:
        return [sentence]
    width -= 4
    return [sentence[offsets[start][0] : offsets[start + width - 1][1]] for start in window_starts(len(offsets), width)]


@define
class Embedding:
    """The cosine of the two sentences' embeddings.

    `model` is a sentence-transformers model, by its name on the Hugging Face hub or its folder. A sentence
    that is too long for it is encoded in overlapping windows, and the highest cosine is taken.
    """

    version: ClassVar[str] = "1"
    cache: ClassVar[bool] = True
    reads_terms: ClassVar[bool] = False
    columns: ClassVar[tuple[str, ...]] = ("cosine", "windowed")
    tallies: ClassVar[Mapping[str, str]] = {
        "windowed": "had a sentence too long for the model, which was encoded in windows"
    }
    pairs_per_call: ClassVar[int] = 2048

    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    revision: str = "main"
    precision: models.Precision = "float32"
    batch_size: Untracked[int] = field(default=32, validator=validators.ge(1))
    device: Untracked[str] = "auto"
    # A row for each window of each sentence met so far.
    _vectors: dict[str, NDArray[np.float32]] = field(factory=dict, init=False, repr=False)

    @property
    def tolerance(self) -> float:
        return models.TOLERANCES[self.precision]

    def identity(self) -> str:
        models.require("torch", "sentence_transformers")
        return models.exact_version(self.model, self.revision)

    def score(self, pairs: Pairs) -> NDArray[np.float64]:
        if new := [sentence for sentence in pairs.distinct()[0].raw if sentence not in self._vectors]:
            encoder = load(self.model, self.identity(), self.precision, self.device)
            pieces = [_pieces(encoder, sentence) for sentence in new]
            flat = [piece for each in pieces for piece in each]
            vectors = encoder.encode(
                flat, batch_size=self.batch_size, normalize_embeddings=True, show_progress_bar=False
            )
            self._vectors.update(zip(new, np.split(vectors, np.cumsum(list(map(len, pieces)))[:-1]), strict=True))
        cosines = (
            self._vectors[t] @ self._vectors[h].T for t, h in zip(pairs.texts.raw, pairs.hypotheses.raw, strict=True)
        )
        return np.array([(each.max(), each.size > 1) for each in cosines], dtype=float)
