"""Where a side comes from: a registered dataset, or the user's own source."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from rteframe._base.errors import InputError, PluginError
from rteframe._data.dataset import Dataset
from rteframe._data.options import Data
from rteframe._data.reading import SideName, read_source
from rteframe._data.side import Side
from rteframe._files.labels import FOLDED
from rteframe._parts.factory import Factory

DEFAULT_DATASET = "demo"


@frozen
class Published:
    """Figures that someone else reported on a dataset's test side."""

    system: str
    source: str
    metrics: Mapping[str, float]
    groups: Mapping[str, Mapping[str, float]] = field(factory=dict)


@frozen(kw_only=True)
class Benchmark:
    """A dataset with a name. Each side is a path or a `Dataset`, or a function that gives one when needed."""

    description: str
    train: Path | Dataset | Callable[[], Path | Dataset]
    test: Path | Dataset | Callable[[], Path | Dataset]
    reader: str | None = None
    note: str | None = None
    published: Sequence[Published] = ()
    resources: Sequence[Any] = ()


def benchmark_name(data: Data) -> str | None:
    """The dataset that the user named, or the default one if they gave no data at all."""
    if data.name:
        return data.name
    return DEFAULT_DATASET if data.train is None and data.test is None else None


def find_benchmark(name: str, factory: Factory) -> Benchmark:
    if name not in factory.registry.names("dataset") and Path(name).exists():
        raise InputError(f"--data takes a dataset's name. For {name}, use --train or --test.")
    entry = factory.registry.entry("dataset", name)
    if not isinstance(entry.target, Benchmark):
        raise PluginError(f"dataset {name!r} of plugin {entry.plugin} is not an rteframe.Benchmark.")
    return entry.target


def reader_of(data: Data, side: SideName) -> Any:
    """The reader that the user named for one side, if any."""
    own = data.train_reader if side == "train" else data.test_reader
    return own or data.reader


def load_side(data: Data, side: SideName, factory: Factory, may_be_two_way: bool = False) -> Side | None:
    """The whole of one side: the user's own source, or else the named dataset's. None if there is neither.

    A side that has two classes where three were asked for is refused, unless it `may_be_two_way`.
    """
    source = data.train if side == "train" else data.test
    name = benchmark_name(data)
    if source is not None:
        loaded = read_source(source, reader_of(data, side), factory, side)
    elif name is not None:
        loaded = _read_benchmark(name, side, factory)
    else:
        return None
    has_two_classes = loaded.task == "pairs" and loaded.gold.contradiction is None
    if data.classes == 2 or (has_two_classes and may_be_two_way):
        return _as_two_way(loaded)
    return _as_three_way(loaded)


def _read_benchmark(name: str, side: SideName, factory: Factory) -> Side:
    benchmark = find_benchmark(name, factory)
    source = benchmark.train if side == "train" else benchmark.test
    with factory.part("dataset", name).guard():
        if callable(source):
            source = source()
    loaded = read_source(source, benchmark.reader, factory, side)
    notes = list(loaded.notes)
    if benchmark.note:
        notes.append(benchmark.note)
    return evolve(loaded, name=f"{name} {side}", notes=notes)


def _as_two_way(side: Side) -> Side:
    """The side, with a note if it has both neutral pairs and contradictions, which now count as one class."""
    contradictions = side.gold.contradiction
    has_both = contradictions is not None and 0 < len(contradictions) < side.negative
    if has_both and FOLDED not in side.notes:
        return evolve(side, notes=[*side.notes, FOLDED])
    return side


def _as_three_way(side: Side) -> Side:
    if side.task == "search":
        raise InputError(f"--classes 3 is for pairs, and {side.name} is search data.")
    if side.gold.contradiction is None:
        raise InputError(
            f"{side.name} does not say which of its negatives are neutral and which are contradictions, so it has two "
            "classes. Name a table's own labels with --reader table:positive=A,neutral=B,contradiction=C."
        )
    return side.with_classes(3)
