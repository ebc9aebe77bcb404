"""Data that is loaded and checked, with the protocol by which systems are tested on it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.messages import NAME_THE_LABELS, collecting_warnings, counted, warn
from rteframe._data.leaks import warn_of_shared_texts
from rteframe._data.overlap import SideHashes, overlap_warning
from rteframe._data.reading import is_path
from rteframe._data.side import Side
from rteframe._data.sources import Data, benchmark_name, load_side, reader_of
from rteframe._data.splits import has_twins, joins_texts, sample, shared_by_groups
from rteframe._data.units import has_units, with_units
from rteframe._parts.factory import Factory
from rteframe._version import __version__


@frozen(slots=False, eq=False)
class Trial:
    data: Data
    factory: Factory
    # None where nothing is learned here.
    train: Side | None
    test: Side
    # In its place, what a fitted system remembers of its training side.
    trained_on: dict[str, Any] | None = None
    # Those that were raised while it was loaded.
    warnings: Sequence[str] = ()

    @property
    def protocol(self) -> str:
        if self.data.cv is None:
            return "test"
        return "cv:group" if self.data.cv == "group" else f"cv:{self.data.cv},seed={self.factory.seed}"

    @property
    def table(self) -> str:
        """Runs share a table if they have the same test side, units and folds.

        Each rule for folds is named only where it has an effect, so that runs from before the rule stay comparable.
        """
        facts: list[Any] = [self.test.digest, self.protocol]
        if self._joins_twins:
            facts.append("twins")
        if self._joins_clusters:
            facts.append("clusters")
        if self.test.units is not None:
            facts.append(self.test.units.tolist())
        return digest(*facts)[:12]

    @property
    def _joins_twins(self) -> bool:
        return isinstance(self.data.cv, int) and has_twins(self.test)

    @property
    def _joins_clusters(self) -> bool:
        """Whether keeping clusters whole changes what the folds train on."""
        if self.data.cv == "group":
            return bool(shared_by_groups(self.test).any())
        return self.data.cv is not None and joins_texts(self.test)

    @cached_property
    def overlap_warning(self) -> str | None:
        if self.train is None or self.data.cv:
            return None
        return overlap_warning(SideHashes.of(self.train), self.test)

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
        if self.train.unit_column is not None:
            recipe["unit"] = self.train.unit_column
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
        return list(dict.fromkeys([*notes, *self._notes_on_clusters()]))

    def _notes_on_clusters(self) -> list[str]:
        notes, test = [], self.test
        if self._joins_twins:
            notes.append("Texts that differ only in case, spacing or Unicode form were kept in one fold.")
        if test.units is not None:
            units = counted(int(test.units.max()) + 1, "unit")
            notes.append(f"Column {test.unit_column!r} of {test.name} gives {units}.")
        if self._joins_clusters:
            shared = "a text or a hypothesis" if test.units is None else "a unit, a text or a hypothesis"
            if test.clusters.ignores_hypotheses or test.task == "search":
                shared = "a text" if test.units is None else "a unit or a text"
            if self.data.cv == "group":
                notes.append(f"Pairs that share {shared} with the group left out were not trained on.")
            else:
                notes.append(f"Pairs that share {shared} were kept in one fold.")
        if test.clusters.ignores_hypotheses:
            notes.append(
                f"Shared hypotheses would join most of {test.name}, so folds and intervals keep to shared texts."
            )
        elif self.train is not None and self.train.clusters.ignores_hypotheses:
            notes.append(
                f"Shared hypotheses would join most of {self.train.name}, so any folds of it keep to shared texts."
            )
        return notes


def load_training(data: Data, factory: Factory, needs_units: bool = True) -> Side:
    """Without `needs_units`, the side may lack the column of `data.unit`."""
    train = load_side(data, "train", factory)
    if train is None:
        raise InputError("there is nothing to train on. Add --train PATH, or --data NAME for its training side.")
    if data.unit is not None and (needs_units or has_units(train, data.unit)):
        train = with_units(train, data.unit)
    part = sample(train, data.train_limit or data.limit, factory.seed)
    return train if part is train else evolve(part, sampled_from=train.digest)


def _load_test(data: Data, factory: Factory) -> Side:
    test = load_side(data, "test", factory)
    if test is None:
        raise InputError("there is nothing to test on. Add --test PATH, or --cv 5 to cross-validate on --train.")
    if test.unlabelled == len(test):
        name = data.test if is_path(data.test) else test.name
        raise InputError(f"{name} has no labels. To label it, use `rteframe predict`. {NAME_THE_LABELS}")
    return sample(with_units(test, data.unit), data.limit, factory.seed)


def _load_sides(data: Data, factory: Factory, trains: bool, learns: bool) -> tuple[Side | None, Side]:
    if data.cv:
        side = load_training(data, factory)
        if data.test is not None:
            warn("--cv cross-validates on the training side, so --test is not used.")
        if data.cv == "group" and side.task == "search" and learns:
            warn_of_shared_texts(side)
        return side, side
    train = load_training(data, factory, needs_units=False) if trains else None
    test = _load_test(data, factory)
    if train is not None and train.task != test.task:
        raise InputError(f"{train.name} is {train.task} data and {test.name} is {test.task} data. They must match.")
    return train, test


def load_trial(data: Data, factory: Factory, trains: bool = True, learns: bool = True) -> Trial:
    """Without `trains` no training side is read, and without `learns` it only gives the baseline."""
    with collecting_warnings() as warnings:
        train, test = _load_sides(data, factory, trains, learns)
    return Trial(data, factory, train, test, warnings=warnings)


def names_training(data: Data) -> bool:
    return data.train is not None or benchmark_name(data) is not None
