"""Reading a classifier's outputs: which is which class, and how each becomes a probability."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rteframe import InputError, files

CLASSES = ("entailment", "neutral", "contradiction")


def require_usable_head(configuration: Mapping[str, Any], has_answers: bool, model: str) -> None:
    """A token classifier's weights fit a sequence classifier, so they load without complaint and mean nothing."""
    architecture = (configuration.get("architectures") or [""])[0]
    if architecture.endswith("ForTokenClassification"):
        raise InputError(
            f"the model {model!r} labels each token ({architecture}), so it has no score for a pair. "
            "Name a sequence classifier, such as an NLI model."
        )
    if has_answers:
        if not configuration.get("is_encoder_decoder") or architecture.endswith("ForSequenceClassification"):
            raise InputError(f"answers= is for a sequence-to-sequence model, and {model!r} is not one.")
    elif architecture.endswith("ForConditionalGeneration"):
        raise InputError(
            f"the model {model!r} answers in words. Give its input as template=, and its words for entailed and "
            "not entailed as answers=, such as answers=yes+no."
        )


def _class_of(name: str, names: Mapping[int, str]) -> str | bool | None:
    try:
        return files.parse_class(name, names.values())
    except KeyError:
        return None


def _listed(names: Mapping[int, str]) -> str:
    return ", ".join(f"{number} = {name}" for number, name in sorted(names.items()))


def class_places(names: Mapping[int, str], label: str | None) -> list[int]:
    """The outputs for the three classes, or for entailment alone. Models order them differently, so names decide."""
    if len(names) == 1:
        return [0]
    meanings = {number: _class_of(name, names) for number, name in names.items()}

    def outputs_for(name: str) -> list[int]:
        return [number for number, meaning in meanings.items() if meaning == name]

    entailment = outputs_for("entailment")
    others = [outputs_for("neutral"), outputs_for("contradiction")]
    if label is not None:
        entailment = [number for number, name in names.items() if label.lower() in (name.lower(), str(number))]
    if len(entailment) != 1:
        raise InputError(
            f"nli cannot tell which class means entailment: {_listed(names)}. Say which with nli:label=NUMBER."
        )
    if all(len(found) == 1 and found != entailment for found in others):
        return entailment + [found[0] for found in others]
    return entailment


def require_three_classes(names: Mapping[int, str], label: str | None, model: str) -> None:
    if len(names) < len(CLASSES) or len(class_places(names, label)) < len(CLASSES):
        raise InputError(
            f"--classes 3 needs a model whose labels name entailment, neutral and contradiction, and {model!r} has "
            f"{_listed(names)}. Use another model or two classes, or correct id2label in a copy's config.json."
        )


def class_values(logits: NDArray[np.float64], problem_type: str | None, places: Sequence[int]) -> NDArray[np.float64]:
    """A column for each class, by the rule of transformers' text-classification pipeline."""
    from scipy.special import expit, softmax

    if problem_type == "regression":
        values = logits
    elif problem_type == "multi_label_classification" or logits.shape[1] == 1:
        values = expit(logits)
    else:
        values = softmax(logits, axis=1)
    if len(places) == len(CLASSES):
        return values[:, places]
    entailment = values[:, places[0]]
    return np.column_stack([entailment, 1 - entailment, np.zeros(len(values))])
