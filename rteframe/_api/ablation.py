"""Ablation: one system, and the same system without each of its scorers or without some of its features."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeAlias

import numpy as np
from attrs import evolve

from rteframe._api.evaluation import trial_for
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import collecting_warnings, suggestion
from rteframe._data.options import Data
from rteframe._data.pairs import Features
from rteframe._parts.factory import Factory
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System

# For the name of each feature, the label of the scorer that gives it.
_Scorers: TypeAlias = Mapping[str, str]
# In `drop`, this stands for each of the decider's own feature groups.
_DECIDERS_GROUPS = "groups"
# A spec has a colon before its first equals sign, and a pattern that reaches into a spec has a wildcard there.
_NAMED_GROUP = re.compile(r"(?P<name>[^:=*?\[]+)=(?P<patterns>.+)")


def whole_system(systems: Sequence[System], drop: Sequence[str], factory: Factory) -> Pipeline:
    """The system to ablate, with the checks that need no run of it."""
    if len(systems) != 1:
        raise InputError(f"--ablate takes one system, and these options make {len(systems)}.")
    whole = assemble(systems[0], factory)
    if not drop and len(whole.scorers) < 2:
        raise InputError("--ablate needs a system with several scorers. To drop a scorer's columns, use --drop NAME.")
    if _DECIDERS_GROUPS in drop and whole.decider.tags.feature_groups is None:
        raise InputError(f"the decider {whole.decider.name} has no feature groups. Name the columns with --drop NAME.")
    return whole


def reduced_systems(whole: Pipeline, features: Sequence[str], drop: Sequence[str]) -> list[System]:
    """A system for each item of `drop`, or else for each scorer. `features` are those of the whole system's run."""
    scorers = {feature: _scorer_of(feature, whole) for feature in features}
    groups: dict[str, list[str]] = {}
    if not drop:
        groups = {part.label: _features_of(part.label, scorers) for part in whole.scorers}
    for item in drop:
        found = _groups_of_decider(whole, scorers) if item == _DECIDERS_GROUPS else _named_group(item, scorers)
        for name, members in found.items():
            if groups.setdefault(name, members) != members:
                raise InputError(f"--drop has two groups that are named {name!r}. Give each its own name.")
    return [_without(whole, name, members, scorers) for name, members in groups.items()]


def _scorer_of(feature: str, whole: Pipeline) -> str:
    """A feature is named `scorer` or `scorer/column`, and a scorer's label may hold a slash too."""
    labels = [part.label for part in whole.scorers if f"{feature}/".startswith(f"{part.label}/")]
    return max(labels, key=len)


def _features_of(label: str, scorers: _Scorers) -> list[str]:
    return [feature for feature, scorer in scorers.items() if scorer == label]


def _groups_of_decider(whole: Pipeline, scorers: _Scorers) -> dict[str, list[str]]:
    feature_groups = whole.decider.tags.feature_groups
    assert feature_groups is not None
    names = list(scorers)
    with whole.decider.guard("in feature_groups"):
        groups = feature_groups(Features(np.empty((0, len(names))), names, list(scorers.values())))
        return {str(name): [names[place] for place in places] for name, places in groups.items() if len(places)}


def _named_group(item: str, scorers: _Scorers) -> dict[str, list[str]]:
    """The group that `NAME=PATTERN+PATTERN` describes. Without a name, the patterns are its name."""
    named = _NAMED_GROUP.fullmatch(item)
    name, patterns = named.groups() if named else (item, item)
    # A plus sign may also be part of one scorer's label.
    members = _matching(patterns, scorers)
    if members:
        return {name: members}
    for pattern in patterns.split("+"):
        matched = _matching(pattern, scorers)
        if not matched:
            known = {each for feature, scorer in scorers.items() for each in _names_of(feature, scorer)}
            raise InputError(f"--drop {pattern!r} matches no feature of the system. {suggestion(pattern, known)}")
        members += matched
    return {name: list(dict.fromkeys(members))}


def _names_of(feature: str, scorer: str) -> list[str]:
    """A feature answers to its whole name, to its scorer and to its column."""
    return [feature, scorer, feature.removeprefix(f"{scorer}/")]


def _matching(pattern: str, scorers: _Scorers) -> list[str]:
    return [
        feature
        for feature, scorer in scorers.items()
        if any(name == pattern or fnmatchcase(name, pattern) for name in _names_of(feature, scorer))
    ]


def _without(whole: Pipeline, group: str, dropped: Sequence[str], scorers: _Scorers) -> System:
    """A scorer that would have no feature left is taken out of the system, so that it is not run."""
    needed = {scorer for feature, scorer in scorers.items() if feature not in dropped}
    if not needed:
        raise InputError(f"--drop {group!r} would drop every feature of the system.")
    kept = [given for given, part in zip(whole.system.scorers, whole.scorers, strict=True) if part.label in needed]
    without = [feature for feature in [*whole.system.without, *dropped] if _scorer_of(feature, whole) in needed]
    name = whole.name.removesuffix(f"/seed={whole.factory.seed}")
    return evolve(whole.system, scorers=kept, without=without, name=f"{name} without {group}")


def refuse_several_training_sets(datasets: Sequence[Data], context: Context, folder: Path | None) -> None:
    """A table has one run to test against, so an ablation on another training set would be tested against that."""
    trainings = defaultdict(set)
    for data in datasets:
        # The sweep itself reports what is wrong with its data.
        with suppress(RteframeError), collecting_warnings(silent=True):
            trial = trial_for(data, context.factory(data=data, folder=folder), learns=False)
            trainings[trial.table].add(trial.train and trial.train.identity)
    if any(len(own) > 1 for own in trainings.values()):
        raise InputError(
            "--ablate takes one training set for each test set. Run one sweep for each --train or --train-limit."
        )
