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
from rteframe._files.labels import FOLDED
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
    `classes=3` keeps neutral and contradiction apart. Pairs with one value in the column `unit` are related: they stay
    in one fold, and are resampled together. `train_reader`, `test_reader` and `train_limit` concern one side alone.
    """

    name: str | None = None
    train: Any = field(default=None, kw_only=True, repr=False)
    test: Any = field(default=None, kw_only=True, repr=False)
    cv: Folds | None = field(default=None, kw_only=True, converter=_folds)
    reader: Any = field(default=None, kw_only=True, repr=False)
    limit: int | None = field(default=None, kw_only=True)
    language: str = field(default=DEFAULT_LANGUAGE, kw_only=True, converter=_lower_case)
    classes: int = field(default=2, kw_only=True)
    train_reader: Any = field(default=None, kw_only=True, repr=False)
    test_reader: Any = field(default=None, kw_only=True, repr=False)
    train_limit: int | None = field(default=None, kw_only=True)
    unit: str | None = field(default=None, kw_only=True)

    def __attrs_post_init__(self) -> None:
        for flag, limit in (("--limit", self.limit), ("--train-limit", self.train_limit)):
            if limit is not None and limit < 1:
                raise InputError(f"{flag} takes a number of pairs from 1 up, not {limit}.")
        if self.classes not in (2, 3):
            raise InputError(f"--classes takes 2 or 3, not {self.classes}.")
        if self.unit is not None and not (isinstance(self.unit, str) and self.unit.strip()):
            raise InputError("--unit takes the name of one column.")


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


def reader_of(data: Data, side: SideName) -> Any:
    return getattr(data, f"{side}_reader") or data.reader


def load_side(data: Data, side: SideName, factory: Factory) -> Side | None:
    if (source := getattr(data, side)) is not None:
        return with_classes(read_source(source, reader_of(data, side), factory, side), data.classes)
    if (name := benchmark_name(data)) is None:
        return None
    benchmark = find_benchmark(name, factory)
    source = getattr(benchmark, side)
    with factory.part("dataset", name).guard():
        source = source() if callable(source) else source
    read = read_source(source, benchmark.reader, factory, side)
    read = evolve(read, name=f"{name} {side}", notes=[*read.notes, *filter(None, [benchmark.note])])
    return with_classes(read, data.classes)


def with_classes(side: Side, classes: int) -> Side:
    """The side as it is judged: two-way, with a note where that folds its labels, or three-way."""
    if classes == 2:
        folded = side.gold.contradiction is not None and 0 < len(side.gold.contradiction) < side.negative
        return evolve(side, notes=[*side.notes, FOLDED]) if folded and FOLDED not in side.notes else side
    if side.task == "search":
        raise InputError(f"--classes 3 is for pairs, and {side.name} is search data.")
    if side.gold.contradiction is None:
        raise InputError(
            f"{side.name} does not say which of its negatives are neutral and which are contradictions, so it has two "
            "classes. Name a table's own labels with --reader table:positive=A,neutral=B,contradiction=C."
        )
    return evolve(side, classes=3, notes=[note for note in side.notes if note != FOLDED])
