"""Seeded folds and samples.

A fold keeps each cluster whole. A sample keeps each unit whole, and in search each topic.
"""

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Bools, Ints, compact
from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._data.clusters import base_clusters
from rteframe._data.options import Folds
from rteframe._data.side import Side


def assign_folds(side: Side, folds: Folds, seed: int) -> Ints:
    """The fold of each hypothesis."""
    if folds == "group":
        return _group_folds(side)
    every = np.ones(len(side.layout.hypotheses), dtype=bool)
    clusters = fold_clusters(side, every)
    count = int(clusters.max()) + 1
    if count < folds:
        raise InputError(
            f"{folds} folds need as many {_cluster_noun(side)}, and {side.name} has {count}{_after_sampling(side)}."
        )
    return deal_folds(side, clusters, folds, seed, every)


def fold_clusters(side: Side, among: Bools, splits_hypotheses: bool = False) -> Ints:
    """For each of some hypotheses, a number that it shares with those that must be in its fold.

    With `splits_hypotheses`, pairs that share only their hypothesis may be in different folds.
    """
    clusters = side.clusters.without_hypotheses if splits_hypotheses else side.clusters.numbers
    has_one_topic = side.task == "search" and len(np.unique(side.layout.hypotheses.group[among])) == 1
    if has_one_topic:
        clusters = np.arange(len(among)) if side.units is None else side.units
    return compact(clusters[among])[1]


def deal_folds(side: Side, clusters: Ints, folds: int, seed: int, among: Bools) -> Ints:
    """The fold of each of some hypotheses, stratified: clusters are sorted by size and positives, and dealt in turn."""
    sizes = np.bincount(clusters, side.layout.sizes[among])
    positives = np.bincount(clusters, _positives(side)[among])
    shuffle = np.random.default_rng(seed).permutation(len(sizes))
    # `lexsort` sorts by its last key first.
    keys = (shuffle, positives, sizes) if side.task == "pairs" else (shuffle, positives > 0)
    fold_of_cluster: Ints = np.argsort(np.lexsort(keys)) % folds
    return fold_of_cluster[clusters]


def related_to(side: Side, hypotheses: Bools) -> Bools:
    """Some hypotheses and the rest of their clusters, which a system that is tested on them must not learn from."""
    clusters = side.clusters.numbers
    return np.isin(clusters, clusters[hypotheses])


def joins_texts(side: Side) -> bool:
    """Whether some cluster holds more than one text, or in search more than one topic."""
    return not np.array_equal(side.clusters.numbers, base_clusters(side.layout))


def folds_join_spellings(side: Side, folds: Folds | None) -> bool:
    """Whether these folds keep together some texts that differ only in case, spacing or Unicode form."""
    if not isinstance(folds, int) or side.task != "pairs":
        return False
    return not np.array_equal(side.layout.same_texts, side.layout.texts.sentence)


def folds_join_clusters(side: Side, folds: Folds | None) -> bool:
    """Whether keeping clusters whole changes what these folds train on."""
    if folds is None:
        return False
    return _clusters_span_groups(side) if folds == "group" else joins_texts(side)


def sample(side: Side, limit: int | None, seed: int) -> Side:
    """About `limit` pairs in whole units, with the classes in proportion; in search, whole topics."""
    if limit is None or limit >= len(side):
        return side
    units = _sampling_units(side)
    order = np.random.default_rng(seed).permutation(int(units.max()) + 1)
    if side.task == "pairs":
        has_positive = np.bincount(units, _positives(side)) > 0
        order = _interleave(order, has_positive[order])
    unit_sizes = np.bincount(units, side.layout.sizes)
    enough = np.searchsorted(np.cumsum(unit_sizes[order]), limit) + 1
    sampled = side.select(np.isin(units, order[:enough]))
    note = f"A sample of {side.name}: {counted(len(sampled), 'pair')} of {len(side):,}."
    return evolve(sampled, is_sample=True, notes=[*side.notes, note])


def _sampling_units(side: Side) -> Ints:
    if side.task == "search":
        return side.clusters.numbers
    return np.arange(len(side)) if side.units is None else side.units


def _interleave(order: Ints, is_positive: Bools) -> Ints:
    """The order with its positives spread evenly, so that any first part of it has the classes in proportion."""
    progress = np.empty(len(order))
    for stratum in (is_positive, ~is_positive):
        progress[stratum] = np.linspace(0, 1, int(stratum.sum()), endpoint=False)
    return order[np.argsort(progress, kind="stable")]


def _group_folds(side: Side) -> Ints:
    """A fold for each group; in a search with one topic, for each hypothesis or unit."""
    groups, folds = compact(side.layout.hypotheses.group)
    if len(groups) == 1 and side.task == "search":
        folds = fold_clusters(side, np.ones(len(folds), dtype=bool))
    if folds.max() == 0:
        raise InputError(f"{side.name} has one group{_after_sampling(side)}, so none can be left out. Use --cv 5.")
    if _clusters_span_groups(side):
        for fold, group in enumerate(groups.tolist()):
            if related_to(side, folds == fold).all():
                raise InputError(
                    f"every pair of {side.name} shares a text, a hypothesis or a unit with group "
                    f"{side.groups[group]!r}, so leaving that group out leaves nothing to train on. Use --cv 5."
                )
    return folds


def _clusters_span_groups(side: Side) -> bool:
    clusters = side.clusters.numbers
    groups = side.layout.hypotheses.group
    one_group_of_cluster = np.zeros(int(clusters.max()) + 1, dtype=np.int64)
    one_group_of_cluster[clusters] = groups
    return not np.array_equal(groups, one_group_of_cluster[clusters])


def _positives(side: Side) -> Ints:
    """The number of positive pairs of each hypothesis."""
    layout = side.layout
    return np.bincount(layout.hypothesis_at(side.gold.positive), minlength=len(layout.hypotheses))


def _cluster_noun(side: Side) -> str:
    if joins_texts(side):
        return "clusters of pairs that share no text, hypothesis or unit"
    return "distinct texts" if side.task == "pairs" else "topics (or hypotheses of its one topic)"


def _after_sampling(side: Side) -> str:
    return " after --limit cut it down" if side.is_sample else ""
