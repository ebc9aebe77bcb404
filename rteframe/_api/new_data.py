"""Reading new pairs for a system that was trained on others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from rteframe._api.plans import Plan
from rteframe._base.errors import InputError
from rteframe._base.messages import collecting_warnings, warn
from rteframe._data.options import Data
from rteframe._data.reading import is_path, read_source
from rteframe._data.side import Side
from rteframe._data.sources import reader_of
from rteframe._parts.factory import DEFAULT_LANGUAGE, Factory
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.retrieval import check_pair_count


def check_settings(data: Data, seed: int, pipeline: Pipeline) -> None:
    """A system that was fitted earlier keeps its own settings, so others are refused."""
    factory = pipeline.factory
    if data.classes > factory.classes:
        raise InputError(f"{pipeline.name} was fitted on two classes, so it cannot give three.")
    if data.language not in (DEFAULT_LANGUAGE, factory.language):
        raise InputError(f"{pipeline.name} was fitted for {factory.language}. Leave out --language, or fit it again.")
    if seed not in (0, factory.seed):
        raise InputError(f"{pipeline.name} was fitted with seed {factory.seed}. Leave out --seed, or fit it again.")
    if data.train_limit is not None:
        raise InputError(f"{pipeline.name} has its training set already. Leave out --train-limit.")


def rereadable(source: Any) -> Any:
    """`choose_reader` reads a source several times, which an iterator does not allow."""
    return list(source) if isinstance(source, Iterator) else source


def _try_reading(source: Any, reader: str | None, factory: Factory, needs_labels: bool) -> Side | None:
    try:
        with collecting_warnings(silent=True):
            return read_source(source, reader, factory, needs_labels=needs_labels)
    except InputError:
        return None


def _difference(first: Side, second: Side, needs_labels: bool) -> str | None:
    """In what two readings of one file differ."""
    if len(first) != len(second) or first.task != second.task:
        return "pairs"
    every = np.arange(len(first))
    strings = zip(("texts", "hypotheses"), first.layout.strings(every), second.layout.strings(every), strict=True)
    for role, one, other in strings:
        if one != other:
            return role
    both_labelled = not first.gold.blind and not second.gold.blind
    if needs_labels and both_labelled and not np.array_equal(first.gold_class_at(every), second.gold_class_at(every)):
        return "labels"
    return None


def choose_reader(source: Any, data: Data, plan: Plan, needs_labels: bool) -> Any:
    """The user's reader; or else the training side's, unless the usual reading of the file gives other pairs."""
    given = reader_of(data, "test")
    if given is not None or plan.reader is None or source is None:
        return given
    factory = plan.pipeline.factory
    as_trained = _try_reading(source, plan.reader, factory, needs_labels)
    if as_trained is None:
        return None
    usual = _try_reading(source, None, factory, needs_labels)
    what = source if is_path(source) else "the data"
    difference = usual and _difference(as_trained, usual, needs_labels)
    if usual and difference:
        raise InputError(
            f"{what} can be read in two ways, which give other {difference}. Say which: --reader {plan.reader} reads "
            f"it as the training set was read, and --reader {usual.reader} in the usual way."
        )
    if ":" in plan.reader:
        warn(f"{what} is read as the training set was, by {plan.reader}. --reader says otherwise.")
    return plan.reader


def read_unlabelled(source: Any, data: Data, plan: Plan) -> Side:
    """Every pair of a source that is to be labelled."""
    factory = plan.pipeline.factory
    source = rereadable(source)
    side = read_source(source, choose_reader(source, data, plan, needs_labels=False), factory, needs_labels=False)
    check_pair_count(side, plan.pipeline.retriever)
    return side.with_classes(factory.classes)
