"""A natural language inference model's probabilities of entailment, neutral and contradiction."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators
from numpy.typing import NDArray

from rteframe import InputError, Pairs, Untracked
from rteframe_neural import batches, heads, models, tokens
from rteframe_neural.answers import find_answers
from rteframe_neural.deberta import skip_unused_positions
from rteframe_neural.inputs import Encoding, Templated, TwoSequences, check_template
from rteframe_neural.windows import encode, regroup, token_limit

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_PROBE = ("The ferry to Oslo left at noon.", "The ferry left.")
_NO_TOKEN = -1


@functools.lru_cache(2)
def load(model: str, version: str, precision: str, device: str, generates: bool) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

    kind = AutoModelForSeq2SeqLM if generates else AutoModelForSequenceClassification
    name, arguments = models.source(model, version)
    with models.loading(model):
        network, report = kind.from_pretrained(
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


def _class_logits(network: Any, inputs: Any) -> Any:
    return network(**inputs).logits


def _logits(
    tokenizer: Any, network: Any, read: Callable[[Any, Any], Any], encodings: Sequence[Encoding], batch_size: int
) -> NDArray[np.float64]:
    """A row for each input. `read` calls the network on one batch."""
    import torch

    padded = batches.padding_is_harmless(tokenizer, network)
    lengths = [len(each["input_ids"]) for each in encodings]
    rows: dict[int, list[float]] = {}
    with torch.inference_mode():
        for places in batches.group(lengths, batch_size, batches.token_budget(network), padded):
            inputs = tokenizer.pad([encodings[place] for place in places], padding=padded, return_tensors="pt")
            rows.update(zip(places, read(network, inputs.to(network.device)).tolist(), strict=True))
    return np.array([rows[place] for place in range(len(encodings))])


@define
class Nli(models.Pinned):
    """An NLI model's probability of entailment.

    `model` is any sequence classifier, by its name on the Hugging Face hub or its folder. `label` names the
    entailment class where the model does not. A text that is too long for the model, or for `max_length`, is
    scored in overlapping windows and takes the highest. `precision=bfloat16` is faster on hardware that has it.
    With three classes it also gives the probabilities of neutral and contradiction.

    `template` lays a pair out as one string, with {text} and {hypothesis} in it. A sequence-to-sequence model also
    needs `answers`, its words for entailed and not entailed, such as `yes+no`.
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
    template: str | None = field(default=None)
    answers: tuple[str, ...] | None = field(default=None)

    @template.validator
    def _check_template(self, _: object, template: str | None) -> None:
        if template is not None:
            check_template(template)

    @answers.validator
    def _check_answers(self, _: object, answers: tuple[str, ...] | None) -> None:
        if answers is None:
            return
        if len(answers) != 2:
            raise ValueError("answers= takes two words, for entailed and not entailed, such as answers=yes+no.")
        if self.template is None:
            raise ValueError("answers= needs template=, the question that the model was trained to answer.")
        if self.label is not None:
            raise ValueError("label= is for a classifier. With answers=, the first word means entailment.")
        if self.classes == 3:
            raise ValueError("a model with two answers= cannot give three classes.")

    def identity(self) -> str:
        models.require("torch", "transformers")
        is_restored = bool(self._commits)
        version = super().identity()
        # The model is checked here too, as cached scores need no call to `score`. A saved system opens without it.
        if not is_restored:
            self._check_head(version)
        if self.classes == 3:
            heads.require_three_classes(models.class_names(self.model, version), self.label, self.model)
        return version

    def _check_head(self, version: str) -> None:
        heads.require_usable_head(models.configuration(self.model, version), bool(self.answers), self.model)

    @property
    def gives_probabilities(self) -> bool:
        return models.configuration(self.model, self.identity()).get("problem_type") != "regression"

    def score(self, pairs: Pairs) -> NDArray[np.float64]:
        version = self.identity()
        self._check_head(version)
        with models.ONE_AT_A_TIME:
            tokenizer, network = load(self.model, version, self.precision, self.device, bool(self.answers))
            if self.answers:
                read, places = find_answers(tokenizer, network, self.answers).logits, [0]
            else:
                read, places = _class_logits, heads.class_places(network.config.id2label, self.label)
            input_format = Templated(tokenizer, self.template) if self.template else TwoSequences(tokenizer)
            limit = token_limit(tokenizer, network)
            encoded = encode(input_format, pairs, min(limit, self.max_length or limit))
            inputs = [window for windows in encoded for window in windows]
            logits = _logits(tokenizer, network, read, inputs, self.batch_size)
        values = heads.class_values(logits, network.config.problem_type, places)
        rows = []
        for windows in regroup(values, encoded):
            most_entailing = windows[windows[:, 0].argmax()]
            rows.append((*most_entailing, len(windows) > 1))
        return np.array(rows)
