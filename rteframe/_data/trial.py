"""Data that is loaded and checked, with the protocol by which systems are tested on it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.messages import NAME_THE_LABELS, collecting_warnings, warn
from rteframe._data.options import Data
from rteframe._data.overlap import SideHashes, overlap_warning, warn_of_shared_texts
from rteframe._data.reading import is_path
from rteframe._data.side import Side
from rteframe._data.side_summary import SideSummary
from rteframe._data.sources import benchmark_name, load_side
from rteframe._data.splits import folds_join_clusters, folds_join_spellings, sample
from rteframe._data.training import load_training
from rteframe._data.trial_notes import trial_notes
from rteframe._data.units import with_units
from rteframe._parts.factory import Factory
from rteframe._version import __version__


@frozen(slots=False, eq=False)
class Trial:
    """A training side and a test side. Under cross-validation, both are the same side."""

    data: Data
    factory: Factory
    # None where nothing is trained.
    train: Side | None
    test: Side
    # In place of `train`, what a fitted system remembers of its training side.
    trained_on: SideSummary | None = None
    # The warnings that loading the data gave.
    warnings: Sequence[str] = ()

    @property
    def protocol(self) -> str:
        if self.data.cv is None:
            return "test"
        if self.data.cv == "group":
            return "cv:group"
        return f"cv:{self.data.cv},seed={self.factory.seed}"

    @property
    def table(self) -> str:
        """The id of the leaderboard table. Runs share one if they have the same test side, units and folds.

        A rule for folds counts only where it changes them, so that equal folds always give an equal id.
        """
        facts: list[Any] = [self.test.digest, self.protocol]
        if folds_join_spellings(self.test, self.data.cv):
            facts.append("twins")
        if folds_join_clusters(self.test, self.data.cv):
            facts.append("clusters")
        if self.test.units is not None:
            facts.append(self.test.units.tolist())
        return digest(*facts)[:12]

    def signature(self, system: str) -> str:
        """All that a run's result depends on, given the signature of its system."""
        train = self.train.identity if self.train else "none"
        sides = f"train={train}|test={self.test.identity}"
        return f"{system}|protocol={self.protocol}|{sides}|seed={self.factory.seed}|rteframe={__version__}"

    @property
    def benchmark(self) -> str | None:
        """The name of the dataset, where the test side is the whole of that dataset's."""
        is_whole = self.data.test is None and self.data.cv is None and self.data.limit is None
        return benchmark_name(self.data) if is_whole else None

    @property
    def folds_answers(self) -> bool:
        """Whether systems answer in three classes and the test side has two."""
        return self.factory.classes > self.test.classes

    @property
    def notes(self) -> list[str]:
        return trial_notes(self.train, self.test, self.data.cv)

    @cached_property
    def overlap_warning(self) -> str | None:
        if self.train is None or self.data.cv:
            return None
        return overlap_warning(SideHashes.of(self.train), self.test)


def load_trial(
    data: Data, factory: Factory, load_train: bool = True, learns: bool = True, may_fold: bool = False
) -> Trial:
    """Read both sides, or without `load_train` only the test side.

    `learns` says whether some system will learn from the data. Only then can leaving a topic out leak.
    `may_fold` allows a test side of two classes where `data` asks for three.
    """
    with collecting_warnings() as warnings:
        train: Side | None = None
        if data.cv:
            train = test = _load_for_folds(data, factory, learns)
        else:
            if load_train:
                train = load_training(data, factory, needs_units=False)
            test = _load_test(data, factory, may_fold)
    if train is not None and train.task != test.task:
        raise InputError(f"{train.name} is {train.task} data and {test.name} is {test.task} data. They must match.")
    return Trial(data, factory, train, test, warnings=warnings)


def _load_for_folds(data: Data, factory: Factory, learns: bool) -> Side:
    side = load_training(data, factory)
    if data.test is not None:
        warn("--cv cross-validates on the training set, so --test is not used.")
    if data.cv == "group" and side.task == "search" and learns:
        warn_of_shared_texts(side)
    return side


def _load_test(data: Data, factory: Factory, may_fold: bool) -> Side:
    test = load_side(data, "test", factory, may_be_two_way=may_fold)
    if test is None:
        raise InputError("there is nothing to test on. Add --test PATH, or --cv 5 to cross-validate on --train.")
    if test.unlabelled == len(test):
        name = data.test if is_path(data.test) else test.name
        raise InputError(f"{name} has no labels. To label it, use `rteframe predict`. {NAME_THE_LABELS}")
    return sample(with_units(test, data.unit), data.limit, factory.seed)
