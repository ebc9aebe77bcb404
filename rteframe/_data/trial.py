"""Data that is loaded and checked, with the protocol by which systems are tested on it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.messages import NAME_THE_LABELS, counted, warn
from rteframe._data.leaks import warn_of_overlap, warn_of_shared_texts
from rteframe._data.reading import is_path
from rteframe._data.side import Side
from rteframe._data.sources import Data, benchmark_name, load_side, reader_of
from rteframe._data.splits import has_twins, sample
from rteframe._parts.factory import Factory
from rteframe._version import __version__


def table_of(test: Side, protocol: str, joins_twins: bool = False) -> str:
    """Folds that keep twin texts together differ from those of release 0.1.0, and so does their table."""
    return digest(test.digest, protocol, *["twins"] * joins_twins)[:12]


@frozen(eq=False)
class Trial:
    data: Data
    factory: Factory
    # None where nothing is learned here.
    train: Side | None
    test: Side
    # In its place, what a fitted system remembers of its training side.
    trained_on: dict[str, Any] | None = None

    @property
    def protocol(self) -> str:
        if self.data.cv is None:
            return "test"
        return "cv:group" if self.data.cv == "group" else f"cv:{self.data.cv},seed={self.factory.seed}"

    @property
    def table(self) -> str:
        return table_of(self.test, self.protocol, self.joins_twins)

    @property
    def joins_twins(self) -> bool:
        return isinstance(self.data.cv, int) and has_twins(self.test)

    def signature(self, system: str) -> str:
        train = self.train.identity if self.train else "none"
        sides = f"train={train}|test={self.test.identity}"
        return f"{system}|protocol={self.protocol}|{sides}|seed={self.factory.seed}|rteframe={__version__}"

    @property
    def benchmark(self) -> str | None:
        """The name of the dataset, where the test side is the whole of that dataset's."""
        whole = self.data.test is None and self.data.cv is None and self.data.limit is None
        return benchmark_name(self.data) if whole else None

    @property
    def training_name(self) -> str:
        return str(self.data.train) if is_path(self.data.train) else (self.train or self.test).name

    @property
    def training_recipe(self) -> dict[str, Any] | None:
        """The arguments of a `Data` that has this training side, or None where it was in memory."""
        data = self.data
        recipe: dict[str, Any] = {"limit": data.limit, "language": data.language}
        recipe |= {"classes": data.classes, "train_limit": data.train_limit}
        if self.train is None:
            return recipe
        if data.train is None:
            return {**recipe, "name": benchmark_name(data)}
        if not is_path(data.train) or not isinstance(reader := reader_of(data, "train"), str | None):
            return None
        reader = reader and self.factory.part("reader", reader).spec
        return {**recipe, "train": str(Path(data.train).absolute()), "reader": reader}

    @property
    def notes(self) -> list[str]:
        notes = [*(self.train.notes if self.train else ()), *self.test.notes]
        for side in filter(None, [self.train, self.test]):
            if side.unlabelled:
                unlabelled = counted(side.unlabelled, "unlabelled pair")
                notes.append(f"{side.name} has {unlabelled}, neither trained on nor scored.")
        if self.joins_twins:
            notes.append("Texts that differ only in case, spacing or Unicode form were kept in one fold.")
        return list(dict.fromkeys(notes))


def load_training(data: Data, factory: Factory) -> Side:
    train = load_side(data, "train", factory)
    if train is None:
        raise InputError("there is nothing to train on. Add --train PATH, or --data NAME for its training side.")
    part = sample(train, data.train_limit or data.limit, factory.seed)
    return train if part is train else evolve(part, sampled_from=train.digest)


def load_trial(data: Data, factory: Factory, trains: bool = True, learns: bool = True) -> Trial:
    """Without `trains` no training side is read, and without `learns` it only gives the baseline."""
    train = load_training(data, factory) if trains or data.cv else None
    if data.cv and train is not None:
        if data.test is not None:
            warn("--cv cross-validates on the training side, so --test is not used.")
        if data.cv == "group" and learns:
            warn_of_shared_texts(train)
        return Trial(data, factory, train, train)
    test = load_side(data, "test", factory)
    if test is None:
        raise InputError("there is nothing to test on. Add --test PATH, or --cv 5 to cross-validate on --train.")
    if test.unlabelled == len(test):
        name = data.test if is_path(data.test) else test.name
        raise InputError(f"{name} has no labels. To label it, use `rteframe predict`. {NAME_THE_LABELS}")
    test = sample(test, data.limit, factory.seed)
    if train is not None:
        if train.task != test.task:
            raise InputError(f"{train.name} is {train.task} data and {test.name} is {test.task} data. They must match.")
        if learns:
            warn_of_overlap(train, test)
    return Trial(data, factory, train, test)


def names_training(data: Data) -> bool:
    return data.train is not None or benchmark_name(data) is not None
