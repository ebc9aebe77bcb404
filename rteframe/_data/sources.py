"""Naming data: registered datasets, and what a user asks to train and test on."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from rteframe._base.errors import InputError, PluginError
from rteframe._data.dataset import Dataset
from rteframe._data.reading import SideName, is_path, read_source
from rteframe._data.side import Side
from rteframe._data.splits import Folds
from rteframe._parts.factory import DEFAULT_LANGUAGE, Factory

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


def _lower_case(name: str) -> str:
    return name.lower()


def _folds(given: int | str | None) -> Folds | None:
    if given is None:
        return None
    if given == "group":
        return "group"
    if not str(given).isdecimal() or int(given) < 2:
        raise InputError(f"--cv takes a number of folds from 2 up, or the word group, not {given!r}.")
    return int(given)


@frozen(eq=False)
class Data:
    """What to train and test on: a dataset's `name`, or your own `train` and `test`, or a mix.

    A side is a path, a `Dataset`, a DataFrame, a Hugging Face dataset, or an iterable of mappings or of
    `(text, hypothesis, label)`. With `cv`, the training side is cross-validated in place of testing.
    """

    name: str | None = None
    train: Any = field(default=None, kw_only=True, repr=False)
    test: Any = field(default=None, kw_only=True, repr=False)
    cv: Folds | None = field(default=None, kw_only=True, converter=_folds)
    reader: Any = field(default=None, kw_only=True, repr=False)
    limit: int | None = field(default=None, kw_only=True)
    language: str = field(default=DEFAULT_LANGUAGE, kw_only=True, converter=_lower_case)

    def __attrs_post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise InputError(f"--limit takes a number of pairs from 1 up, not {self.limit}.")


def input_paths(*sources: Any) -> list[Any]:
    return list(filter(is_path, sources))


def as_data(given: Data | str | None) -> Data:
    if given is None or isinstance(given, str):
        return Data(given)
    if not isinstance(given, Data):
        raise InputError("data must be a dataset's name or rteframe.Data(train=..., test=...).")
    return given


def benchmark_name(data: Data) -> str | None:
    return data.name or (DEFAULT_DATASET if data.train is None and data.test is None else None)


def find_benchmark(name: str, factory: Factory) -> Benchmark:
    if name not in factory.registry.names("dataset") and Path(name).exists():
        raise InputError(f"--data takes a dataset's name. For {name}, use --train or --test.")
    entry = factory.registry.entry("dataset", name)
    if not isinstance(entry.target, Benchmark):
        raise PluginError(f"dataset {name!r} of plugin {entry.plugin} is not an rteframe.Benchmark.")
    return entry.target


def load_side(data: Data, side: SideName, factory: Factory) -> Side | None:
    if (source := getattr(data, side)) is not None:
        return read_source(source, data.reader, factory, side)
    if (name := benchmark_name(data)) is None:
        return None
    benchmark = find_benchmark(name, factory)
    source = getattr(benchmark, side)
    with factory.part("dataset", name).guard():
        source = source() if callable(source) else source
    read = read_source(source, benchmark.reader, factory, side)
    return evolve(read, name=f"{name} {side}", notes=[*read.notes, *filter(None, [benchmark.note])])
