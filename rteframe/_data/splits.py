"""Seeded folds and samples. Folds keep a cluster whole; samples a hypothesis, a unit, and in search a topic."""

from typing import Literal, TypeAlias

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Bools, Ints, compact
from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._data.clusters import plain_clusters
from rteframe._data.side import Side

Folds: TypeAlias = int | Literal["group"]


def _positives(side: Side) -> Ints:
    layout = side.layout
    return np.bincount(layout.hypothesis_at(side.gold.positive), minlength=len(layout.hypotheses))


def has_twins(side: Side) -> bool:
    """Whether some texts of a pairs dataset differ only in case, spacing or Unicode form."""
    return side.task == "pairs" and bool((side.layout.same_texts != side.layout.texts.sentence).any())


def joins_texts(side: Side) -> bool:
    """Whether some cluster holds more than one text, or in search more than one topic."""
    return not np.array_equal(side.clusters.numbers, plain_clusters(side.layout))


def fold_clusters(side: Side, among: Bools, parts_hypotheses: bool = False) -> Ints:
    """For each of some hypotheses, a number shared by those that a fold must not part."""
    clusters = side.clusters.without_hypotheses if parts_hypotheses else side.clusters.numbers
    if side.task == "search" and len(np.unique(side.layout.hypotheses.group[among])) == 1:
        clusters = np.arange(len(among)) if side.units is None else side.units
    return compact(clusters[among])[1]


def related_to(side: Side, hypotheses: Bools) -> Bools:
    """Some hypotheses and all others of their clusters: what a system that is tested on them must not learn from."""
    clusters = side.clusters.numbers
    return np.isin(clusters, clusters[hypotheses])


def shared_by_groups(side: Side) -> Bools:
    """The hypotheses whose cluster reaches into several groups."""
    clusters, groups = side.clusters.numbers, side.layout.hypotheses.group
    some_group = np.zeros(int(clusters.max()) + 1, dtype=np.int64)
    some_group[clusters] = groups
    return related_to(side, groups != some_group[clusters])


def _after_sampling(side: Side) -> str:
    return " after --limit cut it down" if side.is_sample else ""


def _group_folds(side: Side) -> Ints:
    groups, folds = compact(side.layout.hypotheses.group)
    if len(groups) == 1 and side.task == "search":
        folds = fold_clusters(side, np.ones(len(folds), dtype=bool))
    if folds.max() == 0:
        raise InputError(f"{side.name} has one group{_after_sampling(side)}, so none can be left out. Use --cv 5.")
    if shared_by_groups(side).any():
        for fold, group in enumerate(groups.tolist()):
            if related_to(side, folds == fold).all():
                raise InputError(
                    f"every pair of {side.name} shares a text, a hypothesis or a unit with group "
                    f"{side.groups[group]!r}, so leaving that group out leaves nothing to train on. Use --cv 5."
                )
    return folds


def deal_folds(side: Side, clusters: Ints, folds: int, seed: int, among: Bools) -> Ints:
    """The fold of each of some hypotheses. Dealing out clusters by size and positives gives each fold the same mix."""
    sizes = np.bincount(clusters, side.layout.sizes[among])
    positives = np.bincount(clusters, _positives(side)[among])
    shuffle = np.random.default_rng(seed).permutation(len(sizes))
    keys = (shuffle, positives, sizes) if side.task == "pairs" else (shuffle, positives > 0)
    fold_of_cluster: Ints = np.argsort(np.lexsort(keys)) % folds
    return fold_of_cluster[clusters]


def assign_folds(side: Side, folds: Folds, seed: int) -> Ints:
    """The fold of each hypothesis."""
    if folds == "group":
        return _group_folds(side)
    every = np.ones(len(side.layout.hypotheses), dtype=bool)
    clusters = fold_clusters(side, every)
    count = int(clusters.max()) + 1
    if count < folds:
        if joins_texts(side):
            needed = "clusters of pairs that share no text, hypothesis or unit"
        else:
            needed = "distinct texts" if side.task == "pairs" else "topics (or hypotheses of its one topic)"
        raise InputError(f"{folds} folds need as many {needed}, and {side.name} has {count}{_after_sampling(side)}.")
    return deal_folds(side, clusters, folds, seed, every)


def sample(side: Side, limit: int | None, seed: int) -> Side:
    """About `limit` pairs in whole units, with the classes in proportion; in search, whole topics."""
    if limit is None or limit >= len(side):
        return side
    layout = side.layout
    if layout.task == "search":
        units = side.clusters.numbers
    else:
        units = np.arange(len(side)) if side.units is None else side.units
    order = np.random.default_rng(seed).permutation(int(units.max()) + 1)
    if layout.task == "pairs":
        positive = np.bincount(units, _positives(side))[order] > 0
        progress = np.empty(len(order))
        for alike in (positive, ~positive):
            progress[alike] = np.linspace(0, 1, int(alike.sum()), endpoint=False)
        order = order[np.argsort(progress, kind="stable")]
    enough = np.searchsorted(np.cumsum(np.bincount(units, layout.sizes)[order]), limit) + 1
    part = side.select(np.isin(units, order[:enough]))
    note = f"A sample of {side.name}: {counted(len(part), 'pair')} of {len(side):,}."
    return evolve(part, is_sample=True, notes=[*side.notes, note])
