"""The cosine of sentence embeddings."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from attrs import define, field, validators
from numpy.typing import NDArray

from rteframe import Pairs, Untracked
from rteframe_neural import encoder, models


@define
class Embedding(models.Pinned):
    """The cosine of the two sentences' embeddings.

    `model` is a sentence-transformers model, by its name on the Hugging Face hub or its folder. A sentence
    that is too long for it is encoded in overlapping windows, and the highest cosine is taken. Where the
    model has prompts, the text is its document and the hypothesis its query.
    """

    version: ClassVar[str] = "2"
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

    def identity(self) -> str:
        models.require("torch", "sentence_transformers")
        return super().identity()

    def score(self, pairs: Pairs) -> NDArray[np.float64]:
        with models.ONE_AT_A_TIME:
            loaded = encoder.load(self.model, self.identity(), self.precision, self.device)
            if pairs.task == "search":  # Each hypothesis meets the same texts again.
                loaded.make_room(len(pairs.corpus))
            texts = loaded.vectors(pairs.texts.raw, "document", self.batch_size)
            hypotheses = loaded.vectors(pairs.hypotheses.raw, "query", self.batch_size)
        cosines = (text @ hypothesis.T for text, hypothesis in zip(texts, hypotheses, strict=True))
        return np.array([(each.max(), each.size > 1) for each in cosines], dtype=float)
