"""A natural language inference model's probabilities of entailment, neutral and contradiction."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators
from numpy.typing import NDArray

from rteframe import InputError, Pairs, Untracked
from rteframe_neural import batches, heads, models, tokens
from rteframe_neural.deberta import skip_unused_positions
from rteframe_neural.windows import Encoding, encode, regroup, token_limit

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_PROBE = ("The ferry to Oslo left at noon.", "The ferry left.")
_NO_TOKEN = -1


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
    tokens.require_vocabulary(tokenizer, model)
    tokens.read_specials_as_text(tokenizer)
    config = network.config.get_text_config()
    if getattr(config, "pad_token_id", None) is None:
        # A decoder reads its last token that is not padding, and takes no batch unless it is told which that is.
        config.pad_token_id = _NO_TOKEN
    network = network.to(models.choose_device(device)).eval()
    skip_unused_positions(network, tokenizer(*_PROBE, return_tensors="pt").to(network.device))
    return tokenizer, network


def _logits(tokenizer: Any, network: Any, encodings: Sequence[Encoding], batch_size: int) -> NDArray[np.float64]:
    import torch

    padded = batches.padding_is_harmless(tokenizer, network)
    lengths = [len(each["input_ids"]) for each in encodings]
    logits = np.empty((len(encodings), network.config.num_labels))
    with torch.inference_mode():
        for places in batches.group(lengths, batch_size, batches.token_budget(network), padded):
            inputs = tokenizer.pad([encodings[place] for place in places], padding=padded, return_tensors="pt")
            logits[places] = network(**inputs.to(network.device)).logits.cpu().double().numpy()
    return logits


@define
class Nli(models.Pinned):
    """An NLI model's probability of entailment.

    `model` is any sequence classifier, by its name on the Hugging Face hub or its folder. `label` names the
    entailment class where the model does not. A text that is too long for the model, or for `max_length`, is
    scored in overlapping windows and takes the highest. `precision=bfloat16` is faster on hardware that has it.
    With three classes it also gives the probabilities of neutral and contradiction.
    """

    version: ClassVar[str] = "2"
    cache: ClassVar[bool] = True
    reads_terms: ClassVar[bool] = False
    receives: ClassVar[tuple[str, ...]] = ("classes",)
    class_columns: ClassVar[tuple[str, ...]] = heads.CLASSES
    columns: ClassVar[tuple[str, ...]] = (*heads.CLASSES, "windowed")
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
    classes: int = 2

    def identity(self) -> str:
        models.require("torch", "transformers")
        version = super().identity()
        if self.classes == 3:  # Checked here, as cached scores need no call to `score`.
            heads.require_three_classes(models.class_names(self.model, version), self.label, self.model)
        return version

    @property
    def gives_probabilities(self) -> bool:
        return models.configuration(self.model, self.identity()).get("problem_type") != "regression"

    def score(self, pairs: Pairs) -> NDArray[np.float64]:
        with models.ONE_AT_A_TIME:
            tokenizer, network = load(self.model, self.identity(), self.precision, self.device)
            places = heads.class_places(network.config.id2label, self.label)
            limit = token_limit(tokenizer, network)
            limit = min(limit, self.max_length or limit)
            encoded = encode(tokenizer, pairs.texts.raw, pairs.hypotheses.raw, limit, pairs.ids)
            logits = _logits(tokenizer, network, [window for windows in encoded for window in windows], self.batch_size)
        values = heads.class_values(logits, network.config.problem_type, places)
        rows = []
        for windows in regroup(values, encoded):
            most_entailing = windows[windows[:, 0].argmax()]
            rows.append((*most_entailing, len(windows) > 1))
        return np.array(rows)
