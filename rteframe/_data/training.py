"""The training side that a `Data` names: loading it, and saying how to load it again."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from rteframe._base.errors import InputError
from rteframe._data.options import Data
from rteframe._data.reading import is_path
from rteframe._data.side import Side
from rteframe._data.sources import benchmark_name, load_side, reader_of
from rteframe._data.splits import sample
from rteframe._data.units import has_units, with_units
from rteframe._parts.factory import Factory


def has_explicit_training(data: Data) -> bool:
    """Whether the user named a training side."""
    return data.name is not None or data.train is not None


def has_training_or_default(data: Data) -> bool:
    """The same; but where no data at all is named, the demonstration's training side counts."""
    return data.train is not None or benchmark_name(data) is not None


def load_training(data: Data, factory: Factory, needs_units: bool = True) -> Side:
    """The training side, sampled if there is a limit. Without `needs_units`, it may lack the column `data.unit`."""
    whole = load_side(data, "train", factory)
    if whole is None:
        raise InputError("there is nothing to train on. Add --train PATH, or --data NAME for its training set.")
    if data.unit is not None and (needs_units or has_units(whole, data.unit)):
        whole = with_units(whole, data.unit)
    sampled = sample(whole, data.train_limit or data.limit, factory.seed)
    if sampled is whole:
        return whole
    return evolve(sampled, sampled_from=whole.digest)


def training_name(data: Data, train: Side) -> str:
    """What messages call the training side: its path as the user gave it, or else its own name."""
    return str(data.train) if is_path(data.train) else train.name


def training_reader(data: Data, factory: Factory) -> str | None:
    """The spec of the reader that the training file is read with, if the user named one."""
    reader = reader_of(data, "train")
    if is_path(data.train) and reader and isinstance(reader, str):
        return factory.part("reader", reader).spec
    return None


def training_recipe(data: Data, factory: Factory, train: Side | None) -> dict[str, Any] | None:
    """The arguments of a `Data` that gives this training side again; None if it or its reader came from Python."""
    # Every other option is kept as it was given.
    options = evolve(
        data, name=None, train=None, test=None, cv=None, reader=None, train_reader=None, test_reader=None, unit=None
    )
    if train is not None:
        options = evolve(options, unit=train.unit_column)
        if data.train is None:
            options = evolve(options, name=benchmark_name(data))
        elif is_path(data.train) and isinstance(reader_of(data, "train"), str | None):
            options = evolve(options, train=str(Path(data.train).absolute()), reader=training_reader(data, factory))
        else:
            return None
    return asdict(options, filter=lambda _, value: value is not None)
