"""A natural language inference model's probability of entailment."""

import functools
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators
from numpy.typing import NDArray

from rteframe import InputError, Pairs, Untracked, files
from rteframe_neural import models
from rteframe_neural.deberta import skip_unused_positions
from rteframe_neural.windows import Encoding, encode, token_limit

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_PROBE = ("The ferry to Oslo left at noon.", "The ferry left.")
# A Dask worker's threads share one loaded model, which is not safe to call twice at once.
_ONE_AT_A_TIME = threading.Lock()


@functools.lru_cache(2)
def load(model: str, version: str, precision: str, device: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name, arguments = models.source(model, version)
    with models.loading(model):
        network, report = AutoModelForSequenceClassification.from_pretrained(
            name, dtype=getattr(torch, precision), output_loading_info=True, **arguments
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **arguments)
    if report["missing_keys"]:
        raise InputError(
            f"the model {model!r} has no trained classifier, so its scores would be random. Name an NLI model."
        )
    network = network.to(models.choose_device(device)).eval()
    skip_unused_positions(network, tokenizer(*_PROBE, return_tensors="pt").to(network.device))
    return tokenizer, network


def entailment_class(names: Mapping[int, str], label: str | None) -> int:
    """Models order their classes differently, so the class is found by name."""

    def wanted(number: int, name: str) -> bool:
        if label is not None:
            return label.lower() in (name.lower(), str(number))
        try:
            return bool(files.parse_label(name))
        except KeyError:
            return False

    if len(found := [number for number, name in names.items() if wanted(number, name)]) != 1:
        classes = ", ".join(f"{number} = {name}" for number, name in sorted(names.items()))
        raise InputError(f"nli cannot tell which class means entailment: {classes}. Say which with nli:label=NUMBER.")
    return int(found[0])


def _batches(encodings: Sequence[Encoding], size: int) -> Iterator[list[int]]:
    order = sorted(range(len(encodings)), key=lambda place: len(encodings[place]["input_ids"]))
    return (order[start : start + size] for start in range(0, len(order), size))


@define
class Nli:
    """An NLI model's probability of entailment.

    `model` is any sequence classifier, by its name on the Hugging Face hub or its folder. `label` names the
    entailment class where the model does not. A text that is too long for the model, or for `max_length`, is
    scored in overlapping windows and takes the highest. `precision=bfloat16` is faster on hardware that has it.
    """

    version: ClassVar[str] = "1"
    cache: ClassVar[bool] = True
    reads_terms: ClassVar[bool] = False
    columns: ClassVar[tuple[str, ...]] = ("entailment", "windowed")
    tallies: ClassVar[Mapping[str, str]] = {
        "windowed": "had a text too long for the model, which was scored in windows"
    }
    pairs_per_call: ClassVar[int] = 256

    model: str = DEFAULT_MODEL
    revision: str = "main"
    label: str | None = None
    precision: models.Precision = "float32"
    max_length: int | None = field(default=None, validator=validators.optional(validators.ge(16)))
    batch_size: Untracked[int] = field(default=16, validator=validators.ge(1))
    device: Untracked[str] = "auto"

    @property
    def tolerance(self) -> float:
        return models.TOLERANCES[self.precision]

    def identity(self) -> str:
        models.require("torch", "transformers")
        return models.exact_version(self.model, self.revision)

    def score(self, pairs: Pairs) -> NDArray[np.float64]:
        with _ONE_AT_A_TIME:
            tokenizer, network = load(self.model, self.identity(), self.precision, self.device)
            limit = token_limit(tokenizer, network.config)
            limit = min(limit, self.max_length or limit)
            encoded = encode(tokenizer, pairs.texts.raw, pairs.hypotheses.raw, limit, pairs.ids)
            flat = [window for windows in encoded for window in windows]
            probabilities = self._probabilities(tokenizer, network, flat)
        sizes = np.array(list(map(len, encoded)))
        return np.column_stack([np.maximum.reduceat(probabilities, np.cumsum(sizes) - sizes), sizes > 1])

    def _probabilities(self, tokenizer: Any, network: Any, encodings: Sequence[Encoding]) -> NDArray[np.float64]:
        import torch

        lone_logit = network.config.num_labels == 1
        column = 0 if lone_logit else entailment_class(network.config.id2label, self.label)
        probabilities = np.empty(len(encodings))
        with torch.inference_mode():
            for places in _batches(encodings, self.batch_size):
                inputs = tokenizer.pad([encodings[place] for place in places], return_tensors="pt")
                logits = network(**inputs.to(network.device)).logits.cpu().double()
                probabilities[places] = (logits.sigmoid() if lone_logit else logits.softmax(dim=1))[:, column].numpy()
        return probabilities
