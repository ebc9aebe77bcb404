"""Where data comes from: registered datasets, files, and records in memory."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias

from attrs import field, frozen

from rteframe._base.errors import InputError, PluginError
from rteframe._base.messages import listing, warn
from rteframe._data.building import Pair
from rteframe._data.dataset import Dataset
from rteframe._data.splits import Folds
from rteframe._parts.factory import DEFAULT_LANGUAGE, Factory
from rteframe._parts.part import Part

SideName: TypeAlias = Literal["train", "test"]
DEFAULT_DATASET = "demo"
_RECORDS_READER = "table"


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


def load_side(data: Data, side: SideName, factory: Factory) -> Dataset | None:
    if (source := getattr(data, side)) is not None:
        return read_source(source, data.reader, factory, side)
    if (name := benchmark_name(data)) is None:
        return None
    benchmark = find_benchmark(name, factory)
    source = getattr(benchmark, side)
    with factory.part("dataset", name).guard():
        source = source() if callable(source) else source
    dataset = read_source(source, benchmark.reader, factory, side)
    dataset.name = f"{name} {side}"
    if benchmark.note and benchmark.note not in dataset.notes:
        dataset.notes.append(benchmark.note)
    return dataset


def read_source(source: Any, reader: Any, factory: Factory, side: SideName = "test") -> Dataset:
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str | os.PathLike):
        return _read_path(Path(source), reader, factory, side)
    if not isinstance(source, Iterable):
        raise InputError(f"data must be a path, a Dataset or records, not {type(source).__name__}.")
    if not hasattr(source, "columns") and not hasattr(source, "features"):
        rest = iter(source)
        first = next(rest, ())
        source = chain([first], rest)
        if not isinstance(first, Mapping):
            return Dataset.from_pairs(map(_as_pair, source))
    part = factory.part("reader", reader or _RECORDS_READER, side=side)
    if not hasattr(part.specimen, "read_records"):
        raise InputError(f"{part} reads files only, not records in memory.")
    with part.guard():
        return _finish(part.specimen.read_records(source), part)


def _as_pair(given: Any) -> Pair:
    if not isinstance(given, tuple | list) or not 2 <= len(given) <= len(Pair._fields):
        raise InputError("data in memory must hold mappings, or tuples of (text, hypothesis, label).")
    return Pair(*given)


def _finish(result: Any, reader: Part) -> Dataset:
    dataset = result if isinstance(result, Dataset) else Dataset.from_pairs(Pair(*pair) for pair in result)
    dataset.reader = reader.name
    return dataset


def _read_path(path: Path, reader: Any, factory: Factory, side: SideName) -> Dataset:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path}: is a pipe or a device, and a reader needs a file. Save it first.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: cannot be read: permission denied.")
    return read_with(factory.part("reader", reader or _detect(path, factory), side=side), path)


def read_with(part: Part, path: Path) -> Dataset:
    try:
        with part.guard(f"on {path}"):
            dataset = _finish(part.main(part.specimen)(path), part)
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from error
    dataset.name = "/".join(path.absolute().parts[-2:]).lstrip("/")
    return dataset


def reader_claims(path: Path, factory: Factory) -> dict[str, float]:
    """How sure each reader is that a path is in its format, from 0 to 1."""
    claims: dict[str, float] = {}
    for entry in factory.registry.entries("reader"):
        if hasattr(entry.target, "detect"):
            try:
                part = factory.part("reader", entry)
                with part.guard(f"on {path}"):
                    claims[entry.name] = max(claims.get(entry.name, 0), float(part.specimen.detect(path) or 0))
            except (PluginError, InputError) as error:
                warn(str(error))
    return claims


def _detect(path: Path, factory: Factory) -> str:
    claims = reader_claims(path, factory)
    best = [name for name, claim in claims.items() if claim > 0 and claim == max(claims.values())]
    if len(best) > 1:
        raise InputError(f"{path}: several readers could read this ({listing(best)}). Name one with --reader.")
    if not best:
        readers = listing(factory.registry.names("reader"))
        raise InputError(
            f"{path}: no reader knows this {'folder' if path.is_dir() else 'file'}. Name one with --reader: {readers}."
        )
    return best[0]
